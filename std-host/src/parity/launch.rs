//! The two commands of a scenario.

use crate::capture::Mode;

pub(super) const SIDES: [&str; 2] = ["base", "fixed"];

pub(super) struct Launch {
    /// Never empty.
    pub(super) argv: Vec<String>,
    pub(super) mode: Mode,
}
