//! The Blocks in their order, in a pool of slots.

use super::layout::Layout;
use super::source::{Reader, Source};
use crate::pool::{Key, Ledger, Pool, SLOT_BYTES, Slot, SlotBytes, Tree};
use crate::protocol::ContextId;
use crate::storage::{Storage, grown};

/// The slots of a Block's record, and those of its entry among the mutable ones.
pub(super) const RECORD_SLOTS: usize = 2;
pub(super) const INDEX_SLOTS: usize = 2;

/// The words of the first slot that are also changed on their own.
const PREVIOUS: usize = 0;
const NEXT: usize = 1;
const SECOND_SLOT: usize = 2;

/// A copy of a record. Changes count once it is saved, and any other change outdates it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub(super) slot: Slot,
    pub(super) previous: Slot,
    pub(super) next: Slot,
    pub(super) serial: u64,
    pub(super) context: ContextId,
    pub(super) source: Source,
    /// It can be found by its serial.
    pub(super) is_indexed: bool,
    /// Ordinary output has destroyed some of it, and its Context has yet to be invalidated.
    pub(super) is_damaged: bool,
    /// Its rows on the screen, and the ordinary rows between them and the Block or edge above.
    pub(super) rows: usize,
    pub(super) gap: usize,
    /// Where in the text the first and the last of those rows start.
    pub(super) first_row: usize,
    pub(super) last_row: usize,
    /// Its place among the history's lines, if it [has left](Self::has_left).
    pub(super) rank: u64,
}

impl Block {
    /// Whether any of it has left the screen.
    pub(super) fn has_left(&self) -> bool {
        self.rows == 0 || self.first_row > 0
    }

    pub(super) fn slots(&self) -> usize {
        RECORD_SLOTS + usize::from(self.is_indexed) * INDEX_SLOTS + self.source.chunks
    }
}

#[derive(Clone, Debug)]
pub(super) struct Blocks<S> {
    pub(super) first: Slot,
    pub(super) last: Slot,
    /// The mutable ones, by serial.
    index: Tree,
    /// The damaged Blocks that are still in the list, and the records of those that are not.
    damaged: usize,
    wrecks: Slot,
    ledger: Ledger,
    storage: S,
}

impl<S: Storage> Blocks<S> {
    pub(super) const fn new(storage: S) -> Self {
        let (first, last, wrecks) = (Slot::NONE, Slot::NONE, Slot::NONE);
        Self { first, last, index: Tree::EMPTY, damaged: 0, wrecks, ledger: Ledger::new(), storage }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.first == Slot::NONE && self.wrecks == Slot::NONE
    }

    /// The free slots, after growing to have `wanted` if the storage can.
    pub(super) fn available(&mut self, wanted: usize) -> usize {
        grown(&mut self.storage, self.ledger.bytes_with(wanted));
        self.pool().available()
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn load(&self, slot: Slot) -> Option<Block> {
        let words =
            |slot: Slot| core::array::from_fn::<u32, 8, _>(|field| slot.word(self.slots(), field));
        let [previous, next, second, first, last, chunks, len, packed] = words(slot.get()?);
        let [serial_low, serial_high, context @ .., rank_low, rank_high, first_row, last_row] =
            words(Slot(second));
        let join = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        Some(Block {
            slot,
            previous: Slot(previous),
            next: Slot(next),
            serial: join(serial_low, serial_high),
            context: ContextId::from_words(context),
            source: Source {
                first: Slot(first),
                last: Slot(last),
                chunks: chunks as usize,
                len: len as usize,
            },
            is_indexed: packed & 1 != 0,
            is_damaged: packed & 2 != 0,
            rows: (packed >> 2 & 0x3FFF) as usize,
            gap: (packed >> 16) as usize,
            first_row: first_row as usize,
            last_row: last_row as usize,
            rank: join(rank_low, rank_high),
        })
    }

    /// The links to its neighbours are left as they are.
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn save(&mut self, block: &Block) {
        let (Block { source, serial, rank, .. }, mut pool) = (*block, self.pool());
        let flags = u32::from(block.is_indexed) | u32::from(block.is_damaged) << 1;
        let packed = flags | (block.rows as u32) << 2 | (block.gap as u32) << 16;
        let words =
            [source.first.0, source.last.0, source.chunks as u32, source.len as u32, packed];
        (SECOND_SLOT + 1..)
            .zip(words)
            .for_each(|(field, word)| pool.set_word(block.slot, field, word));
        let second = pool.link(block.slot, SECOND_SLOT);
        let [context_low, context_high] = block.context.words();
        let words = [
            serial as u32,
            (serial >> 32) as u32,
            context_low,
            context_high,
            rank as u32,
            (rank >> 32) as u32,
            block.first_row as u32,
            block.last_row as u32,
        ];
        (0..).zip(words).for_each(|(field, word)| pool.set_word(second, field, word));
    }

    /// This Block and those after it.
    pub(super) fn from(&self, slot: Slot) -> impl Iterator<Item = Block> {
        core::iter::successors(self.load(slot), |block| self.load(block.next))
    }

    pub(super) fn find_mutable(&mut self, serial: u64) -> Option<Block> {
        let mut pool = Pool::new(self.storage.slice_mut(), &mut self.ledger);
        let node = self.index.find(&mut pool, &Key::text(&serial.to_le_bytes()))?;
        let slot = pool.link(node, Tree::VALUE);
        self.load(slot)
    }

    /// An empty Block that is not in the list yet.
    pub(super) fn create(&mut self, serial: u64, context: ContextId, is_mutable: bool) -> Block {
        let mut pool = Pool::new(self.storage.slice_mut(), &mut self.ledger);
        let (slot, second) = (pool.allocate(), pool.allocate());
        pool.set_link(slot, SECOND_SLOT, second);
        if is_mutable {
            let node = self.index.insert(&mut pool, &Key::text(&serial.to_le_bytes()));
            pool.set_link(node, Tree::VALUE, slot);
        }
        let (previous, next, source) = (Slot::NONE, Slot::NONE, Source::EMPTY);
        Block {
            slot,
            previous,
            next,
            serial,
            context,
            source,
            is_indexed: is_mutable,
            is_damaged: false,
            rows: 0,
            gap: 0,
            first_row: 0,
            last_row: 0,
            rank: 0,
        }
    }

    pub(super) fn link_last(&mut self, slot: Slot) {
        let last = core::mem::replace(&mut self.last, slot);
        self.pool().set_link(slot, PREVIOUS, last);
        self.pool().set_link(last, NEXT, slot);
        self.first = self.first.get().unwrap_or(slot);
    }

    pub(super) fn seal(&mut self, block: &mut Block) {
        let (mut pool, serial) =
            (Pool::new(self.storage.slice_mut(), &mut self.ledger), block.serial.to_le_bytes());
        if core::mem::take(&mut block.is_indexed)
            && self.index.find(&mut pool, &Key::text(&serial)).is_some()
        {
            self.index.remove_found(&mut pool, &Key::text(&serial));
        }
    }

    /// Keeps `len` bytes of the text, and adds `text`.
    pub(super) fn splice(&mut self, block: &mut Block, len: usize, text: &str) {
        block.source.truncate(&mut self.pool(), len);
        block.source.push(&mut self.pool(), text.as_bytes());
    }

    pub(super) fn remove(&mut self, mut block: Block) {
        self.seal(&mut block);
        self.splice(&mut block, 0, "");
        self.pool().set_link(block.previous, NEXT, block.next);
        self.pool().set_link(block.next, PREVIOUS, block.previous);
        self.first = if self.first == block.slot { block.next } else { self.first };
        self.last = if self.last == block.slot { block.previous } else { self.last };
        if block.is_damaged {
            let wrecks = core::mem::replace(&mut self.wrecks, block.slot);
            self.pool().set_link(block.slot, NEXT, wrecks);
            self.damaged -= 1;
        } else {
            self.free_record(block.slot);
        }
    }

    pub(super) fn note_damage(&mut self, block: &mut Block) {
        self.damaged += usize::from(!core::mem::replace(&mut block.is_damaged, true));
    }

    /// The Context of a damaged Block, once for each.
    pub(super) fn take_damaged(&mut self) -> Option<ContextId> {
        if let Some(wreck) = self.load(self.wrecks) {
            self.wrecks = wreck.next;
            self.free_record(wreck.slot);
            return Some(wreck.context);
        }
        self.damaged = self.damaged.checked_sub(1)?;
        // It was on the screen, so it is among the last.
        let newest_first =
            core::iter::successors(self.load(self.last), |block| self.load(block.previous));
        let block = { newest_first }.find(|block| block.is_damaged)?;
        self.save(&Block { is_damaged: false, ..block });
        Some(block.context)
    }

    pub(super) fn reader(&self, block: &Block, offset: usize) -> Reader<'_> {
        block.source.reader(self.slots(), offset)
    }

    pub(super) fn layout(&self, block: &Block, row_start: usize, columns: usize) -> Layout<'_> {
        Layout::new(self.reader(block, row_start), columns)
    }

    fn free_record(&mut self, slot: Slot) {
        let mut pool = self.pool();
        pool.free(pool.link(slot, SECOND_SLOT));
        pool.free(slot);
    }

    fn slots(&self) -> &[SlotBytes] {
        self.storage.slice().as_chunks::<SLOT_BYTES>().0
    }

    fn pool(&mut self) -> Pool<'_> {
        Pool::new(self.storage.slice_mut(), &mut self.ledger)
    }
}
