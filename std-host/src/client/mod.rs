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
use std::time::Duration;

use glasstty::protocol::{BlockHandle, ClientError, ContextHandle, ErrorCode, Line};

use kept::Kept;
use link::Link;

/// Why a Block could not be shown.
///
/// ```
/// use glasstty_host::client::{Connection, Error};
///
/// fn stream(terminal: &mut Connection, words: &[&str]) -> Result<(), Error> {
///     let answer = terminal.append("")?;
///     match words.iter().try_for_each(|word| terminal.extend(answer, word)) {
///         Err(Error::Interrupted) => terminal.extend(answer, " [stopped]"),
///         other => other,
///     }
/// }
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The terminal refused an Operation, which may have been an earlier one. The next change of a
    /// Block sends all its text again. After `context_not_open`, as when the user has cleared the
    /// screen, only a new connection helps.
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

/// One Context on the terminal of standard input and output.
///
/// While it lives the terminal's input is in raw mode, so take keys from
/// [`read_keys`](Self::read_keys). Printing works as usual. Dropping it, also in a panic, closes the
/// Context and restores the terminal; `std::process::exit` does neither.
///
/// ```no_run
/// use std::time::Duration;
/// use glasstty_host::client::Connection;
///
/// if let Some(mut terminal) = Connection::open()? {
///     let prompt = terminal.append("Press a key")?;
///     let keys = terminal.read_keys(Duration::from_secs(5))?;
///     terminal.set_text(prompt, if keys.is_empty() { "Too late" } else { "Thanks" })?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Connection {
    link: Link,
    context: ContextHandle,
    blocks: HashMap<BlockHandle, Kept>,
}

impl Connection {
    /// Negotiates and opens a Context. `None` says to print plain text instead: there is no
    /// terminal, or it does not support the protocol.
    pub fn open() -> Result<Option<Self>, Error> {
        let Some(mut link) = Link::negotiate()? else { return Ok(None) };
        let context = link.client.open()?;
        let mut connection = Self { link, context, blocks: HashMap::new() };
        connection.sync().map(|()| Some(connection))
    }

    /// Adds a Block after all output so far.
    pub fn append(&mut self, text: &str) -> Result<BlockHandle, Error> {
        self.link.poll()?;
        let (block, sent) = self.link.client.append(self.context, text)?;
        self.blocks.insert(block, Kept::Text(text.to_owned()));
        self.link.send_rest(block, &text[sent..]).map(|()| block)
    }

    /// The same with styles, word wrap, hanging indents and rules, as far as the terminal takes those.
    ///
    /// ```no_run
    /// use glasstty::protocol::{Line, Span};
    /// use glasstty::screen::Style;
    ///
    /// # let mut terminal = glasstty_host::client::Connection::open()?.unwrap();
    /// let spans = [Span::new("Note:", Style::new().bold()), " this wraps between words".into()];
    /// let note = terminal.append_lines(&[Line::new(&spans)])?;
    /// terminal.set_lines(note, &[Line::new(&spans), Line::fill(&"─".into())])?;
    /// # Ok::<(), glasstty_host::client::Error>(())
    /// ```
    pub fn append_lines(&mut self, lines: &[Line<'_>]) -> Result<BlockHandle, Error> {
        self.link.poll()?;
        let (block, unsent) = self.link.client.append_lines(self.context, lines)?;
        self.blocks.insert(block, Kept::lines(lines));
        self.link.send_unsent(unsent, lines).map(|()| block)
    }

    /// Adds to a Block's plain text. After an error it has not been added.
    pub fn extend(&mut self, block: BlockHandle, fragment: &str) -> Result<(), Error> {
        self.link.poll()?;
        let Kept::Text(text) = self.blocks.get_mut(&block).ok_or(ClientError::BlockSealed)? else {
            return Err(ClientError::OutOfStep.into());
        };
        text.push_str(fragment);
        if self.link.client.is_out_of_step(block) {
            let sent = self.link.client.update(block, text)?;
            self.link.send_rest(block, &text[sent..])
        } else {
            self.link.send_rest(block, fragment)
        }
    }

    /// Changes a Block's text, sending no more than it takes.
    pub fn set_text(&mut self, block: BlockHandle, text: &str) -> Result<(), Error> {
        self.link.poll()?;
        let old = self.blocks.get_mut(&block).ok_or(ClientError::BlockSealed)?;
        let sent = self.link.client.set_text(block, old.text(), text)?;
        *old = Kept::Text(text.to_owned());
        self.link.send_rest(block, &text[sent..])
    }

    /// The same for lines.
    pub fn set_lines(&mut self, block: BlockHandle, lines: &[Line<'_>]) -> Result<(), Error> {
        self.link.poll()?;
        let old = self.blocks.get_mut(&block).ok_or(ClientError::BlockSealed)?;
        let unsent = old.lend_lines(|old| self.link.client.set_lines(block, old, lines))?;
        *old = Kept::lines(lines);
        self.link.send_unsent(unsent, lines)
    }

    /// Makes a Block immutable, once the terminal has confirmed its text.
    pub fn seal(&mut self, block: BlockHandle) -> Result<(), Error> {
        // This sends something only if an earlier change was refused.
        match self.blocks.get(&block) {
            Some(kept @ Kept::Lines(_)) => kept.lend_lines(|lines| {
                self.link.poll()?;
                let unsent = self.link.client.set_lines(block, lines, lines)?;
                self.link.send_unsent(unsent, lines)
            }),
            _ => self.extend(block, ""),
        }?;
        self.sync()?;
        self.link.client.seal(block)?;
        self.blocks.remove(&block);
        self.link.flush()
    }

    /// Waits until the terminal has dealt with all that was sent, and reports any refusal.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.link.sync()
    }

    /// The keys typed so far, or those that come within `timeout`, as the terminal sent them.
    pub fn read_keys(&mut self, timeout: Duration) -> Result<Vec<u8>, Error> {
        self.link.read_keys(timeout)
    }

    /// Closes the Context as a drop does, and reports what went wrong.
    pub fn close(mut self) -> Result<(), Error> {
        self.end()
    }

    fn end(&mut self) -> Result<(), Error> {
        // Even after the Context has ended, refusals may be on their way. They must not reach the shell.
        let is_open = self.link.client.close(self.context).is_ok();
        if is_open || self.link.has_unconfirmed_output { self.sync() } else { Ok(()) }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let _nobody_to_tell = self.end();
    }
}
