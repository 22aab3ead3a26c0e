//! What a flow came to.

use std::fmt;

use glasstty::metrics::Report;
use serde::Serialize;
use serde_json::Value;

use super::Missing;

/// The content of `result.json`. It displays as the status, the reason and the screen at a failure.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Run {
    /// The whole in a word.
    pub status: Status,
    /// Why it did not pass.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What to do about being blocked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remediation: Option<String>,
    /// One for each assertion and each wait for text that was reached.
    pub assertions: Vec<Assertion>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) values: Vec<Answered>,
    /// What else a reader should know, such as that the transcript is cut short.
    pub observations: Vec<String>,
    pub(super) artifacts: Artifacts,
    /// The metrics of the output up to the last step, if the program started.
    pub metrics: Option<Report>,
    /// Its [blink cells](glasstty::blinks).
    pub blink_cells: Option<u64>,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(super) findings: Value,
    #[serde(skip)]
    pub(crate) failure_screen: String,
    /// The failure as the report shows it, for the index of a suite.
    #[serde(skip)]
    pub(super) failure_html: String,
}

/// The verdict on a flow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Status {
    /// Every step passed.
    Passed,
    /// One did not, or the program ended badly.
    Failed,
    /// This machine lacks something, so nothing was tested.
    Blocked,
}

/// One step that checked something.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Assertion {
    /// Its number, from 1.
    pub step: usize,
    /// Its action, such as `assertText`.
    pub action: &'static str,
    pub(super) expected: Value,
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(super) actual: Value,
    /// Whether it held.
    pub passed: bool,
    /// False for a step that only asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) check: Option<bool>,
}

/// One step that asked for a value, such as `getCell`.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Answered {
    pub(super) step: usize,
    pub(super) action: &'static str,
    pub(super) value: Value,
}

/// The names of the files in the evidence folder.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Artifacts {
    pub(super) captures: Vec<Capture>,
    pub(super) transcript: Option<&'static str>,
    pub(super) transcript_truncated: bool,
    pub(super) recording: Option<&'static str>,
    pub(super) video: Option<&'static str>,
    pub(super) report: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) blinks: Option<&'static str>,
    /// Unlike the others, this is the whole path of a folder elsewhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fixture_copy: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(super) struct Capture {
    pub(super) name: String,
    pub(super) files: Vec<String>,
}

impl Status {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Passed => "PASSED",
            Self::Failed => "FAILED",
            Self::Blocked => "BLOCKED",
        }
    }
}

impl Run {
    pub(super) fn new() -> Self {
        Self {
            status: Status::Passed,
            reason: None,
            remediation: None,
            assertions: Vec::new(),
            values: Vec::new(),
            observations: Vec::new(),
            artifacts: Artifacts::default(),
            metrics: None,
            blink_cells: None,
            findings: Value::Null,
            failure_screen: String::new(),
            failure_html: String::new(),
        }
    }

    /// The first failure is the one that counts.
    pub(super) fn fail(&mut self, reason: String) {
        if self.status == Status::Passed {
            self.status = Status::Failed;
            self.reason = Some(reason);
        }
    }

    pub(super) fn block(&mut self, Missing { reason, remediation }: Missing) {
        self.status = Status::Blocked;
        self.reason = Some(reason);
        self.remediation = Some(remediation);
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.status.word())?;
        self.reason
            .iter()
            .try_for_each(|reason| write!(f, ": {}", crate::text::visible(reason)))?;
        let notes = self
            .remediation
            .iter()
            .chain(&self.observations)
            .map(|note| crate::text::visible(note));
        let screen = Some(self.failure_screen.clone()).filter(|screen| !screen.is_empty());
        screen.into_iter().chain(notes).try_for_each(|part| write!(f, "\n{part}"))
    }
}
