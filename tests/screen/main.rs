//! The screen and its history, through their public API.

#[path = "../support/mod.rs"]
mod support;

mod behaviour;
mod flicker;
mod generator;
mod input;
mod invariants;
mod queries;
mod xterm_js;

use glasstty::history::History;
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::storage::CappedVec;

use generator::Step;

struct Terminal {
    scanner: Scanner,
    screen: Screen<CappedVec<Cell>>,
    history: History<CappedVec>,
    replies: Vec<u8>,
}

impl Terminal {
    fn new(rows: u16, columns: u16) -> Self {
        Self::with(Size::new(rows, columns), Options::HOST, 1 << 28)
    }

    fn with(size: Size, options: Options, history_bytes: usize) -> Self {
        Self {
            scanner: Scanner::new(),
            screen: Screen::on_heap(size, options.with_query_answers()),
            history: History::new(CappedVec::new(history_bytes), usize::MAX),
            replies: Vec::new(),
        }
    }

    fn feed(&mut self, input: impl AsRef<[u8]>) -> &mut Self {
        let mut input = input.as_ref();
        while !input.is_empty() {
            input = &input
                [self.scanner.feed(input, &mut self.screen.sink(&mut self.history).unwrap())..];
            self.replies.extend(self.screen.replies());
            self.screen.consume_replies(usize::MAX);
        }
        self
    }

    fn resize(&mut self, rows: u16, columns: u16) -> &mut Self {
        self.screen.resize(Size::new(rows, columns), &mut self.history).unwrap();
        self
    }

    fn step(&mut self, step: &Step) -> &mut Self {
        match step {
            Step::Write(text) => self.feed(text),
            Step::Resize(rows, columns) => self.resize(*rows, *columns),
        }
    }

    fn text(&self) -> String {
        self.screen.to_string()
    }

    fn whole_text(&self) -> String {
        self.history.text_with(&self.screen).to_string()
    }

    fn cursor(&self) -> (u16, u16) {
        (self.screen.cursor().row, self.screen.cursor().column)
    }
}
