//! The fast way through a JSON string of terminal output, which has an escape every few bytes.
//!
//! It takes only what is common and lies well inside its input. `cast_events` takes the rest, and
//! finds every error.

const WORD: usize = size_of::<u64>();
/// A word of plain bytes, and the longest escape that is taken here.
const WINDOW: usize = WORD + 6;

/// The byte that a backslash and one letter stand for, or zero.
pub(super) const SHORT_ESCAPES: [u8; 256] = {
    let (mut table, letters, bytes, mut index) =
        ([0; 256], br#""\/bfnrt"#, b"\"\\/\x08\x0c\n\r\t", 0);
    while index < letters.len() {
        table[letters[index] as usize] = bytes[index];
        index += 1;
    }
    table
};

/// Unescapes the start of `input`. Returns how many bytes it has read, and how many written.
pub(super) fn unescape_common(input: &[u8], output: &mut [u8]) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    while let Some(window) = input[read..].first_chunk::<WINDOW>()
        && let Some(room) = output[written..].first_chunk_mut::<WORD>()
    {
        room.copy_from_slice(&window[..WORD]);
        let stops = stops(u64::from_le_bytes(*room));
        if stops == 0 {
            let len =
                WORD + copy_plain_blocks(&input[read + WORD..], &mut output[written + WORD..]);
            read += len;
            written += len;
            continue;
        }
        let plain = stops.trailing_zeros() as usize / 8;
        read += plain;
        written += plain;
        let (byte, len) = match window[plain..] {
            ref rest if rest.starts_with(br"\u001b") => (0x1B, 6),
            [b'\\', letter, ..] => (SHORT_ESCAPES[usize::from(letter)], 2),
            _ => break,
        };
        if byte == 0 {
            break;
        }
        room[plain] = byte;
        read += len;
        written += 1;
    }
    (read, written)
}

/// Copies whole blocks that hold no stop, and returns their length. The compiler makes vector code of it.
#[inline(always)]
fn copy_plain_blocks(input: &[u8], output: &mut [u8]) -> usize {
    const BLOCK: usize = 16;
    let is_stop = |byte: u8| (byte == b'"') | (byte == b'\\') | (byte == b'\n');
    let blocks = input.as_chunks::<BLOCK>().0.iter().zip(output.as_chunks_mut::<BLOCK>().0);
    let plain =
        blocks.take_while(|(block, _)| !block.iter().fold(false, |any, &byte| any | is_stop(byte)));
    plain.fold(0, |len, (block, room)| {
        *room = *block;
        len + BLOCK
    })
}

/// Its lowest set bit is in the first byte that is a quote, a backslash or a line feed.
#[inline]
fn stops(word: u64) -> u64 {
    const ONES: u64 = u64::MAX / 0xFF;
    let equal = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES);
    (equal(b'"') | equal(b'\\') | equal(b'\n')) & !word & (ONES * 0x80)
}
