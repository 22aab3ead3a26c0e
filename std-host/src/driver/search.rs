//! Finds a query on a screen. It is tried with the blanks at the ends of the rows and without them,
//! so that a prompt can end in a space, and a pattern in `$`.

use std::ops::Range;

use glasstty::screen::Style;

use super::page::{Page, Window, composed, trimmed};
use super::{Error, Match, Query, styles};
use crate::report::HeapScreen;

pub(super) fn shows(screen: &HeapScreen, query: &Query) -> Result<bool, Error> {
    let window = window_of(screen, query)?;
    if let Some(pattern) = &query.pattern {
        let page = window.text(screen, usize::MAX);
        let page = composed(&page);
        let is_only_blanks = |page: &str| pattern.find(page).map(|found| is_blank(found.as_str()));
        return match is_only_blanks(&page).or_else(|| is_only_blanks(&trimmed(&page))) {
            Some(true) => Ok(!find(screen, query)?.is_empty()),
            first_match => Ok(first_match.is_some()),
        };
    } else if is_blank(&query.text) {
        return Ok(!find(screen, query)?.is_empty());
    }
    // Text of several lines may be written row by row, even where one has wrapped.
    let by_rows = || {
        [window.joins_rows, false].into_iter().any(|joins_rows| {
            let page = Window { joins_rows, ..window.clone() }.text(screen, usize::MAX);
            composed(&trimmed(&page)).contains(&query.text)
        })
    };
    Ok(is_in(screen, &window, &query.text) || (query.text.contains('\n') && by_rows()))
}

/// Whether a screen shows it that did not when its changes were last forgotten.
pub(super) fn shows_anew(screen: &HeapScreen, query: &Query) -> Result<bool, Error> {
    let Query { text, pattern, region, .. } = query;
    // Whether a row ends in a blank depends on the row after it, which a scroll may have taken away.
    if pattern.is_some() || region.is_some() || text.contains('\n') || text.ends_with(' ') {
        return shows(screen, query);
    }
    let (rows, whole) = (Vec::from_iter((0..).zip(screen.rows())), window_of(screen, query)?);
    let lines = rows.chunk_by(|_, (_, next)| next.is_continuation());
    let mut changed = lines.filter(|line| match line {
        [(_, row)] => !row.changed_columns().is_empty(),
        // A scroll can bring the rows of a line together without writing to either.
        rows => rows.iter().any(|(_, row)| row.has_changed()),
    });
    Ok(changed.any(|line| {
        let rows = line[0].0..line[0].0 + line.len() as u16;
        is_in(screen, &Window { rows, ..whole.clone() }, text)
    }))
}

fn window_of(screen: &HeapScreen, query: &Query) -> Result<Window, Error> {
    query.check()?;
    Ok(Window { reveals: query.finds_concealed, ..Window::of(screen, query.region)? })
}

fn is_in(screen: &HeapScreen, window: &Window, text: &str) -> bool {
    // More blanks in a row than the text has make no difference to it.
    let page = window.text(screen, text.matches(' ').count() + 1);
    // Composing is slow, and the only ASCII that it can add to a page is these three characters.
    let may_be_added = !text.is_ascii() || text.contains(['K', ';', '`']);
    (may_be_added || page.contains(text)) && composed(&page).contains(text)
}

pub(super) fn find(screen: &HeapScreen, query: &Query) -> Result<Vec<Match>, Error> {
    let (window, mut found) = (window_of(screen, query)?, Vec::new());
    let by_rows = query.pattern.is_none() && query.text.contains('\n');
    let readings = [(true, false), (true, true), (false, true)];
    for (joins_rows, trims) in readings.into_iter().filter(|(joins_rows, _)| *joins_rows || by_rows)
    {
        let window = Window { joins_rows: joins_rows && window.joins_rows, ..window.clone() };
        let page = Page::of(screen, &window, |_| trims);
        let ranges = match &query.pattern {
            Some(pattern) => page.matches(pattern)?,
            None => page
                .text
                .match_indices(&query.text)
                .map(|(start, text)| start..start + text.len())
                .collect(),
        };
        // A later reading gives the same place without its blanks, and wins.
        found.splice(0..0, ranges.into_iter().filter_map(|range| match_of(&page, range)));
    }
    // Every screen is full of blanks, so they are a match only where they say something.
    let takes_any_blanks = query.pattern.is_none() && !screen.to_string().is_empty();
    let is_visible = |&style: &Style| !styles::on_a_space(style).is_empty();
    found.retain(|found| {
        !is_blank(&found.text) || takes_any_blanks || found.styles.iter().any(is_visible)
    });
    let place = |found: &Match| (found.position.row, found.position.column);
    found.sort_by_key(place);
    found.dedup_by_key(|found| place(found));
    Ok(found)
}

fn is_blank(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| b" \n".contains(&byte))
}

fn match_of(page: &Page, range: Range<usize>) -> Option<Match> {
    let (text, cells) = (&page.text[range.clone()], &page.cells[range]);
    let is_blank = text.trim().is_empty();
    let shown = text
        .char_indices()
        .filter(|&(_, character)| character != '\n' && (character != ' ' || is_blank));
    let styles = shown.map(|(offset, _)| cells[offset].0).collect();
    Some(Match { position: cells.first()?.1, text: text.to_owned(), styles })
}

#[cfg(test)]
mod tests {
    use glasstty::scanner::Scanner;
    use glasstty::screen::{Options, Screen, Size};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(support::seeded(3000))]

        #[test]
        fn the_changed_rows_are_enough(
            reads in prop::collection::vec("([ab ]{1,5}|世|\r|\n|\x1b\\[[1-3]?[ABCDJKLMPST@]|\x1b\\[[08]m|\x1bM|\x1b\\[[12];[34]r|\x1b\\[\\?1049[hl]){1,3}", 1..40),
            text in "[ab]{2,6}|[ab 世]{1,4}",
        ) {
            let (mut screen, mut was_shown) = (Screen::on_heap(Size::new(4, 4), Options::XTERM), true);
            for read in reads {
                Scanner::new().feed(read.as_bytes(), &mut screen.sink(&mut ()).unwrap());
                let text = &Query::from(&*text);
                let is_shown = !find(&screen, text).unwrap().is_empty();
                prop_assert_eq!(shows(&screen, text).unwrap(), is_shown);
                prop_assert!(was_shown || shows_anew(&screen, text).unwrap() == is_shown, "{:?}", screen.to_string());
                screen.forget_changes();
                was_shown = is_shown;
            }
        }
    }
}
