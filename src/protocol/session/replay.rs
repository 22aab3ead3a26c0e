//! The answers to recent requests, so that a retry gets the same one and does nothing again.

use super::table::Table;
use crate::protocol::json::Digest;
use crate::protocol::{ContextId, ErrorCode};

const ID: usize = 0;
const REQUEST: usize = 16;
const CONTEXT: usize = 32;
/// Zero for success, else the error code plus one.
const FAILURE: usize = 40;
/// One while the Context that this request opened is open.
const PINNED: usize = 41;
const WIDTH: u8 = 42;

/// What a request came to. Only a `context.open` has a Context to report.
pub(in crate::protocol) type Outcome = Result<Option<ContextId>, ErrorCode>;

#[derive(Clone, Debug)]
pub(super) struct Replays {
    table: Table,
    /// How many are kept besides the pinned ones.
    unpinned_limit: u16,
}

impl Replays {
    pub(super) const fn new(start: usize, pinned_limit: u16, unpinned_limit: u16) -> Self {
        let capacity = pinned_limit as usize + unpinned_limit as usize;
        Self { table: Table::new(start, capacity, WIDTH), unpinned_limit }
    }

    pub(super) const fn end(&self) -> usize {
        self.table.end()
    }

    /// The answer that an earlier request with this id dictates, if there was one.
    pub(super) fn recall(&self, memory: &[u8], id: Digest, request: Digest) -> Option<Outcome> {
        let row = self.table.position(memory, ID, id)?;
        if self.table.read(memory, row, REQUEST) != request {
            return Some(Err(ErrorCode::RequestIdConflict));
        }
        let [failure] = self.table.read(memory, row, FAILURE);
        let context = u64::from_le_bytes(self.table.read(memory, row, CONTEXT));
        Some(match ErrorCode::ALL.get(usize::from(failure).wrapping_sub(1)) {
            Some(&code) => Err(code),
            None => Ok((context > 0).then_some(ContextId(context))),
        })
    }

    /// `open_contexts` counts the Context that this request opened, if it did.
    pub(super) fn record(
        &mut self,
        memory: &mut [u8],
        [id, request]: [Digest; 2],
        outcome: Outcome,
        open_contexts: usize,
    ) {
        while self.table.len() >= open_contexts + usize::from(self.unpinned_limit) {
            let Some(oldest) = self.table.position(memory, PINNED, [0]) else {
                return;
            };
            self.table.remove(memory, oldest);
        }
        let row = self.table.push(memory);
        self.table.write(memory, row, ID, &id);
        self.table.write(memory, row, REQUEST, &request);
        match outcome {
            Ok(None) => {}
            Ok(Some(context)) => {
                self.table.write(memory, row, CONTEXT, &context.0.to_le_bytes());
                self.table.write(memory, row, PINNED, &[1]);
            }
            Err(code) => self.table.write(memory, row, FAILURE, &[code as u8 + 1]),
        }
    }

    /// Lets the record of the request that opened `context` be dropped in its turn.
    pub(super) fn unpin(&self, memory: &mut [u8], context: ContextId) {
        if let Some(row) = self.table.position(memory, CONTEXT, context.0.to_le_bytes()) {
            self.table.write(memory, row, PINNED, &[0]);
        }
    }
}
