//! The counting rules: what a terminal would do with each event.

use super::report::{Count, Report};
use crate::scanner::{Csi, Escape};
use crate::screen::UPDATE_MODE;
use crate::storage::ids::Insertion;

const CURSOR_VISIBLE_MODE: u16 = 25;

/// The flags come first, because a Cortex-M0 reaches only 32 bytes in one instruction.
#[derive(Clone, Debug)]
#[repr(C)]
pub(super) struct Counter {
    /// Unlike `open_updates`, a switch: any end turns it off, as in a terminal.
    synchronized: bool,
    cursor_hidden: bool,
    /// The event before this one moved the cursor to row 1, column 1.
    just_homed: bool,
    marker_lost: bool,
    /// Begins that no end has matched yet.
    open_updates: u64,
    /// Totals and other derived fields stay zero here; `report` fills them in.
    counts: Report,
}

impl Counter {
    pub(super) const fn new() -> Self {
        Self {
            counts: Report::ZERO,
            open_updates: 0,
            synchronized: false,
            cursor_hidden: false,
            just_homed: false,
            marker_lost: false,
        }
    }

    pub(super) fn report(&self) -> Report {
        let mut report = self.counts.copied();
        let clears = &mut report.full_screen_clears;
        clears.total = clears.csi_2j + clears.csi_3j + clears.ris;
        let erases = &mut report.line_erases;
        erases.total = erases.to_end + erases.to_start + erases.whole;
        report.dec2026.unbalanced += self.open_updates;
        let markers = &mut report.events;
        markers.total = markers.covered + markers.unwrapped;
        markers.unique = markers.total - markers.duplicates;
        markers.markers_present = markers.total > 0;
        markers.duplicates_exact = !self.marker_lost;
        report
    }

    /// A begin that never found its end belongs to the old counts, unless its update is still open.
    pub(super) fn reset_counts(&mut self) {
        self.counts = Report::ZERO;
        self.open_updates = self.synchronized.into();
    }

    #[inline]
    pub(super) fn consumed(&mut self, bytes: usize) {
        self.counts.bytes += bytes as u64;
    }

    #[inline]
    pub(super) fn text(&mut self, chars: usize) {
        self.just_homed = false;
        self.counts.printable_chars += chars as u64;
    }

    #[inline]
    pub(super) fn control(&mut self, code: u8) {
        self.just_homed = false;
        let controls = &mut self.counts.control_chars;
        *match code {
            b'\r' => &mut controls.cr,
            b'\n' => &mut controls.lf,
            0x08 => &mut controls.bs,
            b'\t' => &mut controls.tab,
            0x07 => &mut controls.bel,
            ..b' ' => &mut controls.other,
            _ => return,
        } += 1;
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(super) fn csi(&mut self, csi: Csi<'_>) {
        count(&mut self.counts.sequences.csi, true);
        let after_home = core::mem::take(&mut self.just_homed);
        let first = csi.values().first().copied().unwrap_or(0);
        if csi.private_marker().is_some() || !csi.intermediates().is_empty() {
            self.rare_csi(csi, first, after_home);
        } else if csi.final_byte() == b'm' {
            self.counts.sgr_changes += 1;
        } else {
            match csi.final_byte() {
                b'K' => self.erase_in_line(first),
                b'J' => self.erase_in_display(first, after_home),
                b'A'..=b'G' | b'd' => self.cursor_move(),
                b'H' | b'f' => {
                    self.cursor_move();
                    self.just_homed = first <= 1 && second_param(csi) <= 1;
                }
                _ => {}
            }
        }
    }

    #[inline]
    pub(super) fn escape(&mut self, escape: Escape<'_>) {
        if escape.final_byte() == b'c' && escape.intermediates().is_empty() {
            count(&mut self.counts.full_screen_clears.ris, true);
            count(&mut self.counts.flicker.clears_inside_sync, self.synchronized);
            self.synchronized = false;
            self.cursor_hidden = false;
            self.just_homed = false;
        } else {
            self.other_escape();
        }
    }

    #[inline]
    pub(super) fn other_escape(&mut self) {
        self.just_homed = false;
        count(&mut self.counts.sequences.other_esc, true);
    }

    pub(super) fn osc(&mut self, marker: Option<Insertion>) {
        self.just_homed = false;
        count(&mut self.counts.sequences.osc, true);
        let Some(insertion) = marker else { return };
        let markers = &mut self.counts.events;
        count(if self.synchronized { &mut markers.covered } else { &mut markers.unwrapped }, true);
        count(&mut markers.duplicates, insertion == Insertion::Duplicate);
        self.marker_lost |= insertion == Insertion::Full;
    }

    #[inline]
    fn rare_csi(&mut self, csi: Csi<'_>, first: u16, after_home: bool) {
        match (csi.private_marker(), csi.intermediates(), csi.final_byte()) {
            (Some(b'?'), [], b'K') => self.erase_in_line(first),
            (Some(b'?'), [], b'J') => self.erase_in_display(first, after_home),
            (Some(b'?'), [], b'h' | b'l') => self.set_modes(csi, csi.final_byte() == b'h'),
            (None, [b' '], b'q') => count(&mut self.counts.flicker.cursor_style_changes, true),
            // DECSTR, the soft reset.
            (None, [b'!'], b'p') => self.cursor_hidden = false,
            _ => {}
        }
    }

    #[inline]
    fn cursor_move(&mut self) {
        count(&mut self.counts.cursor_moves, true);
        let visible = !(self.cursor_hidden | self.synchronized);
        count(&mut self.counts.flicker.visible_cursor_moves, visible);
    }

    #[inline]
    fn erase_in_line(&mut self, mode: u16) {
        let erases = &mut self.counts.line_erases;
        let counter = match mode {
            0 => &mut erases.to_end,
            1 => &mut erases.to_start,
            2 => &mut erases.whole,
            _ => return,
        };
        count(counter, true);
        count(&mut self.counts.flicker.unsynced_erases, !self.synchronized);
    }

    fn erase_in_display(&mut self, mode: u16, after_home: bool) {
        let counts = &mut self.counts;
        let counter = match mode {
            0 | 1 => &mut counts.partial_screen_erases,
            2 => &mut counts.full_screen_clears.csi_2j,
            3 => &mut counts.full_screen_clears.csi_3j,
            _ => return,
        };
        count(counter, true);
        let home_erase = mode == 0 && after_home;
        count(&mut counts.flicker.home_erases, home_erase);
        if !self.synchronized {
            count(&mut counts.flicker.unsynced_erases, true);
        } else if home_erase || mode >= 2 {
            count(&mut counts.flicker.clears_inside_sync, true);
        }
    }

    #[inline]
    fn set_modes(&mut self, csi: Csi<'_>, on: bool) {
        let mut names_sync = false;
        for param in csi.params() {
            match param.value() {
                Some(CURSOR_VISIBLE_MODE) => self.cursor_hidden = !on,
                Some(UPDATE_MODE) => names_sync = true,
                _ => {}
            }
        }
        if names_sync {
            self.synchronize(on);
        }
    }

    pub(super) fn synchronize(&mut self, on: bool) {
        self.synchronized = on;
        let counts = &mut self.counts.dec2026;
        count(if on { &mut counts.begin } else { &mut counts.end }, true);
        if on {
            count(&mut self.open_updates, true);
        } else {
            match self.open_updates.checked_sub(1) {
                Some(open) => self.open_updates = open,
                None => count(&mut counts.unbalanced, true),
            }
        }
    }
}

/// On a 32-bit CPU a call is smaller than the sum.
#[cfg_attr(target_os = "none", inline(never))]
#[cfg_attr(not(target_os = "none"), inline)]
fn count(counter: &mut u64, has_happened: bool) {
    *counter += u64::from(has_happened);
}

#[inline]
fn second_param(csi: Csi<'_>) -> u16 {
    let mut params = csi.params();
    params.next();
    params.next().and_then(|param| param.value()).unwrap_or(0)
}
