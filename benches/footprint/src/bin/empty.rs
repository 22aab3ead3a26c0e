//! The image that the others are measured against.
#![no_std]
#![no_main]

#[cortex_m_rt::entry]
fn main() -> ! {
    footprint::measure(&mut |input| core::hint::black_box(input).len())
}
