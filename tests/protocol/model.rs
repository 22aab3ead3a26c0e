//! Random Operations against a naive session, with storage from roomy to far too small.

use proptest::prelude::*;

use support::models::session::{Step, check};

prop_compose! {
    fn step()(
        kind in 0_u8..40,
        context in 0_usize..3,
        id in "(|o|an-id-longer-than-one-slot-)[0-9]{1,3}",
        block in "(b|a-block-id-longer-than-one-slot-)[0-3]x?",
        stale in prop::bool::weighted(0.1),
        retain in 0_usize..50,
        content_kind in 0_usize..12,
        text in "[a\né世🦀]{1,40}|([a-cé🦀012]{0,6}(\n[~=>}]?)?){1,5}",
    ) -> Step {
        Step { kind, context, id, block, stale, retain, content_kind, text }
    }
}

proptest! {
    #![proptest_config(support::seeded(150))]

    #[test]
    fn the_endpoint_and_the_store_agree_with_a_naive_session(
        steps in prop::collection::vec(step(), 1..300),
        tight in prop::option::of((0_usize..60, 300_usize..8000)),
    ) {
        check(steps, tight);
    }
}
