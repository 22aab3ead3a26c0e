//! `report.md`, with what changed at the top.

use std::fmt;

use super::commands::SIDES;
use super::comparison::{Comparison, Side};
use super::markdown::{block, code, prose};
use super::scenario::Scenario;
use crate::explain::Diagnostics;
use crate::run::Mode;

pub(super) struct Report<'a> {
    pub(super) scenario: &'a Scenario,
    pub(super) comparison: &'a Comparison,
    pub(super) overridden: [bool; 2],
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { scenario, comparison, .. } = self;
        let result = if comparison.passes { "PASS" } else { "FAIL" };
        writeln!(f, "# {}: {result}\n", scenario.id)?;
        writeln!(f, "Outcome: **{}**. {}\n", comparison.outcome, comparison.explanation())?;
        comparison.caveats.iter().try_for_each(|caveat| writeln!(f, "**{caveat}**\n"))?;
        if comparison.sides().iter().any(|side| side.capture.tty.mode == Mode::Fixture) {
            writeln!(
                f,
                "**The TTY was waived:** a fixture ran on pipes, so this result is no evidence about a product.\n"
            )?;
        }
        writeln!(f, "{}\n", prose(&scenario.description))?;
        writeln!(f, "![Clears and blink cells over time](timeline.svg)\n")?;
        for (name, side) in self.sides() {
            writeln!(f, "- **{name}: {}**", side.verdict)?;
            side.reasons.iter().try_for_each(|reason| writeln!(f, "  - {}", code(reason)))?;
        }
        self.write_flicker(f)?;
        self.write_metrics(f)?;
        self.write_screens(f)?;
        self.write_conditions(f)?;
        writeln!(f, "\n## What this proves\n\n{}", prose(&scenario.proves))?;
        writeln!(f, "\n## What this does not prove\n\n{}", prose(&scenario.does_not_prove))
    }
}

impl Report<'_> {
    fn sides(&self) -> impl Iterator<Item = (&'static str, &Side)> {
        SIDES.into_iter().zip(self.comparison.sides())
    }

    fn write_flicker(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n## Flicker")?;
        if self.scenario.ignores_updates {
            writeln!(f, "\nIt is judged as on a terminal without synchronized updates.")?;
        }
        self.sides().try_for_each(|(name, side)| {
            writeln!(f, "\n### {name}\n")?;
            if side.capture.stdout_bytes == 0 {
                return writeln!(f, "There was no output.");
            }
            let text = block(&Diagnostics(&side.explanation).to_string());
            writeln!(f, "{text}\n\n![Where the {name} side flickers]({name}/blinks.svg)")
        })
    }

    fn write_metrics(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n## Metrics\n\n| Metric | base | fixed | base − fixed |\n|---|--:|--:|--:|")?;
        let mut counts = Vec::from_iter(self.comparison.counts());
        counts.sort_by_key(|(_, base, fixed)| base == fixed);
        let has_markers = self.sides().any(|(_, side)| side.metrics.events.markers_present);
        counts.into_iter().try_for_each(|(name, base, fixed)| match base as i64 - fixed as i64 {
            _ if name == "duplicateEvents" && !has_markers => {
                writeln!(f, "| {name} | not measurable | not measurable | |")
            }
            0 => writeln!(f, "| {name} | {base} | {fixed} | 0 |"),
            delta => writeln!(f, "| **{name}** | {base} | {fixed} | **{delta}** |"),
        })
    }

    fn write_screens(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n## Last screens\n\n| base | fixed |\n|---|---|")?;
        writeln!(f, "| ![base](base/screen.svg) | ![fixed](fixed/screen.svg) |\n")?;
        let [base, fixed] = self.comparison.sides().map(|side| block(&side.screen));
        if base == fixed {
            writeln!(f, "Both end on the same text:\n\n{base}")
        } else {
            writeln!(f, "**Their text differs.** base:\n\n{base}\n\nfixed:\n\n{fixed}")
        }
    }

    fn write_conditions(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "\n## Commands\n")?;
        for ((name, Side { command, capture, .. }), overridden) in self.sides().zip(self.overridden)
        {
            let source = if overridden { " (override)" } else { "" };
            let evidence = match (capture.tty.mode, capture.tty.handshake) {
                (Mode::Native, _) if capture.tty.allocated => "a native PTY (portable-pty)".into(),
                (Mode::Native, _) => "none was allocated".into(),
                (_, Some(handshake)) => format!("the caller's wrapper, handshake {handshake}"),
                _ => "waived (fixture)".into(),
            };
            writeln!(f, "- {name}{source}: {}", code(&shell_words::join(command)))?;
            writeln!(f, "  - TTY: {evidence}; {} ms", capture.duration_ms)?;
        }
        let Scenario { size, timeout_ms, compare_params, answers_queries, .. } = self.scenario;
        if !compare_params.is_empty() {
            writeln!(f, "- Equal on both sides: {}", code(&compare_params.join(" ")))?;
        }
        let queries = if *answers_queries { "answered" } else { "not answered" };
        writeln!(
            f,
            "- {} rows by {} columns; timeout {timeout_ms} ms; queries {queries}",
            size.rows, size.columns
        )?;
        writeln!(f, "- Generated {}", self.comparison.generated_at)
    }
}
