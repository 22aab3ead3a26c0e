//! Counts how a stream redraws.

use core::ffi::c_void;

use glasstty::scanner::Scanner;

use crate::handle::Opaque;
use crate::pointers::{input, out};
use crate::status::{Status, status};

/// Counts how a stream redraws.
#[derive(Debug)]
pub struct Metrics {
    scanner: Scanner,
    counter: glasstty::metrics::Metrics<&'static mut [u8]>,
    is_finished: bool,
}

impl Opaque for Metrics {
    const SALT: usize = 0x6D65_7472;
}

/// The counts.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Raw bytes.
    pub bytes: u64,
    /// Unicode scalars of text.
    pub printable_chars: u64,
    /// `CSI 2 J`, `CSI 3 J` and RIS.
    pub full_screen_clears: u64,
    /// `CSI 3 J` alone.
    pub scrollback_clears: u64,
    /// `CSI J` in modes 0 and 1.
    pub partial_screen_erases: u64,
    /// `CSI K`.
    pub line_erases: u64,
    /// Sequences that move the cursor.
    pub cursor_moves: u64,
    /// `CSI m`.
    pub sgr_changes: u64,
    /// Starts of synchronized updates.
    pub sync_begins: u64,
    /// Their ends.
    pub sync_ends: u64,
    /// Those of both that have no partner.
    pub sync_unbalanced: u64,
    /// Erases below the home position, which are clears in all but name.
    pub home_erases: u64,
    /// Clears inside a synchronized update.
    pub clears_inside_sync: u64,
    /// Erases outside any.
    pub unsynced_erases: u64,
    /// Moves of a cursor that can be seen.
    pub visible_cursor_moves: u64,
    /// Changes of the cursor's style.
    pub cursor_style_changes: u64,
    /// Markers, `OSC 697;<id>;<seq>`.
    pub markers: u64,
    /// Those that repeat an earlier one.
    pub duplicate_markers: u64,
    /// False if the markers have outgrown their memory. Then there may be more duplicates.
    pub are_duplicates_exact: bool,
}

/// The least memory for metrics. Any more holds the markers, of which a counted series takes 64 bytes.
#[unsafe(no_mangle)]
pub extern "C" fn glasstty_metrics_size() -> usize {
    Metrics::BYTES
}

/// Sets metrics up in `len` bytes of memory, and stores their handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_metrics_init(
    memory: *mut c_void,
    len: usize,
    metrics: *mut *mut Metrics,
) -> Status {
    let marker_bytes = len.saturating_sub(Metrics::BYTES);
    // SAFETY: the header's rules make both pointers null or valid.
    status(|| unsafe {
        Metrics::create((memory, len), marker_bytes, metrics, |mut buffers| {
            Ok(Metrics {
                scanner: Scanner::new(),
                counter: glasstty::metrics::Metrics::new(buffers.take(marker_bytes)),
                is_finished: false,
            })
        })
    })
}

/// Takes all of a program's output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_metrics_feed(
    metrics: *mut Metrics,
    bytes: *const u8,
    len: usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (mut metrics, bytes) = unsafe { (Metrics::borrow_mut(metrics)?, input(bytes, len)?) };
        let Metrics { scanner, counter, is_finished: false } = &mut *metrics else {
            return Err(Status::Finished);
        };
        scanner.feed(bytes, counter);
        Ok(())
    })
}

/// Ends the input, so that what it has left open is counted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_metrics_finish(metrics: *mut Metrics) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        let mut metrics = unsafe { Metrics::borrow_mut(metrics) }?;
        let Metrics { scanner, counter, is_finished: is_finished @ false } = &mut *metrics else {
            return Err(Status::Finished);
        };
        scanner.finish(counter);
        *is_finished = true;
        Ok(())
    })
}

/// Stores the counts so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_metrics_report(
    metrics: *const Metrics,
    report: *mut Report,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (counts, report) =
            unsafe { (Metrics::borrow(metrics)?.counter.report(), out(report)?) };
        report.write(Report {
            bytes: counts.bytes,
            printable_chars: counts.printable_chars,
            full_screen_clears: counts.full_screen_clears.total,
            scrollback_clears: counts.full_screen_clears.csi_3j,
            partial_screen_erases: counts.partial_screen_erases,
            line_erases: counts.line_erases.total,
            cursor_moves: counts.cursor_moves,
            sgr_changes: counts.sgr_changes,
            sync_begins: counts.dec2026.begin,
            sync_ends: counts.dec2026.end,
            sync_unbalanced: counts.dec2026.unbalanced,
            home_erases: counts.flicker.home_erases,
            clears_inside_sync: counts.flicker.clears_inside_sync,
            unsynced_erases: counts.flicker.unsynced_erases,
            visible_cursor_moves: counts.flicker.visible_cursor_moves,
            cursor_style_changes: counts.flicker.cursor_style_changes,
            markers: counts.events.total,
            duplicate_markers: counts.events.duplicates,
            are_duplicates_exact: counts.events.duplicates_exact,
        });
        Ok(())
    })
}
