//! The answers to recent requests, so that a retry gets the same one and does nothing again.

use super::table::Table;
use crate::protocol::endpoint::adapter::ContextId;
use crate::protocol::wire::json::Digest;
use crate::protocol::wire::message::ErrorCode;

/// The words of a record. The first is one of the two marks, or else an error code.
const STATUS: usize = 0;
const CONTEXT: usize = 1;
const ID: usize = 3;
const REQUEST: usize = 7;
const WORDS: usize = 11;

const SUCCEEDED: u32 = 0x100;
/// The request opened a Context that is still open, so its record is *pinned*: it is not dropped to
/// make room.
const PINNED: u32 = 0x101;

/// What a request came to. Only a `context.open` has a Context to report.
pub(crate) type Outcome = Result<Option<ContextId>, ErrorCode>;

#[derive(Clone, Debug)]
pub(super) struct Replays {
    table: Table,
    /// How many are kept besides the pinned ones.
    unpinned_limit: u16,
}

impl Replays {
    pub(super) const fn new(start: usize, pinned_limit: u16, unpinned_limit: u16) -> Self {
        let capacity = pinned_limit as usize + unpinned_limit as usize;
        Self { table: Table::new(start, capacity, WORDS), unpinned_limit }
    }

    pub(super) const fn end(&self) -> usize {
        self.table.end()
    }

    /// The answer that an earlier request with this id dictates, if there was one.
    pub(super) fn recall(&self, memory: &[u8], [id, request]: &[Digest; 2]) -> Option<Outcome> {
        let record: [u32; WORDS] = self.table.read(memory, self.table.position(memory, ID, &id.0)?);
        let context = ContextId::from_words([record[CONTEXT], record[CONTEXT + 1]]);
        Some(match ErrorCode::ALL.get(record[STATUS] as usize) {
            _ if record[REQUEST..] != request.0 => Err(ErrorCode::RequestIdConflict),
            Some(&code) => Err(code),
            None => Ok((context.0 > 0).then_some(context)),
        })
    }

    /// Remembers an answer, and drops the oldest that are not pinned to make room. `open_contexts`
    /// includes the Context that this request opened, if it did.
    pub(super) fn record(
        &mut self,
        memory: &mut [u8],
        [id, request]: &[Digest; 2],
        outcome: Outcome,
        open_contexts: usize,
    ) {
        while self.table.len() >= open_contexts + usize::from(self.unpinned_limit) {
            let mut rows = 0..self.table.len();
            let Some(oldest) = rows.find(|&row| self.table.read(memory, row) != [PINNED]) else {
                return;
            };
            self.table.remove(memory, oldest);
        }
        let mut record = [0; WORDS];
        record[ID..REQUEST].copy_from_slice(&id.0);
        record[REQUEST..].copy_from_slice(&request.0);
        match outcome {
            Ok(None) => record[STATUS] = SUCCEEDED,
            Ok(Some(context)) => {
                record[STATUS] = PINNED;
                record[CONTEXT..ID].copy_from_slice(&context.words());
            }
            Err(code) => record[STATUS] = code as u32,
        }
        self.table.push(memory, &record);
    }

    pub(super) fn clear(&mut self) {
        self.table.clear();
    }

    /// Lets the record of the request that opened `context` be dropped in its turn.
    pub(super) fn unpin(&self, memory: &mut [u8], context: ContextId) {
        if let Some(row) = self.table.position(memory, CONTEXT, &context.words()) {
            self.table.write(memory, row, &[SUCCEEDED]);
        }
    }
}
