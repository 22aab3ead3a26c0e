//! The results, and the rules that lead from verdicts to an outcome.

use std::fmt;
use std::path::PathBuf;
use std::time::SystemTime;

use glasstty::metrics::Report;
use serde::Serialize;

use super::commands::SIDES;
use super::scenario::Scenario;
use crate::explain::Explanation;
use crate::run::CaptureSummary;
use crate::script::Action;

/// Declares an enum that displays, and is written as JSON, by the words of the artifacts.
macro_rules! worded {
    ($($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
        #[non_exhaustive]
        pub enum $name { $($(#[$variant_doc])* #[serde(rename = $word)] $variant,)* }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(match self { $(Self::$variant => $word,)* })
            }
        }
    )*};
}

worded! {
    /// The judgement of one side.
    Verdict {
        /// There is no reason against it.
        Pass = "pass",
        /// There is.
        Fail = "fail",
    }

    /// What a scenario came to. The first that applies counts.
    Outcome {
        /// A side did not start, timed out, printed too much, gave no handshake or failed a step.
        CaptureError = "capture-error",
        /// The fixed side fails.
        FixedFails = "fixed-fails",
        /// The fix works.
        BaseFailsFixedPasses = "base-fails-fixed-passes",
        /// The base side shows no fault to fix.
        BothPass = "both-pass",
    }

    /// What a whole run came to.
    Overall {
        /// Every scenario passes.
        Pass = "pass",
        /// One does not.
        Fail = "fail",
        /// A scenario is invalid, an artifact could not be written, or the run was interrupted.
        Error = "error",
    }
}

/// The result of [`Runner::run`](super::Runner::run).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// The whole in a word.
    pub overall: Overall,
    /// Why it is an error. They are safe to print.
    pub errors: Vec<String>,
    /// One for each scenario that was run.
    pub comparisons: Vec<Comparison>,
}

/// The result of one scenario.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The scenario's id.
    pub scenario_id: String,
    /// The build before the fix.
    pub base: Side,
    /// The build with it.
    pub fixed: Side,
    /// What the two verdicts come to.
    pub outcome: Outcome,
    /// Whether the scenario accepts that outcome. With `expectBaseFailure`, `both-pass` fails, and so
    /// does a base side that exits badly before it exceeds a maximum, if the output has thresholds.
    pub passes: bool,
    /// Its `report.md`.
    pub report: PathBuf,
    /// What a reader should know before trusting the outcome, a sentence each.
    pub(crate) caveats: Vec<String>,
    pub(super) generated_at: String,
    pub(super) proves: String,
    pub(super) does_not_prove: String,
}

/// The result of one command.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Side {
    /// The command as it was run.
    pub command: Vec<String>,
    /// How the run went.
    pub capture: CaptureSummary,
    /// The metrics of its output.
    pub metrics: Report,
    /// Its [blink cells](glasstty::blinks).
    #[serde(skip)]
    pub blink_cells: u64,
    /// In JSON it gives `blinkCells`, `findings` and `notes`.
    #[serde(flatten)]
    pub(super) explanation: Explanation,
    /// The text of its last screen.
    pub screen: String,
    /// Whether it passes.
    pub verdict: Verdict,
    /// Why it does not.
    pub reasons: Vec<String>,
    #[serde(skip)]
    pub(super) has_drawn: bool,
    /// Whether it has printed since the counts were reset, and since the first input after that.
    #[serde(skip)]
    pub(super) has_responded: bool,
    #[serde(skip)]
    pub(super) exceeds_maximum: bool,
}

impl Run {
    pub(super) fn new(errors: Vec<String>, comparisons: Vec<Comparison>) -> Self {
        let overall = match comparisons.iter().all(|comparison| comparison.passes) {
            _ if !errors.is_empty() => Overall::Error,
            true => Overall::Pass,
            false => Overall::Fail,
        };
        Self { overall, errors, comparisons }
    }
}

impl Comparison {
    pub(super) fn new(scenario: &Scenario, base: Side, fixed: Side, report: PathBuf) -> Self {
        let is_captured = |side: &Side| side.capture.failures(false).is_empty();
        let outcome = match (base.verdict, fixed.verdict) {
            _ if !is_captured(&base) || !is_captured(&fixed) => Outcome::CaptureError,
            (_, Verdict::Fail) => Outcome::FixedFails,
            (Verdict::Fail, _) => Outcome::BaseFailsFixedPasses,
            _ => Outcome::BothPass,
        };
        // Even where exit codes are waived, one that the fixed side does not share is a bad one.
        let exit_code = base.capture.exit_code;
        let has_exited_badly = base.capture.has_exited_badly()
            && (scenario.requires_exit_code_zero || exit_code != fixed.capture.exit_code);
        let shows_no_fault = has_exited_badly && scenario.judges_output() && !base.exceeds_maximum;
        Self {
            scenario_id: scenario.id.clone(),
            passes: match outcome {
                Outcome::BaseFailsFixedPasses => !(scenario.expects_base_failure && shows_no_fault),
                Outcome::BothPass => !scenario.expects_base_failure,
                Outcome::CaptureError | Outcome::FixedFails => false,
            },
            caveats: caveats(scenario, [&base, &fixed]),
            base,
            fixed,
            outcome,
            report,
            generated_at: now(),
            proves: scenario.proves.clone(),
            does_not_prove: scenario.does_not_prove.clone(),
        }
    }

    /// What the outcome means, in a sentence.
    pub fn explanation(&self) -> &'static str {
        let only_exited = self.base.reasons == self.base.capture.failures(true);
        match self.outcome {
            Outcome::CaptureError => "A side was not captured whole, so nothing can be concluded.",
            Outcome::FixedFails => "The fixed side fails its thresholds.",
            Outcome::BaseFailsFixedPasses if !self.passes => {
                "The scenario sets expectBaseFailure, but the base side exits badly and exceeds no maximum, so no fix is shown."
            }
            Outcome::BaseFailsFixedPasses if only_exited => {
                "The base side fails only by its exit, which is no evidence of a flicker fix."
            }
            Outcome::BaseFailsFixedPasses => {
                "The base side shows the fault, and the fixed side does not."
            }
            Outcome::BothPass if self.passes => "Neither side shows a fault.",
            Outcome::BothPass => {
                "The scenario sets expectBaseFailure, but the base side passes, so no fix is shown."
            }
        }
    }

    pub(super) fn sides(&self) -> [&Side; 2] {
        [&self.base, &self.fixed]
    }

    /// Each count that is compared, with its value for base and for fixed.
    pub(super) fn counts(&self) -> impl Iterator<Item = (&'static str, u64, u64)> {
        let [base, fixed] = self.sides().map(|Side { metrics, blink_cells, .. }| {
            [
                ("blinkCells", *blink_cells),
                ("fullScreenClears", metrics.full_screen_clears.total),
                ("scrollbackClears", metrics.full_screen_clears.csi_3j),
                ("partialScreenErases", metrics.partial_screen_erases),
                ("homeErases", metrics.flicker.home_erases),
                ("lineErases", metrics.line_erases.total),
                ("unsyncedErases", metrics.flicker.unsynced_erases),
                ("clearsInsideSync", metrics.flicker.clears_inside_sync),
                ("dec2026Unbalanced", metrics.dec2026.unbalanced),
                ("visibleCursorMoves", metrics.flicker.visible_cursor_moves),
                ("cursorStyleChanges", metrics.flicker.cursor_style_changes),
                ("duplicateEvents", metrics.events.duplicates),
                ("eventMarkers", metrics.events.total),
                ("unwrappedEvents", metrics.events.unwrapped),
                ("printableChars", metrics.printable_chars),
                ("stdoutBytes", metrics.bytes),
            ]
        });
        base.into_iter().zip(fixed).map(|((name, base), (_, fixed))| (name, base, fixed))
    }
}

fn caveats(scenario: &Scenario, sides: [&Side; 2]) -> Vec<String> {
    let unjudged =
        "The scenario has no thresholds on the output, so flicker was measured but not judged.";
    let unsent = SIDES.into_iter().zip(sides).filter_map(|(name, Side { capture, .. })| {
        let (count, all) = (capture.unsent_steps, scenario.input.len());
        (capture.spawned && count > 0).then(|| {
            format!(
                "Input was never sent: the {name} side ended before {count} of its {all} steps."
            )
        })
    });
    let note_of_steps = scenario.steps.iter().find_map(|step| match &step.action {
        Action::AssertMetrics(thresholds) => thresholds.note,
        _ => None,
    });
    let notes = [
        (!scenario.judges_output()).then_some(unjudged),
        scenario.thresholds.note.or(note_of_steps),
    ];
    notes.into_iter().flatten().map(String::from).chain(unsent).collect()
}

pub(super) fn now() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}
