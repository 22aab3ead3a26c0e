//! A 128-bit digest that is equal for equal JSON values, however they are spelt or ordered.
//!
//! Every value is hashed with the path that leads to it, and the hashes are added up, so the order
//! of members drops out. It guards against accidents only: a peer that forges a collision fools
//! nothing but its own retry.

use super::{Item, JsonError, MAX_DEPTH, Str, Token, number::number, walk};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Digest(pub(crate) [u32; 4]);

/// Ends a name, or stands for an array's next element. No byte equals it.
const STEP: u32 = 0x100;

impl Digest {
    /// The digest of JSON that has been read before, and is valid. It is not inlined, since it
    /// takes half a kilobyte of stack.
    #[inline(never)]
    pub(crate) fn of_json(json: &[u8]) -> Result<Self, JsonError> {
        // In an array, the level's path moves on with each element.
        let mut paths = [Self::default(); MAX_DEPTH];
        let (mut depth, mut sum) = (0, Self::default());
        walk(json, None, &mut |&Item { name, token, start, end }| {
            if token == Token::End {
                depth -= 1;
                return;
            }
            let mut hash = paths[depth];
            name.into_iter().flat_map(Str::bytes).for_each(|byte| hash.absorb(byte.into()));
            hash.absorb(STEP);
            if name.is_none() {
                paths[depth] = hash;
            }
            if let Ok((_, number)) = number(&json[start..]) {
                hash.absorb(number.negative.into());
                hash.absorb(number.power as u32);
                number.digits().for_each(|digit| hash.absorb(digit.into()));
            } else {
                // The first byte tells literals, brackets and strings apart.
                hash.absorb(json[start].into());
            }
            if let Token::String { escaped } = token {
                let text = Str { raw: &json[start + 1..end - 1], escaped };
                text.bytes().for_each(|byte| hash.absorb(byte.into()));
            } else if let Token::Array | Token::Object = token {
                depth += 1;
                paths[depth] = hash;
            }
            for (total, word) in sum.0.iter_mut().zip(hash.0) {
                *total = total.wrapping_add(word);
            }
        })?;
        Ok(sum)
    }

    /// The digest of a string under a tag, for what needs no JSON to tell it apart.
    pub(crate) fn of_text(tag: u8, text: &str) -> Self {
        let mut hash = Self::default();
        hash.absorb(STEP + 1 + u32::from(tag));
        text.bytes().for_each(|byte| hash.absorb(byte.into()));
        hash
    }

    /// Eight rounds of the permutation of Chaskey (Mouha and others, 2014), with the input fed
    /// forward. It was made for 32-bit CPUs: SipHash takes ten times the flash on a Cortex-M0. It
    /// is not inlined, so that flash holds it once.
    #[inline(never)]
    fn absorb(&mut self, value: u32) {
        self.0[0] ^= value;
        let [mut a, mut b, mut c, mut d] = self.0;
        // The count keeps zeros from staying zeros.
        for round in 1..9 {
            a = a.wrapping_add(b) ^ round;
            c = c.wrapping_add(d);
            b = b.rotate_left(5) ^ a;
            d = d.rotate_left(8) ^ c;
            a = a.rotate_left(16).wrapping_add(d);
            c = c.wrapping_add(b);
            b = b.rotate_left(7) ^ c;
            d = d.rotate_left(13) ^ a;
            c = c.rotate_left(16);
        }
        for (word, mixed) in self.0.iter_mut().zip([a, b, c, d]) {
            *word ^= mixed;
        }
    }
}
