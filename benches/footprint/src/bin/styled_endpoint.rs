//! An endpoint that lists both optional content types.
#![no_std]
#![no_main]

use glasstty::protocol::{Adapter, ContentSupport};

struct TakesAll;

impl Adapter for TakesAll {
    fn content_support(&self) -> ContentSupport {
        ContentSupport::ALL
    }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    footprint::endpoint::run(&mut TakesAll)
}
