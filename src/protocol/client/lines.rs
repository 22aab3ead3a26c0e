//! Styled text as an application describes it, and as each content type can carry it.

use core::{iter, slice};

use crate::protocol::wire::message::spans::{LINES, PLAIN};
use crate::screen::Style;

/// How often a fill's grapheme is repeated for a terminal that does not take `text/lines`. The
/// client does not know the width.
const FILL_REPEATS: usize = 3;

/// Text in one style. Of the style, blinking and the underline's shape are not sent. The protocol
/// cannot hide text either, so each character of a hidden span is sent as a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Span<'a> {
    /// It may be empty. A line break in it starts another line like its own.
    pub text: &'a str,
    /// Nothing of it carries over to the next span.
    pub style: Style,
}

/// A line of a Block, which the terminal wraps for its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Line<'a> {
    /// Its text.
    pub spans: &'a [Span<'a>],
    /// What starts each of its rows but the first. It is no part of the text.
    pub continuation: &'a [Span<'a>],
    /// How it meets the terminal's width.
    pub wrap: Wrap,
}

/// How a [`Line`] meets the terminal's width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Wrap {
    /// It breaks between words.
    Word,
    /// It breaks at the last column.
    Char,
    /// It is one span of one grapheme, which repeats across the width.
    Fill,
}

impl<'a> Span<'a> {
    /// This text in this style.
    pub const fn new(text: &'a str, style: Style) -> Self {
        Self { text, style }
    }
}

/// A span of this text in the default style.
impl<'a> From<&'a str> for Span<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text, Style::new())
    }
}

impl<'a> Line<'a> {
    /// A line that breaks between words.
    pub const fn new(spans: &'a [Span<'a>]) -> Self {
        Self { spans, continuation: &[], wrap: Wrap::Word }
    }

    /// A rule: one grapheme, such as `─`, across the whole width.
    pub const fn fill(grapheme: &'a Span<'a>) -> Self {
        Self::new(slice::from_ref(grapheme)).with_wrap(Wrap::Fill)
    }

    /// This line with a hanging indent, or a quotation's bar.
    #[must_use]
    pub const fn with_continuation(self, continuation: &'a [Span<'a>]) -> Self {
        Self { continuation, ..self }
    }

    /// This line with another way to wrap.
    #[must_use]
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap, ..self }
    }
}

/// The unit in which content is compared and cut.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Atom<'a> {
    /// A line starts. It has its spans only if it is a fill, since a cut before those would make it ordinary.
    Line(Line<'a>),
    Character(char, Style),
}

impl Atom<'_> {
    /// The scalars of the logical text that it stands for. The first line has no LF before it.
    pub(super) fn scalars(&self, is_first: bool) -> usize {
        match self {
            Self::Line(line) => usize::from(!is_first) + characters(line.spans).count(),
            Self::Character(..) => 1,
        }
    }
}

pub(super) fn characters<'a>(
    spans: &'a [Span<'a>],
) -> impl Iterator<Item = (char, Style)> + Clone + 'a {
    spans.iter().flat_map(|span| {
        span.text.chars().map(|character| {
            let is_hidden = span.style.is_hidden() && !matches!(character, '\r' | '\n' | '\t');
            (if is_hidden { ' ' } else { character }, span.style)
        })
    })
}

/// The lines as content of this type.
pub(super) fn atoms<'a>(
    lines: &'a [Line<'a>],
    content_type: &str,
) -> impl Iterator<Item = Atom<'a>> + use<'a> {
    let (has_lines, has_styles) = (content_type == LINES, content_type != PLAIN);
    let all = lines.iter().flat_map(move |line| {
        let (start, repeats) = match line.wrap {
            Wrap::Fill if has_lines => (line.with_continuation(&[]), 0),
            Wrap::Fill => (*line, FILL_REPEATS),
            _ => (Line { spans: &[], ..*line }, 1),
        };
        let start = if has_lines { Atom::Line(start) } else { Atom::Character('\n', Style::new()) };
        let mut last = ' ';
        let text = iter::repeat_n(characters(line.spans), repeats).flatten();
        iter::once(start).chain(text.filter_map(move |(character, style)| {
            match (core::mem::replace(&mut last, character), character) {
                ('\r', '\n') => None,
                (_, '\r' | '\n') => Some(start),
                _ => {
                    Some(Atom::Character(character, if has_styles { style } else { Style::new() }))
                }
            }
        }))
    });
    all.skip(usize::from(!has_lines))
}
