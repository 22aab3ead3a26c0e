//! Notices changes to text that nothing else keeps track of.

/// A hash of 64 bits, from multiplications of 32, which a Cortex-M0 has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hash([u32; 2]);

impl Hash {
    /// The hash of nothing. It is not all zeros, since mixing a zero into that would change
    /// nothing.
    pub(crate) const EMPTY: Self = Self([1; 2]);

    pub(crate) fn to_number(self) -> u64 {
        u64::from(self.0[0]) << 32 | u64::from(self.0[1])
    }

    pub(crate) fn mix(&mut self, word: u32) {
        let [first, second] = &mut self.0;
        *first = (*first ^ word).wrapping_mul(0x9E37_79B1).rotate_left(13);
        *second = second.wrapping_add(*first).wrapping_mul(0x85EB_CA6B).rotate_left(17);
        *first ^= *second;
    }
}
