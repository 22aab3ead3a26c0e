//! A terminal for plain text.
#![no_std]
#![no_main]

use footprint::terminal::{SIZE, run};

#[cortex_m_rt::entry]
fn main() -> ! {
    run(footprint::terminal!(SIZE), |_| {})
}
