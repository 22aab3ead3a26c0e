//! Four words at a time, for comparing the first words of triples.

#[allow(unused_imports, reason = "hidden where there are vectors")]
pub(crate) use plain::*;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(glasstty_portable)))]
pub(crate) use sse2::Quad;

#[allow(dead_code, reason = "where there are vectors, only the tests use this plain twin")]
mod plain {
    use crate::simd::Triple;

    /// Four words, each of which is below 2^31.
    #[derive(Clone, Copy)]
    pub(crate) struct Quad([u32; 4]);

    impl Quad {
        #[inline]
        pub(crate) fn new(words: [u32; 4]) -> Self {
            Self(words)
        }

        #[inline]
        pub(crate) fn firsts<T: Triple>(triples: &[T; 4]) -> Self {
            Self(triples.each_ref().map(|triple| triple.words()[0]))
        }

        #[inline]
        pub(crate) fn words(self) -> [u32; 4] {
            self.0
        }

        #[inline]
        pub(crate) fn or(self, other: Self) -> Self {
            Self(core::array::from_fn(|at| self.0[at] | other.0[at]))
        }

        #[inline]
        pub(crate) fn and(self, other: Self) -> Self {
            Self(core::array::from_fn(|at| self.0[at] & other.0[at]))
        }

        /// A bit for each word that is greater than the other's.
        #[inline]
        pub(crate) fn above(self, other: Self) -> u32 {
            (0..4).fold(0, |bits, at| bits | u32::from(self.0[at] > other.0[at]) << at)
        }

        /// A bit for each word that equals the other's.
        #[inline]
        pub(crate) fn equal(self, other: Self) -> u32 {
            (0..4).fold(0, |bits, at| bits | u32::from(self.0[at] == other.0[at]) << at)
        }
    }
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(glasstty_portable)))]
mod sse2 {
    use core::arch::x86_64::*;
    use core::mem::transmute;

    use crate::simd::Triple;
    use crate::simd::lanes::assert_plain_words;

    #[derive(Clone, Copy)]
    pub(crate) struct Quad(__m128i);

    impl Quad {
        #[inline]
        pub(crate) fn new(words: [u32; 4]) -> Self {
            // SAFETY: both types are 16 bytes, for which any value is valid.
            Self(unsafe { transmute::<[u32; 4], __m128i>(words) })
        }

        #[inline]
        pub(crate) fn firsts<T: Triple>(triples: &[T; 4]) -> Self {
            assert_plain_words(triples);
            // SAFETY: this module is compiled only where SSE2 is enabled. Four triples are twelve words,
            // which is as large as three vectors, and the load needs no alignment.
            unsafe {
                let vector =
                    |index: usize| _mm_loadu_ps(triples.as_ptr().cast::<f32>().add(4 * index));
                let later = _mm_shuffle_ps(vector(1), vector(2), 0b01_01_10_10);
                Self(_mm_castps_si128(_mm_shuffle_ps(vector(0), later, 0b10_00_11_00)))
            }
        }

        #[inline]
        pub(crate) fn words(self) -> [u32; 4] {
            // SAFETY: both types are 16 bytes, for which any value is valid.
            unsafe { transmute::<__m128i, [u32; 4]>(self.0) }
        }

        #[inline]
        pub(crate) fn or(self, other: Self) -> Self {
            // SAFETY: this module is compiled only where SSE2 is enabled.
            Self(unsafe { _mm_or_si128(self.0, other.0) })
        }

        #[inline]
        pub(crate) fn and(self, other: Self) -> Self {
            // SAFETY: this module is compiled only where SSE2 is enabled.
            Self(unsafe { _mm_and_si128(self.0, other.0) })
        }

        #[inline]
        pub(crate) fn above(self, other: Self) -> u32 {
            // SAFETY: this module is compiled only where SSE2 is enabled.
            unsafe { _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpgt_epi32(self.0, other.0))) as u32 }
        }

        #[inline]
        pub(crate) fn equal(self, other: Self) -> u32 {
            // SAFETY: this module is compiled only where SSE2 is enabled.
            unsafe { _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(self.0, other.0))) as u32 }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Quad, plain};

    #[test]
    fn a_quad_agrees_with_its_plain_twin() {
        let other = [32, 0, 0x7FFF_FFFF, 33];
        for seed in 0..256_usize {
            let first = |at: usize| other[seed >> (2 * at) & 3];
            let triples: [[u32; 3]; 4] = core::array::from_fn(|at| [first(at), 5 + at as u32, !0]);
            let (fast, plain) = (Quad::firsts(&triples), plain::Quad::firsts(&triples));
            let (fast_other, plain_other) = (Quad::new(other), plain::Quad::new(other));
            assert_eq!(fast.words(), plain.words());
            assert_eq!(fast.or(fast_other).words(), plain.or(plain_other).words());
            assert_eq!(fast.and(fast_other).words(), plain.and(plain_other).words());
            assert_eq!(fast.above(fast_other), plain.above(plain_other));
            assert_eq!(fast.equal(fast_other), plain.equal(plain_other));
        }
    }
}
