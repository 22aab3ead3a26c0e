//! A 128-bit digest that is equal for equal JSON values, however they are spelt or ordered.
//!
//! Every value is hashed with the path that leads to it, and the hashes are added up, so the order
//! of members drops out. The key is fixed: a peer that forges a collision only fools its own retry.

use core::hash::Hasher;

use siphasher::sip128::{Hasher128, SipHasher13};

use super::{Item, JsonError, MAX_DEPTH, Str, Token, number::number, read};

pub(in crate::protocol) type Digest = [u8; 16];

#[inline(never)]
pub(in crate::protocol) fn digest(json: &[u8]) -> Result<Digest, JsonError> {
    // In an array, the level's path moves on with each element.
    let mut paths = [[0; 16]; MAX_DEPTH];
    let (mut depth, mut sum) = (0, 0_u128);
    read(json, |Item { name, token, start, end }| {
        if token == Token::End {
            depth -= 1;
            return;
        }
        let path = match name {
            Some(name) => hash(&paths[depth], b'.', &mut name.bytes()),
            None => {
                paths[depth] = hash(&paths[depth], b',', &mut core::iter::empty());
                paths[depth]
            }
        };
        let value = match (token, number(&json[start..])) {
            (Token::String { escaped }, _) => {
                let raw = &json[start + 1..end - 1];
                hash(&path, b'"', &mut Str { raw, escaped }.bytes())
            }
            (Token::Number, Ok((_, number))) => {
                let (negative, mut digits, power) = number.canonical();
                let sign = if negative { b'-' } else { b'+' };
                let scaled = hash(&path, b'e', &mut power.to_le_bytes().into_iter());
                hash(&scaled, sign, &mut digits)
            }
            // The first byte tells the literals and the brackets apart.
            _ => hash(&path, json[start], &mut core::iter::empty()),
        };
        sum = sum.wrapping_add(u128::from_le_bytes(value));
        if matches!(token, Token::Array | Token::Object) {
            depth += 1;
            paths[depth] = path;
        }
    })?;
    Ok(sum.to_le_bytes())
}

/// The digest of a string under a tag, for what needs no JSON to tell it apart.
pub(in crate::protocol) fn digest_parts(tag: u8, text: &str) -> Digest {
    hash(&[0xFF; 16], tag, &mut text.bytes())
}

fn hash(seed: &Digest, tag: u8, bytes: &mut dyn Iterator<Item = u8>) -> Digest {
    let mut hasher = SipHasher13::new_with_key(seed);
    hasher.write(&[tag]);
    for byte in bytes {
        hasher.write(&[byte]);
    }
    hasher.finish128().as_bytes()
}
