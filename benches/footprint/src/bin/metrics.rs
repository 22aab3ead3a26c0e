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
    let watchers = in_static!((Metrics<[u8; 192]>, Detector) = (Metrics::new([0; 192]), Detector::new(Rules::HEURISTIC)));
    measure(&mut |input| {
        if input.is_empty() {
            scanner.finish(watchers);
            black_box((watchers.0.report(), watchers.1.finding_when_drained()));
        }
        scanner.feed(input, watchers)
    })
}
