//! Equal slots carved from caller-supplied bytes, and the structures built of them.
//!
//! With one size there is no fragmentation: whatever is freed can serve whatever comes next, for
//! ever. Slots are named by index, so the bytes may move when their storage grows.
//!
//! Nothing here fails. Callers compare what they need with [`Pool::available`] before they change
//! anything, which is how full storage leaves no half-done work.

mod chain;
mod forest;
mod tree;

pub(crate) use chain::Chain;
pub(crate) use forest::Forest;
pub(crate) use tree::{Key, Tree};

/// Room for a tree node, and a power of two, so that no division is needed.
pub(crate) const SLOT_BYTES: usize = 32;

/// A link's top bit is kept for the forest's directories, which leaves 64 GiB of slots.
const MAX_SLOTS: usize = i32::MAX as usize;

pub(crate) type SlotBytes = [u8; SLOT_BYTES];

/// A slot's index plus one. Zero is no slot: it reads as zeros and ignores writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(pub(crate) u32);

impl Slot {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn get(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }

    /// One of the slot's eight 32-bit words.
    pub(crate) fn word(self, slots: &[SlotBytes], field: usize) -> u32 {
        let word = slots.get(self.index()).and_then(|bytes| bytes.as_chunks().0.get(field));
        word.map_or(0, |word| u32::from_le_bytes(*word))
    }

    pub(crate) fn link(self, slots: &[SlotBytes], field: usize) -> Self {
        Self(self.word(slots, field))
    }

    pub(crate) fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

/// Which slots are in use. It lives outside the bytes, so they need no preparation.
#[derive(Clone, Debug)]
pub(crate) struct Ledger {
    /// Freed slots, linked through their first word.
    free: Slot,
    in_use: u32,
    /// Slots beyond this many have never been handed out.
    touched: u32,
}

impl Ledger {
    pub(crate) const fn new() -> Self {
        Self { free: Slot::NONE, in_use: 0, touched: 0 }
    }

    /// The bytes it takes to have `spare` slots available.
    pub(crate) fn bytes_with(&self, spare: usize) -> usize {
        let slots = (self.in_use as usize).saturating_add(spare);
        slots.min(usize::MAX / SLOT_BYTES) * SLOT_BYTES
    }
}

/// The bytes and their ledger, brought together for the length of a call.
///
/// A Cortex-M0 moves an unaligned word a byte at a time. So on bare metal `word` and `set_word` are
/// not inlined, which saves flash.
#[derive(Debug)]
pub(crate) struct Pool<'a> {
    pub(crate) slots: &'a mut [SlotBytes],
    ledger: &'a mut Ledger,
}

impl<'a> Pool<'a> {
    pub(crate) fn new(bytes: &'a mut [u8], ledger: &'a mut Ledger) -> Self {
        let slots = bytes.as_chunks_mut().0;
        Self { slots, ledger }
    }

    pub(crate) fn available(&self) -> usize {
        self.slots.len().min(MAX_SLOTS).saturating_sub(self.ledger.in_use as usize)
    }

    /// Takes a free slot, and fills it with zeros.
    pub(crate) fn allocate(&mut self) -> Slot {
        debug_assert!(self.available() > 0, "the caller checks for room first");
        let mut slot = self.ledger.free;
        if slot == Slot::NONE {
            self.ledger.touched += 1;
            slot = Slot(self.ledger.touched);
        } else {
            self.ledger.free = self.link(slot, 0);
        }
        self.ledger.in_use += 1;
        (0..SLOT_BYTES / 4).for_each(|field| self.set_word(slot, field, 0));
        slot
    }

    pub(crate) fn free(&mut self, slot: Slot) {
        self.set_link(slot, 0, self.ledger.free);
        self.ledger.free = slot;
        self.ledger.in_use -= 1;
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn word(&self, slot: Slot, field: usize) -> u32 {
        slot.word(self.slots, field)
    }

    pub(crate) fn link(&self, slot: Slot, field: usize) -> Slot {
        Slot(self.word(slot, field))
    }

    /// The words `field` and `field + 1` as one number.
    pub(crate) fn number(&self, slot: Slot, field: usize) -> u64 {
        u64::from(self.word(slot, field)) | u64::from(self.word(slot, field + 1)) << 32
    }

    #[cfg_attr(target_os = "none", inline(never))]
    pub(crate) fn set_word(&mut self, slot: Slot, field: usize, value: u32) {
        if let Some(bytes) = self.slots.get_mut(slot.index())
            && let Some(word) = bytes.as_chunks_mut().0.get_mut(field)
        {
            *word = value.to_le_bytes();
        }
    }

    pub(crate) fn set_link(&mut self, slot: Slot, field: usize, target: Slot) {
        self.set_word(slot, field, target.0);
    }

    pub(crate) fn set_number(&mut self, slot: Slot, field: usize, value: u64) {
        self.set_word(slot, field, value as u32);
        self.set_word(slot, field + 1, (value >> 32) as u32);
    }
}
