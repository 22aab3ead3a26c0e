//! Asks the terminal whether it has a Block's last edit.
//!
//! An Operation that succeeds gets no reply, and neither does one whose frame is lost. A loss shows
//! when the next edit names the lost one as its base, but nothing names a Block's last edit. So the
//! client sends a *check*: a ReplaceSuffix on that base which retains more than any Block has. It always
//! fails, and so changes nothing. The protocol tests the base first, so the error tells the two cases
//! apart: `invalid_content_boundary` means that the edit has arrived.

use super::blocks::{Check, Kind, Knowledge, Tracked};
use super::{BlockHandle, BlockRecord, Client, ClientError, ContextHandle};
use crate::protocol::wire::message::{ErrorCode, Message};
use crate::storage::Storage;

/// The replies to this many checks fit the 4 KiB that Linux queues for a program which is not reading.
const MAX_UNANSWERED: usize = 16;

impl Tracked {
    fn needs_check(&self) -> bool {
        self.check == Check::Due && self.knowledge == Knowledge::InStep
    }
}

impl<S: Storage, R: Storage<BlockRecord>> Client<S, R> {
    /// Whether the terminal has confirmed the Block's last text, in answer to a [`sync`](Self::sync).
    pub fn is_confirmed(&self, block: BlockHandle) -> bool {
        self.tracked(block)
            .is_ok_and(|block| block.check == Check::Passed && block.knowledge == Knowledge::InStep)
    }

    /// Sends a check for the Block, unless it has had one or is known to be out of step.
    pub(super) fn check(&mut self, block: Tracked) -> Result<(), ClientError> {
        if !block.needs_check() {
            return Ok(());
        }
        self.operate(block, Kind::Check, &mut |output, check| {
            output.push(&Message::Operation(check))
        })
    }

    /// Checks the Blocks of one Context, or of all, until `MAX_UNANSWERED` wait for their answers.
    pub(super) fn check_blocks(
        &mut self,
        context: Option<ContextHandle>,
    ) -> Result<(), ClientError> {
        let blocks = self.records.slice().iter().filter_map(|record| record.0);
        let mut unanswered =
            blocks.filter(|block| matches!(block.check, Check::Sent { .. })).count();
        for index in 0..self.records.slice().len() {
            if unanswered < MAX_UNANSWERED
                && let Some(block) = self.records.slice()[index].0
                && block.needs_check()
                && context.is_none_or(|context| context == block.handle.context)
            {
                self.check(block)?;
                unanswered += 1;
            }
        }
        Ok(())
    }
}

/// Notes an error as the answer to a Block's check, and returns whether it was one.
pub(super) fn note_answer(
    records: &mut [BlockRecord],
    context: ContextHandle,
    failed: u32,
    code: ErrorCode,
) -> bool {
    let checked = records.iter_mut().filter_map(|record| record.0.as_mut()).find(|block| {
        block.handle.context == context
            && matches!(block.check, Check::Sent { operation, .. } if operation == failed)
    });
    let Some(block) = checked else { return false };
    block.check = Check::Due;
    match code {
        ErrorCode::InvalidContentBoundary => block.check = Check::Passed,
        ErrorCode::BlockNotFound => block.knowledge = Knowledge::Missing,
        _ => block.doubt(),
    }
    true
}

/// Once the terminal has answered a `sync`, an earlier check that has no answer was lost itself.
/// This doubts the Blocks of such checks, and shows `report` the Context of each.
pub(super) fn note_unanswered(
    records: &mut [BlockRecord],
    sync: u32,
    report: &mut dyn FnMut(ContextHandle),
) {
    for block in records.iter_mut().filter_map(|record| record.0.as_mut()) {
        if matches!(block.check, Check::Sent { after_sync, .. } if after_sync < sync) {
            block.check = Check::Due;
            block.doubt();
            report(block.handle.context);
        }
    }
}
