//! Findings and notes for people, in the manner of a compiler. `{:#}` adds colours.

use std::fmt;

use anstyle::{AnsiColor, Style};

use super::Explanation;
use super::advice::Fault;
use super::finding::Finding;
use super::notes::Note;

const WIDTH: usize = 100;
/// More ranges of rows than this are summed up.
const ROW_RANGES: usize = 6;

pub(crate) struct Diagnostics<'a>(pub(crate) &'a Explanation);

struct Styles {
    finding: Style,
    note: Style,
    margin: Style,
    title: Style,
}

impl fmt::Display for Diagnostics<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bold = |color: Option<AnsiColor>| match f.alternate() {
            true => Style::new().fg_color(color.map(Into::into)).bold(),
            false => Style::new(),
        };
        let [finding, note, margin] =
            [AnsiColor::Red, AnsiColor::Yellow, AnsiColor::Blue].map(Some).map(bold);
        let styles = Styles { finding, note, margin, title: bold(None) };
        let Explanation { blink_cells, findings, notes, .. } = self.0;
        findings.iter().try_for_each(|finding| write_finding(f, finding, &styles))?;
        notes.iter().try_for_each(|note| write_note(f, note, &styles))?;
        if findings.is_empty() {
            return writeln!(f, "No text blinks. No other flicker was found.");
        }
        let harms_history = findings.iter().any(|finding| finding.history_rows.is_some());
        let cells = (*blink_cells > 0).then(|| counted(*blink_cells, "blink cell"));
        let history = harms_history.then(|| "a damaged history".to_owned());
        let harm = Vec::from_iter(cells.into_iter().chain(history)).join(" and ");
        writeln!(f, "{}: {harm}.", counted(findings.len() as u64, "finding"))
    }
}

impl Finding {
    /// Its kind and its cause, as in `blink[erase-line]`.
    pub(crate) fn name(&self) -> String {
        format!("{}[{}]", self.kind, self.cause)
    }

    /// Where it is, and how much of it there is.
    pub(super) fn extent(&self) -> String {
        let rows = counted(self.history_rows.unwrap_or(0), "row");
        let times = match self.fault {
            Fault::ClearedScrollback => {
                return format!("{} of {rows} in all", counted(self.count, "erase"));
            }
            Fault::DuplicatedHistory => {
                return format!("{rows} copied by {}", counted(self.count, "redraw"));
            }
            Fault::Flash(_) if self.count != 1 => format!("{} flashes", self.count),
            _ => counted(self.count, self.kind),
        };
        let longest = match self.longest_ms {
            Some(0) => ", each within a millisecond".into(),
            Some(ms) => format!(", for up to {ms} ms"),
            None => String::new(),
        };
        format!(
            "{}: {times} of {} in all{longest}",
            row_ranges(&self.rows),
            counted(self.cells, "cell")
        )
    }
}

fn write_finding(f: &mut fmt::Formatter<'_>, finding: &Finding, styles: &Styles) -> fmt::Result {
    let Styles { finding: red, margin, title, .. } = styles;
    let Finding { fault, first, excerpt, .. } = finding;
    writeln!(f, "{red}{}{red:#}{title}: {}{title:#}", finding.name(), fault.story())?;
    writeln!(f, "    {margin}-->{margin:#} {}", finding.extent())?;
    writeln!(f, "     {margin}|{margin:#}")?;
    for (label, text, marks) in &excerpt.rows {
        writeln!(f, "{margin}{label:>4} |{margin:#} {text}")?;
        if !marks.is_empty() {
            writeln!(f, "     {margin}|{margin:#} {red}{marks}{red:#}")?;
        }
    }
    if excerpt.other_rows > 0 {
        writeln!(
            f,
            " {margin}... |{margin:#} and {}",
            counted(excerpt.other_rows as u64, "more row")
        )?;
    }
    let time = first.ms.map_or(String::new(), |ms| format!(", after {:.3} s", ms as f64 / 1000.0));
    writeln!(f, "     {margin}={margin:#} {title}first{title:#} at byte {}{time}", first.offset)?;
    if let Some(quote) = &finding.quote {
        let indent = " ".repeat(quote.before.chars().count());
        writeln!(f, "         {}{}\n         {indent}{red}^{red:#}", quote.before, quote.rest)?;
    }
    write_help(f, finding.advice, styles)
}

fn write_note(f: &mut fmt::Formatter<'_>, note: &Note, styles: &Styles) -> fmt::Result {
    let Styles { note: yellow, margin, title, .. } = styles;
    writeln!(f, "{yellow}note[{}]{yellow:#}{title}: {}{title:#}", note.kind, note.story)?;
    writeln!(f, "    {margin}-->{margin:#} {}", counted(note.count, "time"))?;
    write_help(f, note.advice, styles)
}

fn write_help(f: &mut fmt::Formatter<'_>, advice: &str, styles: &Styles) -> fmt::Result {
    const INDENT: &str = "            ";
    let Styles { margin, title, .. } = styles;
    write!(f, "     {margin}={margin:#} {title}help{title:#}:")?;
    let mut column = INDENT.len();
    for word in advice.split(' ') {
        if column + 1 + word.len() > WIDTH {
            write!(f, "\n{INDENT}")?;
            column = INDENT.len();
        }
        write!(f, " {word}")?;
        column += 1 + word.len();
    }
    writeln!(f, "\n")
}

pub(super) fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn row_ranges(rows: &[u16]) -> String {
    let range = |rows: &[u16]| match rows {
        [first, .., last] => format!("{first}-{last}"),
        _ => rows[0].to_string(),
    };
    let ranges = Vec::from_iter(rows.chunk_by(|row, next| row + 1 == *next).map(range));
    match rows {
        [row] => format!("row {row}"),
        _ if ranges.len() > ROW_RANGES => format!("{} of rows {}", rows.len(), range(rows)),
        _ => format!("rows {}", ranges.join(", ")),
    }
}
