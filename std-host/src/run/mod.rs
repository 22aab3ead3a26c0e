//! Runs a program and measures its output.

mod capture;
pub(crate) mod local_terminal;
mod meter;
mod outlet;
mod response;
mod undo;

pub use capture::CaptureSummary;
pub use meter::Meter;

pub(crate) use capture::{Capture, Happening, Mode, OVERTIME, Person};
pub(crate) use meter::NO_OUTPUT;
pub(crate) use outlet::Outlet;
pub(crate) use response::{NO_RESPONSE, Response};
pub(crate) use undo::Undo;
