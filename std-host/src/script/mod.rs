//! What flows, scenarios and `glasstty drive` read from JSON: the steps of a UI test, and thresholds.
//!
//! Each step is carried out by a method of the [driver](crate::driver).

pub(crate) mod captures;
pub(crate) mod document;
mod fields;
mod metrics;
mod node;
mod perform;
mod read;
mod style;
pub(crate) mod thresholds;

pub use document::InvalidFile;

pub(crate) use fields::{read_columns, read_rows, read_string};
pub(crate) use metrics::Flicker;
pub(crate) use node::{Node, Object, distance};
pub(crate) use perform::Check;
pub(crate) use read::Rules;
pub(crate) use thresholds::Thresholds;

use std::path::PathBuf;
use std::time::Duration;

use glasstty::screen::{Key, Modifiers, MouseButton, Position, Size};

use crate::driver::{Driver, Error, ErrorKind, Query, Region};
use style::Wanted;

pub(crate) struct Step {
    pub(crate) name: &'static str,
    /// Its other fields, for a report.
    pub(crate) fields: String,
    /// With its own timeout, an assertion waits.
    timeout: Option<Duration>,
    /// False if it only asks, so that the answer "no" does not fail the run.
    pub(crate) is_checked: bool,
    /// What is held down while it uses the mouse.
    modifiers: Modifiers,
    pub(crate) action: Action,
}

pub(crate) enum Action {
    WaitForStable(Duration),
    WaitForText(Sought, Option<Duration>),
    WaitForNoText(Sought),
    Wait(Duration),
    SendText(String),
    SendKeys(Vec<(Key, Modifiers)>),
    SendBytes(Vec<u8>),
    Paste(String),
    Click(MouseButton, Aim),
    Hover(Aim),
    Scroll(i32, Position),
    Drag(Position, Position),
    Focus(bool),
    Signal(String),
    Resize(Size, Duration),
    AssertText(Sought),
    AssertNotText(Sought),
    AssertStyle(Sought, Wanted),
    AssertTitle(Sought),
    AssertCursor(Position),
    AssertMode(u16, bool),
    AssertSnapshot(Box<Stored>),
    AssertClipboard { text: String, is_pattern: bool },
    AssertRestored,
    AssertRunning,
    AssertExited(Exit),
    AssertMetrics(Box<Thresholds>),
    ResetMetrics,
    GetScreen,
    GetCell(Position),
    GetMetrics,
    Capture(String),
    Fail(String),
}

/// Where the mouse goes.
pub(crate) enum Aim {
    At(Position),
    On(Sought),
}

/// The ending that a step asks for.
pub(crate) enum Exit {
    /// Exit code 0, or an ending that an earlier step has caused.
    Fine,
    Code(i32),
    /// A death by the signal of this name, such as `SIGINT`.
    Signal(String),
}

/// A query that has been checked. A compiled pattern can take megabytes, so only the running step has one.
pub(crate) struct Sought {
    text: String,
    is_pattern: bool,
    has_history: bool,
    region: Option<Region>,
}

/// A snapshot's file and its form.
pub(crate) struct Stored {
    name: String,
    file: PathBuf,
    has_styles: bool,
    masks: Vec<String>,
    region: Option<Region>,
}

impl Sought {
    fn query(&self) -> Result<Query, Error> {
        let query =
            if self.is_pattern { Query::pattern(&self.text)? } else { self.text.as_str().into() };
        let query = if self.has_history { query.including_history() } else { query };
        Ok(self.region.into_iter().fold(query, Query::within))
    }
}

impl Step {
    /// Whether this error of the step fails the run. A question has no answer if it makes no sense, or if
    /// the whole run is out of time.
    pub(crate) fn is_failed_by(&self, error: &Error, driver: &Driver) -> bool {
        let is_an_answer =
            matches!(error.kind(), ErrorKind::Mismatch | ErrorKind::TimedOut | ErrorKind::Exited);
        self.is_checked || !is_an_answer || driver.is_out_of_time()
    }

    /// Why a run that this step has ended fails.
    pub(crate) fn failure(&self, number: usize, error: &Error) -> String {
        format!("step {number} ({}) failed: {}", self.name, error.cause())
    }
}
