//! The bytes of one vector.

pub(super) const BLOCK: usize = 16;
pub(super) type Block = [u8; BLOCK];
pub(super) const OFFSETS: Block = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
