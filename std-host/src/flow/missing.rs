//! Why this machine cannot run a flow, and what its user can do about that.

#[derive(Debug)]
pub(crate) struct Missing {
    pub(crate) reason: String,
    pub(crate) remediation: String,
}

impl Missing {
    pub(super) fn new(reason: impl Into<String>, remediation: impl Into<String>) -> Self {
        Self { reason: reason.into(), remediation: remediation.into() }
    }
}
