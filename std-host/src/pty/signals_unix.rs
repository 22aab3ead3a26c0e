//! Which signals this process ignores, as it does SIGHUP under nohup.
//!
//! `sigaction` would tell, but only to `unsafe` code.

use std::io::{self, Read};
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};

/// The signals that ask a process to stop.
const STOP_SIGNALS: [i32; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];

/// Those of them that whoever started us has not told us to ignore.
pub(super) fn stop_signals() -> impl Iterator<Item = i32> {
    STOP_SIGNALS.into_iter().filter(|&signal| !is_ignored(signal))
}

/// While SIGCHLD is ignored, the system throws a child's exit status away. A handler prevents that.
pub(super) fn keep_exit_statuses() -> io::Result<()> {
    static IS_HANDLED: OnceLock<()> = OnceLock::new();
    if IS_HANDLED.get().is_none() && is_ignored(SIGCHLD) {
        signal_hook::flag::register(SIGCHLD, Arc::default())?;
        IS_HANDLED.get_or_init(|| ());
    }
    Ok(())
}

/// As it was when this was first asked.
fn is_ignored(signal: i32) -> bool {
    static IGNORED: OnceLock<u64> = OnceLock::new();
    IGNORED.get_or_init(|| ask_proc().or_else(ask_a_shell).unwrap_or(0)) & bit(signal) != 0
}

fn bit(signal: i32) -> u64 {
    1 << (signal - 1)
}

/// Only Linux has this.
fn ask_proc() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

fn ask_a_shell() -> Option<u64> {
    ask(&mut Command::new("/bin/sh"))
}

/// A child ignores what we do, and POSIX forbids a shell to trap a signal that it starts out ignoring.
fn ask(shell: &mut Command) -> Option<u64> {
    let script = r#"for n; do trap "echo $n" $n; kill -$n $$; done; echo done"#;
    shell.args(["-c", script, "sh"]).args(STOP_SIGNALS.map(|signal| signal.to_string()));
    let mut shell = shell.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().ok()?;
    let mut trapped = String::new();
    let was_read = shell.stdout.take()?.read_to_string(&mut trapped).is_ok();
    let lost_status = shell.wait().is_err().then_some(SIGCHLD);
    let untrapped = STOP_SIGNALS
        .into_iter()
        .filter(|signal| trapped.lines().all(|line| line != signal.to_string()));
    (was_read && trapped.ends_with("done\n")).then(|| untrapped.chain(lost_status).map(bit).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shell_tells_which_signals_it_was_started_to_ignore() {
        let ours = ask_a_shell().unwrap();
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", r#"trap '' HUP TERM; exec /bin/sh "$@""#, "sh"]);
        assert_eq!(ask(&mut shell), Some(ours | bit(SIGHUP) | bit(SIGTERM)));
        assert_eq!(ours & bit(SIGTERM), 0);
    }
}
