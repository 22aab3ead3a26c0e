//! The parts of [glasstty] for a host.
//!
//! - [`parity`] compares two builds of a program for flicker.
//! - [`driver`] tests a terminal program from Rust, and [`flow`] from a JSON file.
//! - [`client`] lets an application revise Blocks of text in its terminal's history.
//! - [`guard`] keeps full-screen programs out of a console that can only show lines.
//!
//! They stand on [`pty`], which runs a real program, and on [`recording`] and [`report`].
//!
//! Sizes, screens and metrics are the core's types, so depend on both crates. They need Rust 1.88 or later.

#[doc(hidden)]
pub mod cli;
pub mod client;
pub mod driver;
mod explain;
mod files;
pub mod flow;
pub mod guard;
pub mod parity;
pub mod pty;
pub mod recording;
pub mod report;
mod run;
mod script;
#[cfg(unix)]
mod smooth;
mod text;

pub use script::InvalidFile;

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/flows.md")]
#[doc = include_str!("../../docs/hosting.md")]
#[doc = include_str!("../../docs/styled-text.md")]
#[doc = include_str!("../../docs/terminal.md")]
struct Manual;
