//! The scanner and the metrics, with room for four ids of markers.
#![no_std]
#![no_main]

use footprint::{in_static, input};
use glasstty::metrics::Metrics;
use glasstty::scanner::Scanner;

#[cortex_m_rt::entry]
fn main() -> ! {
    let scanner = in_static!(Scanner = Scanner::new());
    let metrics = in_static!(Metrics<[u8; 256]> = Metrics::new([0; 256]));
    loop {
        if scanner.feed(input(), metrics) == 0 {
            scanner.finish(metrics);
            core::hint::black_box(metrics.report());
        }
    }
}
