//! The `glasstty` command.

mod capture;
mod endpoint;
mod input;
mod meter;
mod scan;
mod screen;
mod table;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

/// Measures how terminal programs redraw, shows their screens, and stands in for a terminal that speaks the Block protocol
#[derive(Debug, Parser)]
#[command(name = "glasstty", version)]
enum Cli {
    Scan(Box<scan::Args>),
    Screen(screen::Args),
    Endpoint(endpoint::Args),
}

/// The code for usage errors and unreadable input, as clap's own.
const UNUSABLE: u8 = 2;

fn main() -> ExitCode {
    let result = match Cli::parse() {
        Cli::Scan(args) => scan::run(&args),
        Cli::Screen(args) => screen::run(&args),
        Cli::Endpoint(args) => endpoint::run(&args),
    };
    result.unwrap_or_else(|error| {
        let _nowhere_to_say_so =
            writeln!(io::stderr(), "glasstty: {}", visible(&format!("{error:#}")));
        ExitCode::from(UNUSABLE)
    })
}

/// Spells out control characters, so that a file's or a program's name cannot act on the terminal.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Returns whether standard output is still open. A reader that has left is no error.
fn check_output(result: io::Result<()>) -> anyhow::Result<bool> {
    match result {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(anyhow::Error::new(error).context("standard output")),
    }
}
