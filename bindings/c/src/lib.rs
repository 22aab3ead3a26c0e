//! The static library. Its functions are a crate of their own, so that tests and fuzzers can link them beside `std`.
#![no_std]

pub use glasstty_c_api::*;

/// No input leads here. If a fault of ours does, the program stops, so that nothing unwinds into C.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
