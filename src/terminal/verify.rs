//! What must hold of a document after each feed. Only the tests and the fuzzer build this.

use super::document::Document;
use crate::pool::Slot;
use crate::screen::NormalBuffer;
use crate::storage::Storage;

impl<S: Storage> Document<S> {
    pub(super) fn verify(&self, buffer: &mut NormalBuffer<'_>) {
        let blocks = &self.blocks;
        let (mut previous, mut is_shown, mut row) = (Slot::NONE, false, 0);
        for block in blocks.from(blocks.first) {
            assert_eq!(blocks.previous(block), previous);
            assert!(previous == Slot::NONE || blocks.serial(previous) < blocks.serial(block));
            let (place, starts) = (blocks.place(block), blocks.row_starts(block));
            assert!(
                !is_shown || !blocks.has_left(block),
                "only the first shown Block can reach above the screen"
            );
            is_shown |= block == self.first_shown;
            assert_eq!(place.rows > 0, is_shown, "the Blocks with rows on the screen are the last");
            if is_shown {
                assert!(starts.first <= blocks.source(block).len);
                row += place.rows_above + place.rows;
                assert!((row - place.rows..row).all(|row| buffer.row(row).kind.is_watched));
            }
            previous = block;
        }
        assert_eq!((previous, is_shown), (blocks.last, self.first_shown != Slot::NONE));
        assert!(buffer.parked_rows().is_none() || !is_shown);
    }
}

#[cfg(all(test, feature = "alloc"))]
mod tests {
    use alloc::string::ToString;

    use proptest::prelude::*;
    use proptest::sample::select;
    use support::models::chaos::{ORDINARY, TEXT};

    use crate::protocol::{Content, Edit, Lifecycle, Message, Operation};
    use crate::screen::Size;
    use crate::terminal::Terminal;

    proptest! {
        #![proptest_config(support::seeded(500))]

        /// Each feed verifies the grids and the document.
        #[test]
        fn any_output_among_operations_and_resizes_keeps_the_invariants(
            steps in prop::collection::vec((0..7_u8, 1..7_u16, 1..9_u16, select(ORDINARY), select(TEXT)), 1..60),
        ) {
            let (mut terminal, mut frames) = (Terminal::on_heap(Size::new(4, 6), 5), [0; 512]);
            for (number, (action, rows, columns, output, text)) in steps.into_iter().enumerate() {
                let (id, block, content) = (number.to_string(), rows.to_string(), Content::plain(text));
                let operation = |edit| {
                    Message::Operation(Operation { operation_id: &id, context_id: "context-1", block_id: &block, edit })
                };
                let message = match action {
                    _ if number == 0 => Some(Message::ContextOpen { request_id: "r" }),
                    0 | 1 => Some(operation(Edit::Append { lifecycle: Lifecycle::Mutable, content })),
                    2 => Some(operation(Edit::Update { content })),
                    3 => terminal.resize(Size::new(rows, columns)).map(|()| None).unwrap(),
                    _ => None,
                };
                let len = message.map(|message| message.encode(1, &mut frames).unwrap());
                let input = len.map_or(output.as_bytes(), |len| &frames[..len]);
                prop_assert_eq!(terminal.feed(input), Ok(input.len()));
                while !terminal.replies().is_empty() {
                    terminal.consume_replies(usize::MAX);
                }
            }
        }
    }
}
