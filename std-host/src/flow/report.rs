//! `report.html`, and the index of a suite. Each is one file, without scripts, that starts with what has failed.
//!
//! All that comes from a flow or a program goes through [`text`], or is SVG of our own.

use std::fmt::{self, Write};
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::journal::{Entry, Journal};
use super::run::{Run, Status};
use crate::text::visible;

pub(super) const REPORT: &str = "report.html";
/// Each page starts with this, which tells it from a file of the user's.
pub(super) const START: &str = r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="generator" content="glasstty">
"#;

/// The report of one run.
pub(super) struct Report<'a> {
    pub(super) name: &'a str,
    pub(super) run: &'a Run,
    pub(super) journal: &'a Journal,
}

/// Why a run has not passed, as a part of a page. It is empty if it has.
pub(super) struct Failure<'a>(pub(super) &'a Run, pub(super) &'a Journal);

/// The page of a suite: each flow's name, with its run or the reason why it has no result.
pub(super) struct Index<'a>(pub(super) Vec<(&'a str, Result<&'a Run, String>)>);

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, run, journal } = *self;
        open(f, run.status.word(), name)?;
        Failure(run, journal).fmt(f)?;
        if !run.observations.is_empty() {
            writeln!(f, "<h2>Observations</h2>")?;
            run.observations.iter().try_for_each(|note| writeln!(f, "<p>{}</p>", text(note)))?;
        }
        if let Some(flicker) =
            journal.flicker.as_ref().filter(|_| !journal.has_failed_for_flicker())
        {
            let (findings, picture) = (text(&flicker.text), &flicker.picture);
            writeln!(f, "<h2>Flicker</h2><pre>\n{findings}</pre>{picture}")?;
        }
        if !journal.entries.is_empty() {
            writeln!(f, "<h2>Each step, with the screen as it ended</h2>")?;
        }
        if journal.dropped > 0 {
            writeln!(f, "<p>The first {} steps are left out.</p>", journal.dropped)?;
        }
        let mut last_picture = "";
        for entry in &journal.entries {
            open_entry(f, entry)?;
            match std::mem::replace(&mut last_picture, &entry.picture) == entry.picture {
                true => writeln!(f, "<p><small>The screen is unchanged.</small></p></section>"),
                false => writeln!(f, "{}</section>", entry.picture),
            }?;
        }
        writeln!(f, "</html>")
    }
}

impl fmt::Display for Failure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(run, journal) = *self;
        let Some(entry) = &journal.failure else {
            return run
                .reason
                .iter()
                .chain(&run.remediation)
                .try_for_each(|line| cause_alone(f, line));
        };
        open_entry(f, entry)?;
        match entry.error.as_ref().map(|error| (error.sides(), error.detail())) {
            Some((Some([stored, found]), _)) => write_sides(f, stored, found)?,
            Some((None, detail)) if !detail.is_empty() => {
                writeln!(f, "<pre>\n{}</pre>", text(detail))?
            }
            _ => {}
        }
        if let Some(flicker) = journal.flicker.as_ref().filter(|_| journal.has_failed_for_flicker())
        {
            writeln!(f, "{}<h4>The screen</h4>", flicker.picture)?;
        }
        f.write_str(&entry.picture)?;
        let screen = text(&entry.text);
        writeln!(
            f,
            "<details><summary>The screen as text</summary><pre>\n{screen}</pre></details></section>"
        )
    }
}

impl fmt::Display for Index<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (passed, others): (Vec<_>, Vec<_>) = self
            .0
            .iter()
            .partition(|(_, run)| run.as_ref().is_ok_and(|run| run.status == Status::Passed));
        let (verdict, count) = match others.len() {
            0 => (Status::Passed, passed.len()),
            count => (Status::Failed, count),
        };
        open(f, verdict.word(), &format!("{} of {} flows", count, self.0.len()))?;
        for (name, run) in others.into_iter().chain(passed) {
            let label = match run.as_ref().is_ok_and(|run| run.artifacts.report.is_some()) {
                true => format!(r#"<a href="{}/{REPORT}">{}</a>"#, url_path(name), text(name)),
                false => text(name),
            };
            let word = run.as_ref().map_or("ERROR", |run| run.status.word());
            writeln!(f, "<h2>{} {label}</h2>", badge(word))?;
            match run {
                Ok(run) => f.write_str(&run.failure_html),
                Err(cause) => cause_alone(f, cause),
            }?;
        }
        writeln!(f, "</html>")
    }
}

fn open(f: &mut impl Write, verdict: &str, name: &str) -> fmt::Result {
    let (name, style) = (text(name), include_str!("report.css"));
    writeln!(
        f,
        r#"{START}<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{verdict}: {name}</title>
<style>
{style}</style>
<h1>{} {name}</h1>"#,
        badge(verdict)
    )
}

fn badge(verdict: &str) -> String {
    format!(r#"<b class="{}">{verdict}</b>"#, verdict.to_lowercase())
}

fn cause_alone(f: &mut impl Write, cause: &str) -> fmt::Result {
    writeln!(f, r#"<section class="failed"><p class="cause">{}</p></section>"#, text(cause))
}

/// Writes all but the screen, and leaves the section open.
fn open_entry(f: &mut impl Write, entry: &Entry) -> fmt::Result {
    let class = match (entry.has_failed, &entry.error) {
        (true, _) => "failed",
        (false, Some(_)) => "asked",
        (false, None) => "passed",
    };
    let (title, fields, seconds) =
        (text(&entry.title), text(&entry.fields), entry.time.as_secs_f64());
    writeln!(
        f,
        r#"<section class="{class}"><h3>{title} <code>{fields}</code> <small>at {seconds:.2} s</small></h3>"#
    )?;
    if let Some(error) = &entry.error {
        writeln!(f, r#"<p class="cause">{}</p>"#, text(error.cause()))?;
    }
    if !entry.value.is_null() {
        writeln!(f, "<p><code>{}</code></p>", text(&entry.value.to_string()))?;
    }
    Ok(())
}

/// Both sides of a snapshot, with the lines that differ marked.
fn write_sides(f: &mut impl Write, stored: &str, found: &str) -> fmt::Result {
    let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(stored, found);
    f.write_str(r#"<div class="sides">"#)?;
    for (heading, own, tag) in
        [("The snapshot", ChangeTag::Delete, "del"), ("The screen", ChangeTag::Insert, "ins")]
    {
        writeln!(f, "<div><h4>{heading}</h4><pre>")?;
        for change in diff.iter_all_changes() {
            let line = text(change.value().trim_end_matches('\n'));
            if change.tag() == own {
                // The space lets the mark show on an empty line.
                writeln!(f, "<{tag}>{line} </{tag}>")?;
            } else if change.tag() == ChangeTag::Equal {
                writeln!(f, "{line}")?;
            }
        }
        f.write_str("</pre></div>")?;
    }
    writeln!(f, "</div>")
}

/// Keeps markup and controls from acting, and those that turn the direction of the text around too.
fn text(text: &str) -> String {
    let mut shown = String::new();
    for character in Vec::from_iter(text.split('\n').map(visible)).join("\n").chars() {
        match character {
            '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                shown.extend(character.escape_unicode())
            }
            _ => shown.push(character),
        }
    }
    quick_xml::escape::escape(shown).into_owned()
}

fn url_path(name: &str) -> String {
    let encode = |byte: u8| match byte.is_ascii_alphanumeric() || b"/._-".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.bytes().map(encode).collect()
}
