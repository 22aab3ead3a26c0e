//! Runs a program as a terminal would, and measures and records its output.
//!
//! A [`Program`] has the one loop that reads the output, answers queries and keeps deadlines. A
//! [`Capture`] turns that loop until the program ends, and the driver turns it
//! during each of its calls.

mod capture;
mod event;
mod local_terminal;
mod meter;
mod outlet;
mod program;
mod recorder;
mod response;
mod summary;
mod undo;

pub use meter::Meter;
pub use summary::CaptureSummary;

pub(crate) use capture::Capture;
pub(crate) use event::{Event, Observer};
pub(crate) use local_terminal::LocalTerminal;
pub(crate) use meter::NO_OUTPUT;
pub(crate) use outlet::Outlet;
pub(crate) use program::{Program, Progress, after};
pub(crate) use recorder::Recorder;
pub(crate) use response::{NO_RESPONSE, Response};
pub(crate) use summary::Mode;
pub(crate) use undo::Undo;

/// The most rows or columns that a command takes. A recording from anyone must not be able to ask for gigabytes.
pub(crate) const LARGEST: u16 = 1000;
/// The rows of history that a resize can bring back.
pub(crate) const ROWS_FOR_RESIZES: usize = LARGEST as usize;
