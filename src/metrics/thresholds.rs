//! Judges a report, in the core, so that firmware can do it too.

use core::fmt;

use super::Report;

/// What a stream may do. A maximum is violated when the count is above it; `None` sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Thresholds {
    /// For `full_screen_clears.total`.
    pub max_full_screen_clears: Option<u64>,
    /// For `partial_screen_erases`.
    pub max_partial_screen_erases: Option<u64>,
    /// For `line_erases.total`.
    pub max_line_erases: Option<u64>,
    /// For `events.duplicates`. Violated too without any marker, or when that count is not exact.
    pub max_duplicate_events: Option<u64>,
    /// For `dec2026.unbalanced`.
    pub max_dec2026_unbalanced: Option<u64>,
    /// For `full_screen_clears.csi_3j`.
    pub max_scrollback_clears: Option<u64>,
    /// For `flicker.home_erases`.
    pub max_home_erases: Option<u64>,
    /// For `flicker.unsynced_erases`.
    pub max_unsynced_erases: Option<u64>,
    /// For the [blink cells](crate::blinks) that are given to [`check`](Self::check). Violated too when there is no such count.
    pub max_blink_cells: Option<u64>,
    /// For `flicker.cursor_style_changes`.
    pub max_cursor_style_changes: Option<u64>,
    /// For `flicker.visible_cursor_moves`.
    pub max_visible_cursor_moves: Option<u64>,
    /// At least one synchronized update, none unbalanced, and no marker outside one.
    pub require_sync: bool,
    /// At least one marker.
    pub require_event_markers: bool,
}

impl Thresholds {
    /// Thresholds that every stream passes.
    pub const fn new() -> Self {
        Self {
            max_full_screen_clears: None,
            max_partial_screen_erases: None,
            max_line_erases: None,
            max_duplicate_events: None,
            max_dec2026_unbalanced: None,
            max_scrollback_clears: None,
            max_home_erases: None,
            max_unsynced_erases: None,
            max_blink_cells: None,
            max_cursor_style_changes: None,
            max_visible_cursor_moves: None,
            require_sync: false,
            require_event_markers: false,
        }
    }

    /// Every violation, in the order of the fields. The stream passes if there is none.
    pub fn check(
        &self,
        report: &Report,
        blink_cells: Option<u64>,
    ) -> impl Iterator<Item = Violation> + use<> {
        let Report { events, dec2026, flicker, full_screen_clears: clears, .. } = report;
        let duplicates =
            (events.markers_present && events.duplicates_exact).then_some(events.duplicates);
        let maxima = [
            (Metric::FullScreenClears, self.max_full_screen_clears, Some(clears.total)),
            (
                Metric::PartialScreenErases,
                self.max_partial_screen_erases,
                Some(report.partial_screen_erases),
            ),
            (Metric::LineErases, self.max_line_erases, Some(report.line_erases.total)),
            (Metric::DuplicateEvents, self.max_duplicate_events, duplicates),
            (Metric::Dec2026Unbalanced, self.max_dec2026_unbalanced, Some(dec2026.unbalanced)),
            (Metric::ScrollbackClears, self.max_scrollback_clears, Some(clears.csi_3j)),
            (Metric::HomeErases, self.max_home_erases, Some(flicker.home_erases)),
            (Metric::UnsyncedErases, self.max_unsynced_erases, Some(flicker.unsynced_erases)),
            (Metric::BlinkCells, self.max_blink_cells, blink_cells),
            (
                Metric::CursorStyleChanges,
                self.max_cursor_style_changes,
                Some(flicker.cursor_style_changes),
            ),
            (
                Metric::VisibleCursorMoves,
                self.max_visible_cursor_moves,
                Some(flicker.visible_cursor_moves),
            ),
        ];
        let synchronized = dec2026.begin > 0 && dec2026.unbalanced == 0 && events.unwrapped == 0;
        let sync = (self.require_sync && !synchronized).then_some(Violation::NotSynchronized {
            begins: dec2026.begin,
            unbalanced: dec2026.unbalanced,
            unwrapped: events.unwrapped,
        });
        let markers = self.require_event_markers && !events.markers_present;
        maxima
            .into_iter()
            .filter_map(|(metric, maximum, count)| match (maximum?, count) {
                (_, None) => Some(Violation::NotMeasurable { metric }),
                (maximum, Some(count)) => {
                    (count > maximum).then_some(Violation::AboveMaximum { metric, count, maximum })
                }
            })
            .chain(sync)
            .chain(markers.then_some(Violation::NoMarkers))
    }
}

/// A count that can have a maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is a field of `Thresholds`")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Metric {
    FullScreenClears,
    PartialScreenErases,
    LineErases,
    DuplicateEvents,
    Dec2026Unbalanced,
    ScrollbackClears,
    HomeErases,
    UnsyncedErases,
    BlinkCells,
    CursorStyleChanges,
    VisibleCursorMoves,
}

impl Metric {
    /// The name in camel case, as scenario files spell it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::FullScreenClears => "fullScreenClears",
            Self::PartialScreenErases => "partialScreenErases",
            Self::LineErases => "lineErases",
            Self::DuplicateEvents => "duplicateEvents",
            Self::Dec2026Unbalanced => "dec2026Unbalanced",
            Self::ScrollbackClears => "scrollbackClears",
            Self::HomeErases => "homeErases",
            Self::UnsyncedErases => "unsyncedErases",
            Self::BlinkCells => "blinkCells",
            Self::CursorStyleChanges => "cursorStyleChanges",
            Self::VisibleCursorMoves => "visibleCursorMoves",
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One reason why a stream fails its thresholds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Violation {
    /// A count is above its maximum.
    #[non_exhaustive]
    AboveMaximum {
        /// Which count.
        metric: Metric,
        /// Its value.
        count: u64,
        /// The most allowed.
        maximum: u64,
    },
    /// A count has a maximum but is not known.
    #[non_exhaustive]
    NotMeasurable {
        /// Which count.
        metric: Metric,
    },
    /// `require_sync` does not hold.
    #[non_exhaustive]
    NotSynchronized {
        /// Synchronized updates begun.
        begins: u64,
        /// Begins and ends without a partner.
        unbalanced: u64,
        /// Markers outside an update.
        unwrapped: u64,
    },
    /// `require_event_markers` does not hold.
    NoMarkers,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::AboveMaximum { metric, count, maximum } => {
                write!(f, "{metric}={count} is above the maximum of {maximum}")
            }
            Self::NotMeasurable { metric: metric @ Metric::DuplicateEvents } => {
                write!(
                    f,
                    "{metric} is not measurable: there was no marker, one was too long, or there were too many"
                )
            }
            Self::NotMeasurable { metric } => {
                write!(f, "{metric} is not measurable without a screen of known size")
            }
            Self::NotSynchronized { begins: 0, .. } => {
                f.write_str("requireSync: the stream has no synchronized update (mode 2026)")
            }
            Self::NotSynchronized { unbalanced, unwrapped, .. } => write!(
                f,
                "requireSync: {unbalanced} unbalanced begins or ends, {unwrapped} markers outside an update"
            ),
            Self::NoMarkers => f.write_str("requireEventMarkers: the stream has no OSC 697 marker"),
        }
    }
}
