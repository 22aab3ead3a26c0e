//! The core's tests, in one program, since each further one would build and link the core again.
//! The scanner's have their own, which is also run on other CPUs.

mod allocations;
mod blinks;
mod console;
mod detect;
mod events;
mod firmware;
mod graphics;
mod metrics;
mod protocol;
#[cfg(feature = "embedded-io-async")]
mod pump;
mod screen;
mod terminal;
