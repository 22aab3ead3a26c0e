//! Finds text on a screen. Both are compared in their composed form, NFC, since a person sees no difference.

use std::borrow::Cow;

use glasstty::screen::{Cell, Glyph, Screen, Style};
use glasstty::storage::Storage;
use unicode_normalization::char::{compose, is_combining_mark};
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub(super) fn shows(screen: &Screen<impl Storage<Cell>>, text: &str) -> bool {
    let (mut page, text) = (String::new(), composed(text));
    walk(screen, |character, _| page.push(character));
    // Text of several lines is written without the blanks at their ends.
    composed(&page).contains(&*text)
        || (text.contains('\n') && composed(&screen.to_string()).contains(&*text))
}

pub(super) fn styles(screen: &Screen<impl Storage<Cell>>, text: &str) -> Vec<Vec<Style>> {
    let (mut page, mut styles, text) = (String::new(), Vec::new(), &*composed(text));
    // Where the last character starts that later ones may yet be composed with.
    let mut start = 0;
    walk(screen, |character, style| {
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

/// Visits whole rows, blanks too, with a line feed between them unless they are a soft wrap.
fn walk(screen: &Screen<impl Storage<Cell>>, mut visit: impl FnMut(char, Style)) {
    let last = screen.size().columns - 1;
    for (index, row) in (0..).zip(screen.rows()) {
        let next = screen.row(index + 1).filter(|next| next.is_continuation());
        // A wide character that did not fit has left a blank that is no part of the text.
        let has_gap = next.and_then(|next| next.glyph(0)).is_some_and(|glyph| glyph.width() == 2);
        let is_blank = |glyph: &Glyph| glyph.chars().next().is_none();
        for (column, glyph) in row.glyphs() {
            if is_blank(&glyph) && !(has_gap && column == last) {
                visit(' ', glyph.style());
            }
            glyph.chars().for_each(|character| visit(character, glyph.style()));
        }
        if next.is_none() {
            visit('\n', Style::default());
        }
    }
}
