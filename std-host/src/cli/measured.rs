//! What `glasstty scan` has found, as its JSON has it, and the verdict that it shares with `explain`.

use glasstty::metrics::Report;
use serde::Serialize;

use super::input::Played;
use super::live;
use crate::run::CaptureSummary;
use crate::run::NO_OUTPUT;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Scan {
    pub(super) metrics: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) blink_cells: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) capture: Option<CaptureSummary>,
    #[serde(skip)]
    pub(super) played: Played,
    #[serde(flatten)]
    pub(super) judgement: Option<Judgement>,
}

#[derive(Debug, Serialize)]
pub(super) struct Judgement {
    pub(super) verdict: &'static str,
    pub(super) reasons: Vec<String>,
}

impl Judgement {
    pub(super) fn new(reasons: Vec<String>) -> Self {
        Self { verdict: if reasons.is_empty() { "pass" } else { "fail" }, reasons }
    }
}

/// Output that never came, or is lost, must not pass for output without flicker.
pub(super) fn lack_of_evidence(
    played: &Played,
    capture: Option<&CaptureSummary>,
    has_output: bool,
) -> Option<String> {
    let failure = match played {
        Played::Cut(reason) => Some(format!("the recording is incomplete: {reason}")),
        Played::Whole => capture.and_then(live::failure),
    };
    failure.or_else(|| (!has_output).then(|| NO_OUTPUT.into()))
}
