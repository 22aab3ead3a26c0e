//! The static library. Its functions are a crate of their own, so that tests and fuzzers can link them.
//!
//! With an operating system it holds `std`, for the allocator and for `rust_eh_personality`. Rust's own copies
//! of functions such as `fmod` refer to that symbol, and a C program that calls one may get that copy.
#![cfg_attr(target_os = "none", no_std)]

pub use glasstty_c_api::*;

/// No input leads here. If a fault of ours does, the program stops, so that nothing unwinds into C.
#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    unsafe extern "C" {
        safe fn abort() -> !;
    }
    abort()
}
