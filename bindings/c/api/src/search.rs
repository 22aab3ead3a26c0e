//! Finding text, and a shell's prompts.

use core::ffi::{c_char, c_void};

use glasstty::terminal::Search;

use crate::drawing::Cell;
use crate::handle::Opaque;
use crate::pointers::{check, input, out};
use crate::status::{Result, Status, status};
use crate::terminal::Terminal;

/// The bits of a search's `flags`: text matches in any case.
pub const GLASSTTY_SEARCH_ANY_CASE: u32 = 1;
/// The search goes towards older text.
pub const GLASSTTY_SEARCH_BACKWARDS: u32 = 2;

/// It gets the `context` that you have passed, a match's first cell in the viewport, and the one after its last in
/// reading order. It may read the terminal, but not change it.
pub type MatchCallback = Option<unsafe extern "C" fn(context: *mut c_void, start: Cell, end: Cell)>;

/// Selects the next match from the selection or else from the viewport, scrolls to it, and stores whether there
/// is any. At the end of the text it starts again at the other. `text` is 1 to 255 characters of UTF-8, on one line.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_select_match(
    terminal: *mut Terminal,
    text: *const c_char,
    text_len: usize,
    flags: u32,
    is_found: *mut bool,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (mut terminal, text, is_found) = unsafe {
            (Terminal::borrow_mut(terminal)?, input(text.cast(), text_len)?, out(is_found)?)
        };
        let search = &search_for(text, flags)?;
        is_found.write(match flags & GLASSTTY_SEARCH_BACKWARDS {
            0 => terminal.core.select_next_match(search),
            _ => terminal.core.select_previous_match(search),
        });
        Ok(())
    })
}

/// Calls `callback` for each match that the viewport shows, in reading order, so that you can highlight them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_matches_in_view(
    terminal: *const Terminal,
    text: *const c_char,
    text_len: usize,
    flags: u32,
    callback: MatchCallback,
    context: *mut c_void,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, text) =
            unsafe { (Terminal::borrow(terminal)?, input(text.cast(), text_len)?) };
        let (callback, search) = (callback.ok_or(Status::NullPointer)?, search_for(text, flags)?);
        for cells in terminal.core.matches_in_view(&search) {
            // SAFETY: the caller has given this function for this context.
            unsafe { callback(context, cells.start.into(), cells.end.into()) };
        }
        Ok(())
    })
}

/// Scrolls to the previous or the next prompt that the shell has marked with OSC 133, and stores whether the
/// viewport has moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_scroll_to_prompt(
    terminal: *mut Terminal,
    is_previous: bool,
    has_moved: *mut bool,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (mut terminal, has_moved) =
            unsafe { (Terminal::borrow_mut(terminal)?, out(has_moved)?) };
        has_moved.write(match is_previous {
            true => terminal.core.scroll_to_previous_prompt(),
            false => terminal.core.scroll_to_next_prompt(),
        });
        Ok(())
    })
}

/// Selects the output of the command at a cell of the viewport, or if `at` is null, of the last command that has
/// had any. It stores whether there is such output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_select_output(
    terminal: *mut Terminal,
    at: *const Cell,
    is_found: *mut bool,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (mut terminal, is_found) = unsafe { (Terminal::borrow_mut(terminal)?, out(is_found)?) };
        let core = &mut terminal.core;
        let output = if at.is_null() {
            core.last_command_output()
        } else {
            // SAFETY: it is not null and it is aligned, so it is valid.
            let at = check(at).map(|()| unsafe { at.read() })?;
            core.position_at(at.into()).and_then(|at| core.command_output(at))
        };
        is_found.write(output.map(|output| core.select_range(output)).is_some());
        Ok(())
    })
}

fn search_for(text: &[u8], flags: u32) -> Result<Search> {
    let text = str::from_utf8(text).map_err(|_| Status::InvalidArgument)?;
    let search = match flags & !GLASSTTY_SEARCH_BACKWARDS {
        0 => Search::new(text),
        GLASSTTY_SEARCH_ANY_CASE => Search::ignoring_case(text),
        _ => return Err(Status::InvalidArgument),
    };
    search.map_err(|_| Status::InvalidArgument)
}
