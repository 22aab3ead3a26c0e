//! The limits of a session, and the storage that they need.

use super::Session;
use crate::storage::pool::SLOT_BYTES;

/// What one endpoint will keep track of. Start from a preset and change what you need.
///
/// ```
/// use glasstty::protocol::Limits;
///
/// const LIMITS: Limits = {
///     let mut limits = Limits::FIRMWARE;
///     limits.open_contexts = 1;
///     limits
/// };
/// let session_storage = [0_u8; LIMITS.session_bytes(4)];
/// assert!(session_storage.len() < 1300);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Limits {
    /// The longest id, in bytes of UTF-8. A Message with a longer one gets no reply.
    pub id_bytes: u16,
    /// Contexts open at one time. To open another, the one that has been idle longest is invalidated.
    pub open_contexts: u16,
    /// Answers kept for retries, besides those that opened a Context that is still open.
    pub replay_records: u16,
    /// Invalidated Contexts that are remembered. An older one reads as closed.
    pub invalidated_contexts: u16,
}

impl Limits {
    /// For a microcontroller: ids of 64 bytes, 4 Contexts, 8 replay records, 4 invalidated.
    pub const FIRMWARE: Self =
        Self { id_bytes: 64, open_contexts: 4, replay_records: 8, invalidated_contexts: 4 };

    /// For a host: ids of 256 bytes, 4,096 Contexts, 1,024 replay records, 1,024 invalidated.
    pub const HOST: Self = Self {
        id_bytes: 256,
        open_contexts: 4096,
        replay_records: 1024,
        invalidated_contexts: 1024,
    };

    /// The session storage for all the open Contexts and this many mutable Blocks among them.
    ///
    /// That holds for any number of Operations and sealed Blocks, if their ids are counters of up
    /// to 23 bytes. Each other id takes 32 bytes, and 32 more for every 23 of its own, until its
    /// Context closes.
    pub const fn session_bytes(&self, mutable_blocks: usize) -> usize {
        // A counter is a node and a prefix. A Block is a node, its id and its content state.
        let slots = 2 * 2 * self.open_contexts as usize + 3 * mutable_blocks;
        Session::new(self).tables_end() + slots * SLOT_BYTES
    }
}
