//! The latest output, from which a finding quotes the bytes around its first loss.

use std::collections::VecDeque;
use std::fmt::Write;

/// A loss that lies further back when its text returns is not quoted.
const KEPT_BYTES: usize = 256 << 10;
/// What is quoted before a loss and from it on: in bytes, and then in characters once spelt out.
const BYTES: [u64; 2] = [64, 512];
const CHARACTERS: [usize; 2] = [20, 64];
/// A longer stretch of spaces is given as a number.
const SPACES: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Recent {
    /// The offset in the stream of the first of them.
    start: u64,
    bytes: VecDeque<u8>,
}

/// Output with its controls spelt out: what came before a loss, and the rest.
#[derive(Clone, Debug)]
pub(super) struct Quote {
    pub(super) before: String,
    pub(super) rest: String,
}

impl Recent {
    pub(super) fn end(&self) -> u64 {
        self.start + self.bytes.len() as u64
    }

    pub(super) fn push(&mut self, output: &[u8]) {
        let old = self.bytes.len().saturating_sub(KEPT_BYTES);
        self.bytes.drain(..old);
        self.start += old as u64;
        self.bytes.extend(output);
    }

    pub(super) fn has_all_after(&self, offset: u64) -> bool {
        offset + BYTES[1] <= self.end()
    }

    pub(super) fn quote(&self, offset: u64) -> Option<Quote> {
        let from = offset.saturating_sub(BYTES[0]).checked_sub(self.start)? as usize;
        let [at, to] = [offset, offset + BYTES[1]]
            .map(|offset| (offset.min(self.end()) - self.start) as usize);
        let [mut before, rest] = [from..at, at..to]
            .map(|range| spelt(&Vec::from_iter(self.bytes.range(range).copied())));
        before.reverse();
        let mut before = fitting(before, CHARACTERS[0]);
        before.reverse();
        Some(Quote { before: before.concat(), rest: fitting(rest, CHARACTERS[1]).concat() })
    }
}

/// The first pieces that have so many characters together.
fn fitting(mut pieces: Vec<String>, mut characters: usize) -> Vec<String> {
    let fits = |piece: &&String| {
        characters.checked_sub(piece.chars().count()).map(|left| characters = left).is_some()
    };
    pieces.truncate(pieces.iter().take_while(fits).count());
    pieces
}

/// Pieces that are not to be cut: a control sequence, a stretch of spaces, or a character.
fn spelt(bytes: &[u8]) -> Vec<String> {
    let (text, mut pieces) = (String::from_utf8_lossy(bytes), Vec::new());
    let mut rest = &*text;
    while let Some(first) = rest.chars().next() {
        let spaces = rest.len() - rest.trim_start_matches(' ').len();
        let parameters = rest
            .strip_prefix("\x1b[")
            .and_then(|rest| rest.find(|next| !matches!(next, ' '..='?')));
        let len = match parameters {
            _ if spaces > SPACES => spaces,
            Some(len) if rest.as_bytes()[2 + len].is_ascii_graphic() => 3 + len,
            _ => first.len_utf8(),
        };
        let mut piece = String::new();
        let _a_string_takes_all = match spaces > SPACES {
            true => write!(piece, "<{spaces} spaces>"),
            false => rest[..len].chars().try_for_each(|character| match character {
                '\x1b' => write!(piece, r"\e"),
                '\x08' => write!(piece, r"\b"),
                '"' | '\'' => write!(piece, "{character}"),
                _ => write!(piece, "{}", character.escape_debug()),
            }),
        };
        pieces.push(piece);
        rest = &rest[len..];
    }
    pieces
}
