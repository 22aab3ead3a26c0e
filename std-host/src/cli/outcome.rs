//! The last part of what `scan` and `explain` print: how the output ended, and the verdict.

use std::io::{self, Write};
use std::process::ExitCode;

use anstyle::AnsiColor;
use serde::Serialize;

use crate::pty;
use crate::run::{CaptureSummary, NO_OUTPUT};
use crate::script::thresholds::Breach;

#[derive(Serialize)]
pub(super) struct Outcome {
    /// `None` for a recording.
    #[serde(skip_serializing_if = "Option::is_none")]
    capture: Option<CaptureSummary>,
    /// Why the recording is incomplete, if it is.
    #[serde(skip)]
    cut: Option<String>,
    /// `None` without thresholds.
    #[serde(flatten)]
    judgement: Option<Judgement>,
}

#[derive(Serialize)]
struct Judgement {
    verdict: &'static str,
    reasons: Vec<String>,
}

impl Outcome {
    pub(super) fn new(capture: Option<CaptureSummary>, cut: Option<String>) -> Self {
        Self { capture, cut, judgement: None }
    }

    /// Gives the verdict. Output that never came, or is lost, must not pass for output without flicker.
    pub(super) fn judge(&mut self, has_output: bool, breaches: Vec<Breach>) {
        let cut = self.cut.as_ref().map(|cause| format!("the recording is incomplete: {cause}"));
        let lack = cut.or(self.capture.as_ref().and_then(failure));
        let lack = lack.or((!has_output).then(|| NO_OUTPUT.into()));
        let reasons = Vec::from_iter(
            lack.into_iter().chain(breaches.into_iter().map(|breach| breach.reason)),
        );
        let verdict = if reasons.is_empty() { "pass" } else { "fail" };
        self.judgement = Some(Judgement { verdict, reasons });
    }

    /// Whether there is a verdict, and it is a pass.
    pub(super) fn has_passed(&self) -> bool {
        self.judgement.as_ref().is_some_and(|judgement| judgement.reasons.is_empty())
    }

    pub(super) fn exit_code(&self) -> ExitCode {
        super::exit_code(
            self.judgement.iter().any(|judgement| !judgement.reasons.is_empty()).into(),
        )
    }

    pub(super) fn write(&self, out: &mut impl Write) -> io::Result<()> {
        if let Some(capture) = &self.capture {
            let ending = failure(capture).unwrap_or_else(|| "exit code 0".into());
            let (ms, rows, columns) = (capture.duration_ms, capture.tty.rows, capture.tty.columns);
            writeln!(out, "\nCommand: {ending} ({ms} ms, {rows} rows by {columns} columns)")?;
        }
        let Some(Judgement { verdict, reasons }) = &self.judgement else { return Ok(()) };
        let colour = if reasons.is_empty() { AnsiColor::Green } else { AnsiColor::Red };
        let style = colour.on_default().bold();
        writeln!(out, "\nVerdict: {style}{verdict}{style:#}")?;
        reasons.iter().try_for_each(|reason| writeln!(out, "  {reason}"))
    }
}

/// How the command ended, unless that was by itself and with code 0.
fn failure(capture: &CaptureSummary) -> Option<String> {
    pty::caught_signal().map(|_| "interrupted".into()).or(capture.failures(true).into_iter().next())
}
