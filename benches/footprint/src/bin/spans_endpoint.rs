//! An endpoint that lists `text/styled` alone.
#![no_std]
#![no_main]

use glasstty::protocol::{Adapter, ContentSupport};

struct TakesSpans;

impl Adapter for TakesSpans {
    fn content_support(&self) -> ContentSupport {
        ContentSupport::STYLED
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    footprint::endpoint::run(&mut TakesSpans)
}
