//! An endpoint for plain text.
#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    footprint::endpoint::run(&mut ())
}
