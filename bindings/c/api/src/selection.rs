//! The text that the user has selected.

use glasstty::terminal::SelectionUnit;

use crate::drawing::Cell;
use crate::handle::Opaque;
use crate::pointers::out;
use crate::status::{Status, status};
use crate::terminal::Terminal;

/// What a selection grows by: from one cell's left edge to another's.
pub const GLASSTTY_SELECT_CHARACTERS: u32 = 0;
/// Whole words.
pub const GLASSTTY_SELECT_WORDS: u32 = 1;
/// Whole lines.
pub const GLASSTTY_SELECT_LINES: u32 = 2;

/// Begins a selection at a cell of the viewport. `unit` is one of `GLASSTTY_SELECT_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_select(
    terminal: *mut Terminal,
    at: Cell,
    unit: u32,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        let mut terminal = unsafe { Terminal::borrow_mut(terminal) }?;
        let unit = match unit {
            GLASSTTY_SELECT_CHARACTERS => SelectionUnit::Character,
            GLASSTTY_SELECT_WORDS => SelectionUnit::Word,
            GLASSTTY_SELECT_LINES => SelectionUnit::Line,
            _ => return Err(Status::InvalidArgument),
        };
        terminal.core.select(at.into(), unit);
        Ok(())
    })
}

/// Begins a rectangular selection at the left edge of a cell of the viewport.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_select_rectangle(
    terminal: *mut Terminal,
    at: Cell,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        unsafe { Terminal::borrow_mut(terminal) }
            .map(|mut terminal| terminal.core.select_rectangle(at.into()))
    })
}

/// Moves the selection's free end to a cell of the viewport.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_extend_selection(
    terminal: *mut Terminal,
    to: Cell,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        unsafe { Terminal::borrow_mut(terminal) }
            .map(|mut terminal| terminal.core.extend_selection(to.into()))
    })
}

/// Selects nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_clear_selection(terminal: *mut Terminal) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        unsafe { Terminal::borrow_mut(terminal) }
            .map(|mut terminal| terminal.core.clear_selection())
    })
}

/// Stores the first selected cell of the viewport, and the one after the last in reading order. They are
/// equal if there are none, or if the selection is a rectangle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_selected_cells(
    terminal: *const Terminal,
    start: *mut Cell,
    end: *mut Cell,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, start, end) =
            unsafe { (Terminal::borrow(terminal)?, out(start)?, out(end)?) };
        let cells = terminal.core.selected_cells().unwrap_or_default();
        start.write(cells.start.into());
        end.write(cells.end.into());
        Ok(())
    })
}

/// Stores the first selected column of a row of the viewport, and the one after the last, for a selection of any
/// shape. They are equal if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_selected_columns(
    terminal: *const Terminal,
    row: u16,
    start: *mut u16,
    end: *mut u16,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, start, end) =
            unsafe { (Terminal::borrow(terminal)?, out(start)?, out(end)?) };
        let columns =
            terminal.core.selected_columns().nth(row.into()).ok_or(Status::InvalidArgument)?;
        start.write(columns.start);
        end.write(columns.end);
        Ok(())
    })
}
