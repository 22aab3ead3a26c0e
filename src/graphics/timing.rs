//! The cursor's blinking, and the wait for a synchronized update.

use core::time::Duration;

use crate::screen::{Cell, LONGEST_UPDATE, Position, Screen};
use crate::storage::Storage;

const BLINK_PHASE: Duration = Duration::from_millis(500);

#[derive(Clone, Debug)]
pub(super) struct Blink {
    pub(super) is_lit: bool,
    /// While the cursor blinks: where it is, and when its phase ends.
    phase: Option<(Position, Duration)>,
}

impl Blink {
    pub(super) const STEADY: Self = Self { is_lit: true, phase: None };

    /// A cursor that has moved is lit, so that the user does not lose it while typing.
    pub(super) fn advance(&mut self, screen: &Screen<impl Storage<Cell>>, now: Duration) {
        let (modes, cursor) = (screen.modes(), screen.cursor());
        self.is_lit = match self.phase {
            _ if !(modes.cursor_visible && modes.cursor_blinks) => return *self = Self::STEADY,
            Some((place, end)) if place == cursor && now < end => return,
            Some((place, _)) if place == cursor => !self.is_lit,
            _ => true,
        };
        self.phase = Some((cursor, now.saturating_add(BLINK_PHASE)));
    }

    pub(super) fn deadline(&self) -> Option<Duration> {
        self.phase.map(|(_, end)| end)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Patience {
    until: Option<Duration>,
}

impl Patience {
    pub(super) const FULL: Self = Self { until: None };

    /// Whether to leave the display as it is for now.
    pub(super) fn waits_at(&mut self, is_in_update: bool, now: Duration) -> bool {
        self.until = is_in_update
            .then(|| self.until.unwrap_or_else(|| now.saturating_add(LONGEST_UPDATE)))
            .filter(|&until| now < until);
        self.until.is_some()
    }

    pub(super) fn deadline(&self) -> Option<Duration> {
        self.until
    }
}
