//! A shell's prompt marks, OSC 133: `A` before the prompt, `B` after it, `C` before the command's output,
//! and `D` after that. `A` and `C` stay with their lines.
//!
//! After a resize, a shell moves up by the rows that its prompt took, and draws it again. If a reflow had
//! given the prompt more rows, the first of those would stay behind. So the prompt is blanked beforehand.

use core::ops::Range;

use super::PROMPT;
use crate::screen::extensions::words::Words;
use crate::screen::{Cell, Interpreter, ShellMark};

pub(super) const OSC: u16 = 133;

/// The words: what the shell draws again, as a [`Redraw`]; the line of the last `A` and that of the last
/// `B`, each counted from the marked line of the prompt; and whether the shell has ever sent a `C`.
const REDRAW: usize = PROMPT;
const FIRST_LINE: usize = PROMPT + 1;
const COMMAND_LINE: usize = PROMPT + 2;
const MARKS_OUTPUT: usize = PROMPT + 3;
pub(super) const WORDS: usize = 4;

/// What the shell draws again after a resize. While a command runs, that is nothing.
enum Redraw {
    Nothing,
    Prompt,
    /// Bash draws only the line with the cursor, and can say so with `redraw=last`.
    LastLine,
}

/// Whether the shell waits at a marked prompt, all of which it would draw again.
pub(in crate::screen) fn is_redrawn(words: Words<&[Cell]>) -> bool {
    words.get(REDRAW) == Redraw::Prompt as u32 && words.get(FIRST_LINE) == 0
}

pub(super) fn forget(mut words: Words<&mut [Cell]>) {
    (PROMPT..PROMPT + WORDS).for_each(|index| words.set(index, 0));
}

/// Carries out the OSC that has just ended. The alternate buffer has no marks.
pub(super) fn mark(screen: &mut Interpreter<'_>, place: Range<usize>) {
    if screen.state.in_alternate {
        return;
    }
    let (cursor, line) = (screen.state.cursor, lines_of_prompt(screen).count().saturating_sub(1));
    let mut fields = screen.state.strings.start.split(|&byte| byte == b';').skip(1);
    let (kind, has) = (fields.next(), |option: &[u8]| fields.clone().any(|field| field == option));
    let mut words = Words(&mut screen.pool[place]);
    let mark = match kind {
        Some(b"A" | b"P") if has(b"k=r") => return,
        Some(b"A" | b"P") => {
            let redraw = match () {
                // Blanking the row would take the end of the last output with it.
                () if has(b"redraw=0") || cursor.column > 0 => Redraw::Nothing,
                () if has(b"redraw=last") => Redraw::LastLine,
                () => Redraw::Prompt,
            };
            let is_secondary = has(b"k=s") || has(b"k=c");
            let first_line = if is_secondary { line as u32 } else { 0 };
            words.set(FIRST_LINE, first_line);
            words.set(COMMAND_LINE, first_line);
            if is_secondary {
                return;
            }
            words.set(REDRAW, redraw as u32);
            ShellMark::PROMPT
        }
        Some(b"B") => return words.set(COMMAND_LINE, line as u32),
        Some(b"C") => {
            words.set(REDRAW, Redraw::Nothing as u32);
            words.set(MARKS_OUTPUT, 1);
            ShellMark::OUTPUT
        }
        Some(b"D") => return words.set(REDRAW, Redraw::Nothing as u32),
        _ => return,
    };
    // A mark at a row's left edge begins a line, even if a wrap has led there.
    let starts_line = |&row: &usize| cursor.column == 0 || !screen.grid.continues(row);
    if let Some(row) = (0..=cursor.row).rfind(starts_line) {
        // Output that starts on the prompt's own line leaves it a prompt.
        let is_prompt = screen.grid.entry(row).kind().shell_mark == ShellMark::PROMPT;
        if !(is_prompt && cursor.column > 0) {
            screen.grid.entry_mut(row).start_line(mark);
        }
    }
}

/// Blanks what the shell will draw again. Each of those rows becomes a line, so that a reflow leaves the
/// cursor as far below the prompt's start as it was.
pub(super) fn blank(screen: &mut Interpreter<'_>, place: Range<usize>) {
    let words = Words(&screen.pool[place]);
    let [redraw, first_line, command_line] =
        [REDRAW, FIRST_LINE, COMMAND_LINE].map(|index| words.get(index) as usize);
    let Some(line) = lines_of_prompt(screen).count().checked_sub(1) else { return };
    // If a shell sends no `C`, the lines after the command's may be output.
    let is_at_prompt = words.get(MARKS_OUTPUT) != 0 || line == command_line;
    if redraw == Redraw::Nothing as usize || !is_at_prompt || screen.state.in_alternate {
        return;
    }
    let up = if redraw == Redraw::LastLine as usize { 0 } else { line.saturating_sub(first_line) };
    let Some(first) = lines_of_prompt(screen).nth(up) else { return };
    for row in first..screen.grid.height() {
        let mut entry = screen.grid.entry_mut(row);
        let kind = entry.kind();
        if !kind.is_watched {
            entry.clear();
            entry.start_line(kind.shell_mark);
        }
    }
    screen.state.cursor.column = screen.state.cursor.column.min(screen.grid.columns - 1);
}

/// The first row of each line from the cursor's up to the prompt's. There are none unless the nearest mark
/// above the cursor is a prompt's.
fn lines_of_prompt<'a>(screen: &'a Interpreter<'_>) -> impl Iterator<Item = usize> + 'a {
    let (grid, end) = (&screen.grid, screen.state.cursor.row + 1);
    let mark = |row: usize| grid.entry(row).kind().shell_mark;
    let marked = (0..end).rfind(|&row| mark(row) != ShellMark::NONE);
    let first = marked.filter(|&row| mark(row) == ShellMark::PROMPT).unwrap_or(end);
    (first..end).rev().filter(|&row| !grid.continues(row))
}
