//! Understands a terminal's byte stream in fixed memory, from a microcontroller to a server.
//!
//! Bytes flow one way: the [`scanner`] turns them into events, and sinks consume those.
//! [`metrics`] counts how a stream redraws, [`detect`] tells when a full-screen program takes over,
//! [`blinks`] finds text that vanishes and comes back, [`events`] reports what a program asks of its host,
//! a [`screen`] with its [`history`] shows what a terminal would, and the [`protocol`]'s endpoint
//! lets applications revise Blocks of text. A [`terminal`] joins the last three, and a [`console`]
//! only the screen and its history.
//! Each works in the [`storage`] that its caller supplies.
//! Nothing here allocates by itself, does I/O, recurses on input or panics on input.
//!
//! ```
//! use glasstty::metrics::Metrics;
//! use glasstty::scanner::Scanner;
//!
//! let mut scanner = Scanner::new();
//! let mut metrics = Metrics::new([0; 256]);
//! scanner.feed(b"\x1b[2J\x1b[HHello", &mut metrics);
//! scanner.finish(&mut metrics);
//! assert_eq!(metrics.report().full_screen_clears.total, 1);
//! ```
//!
//! It needs Rust 1.88 or later.
//!
//! # Features
//!
//! None is on by default, and none changes a type, a limit or a result.
//!
//! | Feature | Adds |
//! |---|---|
//! | `alloc` | Storage on the heap: `CappedVec`, and the `on_heap` constructors |
//! | `std` | `alloc`, and vector code chosen at run time, which speeds up non-ASCII text on x86-64 |
//! | `serde` | `Serialize` for the metrics report, and its JSON without a heap |
//! | `defmt` | `defmt::Format` for the public types |
//! | `embedded-io`, `embedded-io-async` | The `io` module, which pumps bytes through a port |
//! | `embedded-graphics` | The `graphics` module, which draws on a display |
#![no_std]

#[cfg(any(feature = "alloc", test))]
extern crate alloc;

pub mod blinks;
pub mod detect;
mod error;
pub mod events;
#[cfg(feature = "defmt")]
mod format;
mod geometry;
#[cfg(feature = "embedded-graphics")]
pub mod graphics;
pub mod history;
mod input;
#[cfg(feature = "embedded-io")]
pub mod io;
pub mod metrics;
pub mod protocol;
pub mod scanner;
pub mod screen;
#[expect(unsafe_code, reason = "vector and word loads")]
mod simd;
pub mod storage;
pub mod terminal;
mod util;

pub use error::Error;

/// A terminal without Blocks, in about half of the flash.
pub mod console {
    /// A screen with a history and a viewport. `C` stores its cells, and `S` its history. All its
    /// methods are those of [`Terminal`](crate::terminal::Terminal).
    pub type Console<C, S> = crate::terminal::Terminal<C, S, ()>;
}

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/scanner-and-metrics.md")]
#[doc = include_str!("../docs/screen.md")]
#[doc = include_str!("../docs/full-screen.md")]
#[doc = include_str!("../docs/smooth.md")]
#[cfg_attr(feature = "alloc", doc = include_str!("../docs/xterm.md"))]
#[cfg_attr(
    all(feature = "embedded-io-async", feature = "embedded-graphics"),
    doc = include_str!("../docs/firmware.md")
)]
struct Manual;

/// Whether the grids and the document check their invariants at each call. That is slow, so only this
/// project's tests and fuzz targets turn it on, and never in a build for speed.
const VERIFY: bool = cfg!(all(feature = "verify", debug_assertions));

/// Where flash counts for more than speed. Results are the same either way.
const BARE_METAL: bool = cfg!(any(target_os = "none", glasstty_portable));
