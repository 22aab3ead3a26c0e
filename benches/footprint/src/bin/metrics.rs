//! The scanner, the detector and the metrics, with room for three ids of markers.
#![no_std]
#![no_main]

use core::hint::black_box;

use footprint::{in_static, measure};
use glasstty::detect::{Detector, Rules};
use glasstty::metrics::Metrics;
use glasstty::scanner::Scanner;

#[cortex_m_rt::entry]
fn main() -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let metrics = in_static!(Metrics<[u8; 192]> = Metrics::new([0; 192]));
    let detector = in_static!(Detector = Detector::new(Rules::HEURISTIC));
    let watchers = &mut (metrics, detector);
    measure(&mut |input| {
        if input.is_empty() {
            scanner.finish(watchers);
            look_at(watchers.0, watchers.1);
        }
        scanner.feed(input, watchers)
    })
}

#[inline(never)]
fn look_at(metrics: &Metrics<[u8; 192]>, detector: &Detector) {
    black_box(&metrics.report());
    black_box(detector.finding_when_drained());
}
