//! The exact set of ids, for event markers, Operation IDs and Block IDs.
//!
//! An id that ends in a decimal is kept as a prefix and a range of numbers, and neighbouring ranges
//! merge, so a counter takes constant room. Any other id is kept as it is. The set never forgets
//! an id and never claims one that it was not given.

use crate::storage::pool::{Chain, Forest, Key, Pool, Slot, Tree};
use crate::util::decimal;

/// What became of an insertion. Only `Added` changes the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Insertion {
    Added,
    Duplicate,
    Full,
}

/// A set, as the link to its root in a pool. Even a search can change the root, so whoever copies
/// this out of a record must write it back.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IdSet(pub(crate) Slot);

impl IdSet {
    pub(crate) const EMPTY: Self = Self(Slot::NONE);

    /// The most slots that an id of this length can take.
    pub(crate) const fn most_slots_for(len: usize) -> usize {
        Forest::MOST_DIRECTORIES + 1 + Chain::most_slots_for(len)
    }

    /// The slots that inserting `id` would take, or `None` if the set holds it already.
    pub(crate) fn cost(&mut self, pool: &mut Pool<'_>, id: &[u8]) -> Option<usize> {
        self.look_up(pool, id, false)
    }

    pub(crate) fn insert(&mut self, pool: &mut Pool<'_>, id: &[u8]) -> Insertion {
        let available = pool.available();
        match self.look_up(pool, id, true) {
            None => Insertion::Duplicate,
            Some(cost) if cost > available => Insertion::Full,
            Some(_) => Insertion::Added,
        }
    }

    pub(crate) fn free(self, pool: &mut Pool<'_>) {
        Forest(self.0).free(pool);
    }

    /// Gives the slots that `id` needs, or `None` if the set holds it. With `add` it is also
    /// inserted, if there is room.
    fn look_up(&mut self, pool: &mut Pool<'_>, id: &[u8], add: bool) -> Option<usize> {
        let (key, number) = key_of(id);
        let mut forest = Forest(self.0);
        let (mut place, mut tree) = forest.locate(pool, &key);
        let cost = if let Some(node) = tree.find(pool, &key) {
            // Ranges never touch, so a number just outside this one is inside no other.
            let end = match number {
                Some(number) if number > pool.number(node, Tree::LAST) => Some(Tree::LAST),
                Some(number) if number < pool.number(node, Tree::FIRST) => Some(Tree::FIRST),
                _ => None,
            };
            if let (true, Some(end), Some(number)) = (add, end, number) {
                pool.set_number(node, end, number);
                tree.absorb_neighbour(pool, &key, end == Tree::LAST);
            }
            end.map(|_| 0)
        } else {
            let cost = key.slots() + place.directories_needed(pool, tree, &key);
            if add && cost <= pool.available() {
                forest.make_room(pool, &mut place, &mut tree, &key);
                let node = tree.insert(pool, &key);
                pool.set_number(node, Tree::FIRST, number.unwrap_or(0));
                pool.set_number(node, Tree::LAST, number.unwrap_or(0));
            }
            Some(cost)
        };
        forest.plant(pool, place, tree);
        self.0 = forest.0;
        cost
    }
}

/// The id's number, if it has one, and a key that matches a range which holds or touches it.
///
/// Leading zeros go to the prefix. Prefix and number then spell exactly one id, so `7` and `07`
/// differ, and a padded counter merges like any other.
fn key_of(id: &[u8]) -> (Key<'_>, Option<u64>) {
    let (mut prefix, mut rest) = (id, id);
    while let [before @ .., digit @ b'0'..=b'9'] = rest {
        if *digit != b'0' || rest.len() == id.len() {
            prefix = before;
        }
        rest = before;
    }
    match id.get(prefix.len()..).and_then(decimal::parse) {
        Some(number) => {
            let (low, high) = (number.saturating_sub(1), number.saturating_add(1));
            (Key::text(prefix).overlapping(low, high), Some(number))
        }
        None => (Key::text(id), None),
    }
}

#[cfg(test)]
mod tests {
    use alloc::collections::BTreeSet;
    use alloc::{format, vec};

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::storage::pool::{Ledger, SLOT_BYTES};

    /// Inserts ids that must all be new, and gives the slots in use afterwards.
    fn slots_after(ids: impl Iterator<Item = impl AsRef<[u8]>>) -> usize {
        let (mut bytes, mut ledger) = (vec![0xAA; 1 << 20], Ledger::new());
        let mut pool = Pool::new(&mut bytes, &mut ledger);
        let (mut set, before) = (IdSet::EMPTY, pool.available());
        for id in ids {
            assert_eq!(set.insert(&mut pool, id.as_ref()), Insertion::Added);
            assert_eq!(set.insert(&mut pool, id.as_ref()), Insertion::Duplicate);
        }
        before - pool.available()
    }

    #[test]
    fn a_counter_takes_constant_room_in_any_order() {
        let id = |number| format!("op-{number}");
        assert_eq!(slots_after((0..10_000).map(id)), 2);
        assert_eq!(slots_after((0..10_000).rev().map(id)), 2);
        assert_eq!(slots_after((0..10_000).map(|n| n * 7919 % 10_000).map(id)), 2);
        assert_eq!(slots_after((0..10_000).map(|n| format!("{n}"))), 1);
        assert!(slots_after((0..10_000).map(|n| format!("op-{n:06}"))) < 20);
    }

    #[test]
    fn ids_that_look_alike_differ() {
        let ids = [
            "7",
            "07",
            "007",
            "0",
            "00",
            "",
            "a",
            "a0",
            "a00",
            "a7",
            "-7",
            "+7",
            "7a",
            "18446744073709551615",
            "18446744073709551616",
            "018446744073709551615",
            "118446744073709551615",
            "18446744073709551614",
        ];
        assert!(slots_after(ids.iter()) >= ids.len() - 1);
    }

    #[test]
    fn ids_with_the_same_hash_differ() {
        assert_eq!(slots_after(["costarring", "liquid"].iter()), 4);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn agrees_with_a_plain_set_and_a_full_one_changes_nothing(
            ids in prop::collection::vec(
                "(|a|é{11,14}|1844674407370955)[0-9]{0,2}|1844674407370955161[3-7]|[a-c]{1,3}",
                0..400,
            ),
            slots in 0_usize..600,
        ) {
            let (mut bytes, mut ledger) = (vec![0xAA; slots * SLOT_BYTES], Ledger::new());
            let mut pool = Pool::new(&mut bytes, &mut ledger);
            let (mut set, mut model) = (IdSet::EMPTY, BTreeSet::new());
            for id in &ids {
                let available = pool.available();
                let cost = set.cost(&mut pool, id.as_bytes());
                let expected = match cost {
                    None => Insertion::Duplicate,
                    Some(cost) if cost > available => Insertion::Full,
                    Some(_) => Insertion::Added,
                };
                prop_assert_eq!(cost.is_none(), model.contains(id));
                prop_assert!(cost.unwrap_or(0) <= IdSet::most_slots_for(id.len()));
                prop_assert_eq!(set.insert(&mut pool, id.as_bytes()), expected);
                if expected == Insertion::Added {
                    model.insert(id);
                } else {
                    prop_assert_eq!(pool.available(), available);
                }
            }
            for id in &ids {
                prop_assert_eq!(set.cost(&mut pool, id.as_bytes()).is_none(), model.contains(id));
            }
            set.free(&mut pool);
            prop_assert_eq!(pool.available(), slots);
        }
    }
}
