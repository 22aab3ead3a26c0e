//! What a mutable Block should have, kept so that a change can be cheap and a refusal mended.

use glasstty::protocol::{Line, Span, Wrap};
use glasstty::screen::Style;

#[derive(Debug, PartialEq)]
pub(super) enum Kept {
    Text(String),
    Lines(Vec<OwnedLine>),
}

#[derive(Debug, PartialEq)]
pub(super) struct OwnedLine {
    /// Its text, and its continuation.
    spans: [Vec<(String, Style)>; 2],
    wrap: Wrap,
}

impl Kept {
    pub(super) fn lines(lines: &[Line<'_>]) -> Self {
        let own = |spans: &[Span<'_>]| {
            spans.iter().map(|span| (span.text.to_owned(), span.style)).collect()
        };
        let own_line = |line: &Line<'_>| OwnedLine {
            spans: [line.spans, line.continuation].map(own),
            wrap: line.wrap,
        };
        Self::Lines(lines.iter().map(own_line).collect())
    }

    /// Empty for lines.
    pub(super) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    /// There are none for plain text.
    pub(super) fn lend_lines<T>(&self, borrower: impl FnOnce(&[Line<'_>]) -> T) -> T {
        let Self::Lines(lines) = self else { return borrower(&[]) };
        let spans = Vec::from_iter(
            lines.iter().map(|line| line.spans.each_ref().map(|spans| borrowed(spans))),
        );
        let lines = lines.iter().zip(&spans).map(|(line, [spans, continuation])| {
            Line::new(spans).with_continuation(continuation).with_wrap(line.wrap)
        });
        borrower(&Vec::from_iter(lines))
    }
}

fn borrowed(spans: &[(String, Style)]) -> Vec<Span<'_>> {
    spans.iter().map(|(text, style)| Span::new(text, *style)).collect()
}
