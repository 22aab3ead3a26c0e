//! How a PTY wrapper proves that it gave the program a terminal.

use std::io::{self, IsTerminal, Write};

pub(super) const NONCE_VARIABLE: &str = "TUI_PARITY_PTY_NONCE";

/// Writes the marker that a wrapped capture looks for. Call it inside the wrapper's PTY.
///
/// It refuses if standard output is no terminal, or if no harness has set a nonce.
pub(crate) fn handshake() -> io::Result<()> {
    let refuse = |reason: &str| io::Error::other(format!("handshake refused: {reason}"));
    let mut stdout = io::stdout();
    if !stdout.is_terminal() {
        return Err(refuse("standard output is not a terminal"));
    }
    let nonce = std::env::var(NONCE_VARIABLE).ok();
    let nonce = nonce.filter(|nonce| !nonce.is_empty() && !nonce.contains(char::is_control));
    let nonce = nonce.ok_or_else(|| {
        refuse(&format!("{NONCE_VARIABLE} holds no nonce; a wrapped capture sets it"))
    })?;
    stdout.write_all(marker(&nonce).as_bytes())?;
    stdout.flush()
}

fn marker(nonce: &str) -> String {
    format!("\x1b]697;tty-handshake;{nonce}\x07")
}

/// Looks for the marker with a fresh nonce, across reads.
pub(super) struct Challenge {
    pub(super) nonce: String,
    /// The end of the output so far, too short to hold the marker.
    tail: Vec<u8>,
    pub(super) is_met: bool,
}

impl Challenge {
    pub(super) fn new() -> io::Result<Self> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
        let nonce = format!("{:032x}", u128::from_le_bytes(random));
        Ok(Self { nonce, tail: Vec::new(), is_met: false })
    }

    pub(super) fn watch(&mut self, output: &[u8]) {
        if !self.is_met {
            let marker = marker(&self.nonce);
            self.tail.extend_from_slice(output);
            self.is_met = memchr::memmem::find(&self.tail, marker.as_bytes()).is_some();
            self.tail.drain(..self.tail.len().saturating_sub(marker.len() - 1));
        }
    }
}
