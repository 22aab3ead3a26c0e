//! A host's loop on each terminal: feed a read, and then look at every row that has changed.

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::{self, TermDamage};
use glasstty::screen::{Origin, Row};
use rio_vt::crosswords::{self, pos};

use crate::screens::{Alacritty, Avt, Contender, Reads, Rio};

/// Stands in for a renderer: it looks at every character that it is given, and at its weight.
#[derive(Default)]
pub struct Ink(pub u64);

impl Ink {
    #[inline(always)]
    pub fn add(&mut self, character: char, is_bold: bool) {
        self.0 += u64::from(character) + u64::from(is_bold);
    }

    #[inline(always)]
    pub fn add_runs(&mut self, row: &Row<'_, impl Origin>) {
        for run in row.runs() {
            let is_bold = run.style().is_bold();
            run.chars().for_each(|character| self.add(character, is_bold));
        }
    }

    #[inline(always)]
    pub fn add_alacritty(&mut self, cell: &term::cell::Cell) {
        self.add(cell.c, cell.flags.contains(term::cell::Flags::BOLD));
    }
}

#[inline(never)]
pub fn read_avt(avt: &mut Avt, reads: &Reads<'_>) -> u64 {
    let mut ink = Ink::default();
    avt.feed_and_read(reads, |row| {
        row.cells().iter().for_each(|cell| ink.add(cell.char(), cell.pen().is_bold()));
    });
    ink.0
}

#[inline(never)]
pub fn read_alacritty(alacritty: &mut Alacritty, reads: &Reads<'_>) -> u64 {
    let (mut ink, mut rows) = (Ink::default(), Vec::new());
    alacritty.feed(reads, |Alacritty { terminal, .. }| {
        let height = terminal.screen_lines();
        match terminal.damage() {
            TermDamage::Full => rows.extend(0..height),
            TermDamage::Partial(lines) => rows.extend(lines.map(|line| line.line)),
        }
        for row in rows.drain(..) {
            terminal.grid()[Line(row as i32)].into_iter().for_each(|cell| ink.add_alacritty(cell));
        }
        terminal.reset_damage();
    });
    ink.0
}

/// rio-vt keeps styles in a table. It is spared the look-up, and gives only a style's number.
#[inline(never)]
pub fn read_rio(rio: &mut Rio, reads: &Reads<'_>) -> u64 {
    let (mut ink, mut rows) = (Ink::default(), Vec::new());
    rio.feed(reads, |Rio { terminal, .. }| {
        let height = terminal.screen_lines();
        match terminal.damage() {
            crosswords::TermDamage::Full => rows.extend(0..height),
            crosswords::TermDamage::Partial(lines) => rows.extend(lines.map(|line| line.line)),
        }
        for row in rows.drain(..) {
            let cells = terminal.grid[pos::Line(row as i32)].into_iter();
            cells.for_each(|cell| ink.add(cell.c(), cell.style_id() != 0));
        }
        terminal.reset_damage();
    });
    ink.0
}
