//! Many small trees under a trie of directories, for sets far larger than the CPU's caches.
//!
//! In one tree of a million unrelated keys, a search misses the cache at level after level. Here
//! three bits of the key's hash choose among eight links at each step, down to a tree whose keys
//! all share one hash: the ranges of one prefix, as a rule.
//!
//! A microcontroller has neither such caches nor such sets, so there a forest is a single tree.

use super::{Key, Pool, Slot, Tree};

const ENABLED: bool = !crate::BARE_METAL;
/// Tags a link that leads to a directory.
const DIRECTORY: u32 = 1 << 31;
const BITS: u32 = 3;
const LINKS: usize = 1 << BITS;

/// A link to a directory or to a tree.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Forest(pub(crate) Slot);

/// Where the link to a tree is stored: in a directory, or, if there is none, in the forest itself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TreeLink {
    directory: Slot,
    link: usize,
    /// How many of the hash's top bits the way here has used.
    used_bits: u32,
}

impl Forest {
    /// The most directories that inserting one key can add.
    pub(crate) const MOST_DIRECTORIES: usize =
        if ENABLED { u32::BITS.div_ceil(BITS) as usize } else { 0 };

    /// The one tree that could hold `key`, and where it is linked. Using a tree changes its root,
    /// so [`plant`](Self::plant) it again afterwards.
    pub(crate) fn locate(self, pool: &Pool<'_>, key: &Key<'_>) -> (TreeLink, Tree) {
        let (mut place, mut target) = (TreeLink::ROOT, self.0);
        while let Some(directory) = as_directory(target) {
            place = place.inside(directory, key.hash);
            target = pool.link(directory, place.link);
        }
        (place, Tree(target))
    }

    /// Stores the link to a tree's root.
    pub(crate) fn plant(&mut self, pool: &mut Pool<'_>, place: TreeLink, tree: Tree) {
        match place.directory.get() {
            Some(directory) => pool.set_link(directory, place.link, tree.0),
            None => self.0 = tree.0,
        }
    }

    /// Adds directories until `key` is apart from the keys of other hashes. `place` and `tree` come
    /// from `locate`, and end as those to insert `key` in.
    pub(crate) fn make_room(
        &mut self,
        pool: &mut Pool<'_>,
        place: &mut TreeLink,
        tree: &mut Tree,
        key: &Key<'_>,
    ) {
        for _ in 0..place.directories_needed(pool, *tree, key) {
            let directory = pool.allocate();
            self.plant(pool, *place, Tree(Slot(directory.0 | DIRECTORY)));
            self.plant(pool, place.inside(directory, tree.hash(pool).unwrap_or(0)), *tree);
            *place = place.inside(directory, key.hash);
            *tree = Tree(pool.link(directory, place.link));
        }
    }

    pub(crate) fn free(self, pool: &mut Pool<'_>) {
        // A directory is freed as soon as its links are on this stack, which so holds at most seven
        // for each level.
        let mut waiting = heapless::Vec::<Slot, { Self::MOST_DIRECTORIES * LINKS }>::new();
        let mut next = Some(self.0);
        while let Some(target) = next {
            if let Some(directory) = as_directory(target) {
                waiting.extend((0..LINKS).filter_map(|link| pool.link(directory, link).get()));
                pool.free(directory);
            } else {
                Tree(target).free(pool, |_, _| {});
            }
            next = waiting.pop();
        }
    }
}

impl TreeLink {
    const ROOT: Self = Self { directory: Slot::NONE, link: 0, used_bits: 0 };

    /// The directories that it takes to part `key` from the tree that stands here.
    pub(crate) fn directories_needed(self, pool: &Pool<'_>, tree: Tree, key: &Key<'_>) -> usize {
        match tree.hash(pool) {
            Some(hash) if ENABLED && hash != key.hash => {
                let common_bits = (hash ^ key.hash).leading_zeros().saturating_sub(self.used_bits);
                (common_bits / BITS) as usize + 1
            }
            _ => 0,
        }
    }

    fn inside(self, directory: Slot, hash: u32) -> Self {
        let link = hash.wrapping_shl(self.used_bits) >> (u32::BITS - BITS);
        Self { directory, link: link as usize, used_bits: self.used_bits + BITS }
    }
}

fn as_directory(link: Slot) -> Option<Slot> {
    (ENABLED && link.0 & DIRECTORY != 0).then_some(Slot(link.0 & !DIRECTORY))
}
