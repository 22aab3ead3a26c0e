//! glasstty for C. cbindgen makes `include/glasstty.h` from this crate, comments and all.
//!
//! The rules for pointers stand once, at the top of that header. Each `unsafe` block rests on them.
#![no_std]
#![allow(unsafe_code, reason = "every function takes pointers from C")]
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for all of them")]
#![allow(clippy::exhaustive_enums, clippy::exhaustive_structs, reason = "C has no other kind")]

mod config;
mod detector;
mod drawing;
mod events;
mod handle;
mod input;
mod metrics;
mod pointers;
mod selection;
mod status;
mod terminal;
mod text;

pub use config::*;
pub use detector::*;
pub use drawing::*;
pub use events::*;
pub use handle::glasstty_alignment;
pub use input::*;
pub use metrics::*;
pub use selection::*;
pub use status::*;
pub use terminal::*;
pub use text::*;
