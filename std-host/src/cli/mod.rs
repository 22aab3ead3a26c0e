//! The `glasstty` command: arguments and printing. It is no part of the library's API.

mod completions;
mod detect;
mod drive;
mod emit;
mod endpoint;
mod explain;
mod flow;
mod guard;
mod input;
mod outcome;
mod parity;
mod scan;
mod screen;
mod smooth;
mod subject;
mod table;
mod threshold_flags;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::pty;
use crate::text::visible;
use clap::Parser;
use clap::error::ContextKind;

/// Explains and measures how terminal programs flicker, shows their screens, compares builds and drives UI tests
#[derive(Debug, Parser)]
#[command(name = "glasstty", version)]
enum Cli {
    Explain(explain::Args),
    Smooth(smooth::Args),
    Scan(Box<scan::Args>),
    Screen(screen::Args),
    Parity(parity::Args),
    Flow(flow::Args),
    Drive(drive::Args),
    Detect(detect::Args),
    Guard(guard::Args),
    Endpoint(endpoint::Args),
    Emit(emit::Args),
    Handshake(parity::HandshakeArgs),
    Completions(completions::Args),
}

/// The code for usage errors and unreadable input, as clap's own.
const UNUSABLE: u8 = 2;

/// Runs the command. The first argument is its own name.
pub fn main(arguments: &[OsString]) -> ExitCode {
    let result = match parse(arguments) {
        Cli::Explain(args) => explain::run(&args),
        Cli::Smooth(args) => smooth::run(&args),
        Cli::Scan(args) => scan::run(&args),
        Cli::Screen(args) => screen::run(&args),
        Cli::Parity(args) => parity::run(&args),
        Cli::Flow(args) => flow::run(&args),
        Cli::Drive(args) => drive::run(&args),
        Cli::Detect(args) => detect::run(&args),
        Cli::Guard(args) => guard::run(&args),
        Cli::Endpoint(args) => endpoint::run(&args),
        Cli::Emit(args) => emit::run(&args),
        Cli::Handshake(args) => parity::handshake(&args),
        Cli::Completions(args) => completions::run(&args),
    };
    result.unwrap_or_else(|error| {
        complain(&error);
        ExitCode::from(UNUSABLE)
    })
}

/// clap quotes arguments as they are, so its message is made from a copy with the controls spelt out.
fn parse(arguments: &[OsString]) -> Cli {
    Cli::try_parse_from(arguments).unwrap_or_else(|error| {
        if error.get(ContextKind::InvalidArg).is_some_and(|flag| flag.to_string() == "--max-flicker-cells") {
            let message = "--max-flicker-cells is gone, since its count missed real flicker; use --max-blink-cells\n";
            clap::Error::raw(error.kind(), message).exit();
        }
        let spelt_out = arguments.iter().map(|argument| visible(&argument.to_string_lossy()));
        Cli::try_parse_from(spelt_out).err().unwrap_or(error).exit()
    })
}

/// Our own `TERM`, unless that names no real terminal.
fn real_term() -> Option<String> {
    std::env::var("TERM").ok().filter(|term| !["", "dumb", "unknown"].contains(&&**term))
}

fn warn(message: impl std::fmt::Display) {
    let _nowhere_to_say_so =
        writeln!(io::stderr(), "glasstty: warning: {}", visible(&message.to_string()));
}

fn complain(error: &anyhow::Error) {
    let _nowhere_to_say_so = writeln!(io::stderr(), "glasstty: {}", visible(&format!("{error:#}")));
}

/// `code`, unless a signal has interrupted us.
fn exit_code(code: u8) -> ExitCode {
    pty::caught_signal().map_or(code, |signal| 128 + signal as u8).into()
}

/// Returns whether standard output is still open. A reader that has left is no error.
fn check_output(result: io::Result<()>) -> anyhow::Result<bool> {
    match result {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(anyhow::Error::new(error).context("standard output")),
    }
}
