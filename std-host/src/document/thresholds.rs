//! Thresholds, as scenarios and flows spell them.

use glasstty::metrics::Thresholds;

use super::Object;

/// Reads the thresholds of an object that may also have `other_keys`.
pub(crate) fn read(object: &Object<'_>, other_keys: &[&'static str]) -> Thresholds {
    let mut thresholds = Thresholds::new();
    let mut keys = other_keys.to_vec();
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
        ("maxCursorStyleChanges", &mut thresholds.max_cursor_style_changes),
        ("maxVisibleCursorMoves", &mut thresholds.max_visible_cursor_moves),
    ] {
        *maximum = object.optional(key).and_then(|node| node.count());
        keys.push(key);
    }
    for (key, is_required) in [
        ("requireSync", &mut thresholds.require_sync),
        ("requireEventMarkers", &mut thresholds.require_event_markers),
    ] {
        *is_required = object.optional(key).and_then(|node| node.boolean()).unwrap_or(false);
        keys.push(key);
    }
    object.allow_only(&keys);
    thresholds
}
