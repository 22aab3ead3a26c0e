//! The peers' screens and ours, behind one trait.

use std::hint::black_box;

use alacritty_terminal as alacritty;
use glasstty::history::History;
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::HeapTerminal;
use rio_vt::crosswords::{Crosswords, CrosswordsSize};

/// A recording, cut into reads beforehand. avt takes text, so it is spared the validation that the others do.
pub struct Reads<'a> {
    bytes: Vec<&'a [u8]>,
    texts: Vec<&'a str>,
}

impl<'a> Reads<'a> {
    /// `text` is `bytes` as text.
    pub fn new(bytes: &'a [u8], mut text: &'a str, len: usize) -> Self {
        let mut texts = Vec::new();
        while !text.is_empty() {
            let read;
            (read, text) =
                (len.min(text.len())..).find_map(|len| text.split_at_checked(len)).unwrap();
            texts.push(read);
        }
        Self { bytes: bytes.chunks(len).collect(), texts }
    }
}

pub trait Contender: Sized {
    fn new(size: Size, history_rows: usize) -> Self;

    /// Takes every read, and calls `after_each` after it.
    fn feed(&mut self, reads: &Reads<'_>, after_each: impl FnMut(&mut Self));

    /// The cursor's row and column.
    fn cursor(&self) -> (usize, usize);
}

#[inline(never)]
pub fn run<C: Contender>(reads: &Reads<'_>, size: Size, history_rows: usize) -> (usize, usize) {
    let mut screen = C::new(size, history_rows);
    screen.feed(reads, |_| {});
    black_box(&screen).cursor()
}

pub struct Ours {
    pub scanner: Scanner,
    pub screen: Screen<CappedVec<Cell>>,
    pub history: History<CappedVec>,
}

impl Ours {
    pub fn with(options: Options, size: Size, history_rows: usize) -> Self {
        let history = History::new(CappedVec::new(64 << 20), history_rows);
        Self { scanner: Scanner::new(), screen: Screen::on_heap(size, options), history }
    }
}

impl Contender for Ours {
    fn new(size: Size, history_rows: usize) -> Self {
        Self::with(Options::XTERM, size, history_rows)
    }

    fn feed(&mut self, reads: &Reads<'_>, mut after_each: impl FnMut(&mut Self)) {
        for read in &reads.bytes {
            self.scanner.feed(read, &mut self.screen.sink(&mut self.history).unwrap());
            after_each(self);
        }
    }

    fn cursor(&self) -> (usize, usize) {
        (self.screen.cursor().row.into(), self.screen.cursor().column.into())
    }
}

/// The terminal that a host makes, fed as the manual does it.
impl Contender for HeapTerminal {
    fn new(size: Size, history_rows: usize) -> Self {
        Self::on_heap(size, history_rows)
    }

    fn feed(&mut self, reads: &Reads<'_>, mut after_each: impl FnMut(&mut Self)) {
        for read in &reads.bytes {
            self.process(read, |event| _ = black_box(event)).unwrap();
            after_each(self);
        }
    }

    fn cursor(&self) -> (usize, usize) {
        (self.screen().cursor().row.into(), self.screen().cursor().column.into())
    }
}

pub struct Avt(pub avt::Terminal);

impl Contender for Avt {
    fn new(size: Size, history_rows: usize) -> Self {
        Self(
            avt::Terminal::with_scrollback(
                size.columns.into(),
                size.rows.into(),
                Some(history_rows),
            )
            .unwrap(),
        )
    }

    fn feed(&mut self, reads: &Reads<'_>, mut after_each: impl FnMut(&mut Self)) {
        for &read in &reads.texts {
            self.0.feed(read);
            after_each(self);
        }
    }

    fn cursor(&self) -> (usize, usize) {
        (self.0.cursor().row, self.0.cursor().col)
    }
}

impl Avt {
    /// The same as [`Contender::feed`], but `read` is given each row that has changed.
    pub fn feed_and_read(&mut self, reads: &Reads<'_>, mut read: impl FnMut(&avt::Row)) {
        let mut dirty = avt::observer::DirtyRows::new();
        for &text in &reads.texts {
            self.0.feed_with(text, &mut dirty);
            dirty.iter().filter_map(|row| self.0.screen().row(row)).for_each(&mut read);
        }
    }
}

pub struct Alacritty {
    pub terminal: alacritty::Term<alacritty::event::VoidListener>,
    processor: alacritty::vte::ansi::Processor,
}

impl Contender for Alacritty {
    fn new(size: Size, history_rows: usize) -> Self {
        let config =
            alacritty::term::Config { scrolling_history: history_rows, ..Default::default() };
        let size = alacritty::term::test::TermSize::new(size.columns.into(), size.rows.into());
        Self {
            terminal: alacritty::Term::new(config, &size, alacritty::event::VoidListener),
            processor: Default::default(),
        }
    }

    fn feed(&mut self, reads: &Reads<'_>, mut after_each: impl FnMut(&mut Self)) {
        for read in &reads.bytes {
            self.processor.advance(&mut self.terminal, read);
            after_each(self);
        }
        self.processor.stop_sync(&mut self.terminal);
    }

    fn cursor(&self) -> (usize, usize) {
        let cursor = self.terminal.grid().cursor.point;
        (cursor.line.0 as usize, cursor.column.0)
    }
}

pub struct Rio {
    pub terminal: Crosswords<rio_vt::event::VoidListener>,
    processor: rio_vt::performer::handler::Processor,
}

impl Contender for Rio {
    fn new(size: Size, history_rows: usize) -> Self {
        let size = CrosswordsSize::new(size.columns.into(), size.rows.into());
        let (shape, listener) = (rio_vt::ansi::CursorShape::Block, rio_vt::event::VoidListener);
        Self {
            terminal: Crosswords::new(size, shape, listener, 0.into(), 0, history_rows),
            processor: Default::default(),
        }
    }

    fn feed(&mut self, reads: &Reads<'_>, mut after_each: impl FnMut(&mut Self)) {
        for read in &reads.bytes {
            self.processor.advance(&mut self.terminal, read);
            after_each(self);
        }
    }

    fn cursor(&self) -> (usize, usize) {
        let cursor = self.terminal.grid.cursor.pos;
        (cursor.row.0 as usize, cursor.col.0)
    }
}

pub struct Vt100(pub vt100::Parser);

impl Contender for Vt100 {
    fn new(size: Size, history_rows: usize) -> Self {
        Self(vt100::Parser::new(
            size.rows.try_into().unwrap(),
            size.columns.try_into().unwrap(),
            history_rows,
        ))
    }

    fn feed(&mut self, reads: &Reads<'_>, mut after_each: impl FnMut(&mut Self)) {
        for read in &reads.bytes {
            self.0.process(read);
            after_each(self);
        }
    }

    fn cursor(&self) -> (usize, usize) {
        let (row, column) = self.0.screen().cursor_position();
        (row.into(), column.into())
    }
}
