//! `glasstty detect`.

use std::io::Write;
use std::process::ExitCode;

use crate::recording::Event;
use anyhow::Context;
use glasstty::detect::{self, Detector, Finding, Rules};
use glasstty::scanner::{Flow, Scanner};
use serde_json::json;

use super::check_output;
use super::input::Input;

/// Tell whether a recording is that of a full-screen program: exit code 1 if so, else 0
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    input: Input,

    /// Also count a repaint or a pager's prompt, not only the alternate screen
    #[arg(long)]
    heuristics: bool,

    /// The command line that gave this output, for a suggestion of what to run instead
    #[arg(long, value_name = "LINE")]
    command: Option<String>,

    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let words =
        shell_words::split(args.command.as_deref().unwrap_or_default()).context("--command")?;
    let words = words.iter().map(String::as_str);
    let mut scanner = Scanner::new();
    let mut detector = Detector::new(if args.heuristics { Rules::HEURISTIC } else { Rules::EXACT });
    let cut = args.input.open()?.play(|event| {
        if let Event::Output(bytes) = event {
            scanner.feed(bytes, &mut detector);
        }
        Ok(if detector.finding().is_some() { Flow::Pause } else { Flow::Continue })
    })?;

    let finding = detector.finding_when_drained();
    anyhow::ensure!(
        finding.is_some() || cut.is_none(),
        "the recording is incomplete, so the evidence may be in what is missing"
    );
    let text = match finding {
        _ if args.json => json!({
            "fullScreen": finding.is_some(),
            "evidence": finding.map(|finding| finding.evidence.as_str()),
            "offset": finding.map(|finding| finding.offset),
            "suggestion": finding.and(detect::suggestion(words)).map(|text| text.to_string()),
        })
        .to_string(),
        Some(Finding { evidence, offset, .. }) => {
            format!("Full-screen: {evidence} at byte {offset}\n{:#}", detect::message(words))
        }
        None => "Not full-screen".into(),
    };
    check_output(writeln!(anstream::stdout(), "{text}"))?;
    Ok(u8::from(finding.is_some()).into())
}
