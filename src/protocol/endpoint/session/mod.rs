//! The terminal's side of a session: Contexts, replay and Operations. It knows nothing of frames.
//!
//! Its storage starts with three tables whose size the limits fix. The rest is a pool of slots that
//! all the Contexts share.
//!
//! An application that is killed never closes its Context, and nothing tells the terminal. So when the
//! table of Contexts or the pool is full, the Context that has been idle longest is invalidated.

mod context;
mod limits;
mod replay;
mod table;

pub use limits::Limits;
pub(super) use replay::Outcome;

use crate::protocol::content::SERIAL_MASK;
use crate::protocol::endpoint::adapter::{Adapter, AdapterError, Change, ContextId, ContextState};
use crate::protocol::wire::diagnostic::Diagnostic;
use crate::protocol::wire::json::Digest;
use crate::protocol::wire::message::{Edit, Envelope, ErrorCode, Kind, Operation};
use crate::storage::ids::Insertion;
use crate::storage::pool::{Ledger, Pool};
use context::Context;
use replay::Replays;
use table::Table;

#[derive(Clone, Debug)]
pub(super) struct Session {
    /// The open Contexts, in the order of their numbers.
    contexts: Table,
    invalidated: Table,
    replays: Replays,
    ledger: Ledger,
    last_context: u64,
    last_serial: u64,
    /// Counts openings and Operations, and wraps.
    clock: u32,
}

/// The adapter failed to accept a change that was already committed.
#[derive(Debug)]
pub(super) struct AcceptFailed;

/// Every method takes the same `memory`. Those that change it need [`tables_end`](Self::tables_end)
/// bytes or more.
impl Session {
    pub(super) const fn new(limits: &Limits) -> Self {
        let contexts = Table::new(0, limits.open_contexts as usize, context::ROW_WORDS);
        let invalidated = Table::new(contexts.end(), limits.invalidated_contexts as usize, 2);
        Self {
            replays: Replays::new(invalidated.end(), limits.open_contexts, limits.replay_records),
            contexts,
            invalidated,
            ledger: Ledger::new(),
            last_context: 0,
            last_serial: 0,
            clock: 0,
        }
    }

    pub(super) const fn tables_end(&self) -> usize {
        self.replays.end()
    }

    /// Storage that is enough for any next Message.
    pub(super) fn bytes_wanted(&self, id_bytes: usize) -> usize {
        let pool = self.ledger.bytes_with(Context::most_slots_for(id_bytes));
        self.tables_end().saturating_add(pool)
    }

    pub(super) fn context_state(&self, memory: &[u8], context: ContextId) -> Option<ContextState> {
        if self.row_of(memory, context).is_some() {
            Some(ContextState::Open)
        } else if self.invalidated.position(memory, 0, &context.words()).is_some() {
            Some(ContextState::Invalidated)
        } else {
            (context.0 <= self.last_context).then_some(ContextState::Closed)
        }
    }

    /// Answers a request. One that breaks its schema comes with the digest of its JSON.
    pub(super) fn request(
        &mut self,
        memory: &mut [u8],
        &Envelope { kind, id, context_id }: &Envelope<'_>,
        invalid: Option<&Digest>,
        adapter: &mut dyn Adapter,
    ) -> Outcome {
        // The kind and the Context are all that a valid request says.
        let request = invalid.copied().unwrap_or_else(|| Digest::of_text(kind as u8, context_id));
        let digests = [Digest::of_text(0, id), request];
        if let Some(outcome) = self.replays.recall(memory, &digests) {
            return outcome;
        }
        let outcome = match kind {
            _ if invalid.is_some() => Err(ErrorCode::InvalidMessage),
            Kind::ContextOpen => self.open(memory, adapter).map(Some),
            Kind::ContextClose => self.close(memory, context_id, adapter).map(|()| None),
            _ => Ok(None),
        };
        self.replays.record(memory, &digests, outcome, self.contexts.len());
        outcome
    }

    /// Uses up an Operation's id, then applies it. One that could not be read comes as its error.
    pub(super) fn operate(
        &mut self,
        memory: &mut [u8],
        envelope: &Envelope<'_>,
        operation: Result<&Operation<'_>, ErrorCode>,
        adapter: &mut dyn Adapter,
    ) -> Result<Result<(), AcceptFailed>, ErrorCode> {
        let id = ContextId::from_name(envelope.context_id);
        let Some((id, row)) = id.and_then(|id| Some((id, self.row_of(memory, id)?))) else {
            return Err(match operation {
                Err(ErrorCode::InvalidMessage) => ErrorCode::InvalidMessage,
                _ => ErrorCode::ContextNotOpen,
            });
        };
        let mut context = Context::from_row(self.contexts.read(memory, row));
        context.last_used = self.tick();
        let used_id = self.use_operation_id(memory, &mut context, envelope.id, adapter);
        let committed = used_id.and(operation).and_then(|operation| {
            let (serial, support) = (self.last_serial + 1, adapter.content_support());
            let plan = context.plan(&mut self.pool(memory), operation, serial, support)?;
            while self.pool(memory).available() < plan.slots_needed {
                self.give_up_idlest(memory, Some(id), adapter)?;
            }
            let change = Change {
                operation,
                context: id,
                serial: plan.serial & SERIAL_MASK,
                removed_chars: plan.removed_chars as usize,
            };
            adapter.prepare(&change).map_err(|error| refusal(error, adapter))?;
            context.commit(&mut self.pool(memory), operation, &plan);
            self.last_serial += u64::from(matches!(operation.edit, Edit::Append { .. }));
            Ok(change)
        });
        // Its row has moved if an earlier Context was given up.
        let row = self.row_of(memory, id).unwrap_or(row);
        self.contexts.write(memory, row, &context.to_row());
        Ok(adapter.accept(&committed?).or(Err(AcceptFailed)))
    }

    /// Invalidates a Context, and returns whether it was open.
    pub(super) fn invalidate(
        &mut self,
        memory: &mut [u8],
        context: ContextId,
        adapter: &mut dyn Adapter,
    ) -> bool {
        let Some(row) = self.row_of(memory, context) else {
            return false;
        };
        if self.invalidated.is_full() && self.invalidated.len() > 0 {
            self.invalidated.remove(memory, 0);
        }
        if !self.invalidated.is_full() {
            self.invalidated.push(memory, &context.words());
        }
        self.end_context(memory, row, ContextState::Invalidated, adapter);
        true
    }

    pub(super) fn close_all(&mut self, memory: &mut [u8], adapter: &mut dyn Adapter) {
        while self.contexts.len() > 0 {
            self.end_context(memory, 0, ContextState::Closed, adapter);
        }
    }

    /// Invalidates every Context, and forgets every answer.
    pub(super) fn reset(&mut self, memory: &mut [u8], adapter: &mut dyn Adapter) {
        self.forget_answers();
        while self.contexts.len() > 0 {
            self.invalidate(memory, ContextId::from_words(self.contexts.read(memory, 0)), adapter);
        }
    }

    /// From now on no request counts as a retry of an earlier one.
    pub(super) fn forget_answers(&mut self) {
        self.replays.clear();
    }

    fn use_operation_id(
        &mut self,
        memory: &mut [u8],
        context: &mut Context,
        id: &str,
        adapter: &mut dyn Adapter,
    ) -> Result<(), ErrorCode> {
        while !context.exhausted {
            match context.add_operation_id(&mut self.pool(memory), id) {
                Insertion::Added => return Ok(()),
                Insertion::Duplicate => return Err(ErrorCode::OperationIdReused),
                Insertion::Full => {
                    context.exhausted =
                        self.give_up_idlest(memory, Some(context.id), adapter).is_err();
                }
            }
        }
        Err(ErrorCode::ResourceExhausted)
    }

    /// Invalidates the Context that has been idle longest. If that is to free slots for `needy`, only
    /// the other Contexts that hold some are considered.
    #[cold]
    fn give_up_idlest(
        &mut self,
        memory: &mut [u8],
        needy: Option<ContextId>,
        adapter: &mut dyn Adapter,
    ) -> Result<(), ErrorCode> {
        let idlest = (0..self.contexts.len())
            .map(|row| Context::from_row(self.contexts.read(memory, row)))
            .filter(|other| needy.is_none_or(|id| other.id != id && other.has_had_operations()))
            .max_by_key(|other| other.idle_time(self.clock));
        self.invalidate(memory, idlest.ok_or(ErrorCode::ResourceExhausted)?.id, adapter);
        Ok(())
    }

    fn tick(&mut self) -> u32 {
        self.clock = self.clock.wrapping_add(1);
        self.clock
    }

    fn pool<'a>(&'a mut self, memory: &'a mut [u8]) -> Pool<'a> {
        Pool::new(&mut memory[self.tables_end()..], &mut self.ledger)
    }

    fn open(
        &mut self,
        memory: &mut [u8],
        adapter: &mut dyn Adapter,
    ) -> Result<ContextId, ErrorCode> {
        let context = ContextId(self.last_context + 1);
        adapter.prepare_context(context).map_err(|error| refusal(error, adapter))?;
        if self.contexts.is_full() {
            self.give_up_idlest(memory, None, adapter)?;
        }
        self.last_context = context.0;
        let row = Context::empty_row(context, self.tick());
        self.contexts.push(memory, &row);
        adapter.context_changed(context, ContextState::Open);
        Ok(context)
    }

    fn close(
        &mut self,
        memory: &mut [u8],
        name: &str,
        adapter: &mut dyn Adapter,
    ) -> Result<(), ErrorCode> {
        let context = ContextId::from_name(name).ok_or(ErrorCode::ContextNotOpen)?;
        if let Some(row) = self.row_of(memory, context) {
            self.end_context(memory, row, ContextState::Closed, adapter);
        }
        match self.context_state(memory, context) {
            Some(ContextState::Closed) => Ok(()),
            _ => Err(ErrorCode::ContextNotOpen),
        }
    }

    fn end_context(
        &mut self,
        memory: &mut [u8],
        row: usize,
        state: ContextState,
        adapter: &mut dyn Adapter,
    ) {
        let context = Context::from_row(self.contexts.read(memory, row));
        let id = context.id;
        context.free(&mut self.pool(memory));
        self.contexts.remove(memory, row);
        self.replays.unpin(memory, id);
        adapter.context_changed(id, state);
    }

    fn row_of(&self, memory: &[u8], context: ContextId) -> Option<usize> {
        let (mut low, mut high) = (0, self.contexts.len());
        while low < high {
            let middle = (low + high) / 2;
            match context.cmp(&ContextId::from_words(self.contexts.read(memory, middle))) {
                core::cmp::Ordering::Less => high = middle,
                core::cmp::Ordering::Equal => return Some(middle),
                core::cmp::Ordering::Greater => low = middle + 1,
            }
        }
        None
    }
}

fn refusal(error: AdapterError, adapter: &mut dyn Adapter) -> ErrorCode {
    match error {
        AdapterError::ResourceExhausted => ErrorCode::ResourceExhausted,
        AdapterError::InvalidContent => ErrorCode::InvalidContent,
        AdapterError::Failed => {
            adapter.diagnostic(Diagnostic::AdapterFailed);
            ErrorCode::InternalError
        }
    }
}
