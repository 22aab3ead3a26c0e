//! A screen with its scanner and its history.

use glasstty::history::History;
use glasstty::scanner::Scanner;
use glasstty::screen::{Cell, Extension, Options, Screen, Size};
use glasstty::storage::CappedVec;

/// A grid for each buffer and room for many marks, but no extension.
pub const PLAIN: Options = {
    let mut options = Options::FIRMWARE;
    options.alternate_buffer = true;
    options.marks = 16_384;
    options
};

/// Every extension, with so little room for styles and links that it soon runs out.
pub const TIGHT: &[Extension] = &[
    Extension::LAYOUT,
    Extension::CHARACTERS,
    Extension::STATE,
    Extension::styles(16, 192),
    Extension::REPLIES,
    Extension::KEYS,
];

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Step {
    Write(String),
    #[serde(skip)]
    Bytes(Vec<u8>),
    /// Rows and columns.
    Resize(u16, u16),
}

#[derive(Clone)]
pub struct Terminal {
    pub scanner: Scanner,
    pub screen: Screen<CappedVec<Cell>>,
    pub history: History<CappedVec>,
    pub replies: Vec<u8>,
    /// Whether it has ever been resized while the rows of a shared grid waited in the history.
    pub has_resized_waiting_rows: bool,
}

impl Terminal {
    pub fn has_waiting_rows(&self) -> bool {
        self.screen.is_alternate() && !self.screen.options().alternate_buffer
    }

    pub fn new(rows: u16, columns: u16) -> Self {
        Self::with(Size::new(rows, columns), PLAIN, 1 << 28)
    }

    /// With every extension.
    pub fn xterm(rows: u16, columns: u16) -> Self {
        Self::on_heap(Size::new(rows, columns), Options::XTERM)
    }

    pub fn on_heap(size: Size, options: Options) -> Self {
        let screen = Screen::on_heap(size, options.with_query_answers());
        Self { screen, ..Self::with(size, options, 1 << 28) }
    }

    /// With no more room for marks and links than the options name, as in firmware.
    pub fn with(size: Size, options: Options, history_bytes: usize) -> Self {
        Self {
            scanner: Scanner::new(),
            screen: Screen::try_new(CappedVec::new(usize::MAX), size, options.with_query_answers())
                .unwrap(),
            history: History::new(CappedVec::new(history_bytes), usize::MAX),
            replies: Vec::new(),
            has_resized_waiting_rows: false,
        }
    }

    pub fn feed(&mut self, input: impl AsRef<[u8]>) -> &mut Self {
        let mut input = input.as_ref();
        while !input.is_empty() {
            input = &input
                [self.scanner.feed(input, &mut self.screen.sink(&mut self.history).unwrap())..];
            while let reply @ [_, ..] = self.screen.replies() {
                self.replies.extend(reply);
                self.screen.consume_replies(usize::MAX);
            }
        }
        self
    }

    pub fn resize(&mut self, rows: u16, columns: u16) -> &mut Self {
        self.has_resized_waiting_rows |= self.has_waiting_rows();
        self.screen.resize(Size::new(rows, columns), &mut self.history).unwrap();
        self
    }

    pub fn step(&mut self, step: &Step) -> &mut Self {
        match step {
            Step::Write(text) => self.feed(text),
            Step::Bytes(bytes) => self.feed(bytes),
            Step::Resize(rows, columns) => self.resize(*rows, *columns),
        }
    }

    pub fn text(&self) -> String {
        self.screen.to_string()
    }

    pub fn whole_text(&self) -> String {
        self.history.text_with(&self.screen).to_string()
    }

    pub fn cursor(&self) -> (u16, u16) {
        (self.screen.cursor().row, self.screen.cursor().column)
    }
}
