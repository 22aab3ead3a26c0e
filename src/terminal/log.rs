//! The device's own text, written with `write!`.

use core::fmt;

use super::{BlockPart, Terminal};
use crate::screen::Cell;
use crate::storage::Storage;

/// Shows a device's own log: each LF also returns the cursor, so `writeln!` starts a new line.
///
/// The text may have control sequences, each of which must be whole within one call. It is read apart
/// from the program's output, so it may come while that is in the middle of a sequence.
///
/// It fails where [`feed`](Terminal::feed) would, as when the queue of replies is full.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// # let screen = Screen::new([Cell::BLANK; 96], Size::new(3, 12), Options::FIRMWARE);
/// # let mut console = Console::new(screen, History::new([0; 256], 100));
/// use core::fmt::Write;
///
/// writeln!(console, "booted")?;
/// writeln!(console, "\x1b[{}m{} mV\x1b[m", 32, 3300)?;
/// assert!(console.viewport().map(|row| row.to_string()).eq(["booted", "3300 mV", ""]));
/// # Ok::<(), core::fmt::Error>(())
/// ```
impl<C: Storage<Cell>, S: Storage, B: BlockPart> fmt::Write for Terminal<C, S, B> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write_fmt(format_args!("{text}"))
    }

    fn write_fmt(&mut self, text: fmt::Arguments<'_>) -> fmt::Result {
        let programs = core::mem::take(&mut self.scanner);
        let result = fmt::write(&mut Lines(self), text);
        self.scanner = programs;
        result
    }
}

/// Feeds a terminal text, with a CR before each LF.
struct Lines<'a, C, S, B: BlockPart>(&'a mut Terminal<C, S, B>);

impl<C: Storage<Cell>, S: Storage, B: BlockPart> fmt::Write for Lines<'_, C, S, B> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut feed = |bytes: &[u8]| match self.0.feed(bytes) {
            Ok(len) if len == bytes.len() => Ok(()),
            _ => Err(fmt::Error),
        };
        for (index, line) in text.as_bytes().split(|&byte| byte == b'\n').enumerate() {
            if index > 0 {
                feed(b"\r\n")?;
            }
            feed(line)?;
        }
        Ok(())
    }
}
