//! An ordered tree of slots, keyed by a byte string and a range of numbers.
//!
//! It is a top-down splay tree (Sleator and Tarjan, 1985). That needs no recursion, parent links
//! or balance fields, takes amortized logarithmic time whatever the keys, and keeps the key last
//! used at the root, which is the one that a counter or a growing Block asks for next.

use core::cmp::Ordering;

use super::{Chain, Pool, Slot};

const LEFT: usize = 0;
const RIGHT: usize = 1;
const TEXT: usize = 2;
/// Keys are ordered by hash first, so that most comparisons never leave the node.
const HASH: usize = 3;

/// What to look for: a node with this text whose range overlaps `low..=high`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Key<'a> {
    pub(super) hash: u32,
    text: &'a [u8],
    low: u64,
    high: u64,
}

impl<'a> Key<'a> {
    /// A key that overlaps every range, so that the words of the range are free to hold a value.
    pub(crate) fn text(text: &'a [u8]) -> Self {
        // FNV-1a. A collision costs one comparison of text, and nothing else.
        let mix = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
        Self { hash: text.iter().fold(0x811C_9DC5, mix) | 1, text, low: 0, high: u64::MAX }
    }

    /// A key for the nodes that hold a range. It never matches the node of a key for text alone.
    pub(crate) fn overlapping(self, low: u64, high: u64) -> Self {
        let hash = self.hash & !1;
        Self { hash, low, high, ..self }
    }

    /// The slots that inserting this key takes.
    pub(crate) fn slots(&self) -> usize {
        1 + Chain::slots_for(self.text)
    }

    fn compare(&self, pool: &Pool<'_>, node: Slot) -> Ordering {
        let by_hash = self.hash.cmp(&pool.word(node, HASH));
        by_hash.then_with(|| Chain(pool.link(node, TEXT)).compare(pool.slots, self.text)).then_with(
            || {
                if self.high < pool.number(node, Tree::FIRST) {
                    Ordering::Less
                } else if self.low > pool.number(node, Tree::LAST) {
                    Ordering::Greater
                } else {
                    Ordering::Equal
                }
            },
        )
    }
}

/// A tree, as the link to its root in a pool. Even a search changes the root, so whoever copies
/// this out of a record must write it back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tree(pub(crate) Slot);

impl Tree {
    pub(crate) const EMPTY: Self = Self(Slot::NONE);
    /// The two ends of a node's range, two words each.
    pub(crate) const FIRST: usize = 4;
    pub(crate) const LAST: usize = 6;
    /// The first of the four words that are free in the node of a [`Key::text`].
    pub(crate) const VALUE: usize = Self::FIRST;

    /// The hash of the root's key.
    pub(super) fn hash(self, pool: &Pool<'_>) -> Option<u32> {
        self.0.get().map(|root| pool.word(root, HASH))
    }

    /// Finds the node that matches `key`, and makes it the root.
    pub(crate) fn find(&mut self, pool: &mut Pool<'_>, key: &Key<'_>) -> Option<Slot> {
        self.splay(pool, key).is_eq().then_some(self.0)
    }

    /// Adds a node for a key that matches none. Its range or value starts as zeros.
    pub(crate) fn insert(&mut self, pool: &mut Pool<'_>, key: &Key<'_>) -> Slot {
        let side = side(self.splay(pool, key));
        let (old_root, node) = (self.0, pool.allocate());
        let text = Chain::new(pool, key.text);
        pool.set_link(node, TEXT, text.0);
        pool.set_word(node, HASH, key.hash);
        pool.set_link(node, side, pool.link(old_root, side));
        pool.set_link(node, side ^ 1, old_root);
        pool.set_link(old_root, side, Slot::NONE);
        self.0 = node;
        node
    }

    /// Removes the node that [`find`](Self::find) has just given for `key`.
    pub(crate) fn remove_found(&mut self, pool: &mut Pool<'_>, key: &Key<'_>) {
        let node = self.0;
        let right = pool.link(node, RIGHT);
        self.0 = pool.link(node, LEFT);
        // Everything on the left is smaller, so this raises a node with nothing on its right.
        self.splay(pool, key);
        pool.set_link(self.0, RIGHT, right);
        self.0 = self.0.get().unwrap_or(right);
        free_node(pool, node);
    }

    /// If `key` also matches the root's neighbour above or below, makes one range of the two.
    pub(crate) fn absorb_neighbour(&mut self, pool: &mut Pool<'_>, key: &Key<'_>, above: bool) {
        let (side, end) = if above { (RIGHT, Self::LAST) } else { (LEFT, Self::FIRST) };
        let mut subtree = Self(pool.link(self.0, side));
        if let Some(neighbour) = subtree.find(pool, key) {
            pool.set_number(self.0, end, pool.number(neighbour, end));
            subtree.0 = pool.link(neighbour, side);
            free_node(pool, neighbour);
        }
        pool.set_link(self.0, side, subtree.0);
    }

    /// Frees every node, after `release` has freed whatever its value points to.
    pub(crate) fn free(self, pool: &mut Pool<'_>, release: fn(&mut Pool<'_>, Slot)) {
        let mut next = self.0;
        while let Some(node) = next.get() {
            if let Some(left) = pool.link(node, LEFT).get() {
                next = rotate(pool, node, left, LEFT);
            } else {
                next = pool.link(node, RIGHT);
                release(pool, node);
                free_node(pool, node);
            }
        }
    }

    /// Makes the node that matches `key` the root, or else a neighbour of the key. Returns how the
    /// key compares with that node.
    fn splay(&mut self, pool: &mut Pool<'_>, key: &Key<'_>) -> Ordering {
        let Some(mut node) = self.0.get() else {
            return Ordering::Less;
        };
        let mut order = key.compare(pool, node);
        if order.is_eq() {
            return order;
        }
        // The nodes passed on the way down, as two trees: those left by their left link, which are
        // above the key, and those left by their right link.
        let (mut tops, mut bottoms) = ([Slot::NONE; 2], [Slot::NONE; 2]);
        while order.is_ne() {
            let side = side(order);
            let Some(mut child) = pool.link(node, side).get() else {
                break;
            };
            let mut child_order = key.compare(pool, child);
            if child_order == order {
                node = rotate(pool, node, child, side);
                child = pool.link(node, side);
                if child == Slot::NONE {
                    break;
                }
                child_order = key.compare(pool, child);
            }
            pool.set_link(bottoms[side], side, node);
            tops[side] = tops[side].get().unwrap_or(node);
            bottoms[side] = node;
            node = child;
            order = child_order;
        }
        for side in LEFT..RIGHT + 1 {
            if tops[side] != Slot::NONE {
                pool.set_link(bottoms[side], side, pool.link(node, side ^ 1));
                pool.set_link(node, side ^ 1, tops[side]);
            }
        }
        self.0 = node;
        order
    }
}

fn side(order: Ordering) -> usize {
    if order.is_gt() { RIGHT } else { LEFT }
}

/// Raises `child`, which hangs on `side` of `parent`, and returns it.
fn rotate(pool: &mut Pool<'_>, parent: Slot, child: Slot, side: usize) -> Slot {
    pool.set_link(parent, side, pool.link(child, side ^ 1));
    pool.set_link(child, side ^ 1, parent);
    child
}

fn free_node(pool: &mut Pool<'_>, node: Slot) {
    Chain(pool.link(node, TEXT)).free(pool);
    pool.free(node);
}
