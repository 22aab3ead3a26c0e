//! A terminal that takes both optional content types.
#![no_std]
#![no_main]

use footprint::terminal::{SIZE, run};
use glasstty::protocol::ContentSupport;

#[cortex_m_rt::entry]
fn main() -> ! {
    run(footprint::terminal!(SIZE, ContentSupport::ALL), |_| {})
}
