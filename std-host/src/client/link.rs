//! Moves bytes between the core's client and the terminal.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant, SystemTime};

use glasstty::protocol::{
    BlockHandle, BlockRecord, Client, ClientEvent, ContextHandle, ErrorCode, Line, Unsent,
};
use glasstty::storage::CappedVec;

use super::Error;
use super::kept::Kept;
use crate::pty::console::{Keyboard, RawMode};

/// Every terminal answers this query, and in order. So when its answer comes first, there will be
/// none to ours, and nothing is left to reach the shell.
const ATTRIBUTES_QUERY: &[u8] = b"\x1b[c";
const NEGOTIATION_TIME: Duration = Duration::from_secs(2);
const REPLY_TIME: Duration = Duration::from_secs(10);
const CTRL_C: u8 = 0x03;
/// Keys that nobody reads are dropped beyond this.
const MAX_KEY_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct Link {
    pub(super) client: Client<CappedVec, CappedVec<BlockRecord>>,
    /// Something has been sent since the last sync.
    pub(super) has_unconfirmed_output: bool,
    /// The open Context, as far as the replies that have been read tell.
    pub(super) context: Option<ContextHandle>,
    /// The Blocks whose last text came after the terminal had given up their Context.
    pub(super) lost: HashSet<BlockHandle>,
    began: Instant,
    pub(super) keys: Vec<u8>,
    awaits_attributes: bool,
    is_interrupted: bool,
    refusal: Option<ErrorCode>,
    keyboard: Keyboard,
    _raw_mode: RawMode,
}

impl Link {
    pub(super) fn negotiate() -> Result<Option<Self>, Error> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let has_terminal = io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb;
        let Some(Ok(raw_mode)) = has_terminal.then(|| RawMode::enter(true)) else {
            return Ok(None);
        };
        let mut link = Self {
            client: Client::on_heap(),
            has_unconfirmed_output: false,
            context: None,
            lost: HashSet::new(),
            began: Instant::now(),
            keys: Vec::new(),
            awaits_attributes: true,
            is_interrupted: false,
            refusal: None,
            keyboard: Keyboard::new(),
            _raw_mode: raw_mode,
        };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        link.client.negotiate(&format!("{:x}-{now:x}-", std::process::id()), NEGOTIATION_TIME)?;
        link.flush()?;
        io::stdout().write_all(ATTRIBUTES_QUERY).and_then(|()| io::stdout().flush())?;

        let mut is_supported = false;
        while link.awaits_attributes && !is_supported && link.began.elapsed() < NEGOTIATION_TIME {
            is_supported =
                link.receive(NEGOTIATION_TIME, |event| event == ClientEvent::Supported)?;
        }
        if is_supported { Ok(Some(link)) } else { link.report().map(|()| None) }
    }

    /// The open Context. If there is none, this opens one and waits for it.
    pub(super) fn open_context(&mut self) -> Result<ContextHandle, Error> {
        if self.context.is_none() {
            self.client.open()?;
            self.sync()?;
        }
        self.context.ok_or(Error::Refused(ErrorCode::ContextNotOpen))
    }

    pub(super) fn flush(&mut self) -> Result<(), Error> {
        let mut stdout = io::stdout().lock();
        self.has_unconfirmed_output |= !self.client.output().is_empty();
        let written = stdout.write_all(self.client.output()).and_then(|()| stdout.flush());
        self.client.consume_output(usize::MAX);
        Ok(written?)
    }

    pub(super) fn append(
        &mut self,
        context: ContextHandle,
        content: &Kept,
    ) -> Result<BlockHandle, Error> {
        if let Kept::Text(text) = content {
            let (block, sent) = self.client.append(context, text)?;
            return self.send_rest(block, &text[sent..]).map(|()| block);
        }
        content.lend_lines(|lines| {
            let (block, unsent) = self.client.append_lines(context, lines)?;
            self.send_unsent(unsent, lines).map(|()| block)
        })
    }

    /// Sends the difference, or all of `new` if an earlier change was refused.
    pub(super) fn change(
        &mut self,
        block: BlockHandle,
        old: &Kept,
        new: &Kept,
    ) -> Result<(), Error> {
        if let Kept::Text(text) = new {
            let sent = self.client.set_text(block, old.text(), text)?;
            return self.send_rest(block, &text[sent..]);
        }
        new.lend_lines(|lines| {
            let unsent = old.lend_lines(|old| self.client.set_lines(block, old, lines))?;
            self.send_unsent(unsent, lines)
        })
    }

    /// Sends what waits, and then extends the Block with `rest`.
    pub(super) fn send_rest(&mut self, block: BlockHandle, mut rest: &str) -> Result<(), Error> {
        self.flush()?;
        while !rest.is_empty() {
            rest = &rest[self.client.extend(block, rest)?..];
            self.flush()?;
        }
        Ok(())
    }

    /// Sends what waits, and then the rest of some lines.
    fn send_unsent(&mut self, mut unsent: Option<Unsent>, lines: &[Line<'_>]) -> Result<(), Error> {
        self.flush()?;
        while let Some(rest) = unsent {
            unsent = self.client.send_rest(rest, lines)?;
            self.flush()?;
        }
        Ok(())
    }

    /// Takes the input that has come, and reports what was wrong in it.
    pub(super) fn poll(&mut self) -> Result<(), Error> {
        self.receive(Duration::ZERO, |_| false)?;
        self.report()
    }

    /// Reads on after a refusal or Ctrl-C, so that the reply is not left for the shell.
    pub(super) fn sync(&mut self) -> Result<(), Error> {
        self.client.sync()?;
        self.flush()?;
        self.has_unconfirmed_output = false;
        let deadline = self.began.elapsed() + REPLY_TIME;
        while !self.receive(deadline, |event| event == ClientEvent::Synced)? {
            if self.began.elapsed() >= deadline {
                return Err(io::Error::new(
                    io::ErrorKind::TimedOut,
                    "the terminal does not answer",
                )
                .into());
            }
        }
        self.report()
    }

    /// Waits until there are keys, a Block has been lost, or the time is over.
    pub(super) fn wait(&mut self, timeout: Duration) -> Result<(), Error> {
        let deadline = self.began.elapsed().saturating_add(timeout);
        self.poll()?;
        while self.keys.is_empty() && self.lost.is_empty() && self.began.elapsed() < deadline {
            self.receive(deadline, |_| false)?;
            self.report()?;
        }
        Ok(())
    }

    fn report(&mut self) -> Result<(), Error> {
        if std::mem::take(&mut self.is_interrupted) {
            return Err(Error::Interrupted);
        }
        self.refusal.take().map_or(Ok(()), |code| Err(Error::Refused(code)))
    }

    /// Takes one read, waiting until `deadline` at most. Returns whether it held the awaited event.
    fn receive(
        &mut self,
        deadline: Duration,
        is_awaited: impl Fn(ClientEvent<'_>) -> bool,
    ) -> io::Result<bool> {
        let deadline = self.client.deadline().map_or(deadline, |own| own.min(deadline));
        let (mut buffer, mut has_come) = ([0; 4096], false);
        let wait = deadline.saturating_sub(self.began.elapsed()).min(REPLY_TIME);
        let len = match self.keyboard.read(&mut buffer, wait)? {
            Some(0) => {
                return Err(io::Error::new(io::ErrorKind::UnexpectedEof, "the terminal has gone"));
            }
            len => len.unwrap_or(0),
        };
        self.client.feed(&buffer[..len], self.began.elapsed(), |event| {
            has_come |= is_awaited(event);
            match event {
                ClientEvent::Keys(keys) => {
                    self.is_interrupted |= keys.contains(&CTRL_C);
                    let room = MAX_KEY_BYTES.saturating_sub(self.keys.len());
                    self.keys.extend(keys.iter().filter(|&&key| key != CTRL_C).take(room));
                }
                ClientEvent::Opened(context) => self.context = Some(context),
                ClientEvent::Lost(block) => _ = self.lost.insert(block),
                ClientEvent::Failed { code: ErrorCode::ContextNotOpen, .. } => self.context = None,
                ClientEvent::Failed { code, .. } => self.refusal = self.refusal.or(Some(code)),
                _ => {}
            }
        });
        if let Some(answer) = self.awaits_attributes.then(|| find_attributes(&self.keys)).flatten()
        {
            self.keys.drain(answer);
            self.awaits_attributes = false;
        }
        Ok(has_come)
    }
}

/// Where `ESC [ ? numbers c` is.
fn find_attributes(keys: &[u8]) -> Option<std::ops::Range<usize>> {
    memchr::memmem::find_iter(keys, b"\x1b[?").find_map(|start| {
        let end =
            start + 3 + keys[start + 3..].iter().position(|byte| !b"0123456789;".contains(byte))?;
        (keys[end] == b'c').then_some(start..end + 1)
    })
}
