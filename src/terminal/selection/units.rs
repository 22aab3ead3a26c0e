//! Words and lines, as a selection takes them.

use core::ops::ControlFlow;

use super::cells::Edge;
use crate::screen::Cell;
use crate::storage::Storage;
use crate::terminal::view::View;
use crate::terminal::walk::Text;

/// What a selection grows by.
///
/// ```
/// # use glasstty::{console::Console, history::History, screen::*};
/// use glasstty::terminal::SelectionUnit;
///
/// # let screen = Screen::new([Cell::BLANK; 64], Size::new(2, 10), Options::FIRMWARE);
/// # let mut terminal = Console::new(screen, History::new([0; 2048], 100));
/// terminal.feed(b"see (src/main.rs)")?;
/// terminal.select(Position::new(1, 2), SelectionUnit::Word);
/// assert_eq!(terminal.selected_text().unwrap().to_string(), "src/main.rs");
/// terminal.extend_selection(Position::new(0, 1));
/// assert_eq!(terminal.selected_cells(), Some(Position::new(0, 0)..Position::new(1, 6)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum SelectionUnit {
    /// From one edge of a cell to another.
    Character,
    /// A run of white space; one of ``()[]{}<>'"`,;|``, a typographic quote, a mark of Chinese or Japanese
    /// punctuation, or a piece of a box; or a run of anything else, so that a path or a URL is one word.
    Word,
    /// A line with all the rows that it wraps onto, without its line break.
    Line,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Space,
    Separator,
    Other,
}

impl Class {
    fn of(character: char, unit: SelectionUnit) -> Self {
        match character {
            _ if unit == SelectionUnit::Line => Self::Other,
            '(' | ')' | '[' | ']' | '{' | '}' | '<' | '>' | '\'' | '"' | '`' | ',' | ';' | '|' => {
                Self::Separator
            }
            '«' | '»' | '‘'..='‟' | '…' | '‹' | '›' | '─'..='╿' => Self::Separator,
            // The marks of CJK text, which has no spaces, and their vertical, small, wide and narrow forms.
            '、' | '。' | '〈'..='】' | '〔'..='〛' | '〝'..='〟' | '・' => {
                Self::Separator
            }
            '︐'..='︙' | '︵'..='﹈' | '﹐'..='﹞' => Self::Separator,
            '！'
            | '＂'
            | '＇'..='）'
            | '，'
            | '．'
            | '：'..='＜'
            | '＞'
            | '？'
            | '［'
            | '］'
            | '｛'..='｝'
            | '｟'..='･' => Self::Separator,
            _ if character.is_whitespace() => Self::Space,
            _ => Self::Other,
        }
    }
}

impl<C: Storage<Cell>, S: Storage, T: Storage> View<'_, C, S, T> {
    /// The edges of the unit that has this position. At a line's end there is no word.
    pub(super) fn unit_at(&self, edge: Edge, unit: SelectionUnit) -> [Edge; 2] {
        if unit == SelectionUnit::Character {
            return [edge; 2];
        }
        let (position, first) = (edge.position, self.find(edge.position.at(0)));
        let (mut span, mut class) = ([first.0; 2], None);
        self.walk(first, position.at(usize::MAX), &mut |at, text| {
            if let Text::Break = text {
                if at > position {
                    return ControlFlow::Break(());
                }
                span = [at; 2];
                class = None;
            }
            text.for_each_glyph(at, |start, characters, end| {
                // A label is part of a word, whatever it is spelt with.
                let next = if let [character] = characters {
                    Class::of(*character, unit)
                } else {
                    Class::Other
                };
                if class.replace(next) != Some(next) || next == Class::Separator {
                    if start > position {
                        return ControlFlow::Break(());
                    }
                    span[0] = start;
                }
                span[1] = end;
                ControlFlow::Continue(())
            })
        });
        if unit == SelectionUnit::Word && span[1] <= position {
            [Edge::at(position); 2]
        } else {
            span.map(Edge::at)
        }
    }

    /// The edges of the unit that ends at this edge.
    pub(super) fn unit_before(&self, end: Edge, unit: SelectionUnit) -> [Edge; 2] {
        let before = end.position.at(end.position.offset.saturating_sub(1));
        let span =
            self.unit_at(if unit == SelectionUnit::Word { Edge::at(before) } else { end }, unit);
        if span[0] < span[1] { span } else { [end; 2] }
    }
}
