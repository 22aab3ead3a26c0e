//! A blocking client of the Block protocol, over this process's own terminal.
//!
//! ```no_run
//! use glasstty_host::client::Connection;
//!
//! let Some(mut terminal) = Connection::open()? else {
//!     println!("Done.");
//!     return Ok(());
//! };
//! let status = terminal.append("Working")?;
//! println!("Ordinary output goes on as usual.");
//! terminal.set_text(status, "Done.")?;
//! terminal.close()?;
//! # Ok::<(), glasstty_host::client::Error>(())
//! ```

mod kept;
mod link;

use std::collections::HashMap;
use std::io;
use std::time::{Duration, Instant};

use glasstty::protocol::{BlockHandle, ClientError, ContextHandle, ErrorCode, Line};

use kept::Kept;
use link::Link;

/// Why a Block could not be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The terminal refused an Operation, which may have been an earlier one. The next change of a
    /// Block sends all its text again.
    #[error("the terminal refused: {0}")]
    Refused(ErrorCode),
    /// The call makes no sense now, for example on a sealed Block.
    #[error(transparent)]
    Client(#[from] ClientError),
    /// The user pressed Ctrl-C, which in raw mode is a key and no signal.
    #[error("interrupted")]
    Interrupted,
    /// The terminal has gone, or has stopped answering.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A Context on the terminal of standard input and output.
///
/// If the terminal gives up the Context, because it was cleared, reset or full, the connection opens
/// another. A Block that has changed since, or changes later, is then appended again with all its text.
///
/// While it lives the terminal's input is in raw mode, so take keys from
/// [`read_keys`](Self::read_keys). Printing works as usual. Dropping it, also in a panic, closes the
/// Context and restores the terminal; `std::process::exit` does neither.
#[derive(Debug)]
pub struct Connection {
    link: Link,
    /// By the handles that the application has.
    blocks: HashMap<BlockHandle, Block>,
    appended: u64,
}

/// A mutable Block.
#[derive(Debug)]
struct Block {
    kept: Kept,
    /// Its place in the order of the application's Appends.
    serial: u64,
    /// The Context that it was last appended in, and its handle there.
    context: ContextHandle,
    handle: BlockHandle,
}

impl Connection {
    /// Negotiates and opens a Context. `None` says to print plain text instead: there is no
    /// terminal, or it does not support the protocol.
    pub fn open() -> Result<Option<Self>, Error> {
        let Some(mut link) = Link::negotiate()? else { return Ok(None) };
        link.open_context()?;
        Ok(Some(Self { link, blocks: HashMap::new(), appended: 0 }))
    }

    /// Adds a Block after all output so far.
    pub fn append(&mut self, text: &str) -> Result<BlockHandle, Error> {
        self.append_kept(Kept::Text(text.to_owned()))
    }

    /// Adds a Block with styles, word wrap, hanging indents and rules, as far as the terminal takes those.
    pub fn append_lines(&mut self, lines: &[Line<'_>]) -> Result<BlockHandle, Error> {
        self.append_kept(Kept::lines(lines))
    }

    /// Adds to a Block's plain text. After an error it has not been added.
    pub fn extend(&mut self, block: BlockHandle, fragment: &str) -> Result<(), Error> {
        let context = self.prepare()?;
        let block = self.blocks.get_mut(&block).ok_or(ClientError::BlockSealed)?;
        let Kept::Text(text) = &mut block.kept else { return Err(ClientError::OutOfStep.into()) };
        text.push_str(fragment);
        if block.context != context && !fragment.is_empty() {
            block.append_again(&mut self.link, context)
        } else if self.link.client.is_out_of_step(block.handle) {
            self.link.change(block.handle, &block.kept, &block.kept)
        } else {
            self.link.send_rest(block.handle, fragment)
        }
    }

    /// Changes a Block's text, sending no more than it takes.
    pub fn set_text(&mut self, block: BlockHandle, text: &str) -> Result<(), Error> {
        self.set_kept(block, Kept::Text(text.to_owned()))
    }

    /// Changes a Block's lines, sending no more than it takes.
    pub fn set_lines(&mut self, block: BlockHandle, lines: &[Line<'_>]) -> Result<(), Error> {
        self.set_kept(block, Kept::lines(lines))
    }

    /// Makes a Block immutable, once the terminal has confirmed its text.
    pub fn seal(&mut self, block: BlockHandle) -> Result<(), Error> {
        self.link.poll()?;
        let Block { kept, handle, .. } = self.blocks.get(&block).ok_or(ClientError::BlockSealed)?;
        if self.link.client.is_out_of_step(*handle) {
            self.link.change(*handle, kept, kept)?;
        }
        self.sync()?;
        let open_context = self.link.context;
        if let Some(block) =
            self.blocks.remove(&block).filter(|block| Some(block.context) == open_context)
        {
            self.link.client.seal(block.handle)?;
        }
        self.link.flush()
    }

    /// Waits until the terminal has dealt with all that was sent, and reports any refusal. Text
    /// that was lost on the way is sent again.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.confirm()?;
        if !self.link.lost.is_empty() {
            self.prepare()?;
            self.confirm()?;
        }
        if self.link.lost.is_empty() {
            Ok(())
        } else {
            Err(Error::Refused(ErrorCode::ContextNotOpen))
        }
    }

    /// The keys typed so far, or those that come within `timeout`, as the terminal sent them.
    pub fn read_keys(&mut self, timeout: Duration) -> Result<Vec<u8>, Error> {
        let began = Instant::now();
        self.link.wait(timeout)?;
        // The user may be waiting for a prompt that was lost.
        while !self.link.lost.is_empty() {
            self.sync()?;
            self.link.wait(timeout.saturating_sub(began.elapsed()))?;
        }
        Ok(std::mem::take(&mut self.link.keys))
    }

    /// Closes the Context as a drop does, and reports what went wrong.
    pub fn close(mut self) -> Result<(), Error> {
        self.end()
    }

    /// Syncs until the terminal has answered for every Block, and mends those that lack a frame.
    fn confirm(&mut self) -> Result<(), Error> {
        let mut repairs_left = 3;
        loop {
            match self.link.sync() {
                Err(Error::Refused(ErrorCode::ContentStateMismatch | ErrorCode::BlockNotFound))
                    if repairs_left > 0 =>
                {
                    repairs_left -= 1;
                    let mut stale = Vec::from_iter(
                        self.blocks
                            .values()
                            .filter(|block| self.link.client.is_out_of_step(block.handle)),
                    );
                    stale.sort_by_key(|block| block.serial);
                    for block in stale {
                        self.link.change(block.handle, &block.kept, &block.kept)?;
                    }
                }
                synced => synced?,
            }
            let Link { client, context, .. } = &self.link;
            let is_unanswered = |block: &Block| {
                Some(block.context) == *context
                    && !client.is_confirmed(block.handle)
                    && !client.is_out_of_step(block.handle)
            };
            if !self.link.has_unconfirmed_output && !self.blocks.values().any(is_unanswered) {
                return Ok(());
            }
        }
    }

    /// Before a change: reads the replies that have come, makes sure of an open Context, and appends
    /// the Blocks that were lost.
    fn prepare(&mut self) -> Result<ContextHandle, Error> {
        self.link.poll()?;
        let context = self.link.open_context()?;
        let handles = std::mem::take(&mut self.link.lost);
        if !handles.is_empty() {
            let mut lost = Vec::from_iter(
                self.blocks.values_mut().filter(|block| handles.contains(&block.handle)),
            );
            lost.sort_by_key(|block| block.serial);
            lost.into_iter().try_for_each(|block| block.append_again(&mut self.link, context))?;
        }
        Ok(context)
    }

    fn append_kept(&mut self, kept: Kept) -> Result<BlockHandle, Error> {
        let context = self.prepare()?;
        let handle = self.link.append(context, &kept)?;
        self.appended += 1;
        self.blocks.insert(handle, Block { kept, serial: self.appended, context, handle });
        Ok(handle)
    }

    fn set_kept(&mut self, block: BlockHandle, new: Kept) -> Result<(), Error> {
        let context = self.prepare()?;
        let block = self.blocks.get_mut(&block).ok_or(ClientError::BlockSealed)?;
        let old = std::mem::replace(&mut block.kept, new);
        if block.context == context {
            self.link.change(block.handle, &old, &block.kept)
        } else if block.kept != old {
            block.append_again(&mut self.link, context)
        } else {
            Ok(())
        }
    }

    fn end(&mut self) -> Result<(), Error> {
        // Text may have been lost, and no reply must be left to reach the shell.
        let is_in_doubt = self.link.has_unconfirmed_output || !self.link.lost.is_empty();
        let confirmed = if is_in_doubt { self.sync() } else { Ok(()) };
        self.link.lost.clear();
        match self.link.context.take() {
            Some(context) if !matches!(confirmed, Err(Error::Io(_))) => {
                self.link.client.close(context)?;
                confirmed.and(self.link.sync())
            }
            _ => confirmed,
        }
    }
}

impl Block {
    fn append_again(&mut self, link: &mut Link, context: ContextHandle) -> Result<(), Error> {
        self.handle = link.append(context, &self.kept)?;
        self.context = context;
        Ok(())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _nobody_to_tell = self.end();
    }
}
