//! Sixteen bytes at a time with NEON.

use core::arch::aarch64::*;

use super::{C1_LEAD, DEL};

pub(super) type Block = [u8; 16];

#[inline(always)]
pub(super) fn ascii_end(block: &Block) -> Option<usize> {
    // SAFETY: this module is compiled only where NEON is enabled.
    first(unsafe { vcgeq_u8(vsubq_u8(load(block), vdupq_n_u8(b' ')), vdupq_n_u8(DEL - b' ')) })
}

#[inline(always)]
pub(super) fn text_end(block: &Block) -> Option<usize> {
    let bytes = load(block);
    // SAFETY: this module is compiled only where NEON is enabled.
    first(unsafe {
        let c0 = vcltq_u8(bytes, vdupq_n_u8(b' '));
        let del = vceqq_u8(bytes, vdupq_n_u8(DEL));
        let c1 = vceqq_u8(bytes, vdupq_n_u8(C1_LEAD));
        vorrq_u8(c0, vorrq_u8(del, c1))
    })
}

#[inline(always)]
pub(super) fn char_count(block: &Block) -> usize {
    // SAFETY: this module is compiled only where NEON is enabled.
    unsafe {
        let starts = vcgtq_s8(vreinterpretq_s8_u8(load(block)), vdupq_n_s8(0xBF_u8 as i8));
        vaddvq_u8(vshrq_n_u8(starts, 7)).into()
    }
}

#[inline(always)]
fn load(block: &Block) -> uint8x16_t {
    // SAFETY: the block is 16 readable bytes, and this load needs no alignment.
    unsafe { vld1q_u8(block.as_ptr()) }
}

#[inline(always)]
fn first(lanes: uint8x16_t) -> Option<usize> {
    // NEON has no move-mask; a narrowing shift leaves four bits a lane instead.
    // SAFETY: this module is compiled only where NEON is enabled.
    let mask = unsafe {
        let nibbles = vshrn_n_u16(vreinterpretq_u16_u8(lanes), 4);
        vget_lane_u64(vreinterpret_u64_u8(nibbles), 0)
    };
    (mask != 0).then(|| mask.trailing_zeros() as usize / 4)
}
