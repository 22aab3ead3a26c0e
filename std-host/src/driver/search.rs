//! Finds text on a screen. Both are compared in their composed form, NFC, since a person sees no difference.

use std::borrow::Cow;

use glasstty::screen::{Cell, Screen, Style};
use glasstty::storage::Storage;
use unicode_normalization::char::{compose, is_combining_mark};
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub(super) fn shows(screen: &Screen<impl Storage<Cell>>, text: &str) -> bool {
    let text = composed(text);
    // Text of several lines is written without the blanks at their ends.
    is_in(screen, 0..screen.size().rows, &text)
        || (text.contains('\n') && composed(&screen.to_string()).contains(&*text))
}

/// The same for a screen that did not show `text` when its changes were last forgotten.
pub(super) fn shows_anew(screen: &Screen<impl Storage<Cell>>, text: &str) -> bool {
    // Whether a row ends in a blank depends on the row after it, which a scroll may have taken away.
    if text.contains('\n') || text.ends_with(' ') {
        return shows(screen, text);
    }
    let rows = Vec::from_iter((0..).zip(screen.rows()));
    let lines = rows.chunk_by(|_, (_, next)| next.is_continuation());
    let changed = lines.filter(|line| match line {
        [(_, row)] => !row.changed_columns().is_empty(),
        // A scroll can bring the rows of a line together without writing to either.
        rows => rows.iter().any(|(_, row)| row.has_changed()),
    });
    is_in(screen, changed.flatten().map(|&(index, _)| index), &composed(text))
}

fn is_in(screen: &Screen<impl Storage<Cell>>, rows: impl Iterator<Item = u16>, text: &str) -> bool {
    let mut page = String::new();
    // More blanks in a row than the text has make no difference to it.
    let most_blanks = text.matches(' ').count() + 1;
    walk(screen, rows, most_blanks, |character, _| page.push(character));
    // Composing is slow, and the only ASCII that it can add to a page is these three characters.
    let may_be_added = !text.is_ascii() || text.contains(['K', ';', '`']);
    (may_be_added || page.contains(text)) && composed(&page).contains(text)
}

pub(super) fn styles(screen: &Screen<impl Storage<Cell>>, text: &str) -> Vec<Vec<Style>> {
    let (mut page, mut styles, text) = (String::new(), Vec::new(), &*composed(text));
    // Where the last character starts that later ones may yet be composed with.
    let mut start = 0;
    walk(screen, 0..screen.size().rows, usize::MAX, |character, style| {
        let joins = |last| compose(last, character).is_some();
        if !is_combining_mark(character) && !page.chars().next_back().is_some_and(joins) {
            start = page.len();
        }
        let cluster = String::from_iter(page.drain(start..).chain([character]).nfc());
        page += &cluster;
        styles.resize(page.len(), style);
    });
    let shown =
        || text.char_indices().filter(|(_, character)| *character != ' ' || text.trim().is_empty());
    let styles_from =
        |(start, _)| Vec::from_iter(shown().map(|(offset, _)| styles[start + offset]));
    page.match_indices(text).map(styles_from).collect()
}

fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) { text.into() } else { String::from_iter(text.nfc()).into() }
}

/// Visits rows with a line feed between them, unless they are a soft wrap. Of a row's unused end it
/// visits `most_blanks` at most.
fn walk(
    screen: &Screen<impl Storage<Cell>>,
    rows: impl Iterator<Item = u16>,
    most_blanks: usize,
    mut visit: impl FnMut(char, Style),
) {
    let columns = screen.size().columns;
    for (index, row) in rows.filter_map(|index| Some((index, screen.row(index)?))) {
        let next = screen.row(index + 1).filter(|next| next.is_continuation());
        // A wide character that did not fit has left a blank that is no part of the text.
        let has_gap = next.and_then(|next| next.glyph(0)).is_some_and(|glyph| glyph.width() == 2)
            && row.glyph(columns - 1).is_some_and(|glyph| glyph.chars().next().is_none());
        let (end, mut used) = (columns - u16::from(has_gap), 0);
        for run in row.runs_in(0..end) {
            run.chars().for_each(|character| visit(character, run.style()));
            used = run.columns().end;
        }
        (used..end.into()).take(most_blanks).for_each(|_| visit(' ', Style::default()));
        if next.is_none() {
            visit('\n', Style::default());
        }
    }
}

#[cfg(test)]
mod tests {
    use glasstty::scanner::Scanner;
    use glasstty::screen::{Options, Size};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(support::seeded(3000))]

        #[test]
        fn the_changed_rows_are_enough(
            reads in prop::collection::vec("([ab ]{1,5}|世|\r|\n|\x1b\\[[1-3]?[ABCDJKLMPST@]|\x1bM|\x1b\\[[12];[34]r|\x1b\\[\\?1049[hl]){1,3}", 1..40),
            text in "[ab]{2,6}|[ab 世]{1,4}",
        ) {
            let (mut screen, mut was_shown) = (Screen::on_heap(Size::new(4, 4), Options::HOST), true);
            for read in reads {
                Scanner::new().feed(read.as_bytes(), &mut screen.sink(&mut ()).unwrap());
                let is_shown = !styles(&screen, &text).is_empty();
                prop_assert_eq!(shows(&screen, &text), is_shown);
                prop_assert!(was_shown || shows_anew(&screen, &text) == is_shown, "{:?}", screen.to_string());
                screen.forget_changes();
                was_shown = is_shown;
            }
        }
    }
}
