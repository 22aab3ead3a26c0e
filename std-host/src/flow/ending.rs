//! What the way that the program ended means for a flow.

use super::run::Run;
use crate::pty::ExitStatus;

/// The most that a step has said about the program's exit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Asked {
    Nothing,
    /// That there is one. No step can say more of a death by a signal, such as that of Ctrl-C.
    Exit,
    Code,
}

/// `was_running` is whether the program had to be ended.
pub(super) fn judge(run: &mut Run, status: ExitStatus, was_running: bool, asked: Asked) {
    let expected_by = if status.code().is_some() { Asked::Code } else { Asked::Exit };
    if status.is_crash() {
        let when = if was_running { " as it was being ended" } else { "" };
        if run.reason.as_ref().is_some_and(|reason| !reason.contains(&status.to_string())) {
            run.observations.push(format!("The program crashed{when} ({status})."));
        }
        run.fail(format!("the program crashed{when} ({status})"));
    } else if !was_running && status.code() != Some(0) && asked < expected_by {
        let note = format!("The program ended ({status}), and no step checked that.");
        run.observations.push(note.clone());
        run.unchecked_exit = Some(note);
    }
}
