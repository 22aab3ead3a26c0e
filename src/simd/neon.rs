//! Sixteen bytes at a time with NEON.

use core::arch::aarch64::*;

use super::lanes::{Block, OFFSETS};
use super::{C1_LEAD, DEL};

// NEON has no kernel of its own for this.
pub(crate) use super::words::{gather, spread};

/// All ones in the lane of each byte that stops a run.
pub(super) type Marks = uint8x16_t;

#[inline]
pub(super) fn mark_ascii(block: &Block) -> Marks {
    // SAFETY: this module is compiled only where NEON is enabled.
    unsafe { vcgeq_u8(vsubq_u8(load(block), vdupq_n_u8(b' ')), vdupq_n_u8(DEL - b' ')) }
}

#[inline]
pub(super) fn are_ascii(blocks: &[Block; 4]) -> bool {
    let [a, b, c, d] = blocks.each_ref().map(mark_ascii);
    // SAFETY: this module is compiled only where NEON is enabled.
    unsafe { vmaxvq_u8(vorrq_u8(vorrq_u8(a, b), vorrq_u8(c, d))) == 0 }
}

#[inline]
pub(super) fn mark_text(block: &Block) -> Marks {
    let bytes = load(block);
    // SAFETY: this module is compiled only where NEON is enabled.
    unsafe {
        let c0 = vcltq_u8(bytes, vdupq_n_u8(b' '));
        let del = vceqq_u8(bytes, vdupq_n_u8(DEL));
        let c1 = vceqq_u8(bytes, vdupq_n_u8(C1_LEAD));
        vorrq_u8(c0, vorrq_u8(del, c1))
    }
}

/// The offset of the first stop in two blocks.
#[inline]
pub(super) fn first(low: Marks, high: Marks) -> Option<usize> {
    // NEON has no move-mask; a narrowing shift leaves four bits a lane instead.
    // SAFETY: this module is compiled only where NEON is enabled.
    let nibbles = |marks| unsafe {
        vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(marks), 4)), 0)
    };
    let stops = u128::from(nibbles(low)) | u128::from(nibbles(high)) << 64;
    (stops != 0).then(|| stops.trailing_zeros() as usize / 4)
}

/// The characters that start in the first `len` bytes.
#[inline]
pub(super) fn char_count(block: &Block, len: u8) -> usize {
    // SAFETY: this module is compiled only where NEON is enabled.
    unsafe {
        let starts = vcgtq_s8(vreinterpretq_s8_u8(load(block)), vdupq_n_s8(0xBF_u8 as i8));
        let inside = vcltq_u8(load(&OFFSETS), vdupq_n_u8(len));
        vaddvq_u8(vshrq_n_u8(vandq_u8(starts, inside), 7)).into()
    }
}

#[inline]
fn load(block: &Block) -> uint8x16_t {
    // SAFETY: the block is 16 readable bytes, and this load needs no alignment.
    unsafe { vld1q_u8(block.as_ptr()) }
}
