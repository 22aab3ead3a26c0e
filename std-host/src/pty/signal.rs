//! The signals that a test can send to a program.

/// Those that mean a crash are left out, since a program that dies of one always fails.
pub(super) const NAMES: [&str; 13] = [
    "HUP", "INT", "QUIT", "TERM", "KILL", "USR1", "USR2", "PIPE", "ALRM", "WINCH", "TSTP", "STOP",
    "CONT",
];

/// Its index among the names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Signal(pub(super) usize);

impl Signal {
    /// In any case, and with or without `SIG`.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let upper = name.to_uppercase();
        let index =
            NAMES.iter().position(|known| *known == upper.strip_prefix("SIG").unwrap_or(&upper));
        index.map(Self).ok_or_else(|| {
            format!("unknown signal {name:?}; the signals are SIG{}", NAMES.join(", SIG"))
        })
    }

    /// Such as `SIGTERM`.
    pub(crate) fn name(self) -> String {
        format!("SIG{}", NAMES[self.0])
    }

    pub(crate) fn stops(self) -> bool {
        ["TSTP", "STOP"].contains(&NAMES[self.0])
    }
}
