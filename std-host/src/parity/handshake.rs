//! How a PTY wrapper proves that it gave the program a terminal.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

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

/// A random word that no earlier output can hold.
pub(super) fn new_nonce() -> io::Result<String> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(random)))
}

/// Whether a file of output holds the marker with this nonce.
pub(super) fn is_in(output: &Path, nonce: &str) -> io::Result<bool> {
    let (mut file, marker, mut window) = (File::open(output)?, marker(nonce), Vec::new());
    while (&mut file).take(64 << 10).read_to_end(&mut window)? > 0 {
        if memchr::memmem::find(&window, marker.as_bytes()).is_some() {
            return Ok(true);
        }
        // The marker may start at the end of this piece.
        window.drain(..window.len().saturating_sub(marker.len()));
    }
    Ok(false)
}
