//! One open Context: its used ids, its mutable Blocks, and the rules of the five Operations.
//!
//! A used Block ID without a record is a sealed Block, so sealing frees all but the id.

use crate::protocol::content::ContentSupport;
use crate::protocol::endpoint::adapter::ContextId;
use crate::protocol::wire::message::{Edit, ErrorCode, Lifecycle, Operation};
use crate::storage::ids::{IdSet, Insertion};
use crate::storage::pool::{Chain, Key, Pool, Slot, Tree};

/// A Context as a row of its table, which starts with its id.
pub(super) type Row = [u32; ROW_WORDS];
pub(super) const ROW_WORDS: usize = 6;

/// The words of a mutable Block's record.
const SERIAL: usize = Tree::VALUE;
const CHAR_COUNT: usize = Tree::VALUE + 2;
const CONTENT_STATE: usize = Tree::VALUE + 3;

/// An open Context, as a copy of its row in the table. Write it back after a change.
#[derive(Debug)]
pub(super) struct Context {
    pub(super) id: ContextId,
    operation_ids: IdSet,
    block_ids: IdSet,
    mutable_blocks: Tree,
    /// Whether an Operation ID could not be stored. Then no later one can be told from a repeat, so
    /// all are refused.
    pub(super) exhausted: bool,
    /// The session's clock when it was opened or last got an Operation. A row keeps 31 bits of it.
    pub(super) last_used: u32,
}

/// An Operation that is certain to succeed, once the pool has the slots that it needs.
#[derive(Debug)]
pub(super) struct Plan<'a> {
    key: Key<'a>,
    /// The Block's record, unless this is an Append.
    record: Option<Slot>,
    /// The Block's serial, with its content type in the top bits.
    pub(super) serial: u64,
    pub(super) removed_chars: u32,
    char_count: u32,
    pub(super) slots_needed: usize,
}

impl Context {
    /// The most slots that one Operation takes: two ids, a record and its content state.
    pub(super) const fn most_slots_for(id_bytes: usize) -> usize {
        3 * IdSet::most_slots_for(id_bytes) + Chain::most_slots_for(id_bytes)
    }

    pub(super) fn empty_row(id: ContextId, now: u32) -> Row {
        let [low, high] = id.words();
        [low, high, 0, 0, 0, now << 1]
    }

    pub(super) fn from_row([low, high, operations, blocks, mutable, usage]: Row) -> Self {
        Self {
            id: ContextId::from_words([low, high]),
            operation_ids: IdSet(Slot(operations)),
            block_ids: IdSet(Slot(blocks)),
            mutable_blocks: Tree(Slot(mutable)),
            exhausted: usage & 1 != 0,
            last_used: usage >> 1,
        }
    }

    pub(super) fn to_row(&self) -> Row {
        let [low, high] = self.id.words();
        let (IdSet(Slot(operations)), IdSet(Slot(blocks))) = (self.operation_ids, self.block_ids);
        let Tree(Slot(mutable)) = self.mutable_blocks;
        [low, high, operations, blocks, mutable, self.last_used << 1 | u32::from(self.exhausted)]
    }

    /// How far the session's clock has moved since the Context was last used.
    pub(super) fn idle_time(&self, now: u32) -> u32 {
        now.wrapping_sub(self.last_used) & (u32::MAX >> 1)
    }

    /// Whether it has had an Operation. Until then it takes no slot of the pool.
    pub(super) fn has_had_operations(&self) -> bool {
        self.operation_ids.0 != Slot::NONE || self.exhausted
    }

    pub(super) fn free(self, pool: &mut Pool<'_>) {
        self.operation_ids.free(pool);
        self.block_ids.free(pool);
        self.mutable_blocks.free(pool, |pool, record| content_state(pool, record).free(pool));
    }

    pub(super) fn add_operation_id(&mut self, pool: &mut Pool<'_>, id: &str) -> Insertion {
        self.operation_ids.insert(pool, id.as_bytes())
    }

    /// Makes every check that follows the Operation ID's, in the protocol's order.
    pub(super) fn plan<'a>(
        &mut self,
        pool: &mut Pool<'_>,
        operation: &Operation<'a>,
        next_serial: u64,
        support: ContentSupport,
    ) -> Result<Plan<'a>, ErrorCode> {
        let (block_id, edit) = (operation.block_id.as_bytes(), &operation.edit);
        let key = Key::text(block_id);
        let state_slots = Chain::slots_for(operation.operation_id.as_bytes());
        let (record, slots_needed) = if let Edit::Append { lifecycle, .. } = *edit {
            let id_slots = self.block_ids.cost(pool, block_id).ok_or(ErrorCode::BlockIdReused)?;
            let is_mutable = lifecycle == Lifecycle::Mutable;
            (None, id_slots + if is_mutable { key.slots() + state_slots } else { 0 })
        } else if let Some(record) = self.mutable_blocks.find(pool, &key) {
            let reused = content_state(pool, record).pieces(pool.slots).count();
            let needed = if let Edit::Seal = edit { 0 } else { state_slots.saturating_sub(reused) };
            (Some(record), needed)
        } else if self.block_ids.cost(pool, block_id).is_none() {
            return Err(ErrorCode::BlockSealed);
        } else {
            return Err(ErrorCode::BlockNotFound);
        };

        if let (Some(base), Some(record)) = (edit.base_operation_id(), record)
            && content_state(pool, record).compare(pool.slots, base.as_bytes()).is_ne()
        {
            return Err(ErrorCode::ContentStateMismatch);
        }
        let old_count = record.map_or(0, |record| pool.word(record, CHAR_COUNT));
        let kept = match *edit {
            Edit::Update { .. } => 0,
            Edit::ReplaceSuffix { retain, .. } if retain < old_count.into() => retain as u32,
            Edit::ReplaceSuffix { .. } => return Err(ErrorCode::InvalidContentBoundary),
            _ => old_count,
        };

        let mut serial = record.map_or(next_serial, |record| pool.number(record, SERIAL));
        let added = if let Some(listing) = support.0 {
            (listing.fit)(edit, &mut serial)?
        } else {
            let text = edit.content().map_or(Some(""), |content| content.as_plain());
            let text = text.ok_or(ErrorCode::UnsupportedContentType)?;
            crate::simd::char_count(text.as_bytes(), text.len())
        };
        let char_count = u32::try_from(added).ok().and_then(|added| kept.checked_add(added));
        let char_count = char_count.ok_or(ErrorCode::ResourceExhausted)?;
        Ok(Plan { key, record, serial, removed_chars: old_count - kept, char_count, slots_needed })
    }

    pub(super) fn commit(
        &mut self,
        pool: &mut Pool<'_>,
        operation: &Operation<'_>,
        plan: &Plan<'_>,
    ) {
        match plan.record {
            Some(record) => content_state(pool, record).free(pool),
            None => _ = self.block_ids.insert(pool, operation.block_id.as_bytes()),
        }
        let record = match (operation.edit, plan.record) {
            (Edit::Append { lifecycle: Lifecycle::Sealed, .. }, _) => return,
            (Edit::Seal, _) => return self.mutable_blocks.remove_found(pool, &plan.key),
            (_, Some(record)) => record,
            (_, None) => self.mutable_blocks.insert(pool, &plan.key),
        };
        let state = Chain::new(pool, operation.operation_id.as_bytes());
        pool.set_number(record, SERIAL, plan.serial);
        pool.set_word(record, CHAR_COUNT, plan.char_count);
        pool.set_link(record, CONTENT_STATE, state.0);
    }
}

fn content_state(pool: &Pool<'_>, record: Slot) -> Chain {
    Chain(pool.link(record, CONTENT_STATE))
}
