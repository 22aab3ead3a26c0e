//! Canonical padded Base64 (RFC 4648), decoded as it arrives.
//!
//! The base64 crate cannot resume inside a group, and takes kilobytes of a Cortex-M0's flash. The
//! tests use it as their oracle.

const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const PAD: u8 = b'=';

/// Each ASCII character's value, and -1 for one outside the alphabet.
const VALUES: [i8; 128] = {
    let (mut values, mut value) = ([-1; 128], 0);
    while value < ALPHABET.len() {
        values[ALPHABET[value] as usize] = value as i8;
        value += 1;
    }
    values
};

/// For each place in a group of four characters, each byte's value shifted to that place, or -1.
/// The table takes 4 KiB, so bare metal does without it.
static PLACED_VALUES: [[i32; 256]; 4] = {
    let (mut values, mut index) = ([[-1; 256]; 4], 0);
    while index < 4 * ALPHABET.len() {
        let (place, value) = (index % 4, index / 4);
        values[place][ALPHABET[value] as usize] = (value as i32) << (18 - 6 * place);
        index += 1;
    }
    values
};

/// Encodes the first one to three of `bytes`.
pub(crate) fn encode_group(bytes: &[u8]) -> [u8; 4] {
    let bits = (0..3).fold(0, |bits, index| bits << 8 | u32::from(*bytes.get(index).unwrap_or(&0)));
    let mut group = [PAD; 4];
    for (index, character) in group.iter_mut().enumerate().take(bytes.len() + 1) {
        *character = ALPHABET[(bits >> (18 - 6 * index)) as usize & 63];
    }
    group
}

#[derive(Clone, Debug)]
pub(crate) struct Base64Decoder {
    /// The characters of the unfinished group, and how many there are.
    bits: u32,
    held: u8,
    padding: u8,
    decoded: usize,
}

impl Base64Decoder {
    pub(crate) const fn new() -> Self {
        Self { bits: 0, held: 0, padding: 0, decoded: 0 }
    }

    /// The bytes decoded so far, unless a group is unfinished.
    pub(crate) fn decoded_len(&self) -> Option<usize> {
        (self.held == 0).then_some(self.decoded)
    }

    /// Decodes more text into `out`, which starts where it did in the calls before. What does not
    /// fit is checked and dropped. Returns `None` if the text is invalid.
    pub(crate) fn push(&mut self, mut text: &[u8], out: &mut [u8]) -> Option<()> {
        loop {
            if !crate::BARE_METAL && self.held == 0 && self.padding == 0 {
                let groups = whole_groups(text, out.get_mut(self.decoded..).unwrap_or_default());
                text = text.get(groups * 4..)?;
                self.decoded += groups * 3;
            }
            let [character, rest @ ..] = text else { return Some(()) };
            self.push_character(*character, out)?;
            text = rest;
        }
    }

    fn push_character(&mut self, character: u8, out: &mut [u8]) -> Option<()> {
        self.bits <<= 6;
        match *VALUES.get(usize::from(character))? {
            value @ 0.. if self.padding == 0 => self.bits |= value as u32,
            _ if character == PAD && self.held >= 2 => self.padding += 1,
            _ => return None,
        }
        self.held = (self.held + 1) % 4;
        if self.held > 0 {
            return Some(());
        }
        self.bits <<= 8;
        for _ in self.padding..3 {
            if let Some(byte) = out.get_mut(self.decoded) {
                *byte = (self.bits >> 24) as u8;
            }
            self.bits <<= 8;
            self.decoded += 1;
        }
        // Bits left over would give the same bytes a second spelling.
        (self.bits == 0).then_some(())
    }
}

/// Decodes pairs of groups without padding for as long as they fit, and counts the groups.
fn whole_groups(text: &[u8], out: &mut [u8]) -> usize {
    let bits = |group: &[u8; 4]| {
        (0..4).fold(0, |bits, place| bits | PLACED_VALUES[place][usize::from(group[place])])
    };
    let (text, mut groups) = (text.as_chunks::<4>().0, 0);
    // Two at a time take one test and two stores.
    for ([first, second], bytes) in text.as_chunks().0.iter().zip(out.as_chunks_mut::<6>().0) {
        let [0, 0, decoded @ ..] =
            (i64::from(bits(first)) << 24 | i64::from(bits(second))).to_be_bytes()
        else {
            break;
        };
        *bytes = decoded;
        groups += 2;
    }
    groups
}
