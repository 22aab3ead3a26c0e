//! The terminal against a model that lays out the whole document again after every step.

use proptest::prelude::*;
use proptest::sample::select;

use support::models::document::{
    BLOCK_PIECES, ORDINARY_PIECES, STYLED_PIECES, Step, TIGHT_STYLED_SLOTS, check,
};

fn steps() -> impl Strategy<Value = Vec<Step>> {
    prop_oneof![steps_of(BLOCK_PIECES, 1), steps_of(STYLED_PIECES, 3)]
}

/// With content of this many types.
fn steps_of(pieces: &'static [&'static str], kinds: usize) -> impl Strategy<Value = Vec<Step>> {
    let text = |pieces: &'static [&'static str], most| {
        prop::collection::vec(select(pieces), 0..most).prop_map(|pieces| pieces.concat())
    };
    let ordinary = || text(ORDINARY_PIECES, 7);
    let block = |most| text(pieces, most);
    let step = prop_oneof![
        4 => ordinary().prop_map(Step::Print),
        3 => (0..kinds, block(9)).prop_map(|(kind, text)| Step::Append(kind, text)),
        2 => (any::<usize>(), 0..kinds, block(14)).prop_map(|(which, kind, text)| Step::Update(which, kind, text)),
        4 => (any::<usize>(), block(5)).prop_map(|(which, text)| Step::Extend(which, text)),
        3 => (any::<usize>(), any::<usize>(), block(4)).prop_map(|(which, retain, text)| Step::Replace(which, retain, text)),
        2 => (-9..7_isize).prop_map(Step::Scroll),
        1 => any::<[usize; 3]>().prop_map(|[row, column, held]| Step::Anchor(row, column, held)),
        2 => (1..7_u16, 2..13_u16).prop_map(|(rows, columns)| Step::Resize(rows, columns)),
        1 => Just(Step::Alternate),
        2 => any::<[usize; 3]>().prop_map(|[row, column, unit]| Step::Select(row, column, unit)),
        3 => any::<[usize; 2]>().prop_map(|[row, column]| Step::Drag(row, column)),
        2 => any::<[usize; 4]>().prop_map(|[row, column, wanted, how]| Step::Find(row, column, wanted, how)),
    ];
    prop::collection::vec(step, 1..50)
}

proptest! {
    #![proptest_config(support::seeded(1000))]

    #[test]
    fn viewport_anchor_and_text_agree_with_the_model(steps in steps()) {
        check(steps, support::rigs::screen::PLAIN, 10_000, 1 << 20);
    }

    #[test]
    fn they_agree_with_one_grid_for_both_buffers(steps in steps()) {
        let mut options = support::rigs::screen::PLAIN;
        options.alternate_buffer = false;
        check(steps, options, 10_000, 1 << 20);
    }

    #[test]
    fn they_agree_while_rows_are_evicted(steps in steps(), history_rows in 0..8_usize) {
        check(steps, support::rigs::screen::PLAIN, history_rows, 1 << 20);
    }

    #[test]
    fn they_agree_while_blocks_are_evicted(steps in steps_of(BLOCK_PIECES, 1)) {
        check(steps, support::rigs::screen::PLAIN, 10_000, 42 * 32);
    }

    #[test]
    fn they_agree_while_styled_blocks_are_evicted(steps in steps_of(STYLED_PIECES, 3)) {
        check(steps, support::rigs::screen::PLAIN, 10_000, TIGHT_STYLED_SLOTS * 32);
    }
}
