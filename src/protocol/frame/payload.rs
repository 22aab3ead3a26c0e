//! Decodes one frame's Base64 as it arrives, straight into the Message buffer.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::PIECE_BYTES;
use crate::protocol::Diagnostic;

const GROUP: usize = 4;
const MAX_CHARS: usize = PIECE_BYTES / 3 * GROUP;

#[derive(Clone, Debug)]
pub(super) struct Payload {
    /// The start of a group that a read has split.
    carry: heapless::Vec<u8, GROUP, u8>,
    chars: usize,
    decoded: usize,
    padded: bool,
}

impl Payload {
    pub(super) const fn new() -> Self {
        Self { carry: heapless::Vec::new(), chars: 0, decoded: 0, padded: false }
    }

    /// Decodes into `piece`, the buffer from this frame's start on. What does not fit is checked
    /// and dropped.
    pub(super) fn push(&mut self, mut data: &[u8], piece: &mut [u8]) -> Result<(), Diagnostic> {
        self.chars = self.chars.saturating_add(data.len());
        if self.chars > MAX_CHARS {
            return Err(Diagnostic::InvalidPieceSize);
        }
        while let [first, rest @ ..] = data {
            let room = piece.get_mut(self.decoded..).unwrap_or_default();
            // Counting groups by four decoded bytes, not three, errs safely and needs no division.
            let fitting = data.len().min(room.len()) & !(GROUP - 1);
            if self.carry.is_empty() && fitting > 0 {
                self.decode(&data[..fitting], room)?;
                data = &data[fitting..];
                continue;
            }
            let _never_full = self.carry.push(*first);
            data = rest;
            if self.carry.is_full() {
                let (group, mut bytes) = (core::mem::take(&mut self.carry), [0; 3]);
                let len = self.decode(&group, &mut bytes)?;
                core::iter::zip(room, &bytes[..len]).for_each(|(to, from)| *to = *from);
            }
        }
        Ok(())
    }

    /// The size of the piece, once the frame has ended.
    pub(super) fn end(&self, more: bool) -> Result<usize, Diagnostic> {
        if !self.carry.is_empty() {
            Err(Diagnostic::InvalidBase64)
        } else if self.decoded == 0 || (more && self.decoded < PIECE_BYTES) {
            Err(Diagnostic::InvalidPieceSize)
        } else {
            Ok(self.decoded)
        }
    }

    fn decode(&mut self, groups: &[u8], out: &mut [u8]) -> Result<usize, Diagnostic> {
        let decoded = STANDARD.decode_slice(groups, out).ok();
        let len = decoded.filter(|_| !self.padded).ok_or(Diagnostic::InvalidBase64)?;
        self.padded = groups.last() == Some(&b'=');
        self.decoded += len;
        Ok(len)
    }
}
