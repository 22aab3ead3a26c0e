//! Keys that wait for the port.

use core::fmt;

/// Why a key was not queued.
///
/// ```
/// use glasstty::io::{Charset, KeyError, Pump};
///
/// let mut pump = Pump::new([0; 64]).with_charset(Charset::LATIN_1);
/// assert_eq!(pump.queue_key("é".as_bytes()), Ok(()));
/// assert_eq!(pump.queue_key("€".as_bytes()), Err(KeyError::NotInCharset));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum KeyError {
    /// It does not fit. Let the pump send, and try again, with at most 32 bytes.
    QueueFull,
    /// The host's [`Charset`](super::Charset) lacks the character.
    NotInCharset,
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::QueueFull => "the queue of keys has no room",
            Self::NotInCharset => "the host's character set lacks the character",
        })
    }
}

impl core::error::Error for KeyError {}

pub(super) type KeyBytes = heapless::Vec<u8, 32, u8>;

#[derive(Clone, Debug)]
pub(super) struct KeyQueue {
    bytes: KeyBytes,
    sent: u8,
}

impl KeyQueue {
    pub(super) const fn new() -> Self {
        Self { bytes: KeyBytes::new(), sent: 0 }
    }

    /// Adds all that `encode` writes, or nothing.
    pub(super) fn push(
        &mut self,
        encode: impl FnOnce(&mut KeyBytes) -> Result<(), KeyError>,
    ) -> Result<(), KeyError> {
        let before = self.bytes.len();
        encode(&mut self.bytes).inspect_err(|_| self.bytes.truncate(before))
    }

    pub(super) fn is_begun(&self) -> bool {
        self.sent > 0
    }

    pub(super) fn unsent(&self) -> &[u8] {
        self.bytes.get(self.sent.into()..).unwrap_or_default()
    }

    pub(super) fn consume(&mut self, len: usize) {
        if len < self.unsent().len() {
            self.sent += len as u8;
        } else {
            self.bytes.clear();
            self.sent = 0;
        }
    }
}
