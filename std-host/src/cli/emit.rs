//! `glasstty emit`.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;
use std::thread::sleep;
use std::time::Duration;

use crate::pty;

use super::check_output;

/// Write frames with chosen faults, the same bytes for the same flags, to try scenarios and hosts with
#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// How many frames
    #[arg(long, value_name = "N", default_value_t = 3)]
    frames: u64,
    /// The terminal's height; a frame has one row less [default: LINES, else 24]
    #[arg(long, value_name = "N")]
    rows: Option<u16>,
    /// CSI 2 J before each frame
    #[arg(long, value_name = "N", default_value_t = 0)]
    clears_per_frame: u64,
    /// CSI 3 J before the first frame
    #[arg(long, value_name = "N", default_value_t = 0)]
    scrollback_clears: u64,
    /// Copies of each frame's marker
    #[arg(long, value_name = "N", default_value_t = 0)]
    dups: u64,
    /// Wrap each frame in a synchronized update
    #[arg(long)]
    sync: bool,
    /// The mode of the CSI K after each row
    #[arg(long, value_name = "MODE", default_value_t = 0, value_parser = clap::value_parser!(u8).range(0..=2))]
    el_mode: u8,
    /// Leave that CSI K out
    #[arg(long)]
    no_line_erases: bool,
    /// Pause after each frame
    #[arg(long, value_name = "MS", default_value_t = 0)]
    frame_ms: u64,
    /// Wait at the end
    #[arg(long, value_name = "MS", default_value_t = 0)]
    hang_ms: u64,
    /// At the end, start an idle grandchild, print GRANDCHILD=PID and hang
    #[arg(long)]
    tree_hang: bool,
    /// At the end, start a grandchild that ignores SIGTERM and has let go of the output, print STUBBORN=PID and hang
    #[arg(long, conflicts_with = "tree_hang")]
    stubborn_hang: bool,
    /// The code to exit with
    #[arg(long, value_name = "N", default_value_t = 0)]
    exit_code: u8,
    /// Be the stubborn grandchild
    #[arg(long, hide = true)]
    ignore_signals: bool,
}

/// Long enough for any timeout, yet a process that is left behind does end.
const HANG: Duration = Duration::from_secs(3600);

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if args.ignore_signals {
        pty::catch_interrupts()?;
    }
    let mut out = BufWriter::new(io::stdout().lock());
    if check_output(write_frames(args, &mut out))? && (args.tree_hang || args.stubborn_hang) {
        let name = if args.stubborn_hang { "STUBBORN" } else { "GRANDCHILD" };
        writeln!(out, "{name}={}", start_grandchild(args.stubborn_hang)?)?;
        out.flush()?;
        sleep(HANG);
    }
    sleep(Duration::from_millis(args.hang_ms));
    Ok(args.exit_code.into())
}

fn write_frames(args: &Args, out: &mut impl Write) -> io::Result<()> {
    let rows = args.rows.or_else(|| std::env::var("LINES").ok()?.parse().ok()).unwrap_or(24);
    let erase = if args.no_line_erases { String::new() } else { format!("\x1b[{}K", args.el_mode) };
    let [begin, end] = if args.sync { ["\x1b[?2026h", "\x1b[?2026l"] } else { [""; 2] };
    (0..args.scrollback_clears).try_for_each(|_| write!(out, "\x1b[3J"))?;
    for frame in 0..args.frames {
        write!(out, "{begin}")?;
        (0..args.clears_per_frame).try_for_each(|_| write!(out, "\x1b[2J"))?;
        write!(out, "\x1b[H")?;
        (1..rows.max(2))
            .try_for_each(|row| write!(out, "\x1b[{row};1Hframe={frame} row={row}{erase}"))?;
        (0..=args.dups).try_for_each(|_| write!(out, "\x1b]697;live-line;{frame}\x07"))?;
        write!(out, "{end}")?;
        if args.frame_ms > 0 {
            out.flush()?;
            sleep(Duration::from_millis(args.frame_ms));
        }
    }
    writeln!(out)?;
    out.flush()
}

fn start_grandchild(is_stubborn: bool) -> anyhow::Result<u32> {
    let mut command = pty::Command::new(std::env::current_exe()?);
    command.args(["emit", "--frames=0", &format!("--hang-ms={}", HANG.as_millis())]);
    command.args(is_stubborn.then_some("--ignore-signals"));
    // The line feed that it prints says that it is ready for signals.
    Ok(command.leave_behind(is_stubborn)?)
}
