//! The terminal's texts, as C strings.

use core::ffi::c_char;

use glasstty::terminal::TextPosition;

use crate::drawing::Cell;
use crate::handle::Opaque;
use crate::pointers::Output;
use crate::status::{Status, status};
use crate::terminal::Terminal;

/// Writes the screen's rows into `buffer`: UTF-8 with an LF between two rows, and a NUL. It stores the
/// length without the NUL, also if the buffer is too small, which then holds an empty string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_screen_text(
    terminal: *const Terminal,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, output) =
            unsafe { (Terminal::borrow(terminal)?, Output::for_text(buffer, capacity, len)?) };
        output.finish_with_text(terminal.core.screen())
    })
}

/// Writes the lines of the history and the normal screen, with wrapped rows joined. The buffer is
/// filled as by `glasstty_terminal_screen_text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_text(
    terminal: *const Terminal,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, output) =
            unsafe { (Terminal::borrow(terminal)?, Output::for_text(buffer, capacity, len)?) };
        output.finish_with_text(&terminal.core.text(TextPosition::START, TextPosition::END))
    })
}

/// Writes the selected text, which is empty if there is none. The buffer is filled as by
/// `glasstty_terminal_screen_text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_selected_text(
    terminal: *const Terminal,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, output) =
            unsafe { (Terminal::borrow(terminal)?, Output::for_text(buffer, capacity, len)?) };
        match terminal.core.selected_text() {
            Some(text) => output.finish_with_text(&text),
            None => output.finish_with_text(&""),
        }
    })
}

/// Writes the title. The buffer is filled as by `glasstty_terminal_screen_text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_title(
    terminal: *const Terminal,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, output) =
            unsafe { (Terminal::borrow(terminal)?, Output::for_text(buffer, capacity, len)?) };
        output.finish_with_text(&terminal.core.screen().title())
    })
}

/// Writes the output that brings a blank terminal of the same size to this one's state, history included. The
/// buffer is filled as by `glasstty_terminal_screen_text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_dump(
    terminal: *const Terminal,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, output) =
            unsafe { (Terminal::borrow(terminal)?, Output::for_text(buffer, capacity, len)?) };
        output.finish_with_text(&terminal.core.dump())
    })
}

/// Writes the URI of the hyperlink at a cell of the viewport, which is empty if there is none. It comes from the
/// program, so show it to the user before you open it. The buffer is filled as by `glasstty_terminal_screen_text`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_link_at(
    terminal: *const Terminal,
    at: Cell,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, output) =
            unsafe { (Terminal::borrow(terminal)?, Output::for_text(buffer, capacity, len)?) };
        let row = terminal.core.viewport().nth(at.row.into()).ok_or(Status::InvalidArgument)?;
        let glyph = row.glyphs().find(|(column, glyph)| column + glyph.width() > at.column);
        let (_, glyph) = glyph.ok_or(Status::InvalidArgument)?;
        match glyph.link().and_then(|link| terminal.core.screen().uri(link)) {
            Some(uri) => output.finish_with_text(&uri),
            None => output.finish_with_text(&""),
        }
    })
}
