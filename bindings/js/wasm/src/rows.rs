//! Rows as runs of one style.

use core::fmt::{self, Write};

use glasstty::screen::{Color, Row};
use glasstty::terminal::{HeapTerminal, InViewport};

use crate::answer::{Answer, bits, rgb};
use crate::host::Host;

/// The runs of each row of the viewport.
#[unsafe(no_mangle)]
pub extern "C" fn viewport(Host { terminal, answer, .. }: &mut Host) {
    answer.clear();
    terminal.viewport().for_each(|row| tell_runs(terminal, &row, answer));
}

/// For each row of the viewport that has changed: its number, its selected columns and its runs.
#[unsafe(no_mangle)]
pub extern "C" fn take_changed_rows(Host { terminal, answer, .. }: &mut Host) {
    answer.clear();
    for ((number, row), selected) in (1..).zip(terminal.viewport()).zip(terminal.selected_columns())
    {
        if row.has_changed() {
            answer.numbers([number, u32::from(selected.start) + 1, selected.len() as u32]);
            tell_runs(terminal, &row, answer);
        }
    }
    terminal.forget_changes();
}

/// A row of the history or the screen: its text, whether it continues a line, and its runs. The answer is
/// empty if there is no such row.
#[unsafe(no_mangle)]
pub extern "C" fn row(Host { terminal, answer, .. }: &mut Host, index: usize) {
    answer.clear();
    if let Some(row) = terminal.rows_from(index).next() {
        answer.text(&Printed(&row)).numbers([row.is_continuation().into()]);
        tell_runs(terminal, &row, answer);
    }
}

/// A row's text up to its last cell that has been printed to, even with a space.
struct Printed<'a>(&'a Row<'a, InViewport<'a>>);

impl fmt::Display for Printed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut empty_cells = 0;
        for (_, glyph) in self.0.glyphs() {
            empty_cells += 1;
            for character in glyph.chars() {
                (1..core::mem::take(&mut empty_cells)).try_for_each(|_| f.write_char(' '))?;
                f.write_char(character)?;
            }
        }
        Ok(())
    }
}

/// Each run is its first column, its width, its style, its text and its link. A zero follows the last.
#[inline(never)]
fn tell_runs<'a>(terminal: &HeapTerminal, row: &Row<'a, InViewport<'a>>, answer: &mut Answer) {
    let screen = terminal.screen();
    for run in row.runs() {
        let (style, columns) = (run.style(), run.columns());
        let attributes = bits(&[
            style.is_bold(),
            style.is_faint(),
            style.is_italic(),
            style.is_underlined(),
            style.is_blinking(),
            style.is_inverse(),
            style.is_hidden(),
            style.is_struck_through(),
        ]);
        let [ink, paper] = screen.colors(style).map(rgb);
        answer.numbers([columns.start as u32 + 1, columns.len() as u32]);
        answer.numbers([
            color(style.foreground()),
            color(style.background()),
            ink,
            paper,
            attributes,
        ]);
        answer.text(&run).optional_text(run.link().and_then(|link| screen.uri(link)));
    }
    answer.numbers([0]);
}

/// The highest byte says which kind it is.
fn color(color: Color) -> u32 {
    match color {
        Color::Indexed(index) => 1 << 24 | u32::from(index),
        Color::Rgb(red, green, blue) => 2 << 24 | rgb([red, green, blue]),
        _ => 0,
    }
}
