//! glasstty for C. cbindgen makes `include/glasstty.h` from this crate, comments and all.
//!
//! The rules for pointers stand once, at the top of that header. Each `unsafe` block rests on them.
#![no_std]
#![allow(unsafe_code, reason = "every function takes pointers from C")]
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for all of them")]
#![allow(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "C has no other kind")]

#[cfg(not(target_os = "none"))]
extern crate alloc;

mod buffer;
mod config;
mod detector;
mod drawing;
mod events;
mod handle;
#[cfg(not(target_os = "none"))]
mod heap;
mod input;
mod metrics;
mod modes;
mod pointers;
mod search;
mod selection;
mod status;
mod terminal;
mod text;

pub use config::*;
pub use detector::*;
pub use drawing::*;
pub use events::*;
pub use handle::glasstty_alignment;
#[cfg(not(target_os = "none"))]
pub use heap::*;
pub use input::*;
pub use metrics::*;
pub use modes::*;
pub use search::*;
pub use selection::*;
pub use status::*;
pub use terminal::*;
pub use text::*;
