//! The five Operations, and what the client knows of each Block.

use super::output::Output;
use super::{Client, ClientError, ContextHandle, State};
use crate::protocol::wire::message::{Content, Edit, ErrorCode, Lifecycle, Message, Operation};
use crate::storage::{Storage, grown};
use crate::util::decimal;

/// A ReplaceSuffix has about this many more bytes of envelope than an Update.
pub(super) const REPLACE_OVERHEAD: usize = 20;

/// Names a Block of one client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct BlockHandle {
    pub(super) context: ContextHandle,
    number: u32,
    record: usize,
}

/// The unit of a client's storage for mutable Blocks.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlockRecord(pub(super) Option<Tracked>);

impl BlockRecord {
    /// A value to fill an array with.
    pub const UNUSED: Self = Self(None);
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tracked {
    pub(super) handle: BlockHandle,
    /// Whether it was last set from lines, and not from plain text.
    has_lines: bool,
    pub(super) knowledge: Knowledge,
    pub(super) check: Check,
    /// The Operations that its text rests on, from the last Append or Update to its content state.
    first_operation: u32,
    last_operation: u32,
    first_is_append: bool,
}

impl Tracked {
    pub(super) fn with_lines(self, has_lines: bool) -> Self {
        Self { has_lines, ..self }
    }

    /// Notes that the terminal may not have the text that was sent.
    pub(super) fn doubt(&mut self) {
        if self.knowledge == Knowledge::InStep {
            self.knowledge = Knowledge::TextUnknown;
        }
    }

    /// Whether an edit of lines, or of plain text, can rest on what was sent.
    pub(super) fn is_in_step(&self, has_lines: bool) -> bool {
        self.knowledge == Knowledge::InStep && self.has_lines == has_lines
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Knowledge {
    InStep,
    TextUnknown,
    /// The terminal does not have the Block.
    Missing,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// An Update, or an Append if the Block is missing.
    Whole,
    Extend,
    ReplaceSuffix {
        retain: u64,
    },
    Seal,
    Check,
}

type Push<'a, S> = &'a mut dyn FnMut(&mut Output<S>, Operation<'_>) -> Result<(), ClientError>;

/// Text that is too long for the output buffer goes as several Operations. So each method that
/// takes text returns how many of its bytes the Block now has: send the output, and
/// [`extend`](Self::extend) with the rest.
/// How far the [check](super::check) of a Block's last edit has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Check {
    Due,
    /// It is this Operation, and was sent after the `sync` with this request number.
    Sent {
        operation: u32,
        after_sync: u32,
    },
    Passed,
}

impl<S: Storage, R: Storage<BlockRecord>> Client<S, R> {
    /// Adds a mutable Block at the end of the terminal's history.
    pub fn append(
        &mut self,
        context: ContextHandle,
        text: &str,
    ) -> Result<(BlockHandle, usize), ClientError> {
        self.append_with(context, |client, block| client.send(block, Kind::Whole, text))
    }

    pub(super) fn append_with<T>(
        &mut self,
        context: ContextHandle,
        send: impl FnOnce(&mut Self, Tracked) -> Result<T, ClientError>,
    ) -> Result<(BlockHandle, T), ClientError> {
        let number = self
            .state
            .open_context(context)?
            .last_block
            .checked_add(1)
            .ok_or(ClientError::Exhausted)?;
        let unknown = self.records.slice().iter().skip(self.state.records_in_use);
        let used =
            self.state.records_in_use + unknown.take_while(|record| record.0.is_some()).count();
        self.state.records_in_use = used;
        grown(&mut self.records, used + 1).get(used).ok_or(ClientError::Exhausted)?;
        let handle = BlockHandle { context, number, record: used };
        let block = Tracked {
            handle,
            has_lines: false,
            knowledge: Knowledge::Missing,
            check: Check::Due,
            first_operation: 0,
            last_operation: 0,
            first_is_append: true,
        };
        let sent = send(self, block)?;
        self.state.open_context(context)?.last_block = number;
        Ok((handle, sent))
    }

    /// Changes the text from `old`, which is what was sent before, to `new`, by the cheapest of
    /// Extend, ReplaceSuffix and Update. After a failure it sends all of `new`.
    pub fn set_text(
        &mut self,
        block: BlockHandle,
        old: &str,
        new: &str,
    ) -> Result<usize, ClientError> {
        let tracked = self.tracked(block)?;
        let same = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let (kept, rest) = new.split_at(floor_boundary(new, same));
        let kind = match tracked.is_in_step(false) {
            true if old == new => return Ok(new.len()),
            true if kept == old => Kind::Extend,
            true if kept.len() > REPLACE_OVERHEAD => {
                Kind::ReplaceSuffix { retain: kept.chars().count() as u64 }
            }
            _ => return self.send(tracked, Kind::Whole, new),
        };
        Ok(kept.len() + self.send(tracked, kind, rest)?)
    }

    /// Replaces all the text. A Block that the terminal never got is appended, at the end.
    pub fn update(&mut self, block: BlockHandle, text: &str) -> Result<usize, ClientError> {
        self.send(self.tracked(block)?, Kind::Whole, text)
    }

    /// Adds to the text.
    pub fn extend(&mut self, block: BlockHandle, fragment: &str) -> Result<usize, ClientError> {
        match self.tracked(block)? {
            tracked if !tracked.is_in_step(false) => Err(ClientError::OutOfStep),
            _ if fragment.is_empty() => Ok(0),
            tracked => self.send(tracked, Kind::Extend, fragment),
        }
    }

    /// Makes the Block immutable, and frees its record.
    ///
    /// If its last text has not been [confirmed](Self::is_confirmed) and turns out to have been lost,
    /// [`Failed`](super::ClientEvent::Failed) follows. To be able to mend that, [`sync`](Self::sync) first.
    pub fn seal(&mut self, block: BlockHandle) -> Result<(), ClientError> {
        let tracked = self.tracked(block)?;
        self.check(tracked)?;
        if tracked.knowledge != Knowledge::Missing {
            self.send(tracked, Kind::Seal, "")?;
        }
        self.records.slice_mut()[block.record] = BlockRecord::UNUSED;
        self.state.records_in_use = self.state.records_in_use.min(block.record);
        Ok(())
    }

    /// Whether an Operation that the Block's text may rest on has failed.
    pub fn is_out_of_step(&self, block: BlockHandle) -> bool {
        self.tracked(block).is_ok_and(|tracked| tracked.knowledge != Knowledge::InStep)
    }

    pub(super) fn tracked(&self, block: BlockHandle) -> Result<Tracked, ClientError> {
        let tracked = self.records.slice().get(block.record).and_then(|record| record.0);
        tracked.filter(|tracked| tracked.handle == block).ok_or(ClientError::BlockSealed)
    }

    /// Sends one Operation with as much of `text` as fits, and says how much that is.
    fn send(&mut self, block: Tracked, kind: Kind, text: &str) -> Result<usize, ClientError> {
        let mut len = 0;
        self.operate(block.with_lines(false), kind, &mut |output, operation| {
            len = floor_boundary(text, output.most_text(text.len()));
            loop {
                if len == 0 && !text.is_empty() {
                    return Err(ClientError::BufferTooSmall);
                }
                match output
                    .push(&Message::Operation(operation.with_content(Content::plain(&text[..len]))))
                {
                    Err(ClientError::BufferTooSmall) if len > 0 => {
                        len = floor_boundary(text, len - len.div_ceil(8))
                    }
                    pushed => return pushed,
                }
            }
        })?;
        Ok(len)
    }

    /// Numbers an Operation, has `push` give it content and queue it, and notes that.
    pub(super) fn operate(
        &mut self,
        mut block: Tracked,
        kind: Kind,
        push: Push<'_, S>,
    ) -> Result<(), ClientError> {
        let after_sync = self.state.last_sync;
        let context = self.state.open_context(block.handle.context)?;
        let number = context.last_operation.checked_add(1).ok_or(ClientError::Exhausted)?;
        let [operation_room, block_room, base_room] = &mut [[0; 10]; 3];
        let operation_id = decimal::format(number.into(), operation_room);
        let block_id = decimal::format(block.handle.number.into(), block_room);
        let base_operation_id = decimal::format(block.last_operation.into(), base_room);
        let is_append = block.knowledge == Knowledge::Missing;

        let content = Content::plain("");
        let edit = match kind {
            Kind::Whole if is_append => Edit::Append { lifecycle: Lifecycle::Mutable, content },
            Kind::Whole => Edit::Update { content },
            Kind::Extend => Edit::Extend { base_operation_id, fragment: content },
            Kind::ReplaceSuffix { retain } => {
                Edit::ReplaceSuffix { base_operation_id, retain, replacement: content }
            }
            Kind::Seal => Edit::Seal,
            Kind::Check => Edit::ReplaceSuffix {
                base_operation_id,
                retain: u32::MAX.into(),
                replacement: content,
            },
        };
        push(
            &mut self.output,
            Operation { operation_id, context_id: &context.id, block_id, edit },
        )?;
        context.last_operation = number;
        if let Kind::Check = kind {
            context.last_check = number;
            block.check = Check::Sent { operation: number, after_sync };
        } else {
            block.last_operation = number;
            block.check = Check::Due;
        }
        if let Kind::Whole = kind {
            block.knowledge = Knowledge::InStep;
            block.first_operation = number;
            block.first_is_append = is_append;
        }
        self.records.slice_mut()[block.handle.record] = BlockRecord(Some(block));
        Ok(())
    }
}

fn floor_boundary(text: &str, len: usize) -> usize {
    (0..=len).rfind(|&len| text.is_char_boundary(len)).unwrap_or(0)
}

/// Marks the Blocks whose text a failed Operation may have been part of. An error names only its
/// Operation, and the client keeps no record of each, so this doubts every Block that may have sent
/// it.
pub(super) fn note_failure(
    records: &mut [BlockRecord],
    context: ContextHandle,
    operation: u32,
    code: ErrorCode,
) {
    let blocks = records.iter_mut().filter_map(|record| record.0.as_mut());
    for block in blocks.filter(|block| block.handle.context == context) {
        let is_its_own = [block.first_operation, block.last_operation].contains(&operation);
        let was_its_append = block.first_is_append && operation == block.first_operation;
        if (is_its_own && code == ErrorCode::BlockNotFound) || was_its_append {
            block.knowledge = Knowledge::Missing;
        } else if (block.first_operation..=block.last_operation).contains(&operation) {
            block.doubt();
        }
    }
}

/// The Blocks whose text the terminal lacks, if their Context ended before this Operation.
pub(super) fn lost_since(
    records: &[BlockRecord],
    context: ContextHandle,
    operation: u32,
) -> impl Iterator<Item = BlockHandle> {
    let blocks = records.iter().filter_map(|record| record.0.as_ref());
    blocks
        .filter(move |block| block.handle.context == context)
        .filter(move |block| {
            block.last_operation >= operation || block.knowledge != Knowledge::InStep
        })
        .map(|block| block.handle)
}

impl State {
    pub(super) fn release_blocks(&mut self, records: &mut [BlockRecord], context: ContextHandle) {
        self.records_in_use = 0;
        for record in records {
            record.0.take_if(|block| block.handle.context == context);
        }
    }
}
