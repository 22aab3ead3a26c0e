//! What Windows's pseudo-console, ConPTY, says by itself when it starts.
//!
//! Its versions send these requests in different orders (`VtIo::StartIfNeeded` in microsoft/terminal).
//! Nothing here calls Windows, so it is tested everywhere.

use std::collections::VecDeque;

/// ConPTY starts the program only after an answer to this.
const CURSOR_QUERY: &[u8] = b"\x1b[6n";
/// ConPTY asks for this since 1.22, the version that began to pass a program's output on unchanged.
const ATTRIBUTES_QUERY: &[u8] = b"\x1b[c";

/// Each request, with its answer.
const REQUESTS: [(&[u8], &[u8]); 6] = [
    (CURSOR_QUERY, b"\x1b[1;1R"),
    // A VT220 with colour, and no extension that ConPTY would start to use.
    (ATTRIBUTES_QUERY, b"\x1b[?62;22c"),
    // Windows's own encoding of keys, focus reports, and showing or hiding the window.
    (b"\x1b[?9001h", b""),
    (b"\x1b[?1004h", b""),
    (b"\x1b[1t", b""),
    (b"\x1b[2t", b""),
];

/// Takes ConPTY's requests out of the output, and answers them.
pub(super) struct Startup {
    /// The requests that may still come. Each comes once, so a second one is the program's.
    expected: Vec<(&'static [u8], &'static [u8])>,
    /// The start of what may be a request.
    held: Vec<u8>,
    repaints: bool,
}

impl Startup {
    pub(super) fn new() -> Self {
        Self { expected: REQUESTS.into(), held: Vec::new(), repaints: true }
    }

    /// Whether the output is ConPTY's own rendering of its screen, as far as is known yet.
    pub(super) fn repaints(&self) -> bool {
        self.repaints
    }

    /// Returns the output without the requests, and adds their answers to `input`.
    pub(super) fn filter(&mut self, piece: &[u8], input: &mut VecDeque<u8>) -> Vec<u8> {
        let bytes = [&std::mem::take(&mut self.held), piece].concat();
        let (mut rest, mut output) = (&bytes[..], Vec::new());
        while !rest.is_empty() && !self.expected.is_empty() {
            if let Some(at) = self.expected.iter().position(|(start, _)| rest.starts_with(start)) {
                let (request, answer) = self.expected.remove(at);
                self.repaints &= request != ATTRIBUTES_QUERY;
                input.extend(answer);
                rest = &rest[request.len()..];
            } else if self.expected.iter().any(|(request, _)| request.starts_with(rest)) {
                self.held = rest.into();
                return output;
            } else if self.expected.iter().any(|&(request, _)| request == CURSOR_QUERY) {
                output.extend(rest.split_off_first());
            } else {
                self.expected.clear();
            }
        }
        output.extend_from_slice(rest);
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks the output, the answers and whether it repaints, for reads of every length.
    fn check(stream: &str, output: &str, answers: &str, repaints: bool) {
        for len in 1..=stream.len() {
            let (mut startup, mut input) = (Startup::new(), VecDeque::new());
            let pieces = stream.as_bytes().chunks(len);
            let passed = Vec::from_iter(pieces.flat_map(|piece| startup.filter(piece, &mut input)));
            assert_eq!(passed, output.as_bytes(), "{stream:?} by {len}");
            assert_eq!(input, answers.as_bytes());
            assert_eq!(startup.repaints(), repaints);
        }
    }

    #[test]
    fn an_old_console_repaints_wherever_its_cursor_query_comes() {
        check("\x1b[6n\x1b[?9001h\x1b[?1004hhi", "hi", "\x1b[1;1R", true);
        check("\x1b[?9001h\x1b[?1004h\x1b[6n", "", "\x1b[1;1R", true);
        check("\x1b[?25l\x1b[6nhi\x1b[c", "\x1b[?25lhi\x1b[c", "\x1b[1;1R", true);
    }

    #[test]
    fn a_new_console_passes_on_what_the_program_asks() {
        let (start, own) =
            ("\x1b[1t\x1b[6n\x1b[c\x1b[?1004h\x1b[?9001h", "\x1b[?1004h\x1b[6n\x1b[c");
        check(&format!("{start}{own}"), own, "\x1b[1;1R\x1b[?62;22c", false);
    }
}
