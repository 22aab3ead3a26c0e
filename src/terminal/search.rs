//! Finds text in the buffer that is shown and, for the normal one, in all that lies above it.

use core::fmt;
use core::ops::{ControlFlow, Range};

use super::position::TextPosition;
use super::view::View;
use super::walk::{Found, PieceText, Text};
use super::{BlockPart, Terminal};
use crate::screen::{Cell, Position};
use crate::storage::Storage;

const MAX_CHARS: usize = u8::MAX as usize;
/// The longest text that the standard library looks for with vectors. Bare metal has no probe.
const PROBE_BYTES: usize = if crate::BARE_METAL { 0 } else { 32 };
/// A search backwards reads this many lines forwards, and then eight times as many before those.
const FIRST_WINDOW_LINES: u64 = if cfg!(fuzzing) { 1 } else { 64 };

/// Text to look for. A match lies within one line, which may wrap onto any number of rows.
///
/// It sees a Block's tabs as tabs, its other controls as their labels, and an empty cell as a space.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// use glasstty::terminal::{Search, TextPosition};
///
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// # let mut terminal = Console::new(screen, History::new([0; 2048], 100));
/// terminal.feed(b"a wrapped Error\r\none\r\ntwo")?;
/// let found = terminal.find_previous(&Search::ignoring_case("wrapped error")?, TextPosition::END).unwrap();
/// terminal.scroll_to(found.start);
/// terminal.select_range(found);
/// assert_eq!(terminal.selected_text().unwrap().to_string(), "wrapped Error");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    wanted: heapless::Vec<char, MAX_CHARS, u8>,
    /// For each number of matched characters: how many still match if the start moves on. This is the
    /// table of Knuth, Morris and Pratt, with which no text is read twice.
    fallback: [u8; MAX_CHARS + 1],
    /// A pointer, so that only a search without case links Unicode's tables.
    fold: Option<fn(char) -> char>,
    /// Some of the wanted characters, which every match has just as they are but for ASCII's case.
    /// Vector code finds those far sooner than the table can.
    probe: heapless::String<PROBE_BYTES, u8>,
}

/// Why text cannot be searched for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum SearchError {
    /// It has no characters.
    Empty,
    /// It has more than 255.
    TooLong,
    /// It has a CR or an LF.
    LineBreak,
}

impl fmt::Display for SearchError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "there is no text to search for",
            Self::TooLong => "the text to search for has more than 255 characters",
            Self::LineBreak => "the text to search for has a line break",
        })
    }
}

impl core::error::Error for SearchError {}

impl Search {
    /// For exactly this text.
    pub fn new(text: &str) -> Result<Self, SearchError> {
        Self::with_fold(text, None)
    }

    /// For this text in any case. One character matches one, so `ß` is not `ss`.
    pub fn ignoring_case(text: &str) -> Result<Self, SearchError> {
        Self::with_fold(text, Some(fold_case))
    }

    fn with_fold(text: &str, fold: Option<fn(char) -> char>) -> Result<Self, SearchError> {
        let (wanted, probe) = (heapless::Vec::new(), heapless::String::new());
        let mut search = Self { wanted, fallback: [0; MAX_CHARS + 1], fold, probe };
        let mut matched = 0;
        for (index, character) in text.chars().enumerate() {
            if matches!(character, '\r' | '\n') {
                return Err(SearchError::LineBreak);
            }
            search.wanted.push(search.folded(character)).map_err(|_| SearchError::TooLong)?;
            if index > 0 {
                matched = search.step(matched, character);
                search.fallback[index + 1] = matched;
            }
        }
        if !crate::BARE_METAL {
            search.probe = search.longest_probe();
        }
        if text.is_empty() { Err(SearchError::Empty) } else { Ok(search) }
    }

    fn longest_probe(&self) -> heapless::String<PROBE_BYTES, u8> {
        // The Kelvin sign, the long s and the dotless i fold to letters of ASCII.
        let has_other_forms = |character: &char| match character {
            _ if self.fold.is_none() => false,
            'k' | 's' | 'i' => true,
            _ => !character.is_ascii() && may_have_case(*character),
        };
        let longest =
            self.before_last_spaces().split(has_other_forms).max_by_key(|part| part.len());
        let mut probe = heapless::String::new();
        let _cut_to_fit =
            longest.into_iter().flatten().try_for_each(|&character| probe.push(character));
        probe
    }

    fn before_last_spaces(&self) -> &[char] {
        let spaces = self.wanted.iter().rev().take_while(|&&character| character == ' ').count();
        &self.wanted[..self.wanted.len() - spaces]
    }

    /// Whether there may be a match in lines that have lost the spaces at their ends.
    fn may_match(&self, lines: &mut str) -> bool {
        if self.fold.is_some() {
            lines.make_ascii_lowercase();
        }
        let (wanted, mut matched) = (self.before_last_spaces().len(), 0);
        lines.contains(self.probe.as_str())
            && lines.chars().any(|character| {
                matched = self.step(matched, character);
                usize::from(matched) >= wanted
            })
    }

    #[inline]
    fn folded(&self, character: char) -> char {
        match self.fold {
            Some(_) if character.is_ascii() => character.to_ascii_lowercase(),
            Some(fold) if may_have_case(character) => fold(character),
            _ => character,
        }
    }

    /// How many characters match after one more.
    #[inline]
    fn step(&self, mut matched: u8, character: char) -> u8 {
        let character = self.folded(character);
        while self.wanted.get(usize::from(matched)) != Some(&character) {
            if matched == 0 {
                return 0;
            }
            matched = self.fallback[usize::from(matched)];
        }
        matched + 1
    }
}

/// Spares most of Asia's scripts, the symbols and the emoji a look into the tables.
#[inline]
fn may_have_case(character: char) -> bool {
    !matches!(character, '\u{590}'..'\u{10A0}' | '\u{2500}'..'\u{2C00}' | '\u{2E00}'..'\u{A640}' | '\u{AC00}'..'\u{FB00}' | '\u{1F000}'..)
}

/// Folds case by way of the capital, so that letters with two small forms, such as sigma, are one.
fn fold_case(character: char) -> char {
    fn only(mut characters: impl ExactSizeIterator<Item = char>) -> Option<char> {
        characters.next().filter(|_| characters.len() == 0)
    }
    let capital = only(character.to_uppercase()).unwrap_or(character);
    only(capital.to_lowercase()).unwrap_or(capital)
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// The first match that starts at `from` or after it. For the one after that, search from its end.
    ///
    /// While the alternate buffer is shown, only that is searched.
    pub fn find_next(&self, search: &Search, from: TextPosition) -> Option<Range<TextPosition>> {
        let view = self.shown_view();
        view.search(search, view.find(from), TextPosition::END, ControlFlow::Break(()))
    }

    /// Every match from a position on, in order. They do not overlap.
    pub fn matches(
        &self,
        search: &Search,
        from: TextPosition,
    ) -> impl Iterator<Item = Range<TextPosition>> {
        let mut from = Some(from);
        core::iter::from_fn(move || {
            let found = self.find_next(search, from?);
            from = found.as_ref().map(|found| found.end);
            found
        })
    }

    /// The [cells](Self::cells_of) of each match that the viewport shows, for highlighting them all. It
    /// reads only the lines that are in view.
    pub fn matches_in_view(&self, search: &Search) -> impl Iterator<Item = Range<Position>> {
        let (view, shown) = (self.shown_view(), self.text_in_view());
        let (mut from, to) = (shown.start.at(0), shown.end.at(usize::MAX));
        let found = core::iter::from_fn(move || {
            let found = view.search(search, view.find(from), to, ControlFlow::Break(()))?;
            from = found.end;
            Some(found)
        });
        found
            .take_while(move |found| found.start <= shown.end)
            .filter(move |found| found.end > shown.start)
            .filter_map(|found| self.cells_of(found))
    }

    /// Selects the match after the selection, or else after the viewport's start, and scrolls to it. After
    /// the last match it goes on with the first. Returns whether there is any.
    pub fn select_next_match(&mut self, search: &Search) -> bool {
        let from = self.selection().map_or_else(|| self.text_in_view().start, |range| range.end);
        let found = self.find_next(search, from);
        self.show_range(found.or_else(|| self.find_next(search, TextPosition::START)))
    }

    /// Selects the match before the selection, or else before the viewport's end, and scrolls to it. After
    /// the first match it goes on with the last. Returns whether there is any.
    pub fn select_previous_match(&mut self, search: &Search) -> bool {
        let from = self.selection().map_or_else(|| self.text_in_view().end, |range| range.start);
        let found = self.find_previous(search, from);
        self.show_range(found.or_else(|| self.find_previous(search, TextPosition::END)))
    }

    fn show_range(&mut self, range: Option<Range<TextPosition>>) -> bool {
        let Some(range) = range else { return false };
        self.scroll_to(range.start);
        self.select_range(range);
        true
    }

    /// The last match that ends at `from` or before it. For the one before that, search from its start.
    pub fn find_previous(
        &self,
        search: &Search,
        from: TextPosition,
    ) -> Option<Range<TextPosition>> {
        let view = self.shown_view();
        let (mut end, mut lines) = (view.find(from).0.min(view.end_of_text()), FIRST_WINDOW_LINES);
        loop {
            let first = TextPosition::line(end.line.saturating_sub(lines));
            let start = view.find(first);
            let found = view.search(search, start, end, ControlFlow::Continue(()));
            // A position that has moved on lies before all the text.
            if found.is_some() || start.0 != first || first == TextPosition::START {
                return found;
            }
            end = first;
            lines = lines.saturating_mul(8);
        }
    }
}

/// Where the text began to match, and the characters since then. A match may start at a later one.
#[derive(Clone, Copy)]
struct Attempt {
    start: TextPosition,
    characters: usize,
}

impl<C: Storage<Cell>, S: Storage, T: Storage> View<'_, C, S, T> {
    /// Looks for matches between two positions. It gives the first if `after_match` is `Break`, and
    /// otherwise the last.
    fn search(
        &self,
        search: &Search,
        from: Found,
        to: TextPosition,
        after_match: ControlFlow<()>,
    ) -> Option<Range<TextPosition>> {
        let mut matched = 0;
        let mut attempt = Attempt { start: from.0, characters: 0 };
        let mut found = None;
        let first = search.wanted[0];
        let visit = &mut |mut at: TextPosition, mut text: Text<'_>| {
            match text {
                Text::Break => matched = 0,
                Text::Ascii(bytes) if matched == 0 => {
                    let skipped = bytes
                        .iter()
                        .take_while(|&&byte| search.folded(byte.into()) != first)
                        .count();
                    at.offset += skipped;
                    text = Text::Ascii(&bytes[skipped..]);
                }
                _ => {}
            }
            text.for_each_glyph(at, |start, characters, end| {
                if matched == 0 {
                    attempt = Attempt { start, characters: 0 };
                }
                for &character in characters {
                    matched = search.step(matched, character);
                    attempt.characters += 1;
                    if usize::from(matched) == search.wanted.len() {
                        found = Some((attempt, end));
                        after_match?;
                    }
                }
                ControlFlow::Continue(())
            })
        };
        _ = self.pieces(from, to, true, &mut |piece| match piece.text {
            PieceText::Lines(lines, is_done) if !crate::BARE_METAL => {
                *is_done = !search.may_match(lines);
                ControlFlow::Continue(())
            }
            _ => piece.walk(visit),
        });
        let (Attempt { start, characters }, end) = found?;
        Some(self.skip_characters(start, characters - search.wanted.len())..end)
    }

    /// The start of the glyph that has the character `count` after this position.
    fn skip_characters(&self, mut position: TextPosition, mut count: usize) -> TextPosition {
        if count > 0 {
            self.walk(self.find(position), TextPosition::END, &mut |at, text| {
                text.for_each_glyph(at, |start, characters, _| {
                    position = start;
                    count = count
                        .checked_sub(characters.len())
                        .map_or(ControlFlow::Break(()), ControlFlow::Continue)?;
                    ControlFlow::Continue(())
                })
            });
        }
        position
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_three_letters_of_ascii_have_forms_beyond_it() {
        let folded = ('\u{80}'..=char::MAX).map(fold_case).filter(char::is_ascii);
        assert!(folded.eq(['i', 's', 'k']));
    }

    #[test]
    fn the_characters_that_are_not_folded_have_no_case() {
        assert!(
            ('\0'..=char::MAX)
                .all(|character| may_have_case(character) || fold_case(character) == character)
        );
    }
}
