//! The Blocks in their order, in a pool of slots.
//!
//! A Block is named by its first slot, and read a field at a time: a Cortex-M0 has no stack to spare
//! for copies of whole records.

use super::layout::{Layout, Reader};
use super::source::Source;
use super::styled::Styled;
use crate::protocol::{ContextId, Edit, Markup};
use crate::storage::pool::{Key, Ledger, Pool, SLOT_BYTES, Slot, SlotBytes, Tree};
use crate::storage::{Storage, grown};

/// The slots of a Block's record, and those of its entry among the mutable ones.
pub(crate) const RECORD_SLOTS: usize = 2;
pub(crate) const INDEX_SLOTS: usize = 2;

/// The words of a record. Those from 8 on are in its second slot.
const PREVIOUS: usize = 0;
const NEXT: usize = 1;
const SECOND_SLOT: usize = 2;
/// Two flags, and a `Placement`: 14 bits of rows, and 16 of rows above.
const PLACE: usize = 3;
const SOURCE: usize = 4;
const SERIAL: usize = 8;
const CONTEXT: usize = 10;
const RANK: usize = 12;
const ROW_STARTS: usize = 14;

/// A flag: the Block is mutable, so the index can find it by its serial.
const INDEXED: u32 = 1;
/// A flag: ordinary output has destroyed some of the Block, and its Context has yet to be
/// invalidated.
const OVERWRITTEN: u32 = 2;

/// Where a Block is on the screen.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// The ordinary rows between it and the Block above, or the top of the screen.
    pub(crate) rows_above: usize,
    /// Its own rows on the screen.
    pub(crate) rows: usize,
}

/// Where in a Block's text the first and the last of its rows on the screen start.
#[derive(Clone, Copy)]
pub(crate) struct RowStarts {
    pub(crate) first: usize,
    pub(crate) last: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct BlockList<T> {
    pub(crate) first: Slot,
    pub(crate) last: Slot,
    /// The mutable Blocks, by their serials, which count the Appends.
    index: Tree,
    /// How many Blocks in the list have the flag `OVERWRITTEN`.
    overwritten: usize,
    /// The records of overwritten Blocks that have left the list. They wait here until their
    /// Contexts have been invalidated.
    removed: Slot,
    pub(crate) styled: Option<&'static Styled>,
    ledger: Ledger,
    storage: T,
}

impl<T: Storage> BlockList<T> {
    /// A console's storage for Blocks has no size. Code that asks this first is then not linked.
    pub(crate) const CAN_EXIST: bool = size_of::<T>() > 0;

    pub(crate) const fn new(storage: T) -> Self {
        let first = Slot::NONE;
        let last = Slot::NONE;
        let removed = Slot::NONE;
        Self {
            first,
            last,
            index: Tree::EMPTY,
            overwritten: 0,
            removed,
            styled: None,
            ledger: Ledger::new(),
            storage,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        !Self::CAN_EXIST || (self.first == Slot::NONE && self.removed == Slot::NONE)
    }

    /// The free slots, after growing to have `wanted` if the storage can.
    pub(crate) fn available(&mut self, wanted: usize) -> usize {
        grown(&mut self.storage, self.ledger.bytes_with(wanted));
        self.pool().available()
    }

    /// This Block and those after it.
    pub(crate) fn from(&self, block: Slot) -> impl Iterator<Item = Slot> {
        core::iter::successors(block.get(), |&block| self.next(block).get())
    }

    pub(crate) fn next(&self, block: Slot) -> Slot {
        Slot(self.word(block, NEXT))
    }

    /// The Block before this one. For `Slot::NONE` it is the last Block.
    pub(crate) fn previous(&self, block: Slot) -> Slot {
        let last = if Self::CAN_EXIST { self.last } else { Slot::NONE };
        block.get().map_or(last, |block| Slot(self.word(block, PREVIOUS)))
    }

    pub(crate) fn serial(&self, block: Slot) -> u64 {
        self.number(block, SERIAL)
    }

    /// The Block's place among the history's lines, as a [rank](crate::history::History::rank). It
    /// has one only if it [has left](Self::has_left) the screen.
    pub(crate) fn rank(&self, block: Slot) -> u64 {
        self.number(block, RANK)
    }

    pub(crate) fn set_rank(&mut self, block: Slot, rank: u64) {
        self.set_words(block, RANK, &[rank as u32, (rank >> 32) as u32]);
    }

    pub(crate) fn place(&self, block: Slot) -> Placement {
        let word = self.word(block, PLACE) as usize;
        Placement { rows_above: word >> 16, rows: word >> 2 & 0x3FFF }
    }

    pub(crate) fn set_place(&mut self, block: Slot, rows_above: usize, rows: usize) {
        let flags = self.word(block, PLACE) & (INDEXED | OVERWRITTEN);
        self.set_words(block, PLACE, &[flags | (rows_above << 16 | rows << 2) as u32]);
    }

    pub(crate) fn row_starts(&self, block: Slot) -> RowStarts {
        RowStarts {
            first: self.word(block, ROW_STARTS) as usize,
            last: self.word(block, ROW_STARTS + 1) as usize,
        }
    }

    pub(crate) fn set_row_starts(&mut self, block: Slot, first: usize, last: usize) {
        self.set_words(block, ROW_STARTS, &[first as u32, last as u32]);
    }

    /// Whether there is such a Block, and any of it has left the screen.
    pub(crate) fn has_left(&self, block: Slot) -> bool {
        Self::CAN_EXIST
            && block != Slot::NONE
            && (self.place(block).rows == 0 || self.row_starts(block).first > 0)
    }

    /// The length in bytes of the part of the Block's text that is above the screen.
    pub(crate) fn end_above(&self, block: Slot) -> usize {
        if self.place(block).rows == 0 {
            self.source(block).len
        } else {
            self.row_starts(block).first
        }
    }

    pub(crate) fn source(&self, block: Slot) -> Source {
        let word = |offset| self.word(block, SOURCE + offset);
        Source {
            first: Slot(word(0)),
            markup: Markup(Slot(word(1))),
            chunks: word(2) as usize,
            len: word(3) as usize,
        }
    }

    pub(crate) fn slots_of(&self, block: Slot) -> usize {
        RECORD_SLOTS
            + usize::from(self.is(block, INDEXED)) * INDEX_SLOTS
            + self.content_slots(&self.source(block))
    }

    pub(crate) fn content_slots(&self, source: &Source) -> usize {
        source.chunks + source.markup.slots(self.slots())
    }

    pub(crate) fn reader(&self, block: Slot, offset: usize) -> Reader<'_> {
        let source = self.source(block);
        let mut reader = source.reader(self.slots(), offset);
        if let Some(styled) = self.styled.filter(|_| source.markup.exists()) {
            reader.styled = Some(&styled.layout);
            reader.stretch = (styled.nearer_end)(reader.slots, &source, offset);
        }
        reader
    }

    pub(crate) fn layout(&self, block: Slot, row_start: usize, columns: usize) -> Layout<'_> {
        Layout::new(self.reader(block, row_start), columns)
    }

    pub(crate) fn find_mutable(&mut self, serial: u64) -> Option<Slot> {
        let mut pool = Pool::new(self.storage.slice_mut(), &mut self.ledger);
        let node = self.index.find(&mut pool, &Key::text(&serial.to_le_bytes()))?;
        Some(pool.link(node, Tree::VALUE))
    }

    /// An empty Block that is not in the list yet.
    pub(crate) fn create(&mut self, serial: u64, context: ContextId, is_mutable: bool) -> Slot {
        let mut pool = Pool::new(self.storage.slice_mut(), &mut self.ledger);
        let (block, second) = (pool.allocate(), pool.allocate());
        if is_mutable {
            let node = self.index.insert(&mut pool, &Key::text(&serial.to_le_bytes()));
            pool.set_link(node, Tree::VALUE, block);
        }
        self.set_words(block, SECOND_SLOT, &[second.0, if is_mutable { INDEXED } else { 0 }]);
        self.set_words(block, SERIAL, &[serial as u32, (serial >> 32) as u32]);
        self.set_words(block, CONTEXT, &context.words());
        block
    }

    pub(crate) fn link_last(&mut self, block: Slot) {
        let last = core::mem::replace(&mut self.last, block);
        self.set_words(block, PREVIOUS, &[last.0]);
        self.set_words(last, NEXT, &[block.0]);
        self.first = self.first.get().unwrap_or(block);
    }

    pub(crate) fn seal(&mut self, block: Slot) {
        let serial = self.serial(block);
        if self.set_flag(block, INDEXED, false) && self.find_mutable(serial).is_some() {
            let mut pool = Pool::new(self.storage.slice_mut(), &mut self.ledger);
            self.index.remove_found(&mut pool, &Key::text(&serial.to_le_bytes()));
        }
    }

    /// Keeps `len` bytes of the text, and adds the content of any edit.
    pub(crate) fn splice(&mut self, block: Slot, len: usize, edit: Option<&Edit<'_>>) {
        let (mut source, styled) = (self.source(block), self.styled);
        let pool = &mut self.pool();
        source.truncate(pool, len);
        if let Some(styled) = styled {
            (styled.splice)(pool, &mut source, edit);
        }
        source.push(pool, edit.map_or("", plain_text).as_bytes());
        self.set_words(
            block,
            SOURCE,
            &[source.first.0, source.markup.0.0, source.chunks as u32, source.len as u32],
        );
    }

    pub(crate) fn remove(&mut self, block: Slot) {
        self.seal(block);
        self.splice(block, 0, None);
        let (previous, next) = (self.previous(block), self.next(block));
        self.set_words(previous, NEXT, &[next.0]);
        self.set_words(next, PREVIOUS, &[previous.0]);
        self.first = if self.first == block { next } else { self.first };
        self.last = if self.last == block { previous } else { self.last };
        if self.is(block, OVERWRITTEN) {
            let removed = core::mem::replace(&mut self.removed, block);
            self.set_words(block, NEXT, &[removed.0]);
            self.overwritten -= 1;
        } else {
            self.free_record(block);
        }
    }

    pub(crate) fn note_overwritten(&mut self, block: Slot) {
        self.overwritten += usize::from(self.set_flag(block, OVERWRITTEN, true));
    }

    /// Gives the Context of an overwritten Block, and forgets that the Block was overwritten.
    pub(crate) fn take_overwritten(&mut self) -> Option<ContextId> {
        let context = |blocks: &Self, block| {
            ContextId::from_words([0, 1].map(|word| blocks.word(block, CONTEXT + word)))
        };
        if let Some(record) = self.removed.get() {
            let context = context(self, record);
            self.removed = self.next(record);
            self.free_record(record);
            return Some(context);
        }
        self.overwritten = self.overwritten.checked_sub(1)?;
        // It was on the screen, so it is among the last.
        let mut block = self.last;
        while !self.set_flag(block, OVERWRITTEN, false) {
            block = self.previous(block).get()?;
        }
        Some(context(self, block))
    }

    fn is(&self, block: Slot, flag: u32) -> bool {
        self.word(block, PLACE) & flag != 0
    }

    /// Sets or clears a flag, and returns whether that was a change.
    fn set_flag(&mut self, block: Slot, flag: u32, is_set: bool) -> bool {
        let changes = self.is(block, flag) != is_set;
        if changes {
            self.set_words(block, PLACE, &[self.word(block, PLACE) ^ flag]);
        }
        changes
    }

    fn free_record(&mut self, block: Slot) {
        let mut pool = self.pool();
        pool.free(pool.link(block, SECOND_SLOT));
        pool.free(block);
    }

    fn slot_of(&self, block: Slot, field: usize) -> Slot {
        if field < SERIAL { block } else { block.link(self.slots(), SECOND_SLOT) }
    }

    fn word(&self, block: Slot, field: usize) -> u32 {
        if !Self::CAN_EXIST {
            return 0;
        }
        self.slot_of(block, field).word(self.slots(), field % SERIAL)
    }

    fn number(&self, block: Slot, field: usize) -> u64 {
        u64::from(self.word(block, field)) | u64::from(self.word(block, field + 1)) << 32
    }

    fn set_words(&mut self, block: Slot, field: usize, words: &[u32]) {
        let (slot, mut pool) = (self.slot_of(block, field), self.pool());
        (field % SERIAL..).zip(words).for_each(|(field, word)| pool.set_word(slot, field, *word));
    }

    pub(crate) fn slots(&self) -> &[SlotBytes] {
        self.storage.slice().as_chunks::<SLOT_BYTES>().0
    }

    fn pool(&mut self) -> Pool<'_> {
        Pool::new(self.storage.slice_mut(), &mut self.ledger)
    }
}

pub(crate) fn plain_text<'a>(edit: &Edit<'a>) -> &'a str {
    edit.content().and_then(|content| content.as_plain()).unwrap_or_default()
}
