//! The peers' screens. Each takes a recording and gives its cursor's row and column.

use std::hint::black_box;

use alacritty_terminal::event::VoidListener;
use alacritty_terminal::term::{Config, Term, test::TermSize};
use alacritty_terminal::vte::ansi::Processor;

use super::READ;

/// The size at which the corpus was recorded.
pub const ROWS: u16 = 40;
pub const COLUMNS: u16 = 120;

#[inline(never)]
pub fn run_avt(mut text: &str, scrollback: usize) -> (usize, usize) {
    let mut terminal =
        avt::Terminal::with_scrollback(COLUMNS.into(), ROWS.into(), Some(scrollback)).unwrap();
    while !text.is_empty() {
        let read;
        (read, text) =
            (0..=READ.min(text.len())).rev().find_map(|len| text.split_at_checked(len)).unwrap();
        terminal.feed(read);
    }
    let cursor = black_box(&terminal).cursor();
    (cursor.row, cursor.col)
}

#[inline(never)]
pub fn run_alacritty(bytes: &[u8], scrollback: usize) -> (usize, usize) {
    let config = Config { scrolling_history: scrollback, ..Config::default() };
    let mut terminal = Term::new(config, &TermSize::new(COLUMNS.into(), ROWS.into()), VoidListener);
    let mut processor: Processor = Processor::new();
    for read in bytes.chunks(READ) {
        processor.advance(&mut terminal, read);
    }
    processor.stop_sync(&mut terminal);
    let cursor = black_box(&terminal).grid().cursor.point;
    (cursor.line.0 as usize, cursor.column.0)
}

#[inline(never)]
pub fn run_vt100(bytes: &[u8], scrollback: usize) -> (usize, usize) {
    let mut terminal =
        vt100::Parser::new(ROWS.try_into().unwrap(), COLUMNS.try_into().unwrap(), scrollback);
    for read in bytes.chunks(READ) {
        terminal.process(read);
    }
    let (row, column) = black_box(&terminal).screen().cursor_position();
    (row.into(), column.into())
}
