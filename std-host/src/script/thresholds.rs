//! Thresholds: the limits that a program's output must keep to in order to pass.

use glasstty::metrics::{self, Report, Violation};

use super::node::Object;
use crate::run::Meter;

/// Stored files may have this key. The count that it named has given way to blink cells.
const FORMER_BLINK_KEY: &str = "maxFlickerCells";
const FORMER_BLINK_NOTE: &str =
    "maxFlickerCells is read as maxBlinkCells, unless that is given too. Rename it.";

const NO_SIZE: &str =
    "blinkCells is not measurable without the screen's size: give --rows and --cols";
const UNFINISHED: &str =
    "blinkCells is not measurable: the output ends inside a synchronized update";

/// Where a threshold's value is kept.
pub(crate) enum Field {
    Maximum(fn(&mut metrics::Thresholds) -> &mut Option<u64>),
    Requirement(fn(&mut metrics::Thresholds) -> &mut bool),
}

use Field::{Maximum, Requirement};

/// Each threshold's key in a file, its field, and its help. Its flag is the key in kebab case.
#[rustfmt::skip]
pub(crate) const TABLE: [(&str, Field, &str); 13] = [
    ("maxBlinkCells", Maximum(|all| &mut all.max_blink_cells),
        "Characters that vanished and came back unchanged; needs the terminal's size"),
    ("maxFullScreenClears", Maximum(|all| &mut all.max_full_screen_clears),
        "CSI 2 J, CSI 3 J and ESC c together"),
    ("maxScrollbackClears", Maximum(|all| &mut all.max_scrollback_clears),
        "CSI 3 J"),
    ("maxPartialScreenErases", Maximum(|all| &mut all.max_partial_screen_erases),
        "CSI J in modes 0 and 1"),
    ("maxHomeErases", Maximum(|all| &mut all.max_home_erases),
        "CSI J straight after a move to the top left"),
    ("maxLineErases", Maximum(|all| &mut all.max_line_erases),
        "CSI K"),
    ("maxUnsyncedErases", Maximum(|all| &mut all.max_unsynced_erases),
        "CSI J and CSI K outside a synchronized update"),
    ("maxCursorStyleChanges", Maximum(|all| &mut all.max_cursor_style_changes),
        "Changes of the cursor's shape, each of which restarts its blink"),
    ("maxVisibleCursorMoves", Maximum(|all| &mut all.max_visible_cursor_moves),
        "Moves of a visible cursor outside a synchronized update"),
    ("maxDec2026Unbalanced", Maximum(|all| &mut all.max_dec2026_unbalanced),
        "Begins and ends of synchronized updates without a partner"),
    ("maxDuplicateEvents", Maximum(|all| &mut all.max_duplicate_events),
        "OSC 697 markers that repeat an earlier one"),
    ("requireSync", Requirement(|all| &mut all.require_sync),
        "Need a synchronized update, none unbalanced, and no marker outside one"),
    ("requireEventMarkers", Requirement(|all| &mut all.require_event_markers),
        "Need at least one OSC 697 marker"),
];

/// By default there is no limit at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Thresholds {
    pub(crate) limits: metrics::Thresholds,
    /// What the writer of the file should be told about these thresholds.
    pub(crate) note: Option<&'static str>,
}

/// A reason why output fails its thresholds.
pub(crate) struct Breach {
    pub(crate) reason: String,
    /// False if a requirement is not met, or a count could not be measured.
    pub(crate) is_above_maximum: bool,
}

impl Thresholds {
    /// Every key that a file may have.
    pub(crate) fn keys() -> Vec<&'static str> {
        TABLE.iter().map(|row| row.0).chain([FORMER_BLINK_KEY]).collect()
    }

    /// Reads the thresholds of an object that may also have `other_keys`.
    pub(crate) fn read(object: &Object<'_>, other_keys: &[&'static str]) -> Self {
        let former = object.optional(FORMER_BLINK_KEY);
        let mut keys = [other_keys, &Self::keys()].concat();
        // The message for an unknown key must not suggest the former one.
        keys.retain(|&key| key != FORMER_BLINK_KEY || former.is_some());
        object.allow_only(&keys);
        let mut limits = metrics::Thresholds::new();
        limits.max_blink_cells = former.as_ref().and_then(|node| node.count());
        for (key, field, _) in TABLE {
            let Some(node) = object.optional(key) else { continue };
            match field {
                Maximum(field) => *field(&mut limits) = node.count(),
                Requirement(field) => *field(&mut limits) = node.boolean().unwrap_or(false),
            }
        }
        Self { limits, note: former.map(|_| FORMER_BLINK_NOTE) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Judges the output so far. `meter` has counted its blinks, unless the screen's size is unknown.
    pub(crate) fn breaches(&self, report: &Report, meter: Option<&Meter>) -> Vec<Breach> {
        let count = meter.map_or(0, Meter::blink_cells);
        let breaches = self.limits.check(report, Some(count)).map(|violation| Breach {
            reason: violation.to_string(),
            is_above_maximum: matches!(violation, Violation::AboveMaximum { .. }),
        });
        let doubt = match meter {
            _ if self.limits.max_blink_cells.is_none_or(|maximum| count > maximum) => None,
            Some(meter) => meter.has_unjudged_update().then_some(UNFINISHED),
            None => Some(NO_SIZE),
        };
        let doubt = doubt.map(|reason| Breach { reason: reason.into(), is_above_maximum: false });
        doubt.into_iter().chain(breaches).collect()
    }
}
