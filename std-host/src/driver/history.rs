//! Looks for a query on the screen and, if it asks for that, in the rows that have scrolled off.

use glasstty::screen::Size;
use glasstty::terminal::{HeapTerminal, Terminal};

use super::{Driver, Error, ErrorKind, Match, Query, search};
use crate::report::HeapScreen;

/// The rows that a program under test can scroll off before the oldest are dropped.
pub(crate) const HISTORY_ROWS: usize = 10_000;

const DROPPED: &str =
    "rows have been dropped from the history, which keeps 10,000 and which a program can clear";

/// The most rows that a screen can have.
const PAGE_ROWS: u16 = Size::MAX;
/// The rows that two pages share, so that a match across the end of one is whole in the other.
const OVERLAP: u16 = 1024;

/// Shows `visit` the normal buffer and its history as tall screens, the newest first, until it returns true.
/// Queries thus read the history by the same rules as a screen.
///
/// `visit` also gets the number of rows above the page. The result is whether it has seen every row that there ever was.
fn visit_pages(
    terminal: &HeapTerminal,
    mut visit: impl FnMut(&HeapScreen, usize) -> Result<bool, Error>,
) -> Result<bool, Error> {
    let failed = |error| Error::new(ErrorKind::Io, error);
    let Size { rows, columns, .. } = terminal.screen().size();
    let mut copy = terminal.clone();
    // CAN ends an open sequence. A taller screen gets rows back only if it is the normal buffer, and the
    // cursor is at its bottom.
    copy.process(b"\x18\x1b[?47l\x1b[?6l\x1b[r\x1b[9999H", |_| {}).map_err(failed)?;
    let mut len = copy.scrollbar().len;
    // Blocks come before the first ordinary line, so their loss shows only in a history that is full.
    let is_full = len >= HISTORY_ROWS + usize::from(rows);
    loop {
        let page_rows = len.min(PAGE_ROWS.into());
        copy.resize(Size::new(page_rows as u16, columns)).map_err(failed)?;
        let above = copy.scrollbar().len - page_rows;
        if visit(copy.screen(), above)? || above + page_rows > len {
            return Ok(false);
        } else if above == 0 {
            break;
        }
        // A shorter screen loses the rows below the cursor.
        copy.process(format!("\x1b[{OVERLAP}H").as_bytes(), |_| {}).map_err(failed)?;
        copy.resize(Size::new(OVERLAP, columns)).map_err(failed)?;
        len = above + usize::from(OVERLAP);
    }
    let mut fresh = Terminal::on_heap(Size::default(), 0);
    fresh.process(b"x", |_| {}).map_err(failed)?;
    let start = |terminal: &HeapTerminal| terminal.viewport().next().and_then(|row| row.start());
    Ok(!is_full && start(&copy) <= start(&fresh))
}

impl Driver {
    /// Every place that shows it.
    pub(super) fn places_of(&self, query: &Query) -> Result<Vec<Match>, Error> {
        let (screen, mut places) = (self.last_screen(), Vec::new());
        if query.finds_history {
            let mut seen_from = usize::MAX;
            visit_pages(self.program.meter.terminal(), |page, above| {
                let found = search::find(page, query)?.into_iter().filter_map(|mut found| {
                    let row = above + usize::from(found.position.row);
                    found.position.row = row.try_into().unwrap_or(u16::MAX);
                    (row < seen_from).then_some(found)
                });
                places.splice(0..0, found);
                seen_from = above;
                Ok(false)
            })?;
        }
        if !query.finds_history || screen.is_alternate() {
            places.extend(search::find(screen, query)?);
        }
        Ok(places)
    }

    /// Fails unless it is shown.
    pub(super) fn ensure_shown(&self, query: &Query) -> Result<(), Error> {
        match self.is_shown(query)? {
            Some(is_shown) => {
                self.ensure(is_shown, format_args!("the screen does not show {query}"))
            }
            None => Err(self.error(
                ErrorKind::Mismatch,
                format_args!("the screen does not show {query}; {DROPPED}"),
            )),
        }
    }

    /// Fails if that cannot be told.
    pub(super) fn is_absent(&self, query: &Query) -> Result<bool, Error> {
        self.is_shown(query)?.map(|is_shown| !is_shown).ok_or_else(|| {
            let cause = format!("the absence of {query} cannot be told: {DROPPED}");
            self.error(ErrorKind::Mismatch, cause).for_good()
        })
    }

    /// `None` if it is not in the rows that are kept, but may have been in others.
    fn is_shown(&self, query: &Query) -> Result<Option<bool>, Error> {
        let is_on_screen = search::shows(self.last_screen(), query)?;
        if is_on_screen || !query.finds_history {
            return Ok(Some(is_on_screen));
        }
        let mut is_shown = false;
        let has_seen_all = visit_pages(self.program.meter.terminal(), |page, _| {
            is_shown = search::shows(page, query)?;
            Ok(is_shown)
        })?;
        Ok((is_shown || has_seen_all).then_some(is_shown))
    }
}
