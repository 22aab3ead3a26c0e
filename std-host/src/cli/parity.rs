//! `glasstty parity` and `glasstty handshake`.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use crate::parity::{self, Comparison, Outcome, Overall, Runner};
use crate::pty;
use crate::text::visible;
use anyhow::Context;

use super::{UNUSABLE, check_output, exit_code};

/// Run a base and a fixed build under the same conditions, and say whether the fix removed the flicker
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:
  glasstty parity --scenario examples/parity/redraw.scenario.json --out target/parity

Exit code: 0 pass; 1 if a threshold or a capture fails; 2 for a usage error or an invalid scenario.")]
pub(super) struct Args {
    /// A scenario file, or a directory with *.scenario.json files at any depth
    #[arg(long, value_name = "FILE|DIR", required = true, num_args = 1..)]
    scenario: Vec<PathBuf>,

    /// Where the artifacts go
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// Replace the base command of a single scenario; split like shell words, with no expansion
    #[arg(long, value_name = "COMMAND")]
    base: Option<String>,

    /// Replace its fixed command
    #[arg(long, value_name = "COMMAND")]
    fixed: Option<String>,

    /// Where a relative script path after `node` starts [default: the git work tree, else the current directory]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,

    /// Fail a capture that prints more than this
    #[arg(long, value_name = "N", default_value_t = Runner::MAX_OUTPUT_BYTES)]
    max_output_bytes: u64,
}

/// Inside your own PTY wrapper: prove to a wrapped capture that there is a terminal, then run the command
#[derive(Debug, clap::Args)]
pub(super) struct HandshakeArgs {
    /// The command, with its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut runner = Runner::new();
    runner.glasstty(std::env::current_exe()?).max_output_bytes(args.max_output_bytes);
    if let Some(root) = &args.root {
        runner.root(root);
    }
    pty::catch_interrupts()?;
    let run = match set_overrides(&mut runner, args) {
        Ok(()) => runner.run_showing(&args.scenario, &args.out, |comparison| {
            let _the_last_line_tells = print(comparison);
        }),
        Err(error) => parity::conclude(&args.out, vec![format!("{error:#}")], Vec::new()),
    }?;
    for error in &run.errors {
        let _nowhere_to_say_so = writeln!(io::stderr(), "error: {error}");
    }
    check_output(writeln!(io::stdout(), "overall: {}", run.overall))?;
    Ok(exit_code(match run.overall {
        Overall::Pass => 0,
        Overall::Fail => 1,
        _ => UNUSABLE,
    }))
}

fn set_overrides(runner: &mut Runner, args: &Args) -> anyhow::Result<()> {
    if let Some(command) = &args.base {
        runner.base(split(command, cfg!(windows)).context("--base")?);
    }
    if let Some(command) = &args.fixed {
        runner.fixed(split(command, cfg!(windows)).context("--fixed")?);
    }
    Ok(())
}

/// Splits like a shell. On Windows a backslash belongs to a path, and escapes nothing.
fn split(command: &str, keeps_backslashes: bool) -> Result<Vec<String>, shell_words::ParseError> {
    // No argument can hold NUL, so it stands in for the backslash meanwhile.
    let command = if keeps_backslashes { &command.replace('\\', "\0") } else { command };
    Ok(shell_words::split(command)?.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// Standard output has the lines that scripts read, and standard error what people want besides.
fn print(comparison: &Comparison) -> io::Result<()> {
    let Comparison { scenario_id, outcome, base, fixed, report, .. } = comparison;
    let verdicts = format!("base={} fixed={}", base.verdict, fixed.verdict);
    writeln!(io::stdout(), "{scenario_id}: outcome={outcome} {verdicts}")?;
    if matches!(outcome, Outcome::BothPass | Outcome::BaseFailsFixedPasses) && !comparison.passes {
        writeln!(io::stdout(), "  {}", comparison.explanation())?;
    } else {
        writeln!(io::stderr(), "  {}", comparison.explanation())?;
    }
    comparison.caveats.iter().try_for_each(|caveat| writeln!(io::stderr(), "  {caveat}"))?;
    for (name, side) in [("base", base), ("fixed", fixed)] {
        side.reasons
            .iter()
            .try_for_each(|reason| writeln!(io::stderr(), "  {name}: {}", visible(reason)))?;
    }
    writeln!(io::stderr(), "  Report: {}", visible(&report.display().to_string()))
}

pub(super) fn handshake(args: &HandshakeArgs) -> anyhow::Result<ExitCode> {
    let program = match &args.command[0] {
        program if program == "glasstty" => std::env::current_exe()?.into(),
        program => program.clone(),
    };
    let mut command = pty::Command::new(program);
    command.args(&args.command[1..]);
    // Without the marker the capture is an error, so a mistyped program cannot pass for a faulty one.
    command.check()?;
    parity::handshake()?;
    Err(command.replace_this_process().into())
}

#[cfg(test)]
mod tests {
    use super::split;

    #[test]
    fn a_backslash_is_part_of_a_path_only_on_windows() {
        let words = split(r#"old\app.exe "C:\My Files\" \\host\share"#, true).unwrap();
        assert_eq!(words, [r"old\app.exe", r"C:\My Files\", r"\\host\share"]);
        assert_eq!(split(r"my\ app '\n'", false).unwrap(), ["my app", r"\n"]);
    }
}
