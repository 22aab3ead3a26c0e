//! Selecting, searching, and a shell's prompts. Cells count from 0 on the way in.

use glasstty::screen::Position;
use glasstty::terminal::{Search, SelectionUnit};

use crate::answer::Answer;
use crate::host::Host;

/// `unit` is an index into the `UNITS` of `index.js`.
#[unsafe(no_mangle)]
pub extern "C" fn select(Host { terminal, .. }: &mut Host, row: u16, column: u16, unit: usize) {
    match [SelectionUnit::Character, SelectionUnit::Word, SelectionUnit::Line].get(unit) {
        Some(&unit) => terminal.select(Position::new(row, column), unit),
        None => terminal.select_rectangle(Position::new(row, column)),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn extend_selection(host: &mut Host, row: u16, column: u16) {
    host.terminal.extend_selection(Position::new(row, column));
}

#[unsafe(no_mangle)]
pub extern "C" fn clear_selection(host: &mut Host) {
    host.terminal.clear_selection();
}

#[unsafe(no_mangle)]
pub extern "C" fn selected_text(Host { terminal, answer, .. }: &mut Host) {
    answer.clear();
    answer.optional_text(terminal.selected_text());
}

/// Searches for the input. The answer starts with an error, which is empty if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn select_match(
    Host { terminal, input, answer, .. }: &mut Host,
    ignores_case: bool,
    is_backwards: bool,
) -> bool {
    search_for(input, ignores_case, answer).is_some_and(|search| match is_backwards {
        true => terminal.select_previous_match(&search),
        false => terminal.select_next_match(&search),
    })
}

/// Searches for the input. The answer is an error, which is empty if there is none, and two cells for each match.
#[unsafe(no_mangle)]
pub extern "C" fn matches_in_view(
    Host { terminal, input, answer, .. }: &mut Host,
    ignores_case: bool,
) {
    if let Some(search) = search_for(input, ignores_case, answer) {
        for cells in terminal.matches_in_view(&search) {
            answer.cell(cells.start).cell(cells.end);
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn scroll_to_prompt(Host { terminal, .. }: &mut Host, is_previous: bool) -> bool {
    if is_previous {
        terminal.scroll_to_previous_prompt()
    } else {
        terminal.scroll_to_next_prompt()
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn select_output(
    Host { terminal, .. }: &mut Host,
    is_last: bool,
    row: u16,
    column: u16,
) -> bool {
    let output = match is_last {
        true => terminal.last_command_output(),
        false => terminal
            .position_at(Position::new(row, column))
            .and_then(|at| terminal.command_output(at)),
    };
    output.map(|output| terminal.select_range(output)).is_some()
}

#[inline(never)]
fn search_for(input: &[u8], ignores_case: bool, answer: &mut Answer) -> Option<Search> {
    let text = str::from_utf8(input).unwrap_or_default();
    let search = if ignores_case { Search::ignoring_case(text) } else { Search::new(text) };
    answer.clear();
    answer.optional_text(search.as_ref().err());
    search.ok()
}
