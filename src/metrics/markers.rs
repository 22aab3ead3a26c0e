//! Collects `OSC 697;<id>;<seq>` from the pieces of a string, and remembers those it has seen.

use crate::storage::ids::{IdSet, Insertion};
use crate::storage::pool::{Ledger, Pool};
use crate::storage::{Storage, grown};

const PREFIX: &[u8] = b"697;";
/// A PTY wrapper's proof of itself, which shares the OSC number.
const HANDSHAKE: &[u8] = b"tty-handshake;";
/// The longest OSC content that is compared.
const MAX_BYTES: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct MarkerReader {
    content: heapless::Vec<u8, MAX_BYTES>,
    too_long: bool,
    seen: IdSet,
    ledger: Ledger,
}

impl MarkerReader {
    pub(super) const fn new() -> Self {
        Self {
            content: heapless::Vec::new(),
            too_long: false,
            seen: IdSet::EMPTY,
            ledger: Ledger::new(),
        }
    }

    pub(super) fn begin(&mut self) {
        self.content.clear();
        self.too_long = false;
    }

    pub(super) fn push(&mut self, data: &[u8]) {
        self.too_long |= !data.iter().all(|&byte| self.content.push(byte).is_ok());
    }

    /// Records the OSC that has just ended, if it is a marker. One too long to keep reads as `Full`.
    pub(super) fn end(&mut self, storage: &mut dyn Storage) -> Option<Insertion> {
        let id = self.content.strip_prefix(PREFIX)?;
        if id.starts_with(HANDSHAKE) {
            return None;
        }
        if self.too_long {
            return Some(Insertion::Full);
        }
        id.iter().find(|&&byte| byte == b';')?;
        let wanted = self.ledger.bytes_with(IdSet::most_slots_for(id.len()));
        let mut pool = Pool::new(grown(storage, wanted), &mut self.ledger);
        Some(self.seen.insert(&mut pool, id))
    }
}
