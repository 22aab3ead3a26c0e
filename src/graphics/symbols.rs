//! Those of DEC's special graphics that are not lines, for fonts that lack them.

use super::canvas::{Slot, Stroke};

const WIDTH: u32 = 5;
const HEIGHT: u32 = 7;

const SYMBOLS: [(char, [u8; HEIGHT as usize]); 15] = [
    ('◆', pack(b"..... ..#.. .###. ##### .###. ..#.. .....")),
    ('°', pack(b".##.. #..#. .##.. ..... ..... ..... .....")),
    ('±', pack(b"..#.. ..#.. ##### ..#.. ..#.. ..... #####")),
    ('≤', pack(b"...## .##.. #.... .##.. ...## ..... #####")),
    ('≥', pack(b"##... ..##. ....# ..##. ##... ..... #####")),
    ('π', pack(b"..... ..... ##### .#.#. .#.#. .#.#. .#.#.")),
    ('≠', pack(b"....# ...#. ##### ..#.. ##### .#... #....")),
    ('£', pack(b"..##. .#..# .#... ###.. .#... .#..# #.##.")),
    ('·', pack(b"..... ..... ..... ..#.. ..... ..... .....")),
    ('␉', pack(b"#.#.. ###.. #.#.. ..... ..### ...#. ...#.")),
    ('␌', pack(b"###.. ##... #.... ..### ..#.. ..##. ..#..")),
    ('␍', pack(b".##.. #.... .##.. ..##. ..#.# ..##. ..#.#")),
    ('␊', pack(b"#.... #.... ##... ..### ..#.. ..##. ..#..")),
    ('␤', pack(b"#..#. ##.#. #.##. #..#. ..#.. ..#.. ..###")),
    ('␋', pack(b"#.#.. #.#.. .#... ..... ..### ...#. ...#.")),
];

/// Turns rows with a space between them into a byte for each, with the left pixel in the low bit.
const fn pack(picture: &[u8; 41]) -> [u8; HEIGHT as usize] {
    let (mut rows, mut index) = ([0; HEIGHT as usize], 0);
    while index < picture.len() {
        rows[index / 6] |= ((picture[index] == b'#') as u8) << (index % 6);
        index += 1;
    }
    rows
}

/// Returns whether the character is one of them.
pub(super) fn draw(character: char, width: u32, height: u32, slot: &mut Slot<'_>) -> bool {
    let Some((_, rows)) = SYMBOLS.iter().find(|(symbol, _)| *symbol == character) else {
        return false;
    };
    // Whole multiples keep the strokes even. A smaller cell gets a squeezed picture.
    let scale = (width / WIDTH).min(height / HEIGHT).max(1);
    let (across, down) = ((WIDTH * scale).min(width), (HEIGHT * scale).min(height));
    let (left, top) = ((width - across) / 2, (height - down) / 2);
    for y in 0..HEIGHT * scale {
        let (row, shown_y) = (rows[(y / scale) as usize], top + y * down / (HEIGHT * scale));
        for x in (0..WIDTH * scale).filter(|x| row >> (x / scale) & 1 != 0) {
            slot.plot(left + x * across / (WIDTH * scale), shown_y, Stroke::Set);
        }
    }
    true
}
