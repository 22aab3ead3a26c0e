//! What a flow can need of a machine, and whether this one has it.

use super::file::Flow;
use super::{Missing, video, window};
use crate::pty;

#[derive(Debug)]
pub(crate) struct Support {
    /// `pty`, `native-terminal`, `video` or `program`.
    pub(crate) name: &'static str,
    /// Whether the flow that was probed is blocked without it.
    pub(crate) is_needed: bool,
    pub(crate) missing: Option<Missing>,
}

pub(super) fn probe(flow: Option<&Flow>) -> Vec<Support> {
    let is_native = flow.is_some_and(|flow| flow.is_native);
    let support = |name, is_needed, missing| Support { name, is_needed, missing };
    let no_pty = pty::check_available()
        .err()
        .map(|error| Missing::new(error.to_string(), "Run where PTYs are available."));
    let mut supports = vec![support("pty", flow.is_some(), no_pty)];
    // Connecting to a display can be slow, and a flow in a PTY has no use for one.
    if flow.is_none() || is_native {
        supports.push(support("native-terminal", is_native, window::missing()));
        supports.push(support("video", false, video::missing()));
    }
    supports.extend(flow.and_then(|flow| flow.installed_program.as_ref()).map(|program| {
        let missing = Missing::new(
            format!("`{program}` is not installed"),
            format!("Install {program}, or put it in PATH."),
        );
        support("program", true, which::which(program).is_err().then_some(missing))
    }));
    supports
}
