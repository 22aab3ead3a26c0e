//! Judges a driver's output by thresholds. A failure that is about flicker carries the findings.

use glasstty::metrics;
use serde_json::{Value, json};

use super::{Check, Thresholds};
use crate::driver::{Driver, Error};
use crate::explain::{Diagnostics, Explanation};
use crate::run::{Meter, NO_OUTPUT, NO_RESPONSE};

/// Findings about flicker, in each form that an answer or the evidence needs.
#[derive(Clone, Debug)]
pub(crate) struct Flicker {
    pub(crate) findings: Value,
    /// As `glasstty explain` prints them.
    pub(crate) text: String,
    /// An SVG document.
    pub(crate) picture: String,
}

impl Flicker {
    /// `None` if the meter has found nothing.
    pub(crate) fn of(meter: &Meter) -> Option<Self> {
        let explanation = meter.explanation();
        (!explanation.findings.is_empty()).then(|| Self::new(&explanation, meter))
    }

    fn new(explanation: &Explanation, meter: &Meter) -> Self {
        Self {
            findings: json!(explanation.findings),
            text: Diagnostics(explanation).to_string().trim_end().into(),
            picture: meter.picture().to_string(),
        }
    }
}

impl Driver {
    /// Catches up, and fails if the output since the start, or since [`reset_metrics`](Self::reset_metrics),
    /// has flickered or cannot be judged. The error says where it flickers, why, and what to change.
    pub fn assert_no_flicker(&mut self) -> Result<(), Error> {
        let thresholds = Thresholds { require_no_flicker: true, ..Thresholds::default() };
        self.judge(&thresholds, &mut Check::default())
    }

    /// Catches up, and fails unless that output keeps to these limits. No output at all fails too.
    pub fn assert_metrics(&mut self, limits: &metrics::Thresholds) -> Result<(), Error> {
        self.judge(&Thresholds { limits: *limits, ..Thresholds::default() }, &mut Check::default())
    }

    pub(super) fn judge(
        &mut self,
        thresholds: &Thresholds,
        check: &mut Check,
    ) -> Result<(), Error> {
        thresholds.note.into_iter().for_each(|note| self.observe(note.into()));
        self.catch_up_to_measure()?;
        let meter = &self.program.meter;
        let silence = match meter.has_had_output {
            true => self.program.response.is_missing().then_some(NO_RESPONSE),
            false => Some(NO_OUTPUT),
        };
        let breaches = thresholds.breaches(&meter.report(), Some(meter));
        let explanation = breaches.iter().find_map(|breach| breach.explanation.as_ref());
        check.flicker = explanation.map(|explanation| Flicker::new(explanation, meter));
        let reasons = breaches.into_iter().map(|breach| breach.reason);
        let violations = Vec::from_iter(silence.map(String::from).into_iter().chain(reasons));
        check.actual = json!(violations);
        let findings = check.flicker.as_ref().map_or("", |flicker| &flicker.text);
        self.ensure(violations.is_empty(), violations.join("; "))
            .map_err(|error| error.with_detail(findings).for_good())
    }
}
