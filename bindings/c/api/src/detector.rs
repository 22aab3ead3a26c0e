//! Tells when a full-screen program takes over.

use core::ffi::c_void;

use glasstty::detect::{self, Rules};
use glasstty::scanner::Scanner;

use crate::handle::Opaque;
use crate::pointers::{input, out};
use crate::status::{Status, status};

/// The rules of a detector: only the alternate screen counts.
pub const GLASSTTY_RULES_EXACT: u32 = 0;
/// So do a repainted screen and a pager's prompt.
pub const GLASSTTY_RULES_HEURISTIC: u32 = 1;

/// Tells when a full-screen program takes over.
#[derive(Debug)]
pub struct Detector {
    scanner: Scanner,
    watcher: detect::Detector,
}

impl Opaque for Detector {
    const SALT: usize = 0x6465_7465;
}

/// What shows a program to be a full-screen one. Later versions may add kinds.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    /// Nothing so far.
    None,
    /// It has switched to the alternate screen.
    AlternateScreen,
    /// It has repainted the screen.
    Repaint,
    /// It has stopped at a pager's prompt.
    PagerPrompt,
}

/// What a detector has found.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finding {
    /// The first evidence.
    pub evidence: Evidence,
    /// Where in the stream it starts.
    pub offset: u64,
}

/// The bytes of memory that a detector needs.
#[unsafe(no_mangle)]
pub extern "C" fn glasstty_detector_size() -> usize {
    Detector::BYTES
}

/// Sets a detector up in `len` bytes of memory, and stores its handle. `rules` is one of `GLASSTTY_RULES_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_detector_init(
    memory: *mut c_void,
    len: usize,
    rules: u32,
    detector: *mut *mut Detector,
) -> Status {
    let rules = match rules {
        GLASSTTY_RULES_EXACT => Rules::EXACT,
        GLASSTTY_RULES_HEURISTIC => Rules::HEURISTIC,
        _ => return Status::InvalidArgument,
    };
    let build = |_| Detector { scanner: Scanner::new(), watcher: detect::Detector::new(rules) };
    // SAFETY: the header's rules make both pointers null or valid.
    status(|| unsafe { Detector::create((memory, len), 0, detector, |buffers| Ok(build(buffers))) })
}

/// Takes all of a program's output.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_detector_feed(
    detector: *mut Detector,
    bytes: *const u8,
    len: usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (mut detector, bytes) =
            unsafe { (Detector::borrow_mut(detector)?, input(bytes, len)?) };
        let Detector { scanner, watcher } = &mut *detector;
        scanner.feed(bytes, watcher);
        Ok(())
    })
}

/// Stores what it has found. Ask when the program has nothing more to say for now, since the middle of
/// ordinary output can look like a pager's prompt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_detector_finding(
    detector: *const Detector,
    finding: *mut Finding,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (found, finding) =
            unsafe { (Detector::borrow(detector)?.watcher.finding_when_drained(), out(finding)?) };
        let evidence = match found.map(|found| found.evidence) {
            None => Evidence::None,
            Some(detect::Evidence::AlternateScreen) => Evidence::AlternateScreen,
            Some(detect::Evidence::PagerPrompt) => Evidence::PagerPrompt,
            Some(_) => Evidence::Repaint,
        };
        finding.write(Finding { evidence, offset: found.map_or(0, |found| found.offset) });
        Ok(())
    })
}
