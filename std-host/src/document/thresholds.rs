//! Thresholds, as scenarios and flows spell them.

use glasstty::metrics::{Thresholds, Violation};

use super::{Node, Object};
use crate::meter::Meter;

/// The core's thresholds, and the one that needs a clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Criteria {
    thresholds: Thresholds,
    max_blink_cells: Option<u64>,
}

impl Criteria {
    /// Each reason against the output so far, and whether that is a count above its maximum.
    pub(crate) fn breaches(&self, meter: &Meter) -> Vec<(String, bool)> {
        let violations = self.thresholds.check(&meter.report(), Some(meter.flicker_cells()));
        let breaches = violations.map(|violation| {
            (violation.to_string(), matches!(violation, Violation::AboveMaximum { .. }))
        });
        breaches
            .chain(self.max_blink_cells.and_then(|maximum| meter.explanation().breach(maximum)))
            .collect()
    }
}

/// The keys of the thresholds.
pub(crate) fn keys() -> Vec<&'static str> {
    let mut keys = Vec::new();
    read_each(|key| {
        keys.push(key);
        None
    });
    keys
}

/// Reads the thresholds of an object that may also have `other_keys`.
pub(crate) fn read(object: &Object<'_>, other_keys: &[&'static str]) -> Criteria {
    object.allow_only(&[other_keys, &keys()].concat());
    read_each(|key| object.optional(key))
}

fn read_each<'a>(mut value_of: impl FnMut(&'static str) -> Option<Node<'a>>) -> Criteria {
    let (mut thresholds, mut max_blink_cells) = (Thresholds::new(), None);
    for (key, maximum) in [
        ("maxFullScreenClears", &mut thresholds.max_full_screen_clears),
        ("maxPartialScreenErases", &mut thresholds.max_partial_screen_erases),
        ("maxLineErases", &mut thresholds.max_line_erases),
        ("maxDuplicateEvents", &mut thresholds.max_duplicate_events),
        ("maxDec2026Unbalanced", &mut thresholds.max_dec2026_unbalanced),
        ("maxScrollbackClears", &mut thresholds.max_scrollback_clears),
        ("maxHomeErases", &mut thresholds.max_home_erases),
        ("maxUnsyncedErases", &mut thresholds.max_unsynced_erases),
        ("maxFlickerCells", &mut thresholds.max_flicker_cells),
        ("maxBlinkCells", &mut max_blink_cells),
        ("maxCursorStyleChanges", &mut thresholds.max_cursor_style_changes),
        ("maxVisibleCursorMoves", &mut thresholds.max_visible_cursor_moves),
    ] {
        *maximum = value_of(key).and_then(|node| node.count());
    }
    for (key, is_required) in [
        ("requireSync", &mut thresholds.require_sync),
        ("requireEventMarkers", &mut thresholds.require_event_markers),
    ] {
        *is_required = value_of(key).and_then(|node| node.boolean()).unwrap_or(false);
    }
    Criteria { thresholds, max_blink_cells }
}
