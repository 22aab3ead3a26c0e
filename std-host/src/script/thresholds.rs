//! Thresholds: the limits that a program's output must keep to in order to pass.

use glasstty::metrics::{self, Report, Violation};

use super::node::Object;
use crate::explain::{Explanation, Finding};
use crate::run::Meter;

/// Stored files may have this key. The count that it named has given way to blink cells.
const FORMER_BLINK_KEY: &str = "maxFlickerCells";
const FORMER_BLINK_NOTE: &str =
    "maxFlickerCells is read as maxBlinkCells, unless that is given too. Rename it.";

const NO_SIZE: &str = "is not measurable without the screen's size: give --rows and --cols";
const UNFINISHED: &str = "is not measurable: the output ends inside a synchronized update";

/// Where a threshold's value is kept.
pub(crate) enum Field {
    Maximum(fn(&mut Thresholds) -> &mut Option<u64>),
    Requirement(fn(&mut Thresholds) -> &mut bool),
}

use Field::{Maximum, Requirement};

/// Each threshold's key in a file, its field, and its help. Its flag is the key in kebab case.
#[rustfmt::skip]
pub(crate) const TABLE: [(&str, Field, &str); 14] = [
    ("requireNoFlicker", Requirement(|all| &mut all.require_no_flicker),
        "Need no finding of `explain`: no blink, no flashes and no damaged history; needs the terminal's size"),
    ("maxBlinkCells", Maximum(|all| &mut all.limits.max_blink_cells),
        "Cells of text that blinks and of rows that flash; needs the terminal's size"),
    ("maxFullScreenClears", Maximum(|all| &mut all.limits.max_full_screen_clears),
        "CSI 2 J, CSI 3 J and ESC c together"),
    ("maxScrollbackClears", Maximum(|all| &mut all.limits.max_scrollback_clears),
        "CSI 3 J"),
    ("maxPartialScreenErases", Maximum(|all| &mut all.limits.max_partial_screen_erases),
        "CSI J in modes 0 and 1"),
    ("maxHomeErases", Maximum(|all| &mut all.limits.max_home_erases),
        "CSI J straight after a move to the top left"),
    ("maxLineErases", Maximum(|all| &mut all.limits.max_line_erases),
        "CSI K"),
    ("maxUnsyncedErases", Maximum(|all| &mut all.limits.max_unsynced_erases),
        "CSI J and CSI K outside a synchronized update"),
    ("maxCursorStyleChanges", Maximum(|all| &mut all.limits.max_cursor_style_changes),
        "Changes of the cursor's shape, each of which restarts its blink"),
    ("maxVisibleCursorMoves", Maximum(|all| &mut all.limits.max_visible_cursor_moves),
        "Moves of a visible cursor outside a synchronized update"),
    ("maxDec2026Unbalanced", Maximum(|all| &mut all.limits.max_dec2026_unbalanced),
        "Begins and ends of synchronized updates without a partner"),
    ("maxDuplicateEvents", Maximum(|all| &mut all.limits.max_duplicate_events),
        "OSC 697 markers that repeat an earlier one"),
    ("requireSync", Requirement(|all| &mut all.limits.require_sync),
        "Need a synchronized update, none unbalanced, and no marker outside one"),
    ("requireEventMarkers", Requirement(|all| &mut all.limits.require_event_markers),
        "Need at least one OSC 697 marker"),
];

/// By default there is no limit at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Thresholds {
    pub(crate) limits: metrics::Thresholds,
    /// It is not among the core's limits, since only the host follows the history.
    pub(crate) require_no_flicker: bool,
    /// What the writer of the file should be told about these thresholds.
    pub(crate) note: Option<&'static str>,
}

/// A reason why output fails its thresholds.
pub(crate) struct Breach {
    pub(crate) reason: String,
    /// True if a count is too high or flicker was found. False if something is missing, or could not be measured.
    pub(crate) is_above_maximum: bool,
    /// If a threshold on flicker is among those that fail, the last breach has what `explain` says about it.
    pub(crate) explanation: Option<Explanation>,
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
        let mut all = Self { note: former.as_ref().map(|_| FORMER_BLINK_NOTE), ..Self::default() };
        all.limits.max_blink_cells = former.as_ref().and_then(|node| node.count());
        for (key, field, _) in TABLE {
            let Some(node) = object.optional(key) else { continue };
            match field {
                Maximum(field) => *field(&mut all) = node.count(),
                Requirement(field) => *field(&mut all) = node.boolean().unwrap_or(false),
            }
        }
        all
    }

    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Whether they judge blinks, flashes or the history, so that a failure has findings to show.
    pub(crate) fn judges_flicker(&self) -> bool {
        self.require_no_flicker || self.limits.max_blink_cells.is_some()
    }

    /// Judges the output so far. `meter` has followed its flicker, unless the screen's size is unknown.
    pub(crate) fn breaches(&self, report: &Report, meter: Option<&Meter>) -> Vec<Breach> {
        let count = meter.map_or(0, Meter::blink_cells);
        let breaches = self.limits.check(report, Some(count)).map(|violation| Breach {
            reason: violation.to_string(),
            is_above_maximum: matches!(violation, Violation::AboveMaximum { .. }),
            explanation: None,
        });
        let has_too_many_cells = self.limits.max_blink_cells.is_some_and(|maximum| count > maximum);
        let explanation =
            meter.filter(|_| self.require_no_flicker || has_too_many_cells).map(Meter::explanation);
        let explanation = explanation.filter(|explanation| !explanation.findings.is_empty());
        let own = match &explanation {
            Some(Explanation { findings, .. }) => self.require_no_flicker.then(|| {
                let names = Vec::from_iter(findings.iter().map(Finding::name));
                format!("requireNoFlicker: found {}", names.join(", "))
            }),
            None => self.doubt(meter),
        };
        let own = own.map(|reason| Breach {
            reason,
            is_above_maximum: explanation.is_some(),
            explanation: None,
        });
        let mut breaches = Vec::from_iter(own.into_iter().chain(breaches));
        if let Some(last) = breaches.last_mut() {
            last.explanation = explanation;
        }
        breaches
    }

    /// Why the flicker cannot be judged, if it is to be.
    fn doubt(&self, meter: Option<&Meter>) -> Option<String> {
        let why =
            meter.map_or(Some(NO_SIZE), |meter| meter.has_unjudged_update().then_some(UNFINISHED));
        let what = if self.require_no_flicker { "flicker" } else { "blinkCells" };
        why.filter(|_| self.judges_flicker()).map(|why| format!("{what} {why}"))
    }
}
