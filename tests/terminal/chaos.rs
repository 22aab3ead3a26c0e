//! Any ordinary output among the Operations: nothing panics, and the reads do not matter.

use glasstty::screen::Options;
use proptest::prelude::*;
use proptest::sample::select;

use support::models::chaos::{ORDINARY, Step, TEXT, check};
use support::rigs::screen::TIGHT;

proptest! {
    #![proptest_config(support::seeded(2000))]

    #[test]
    fn the_result_is_the_same_in_any_reads(
        steps in prop::collection::vec(
            (0..16_u8, 0..6_u16, 0..9_u16, prop::collection::vec(select(ORDINARY), 0..5), prop::collection::vec(select(TEXT), 1..8)),
            1..30,
        ),
        options in select(vec![Options::XTERM, Options::FIRMWARE, Options::FIRMWARE.with_extensions(TIGHT)]),
        history_rows in select(&[0, 3, 100][..]),
        block_bytes in select(&[300, 700, 1 << 20][..]),
    ) {
        let step = |(action, a, b, ordinary, text): (_, _, _, Vec<&str>, Vec<&str>)| {
            Step { action, a, b, ordinary: ordinary.concat().into(), text: text.concat() }
        };
        check(&Vec::from_iter(steps.into_iter().map(step)), options, history_rows, block_bytes);
    }
}
