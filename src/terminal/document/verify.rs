//! What must hold of a document after each feed. Only the tests and the fuzzer check it.

use super::Document;
use crate::screen::NormalBuffer;
use crate::storage::Storage;
use crate::storage::pool::Slot;

impl<S: Storage, T: Storage> Document<S, T> {
    pub(crate) fn verify(&self, buffer: &mut NormalBuffer<'_>) {
        let blocks = &self.blocks;
        // The generators make few Blocks. With many, checking them after each would take hours.
        if blocks.from(blocks.first).nth(64).is_some() {
            return;
        }
        let mut previous = Slot::NONE;
        let mut is_shown = false;
        let mut row = 0;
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
        assert!(buffer.waiting_rows().is_none() || !is_shown);
    }
}
