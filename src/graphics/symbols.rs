//! Small pictures of the symbols that programs commonly print, for fonts that lack them.

use super::canvas::{Slot, small_quotient};

const WIDTH: u32 = 5;
const HEIGHT: u32 = 7;

/// Rows of pixels, with a space between them.
type Picture = &'static [u8; 41];

const LEFT: Picture = b"....# ...## ..### .#### ..### ...## ....#";
const RIGHT: Picture = b"#.... ##... ###.. ####. ###.. ##... #....";
const UP: Picture = b"..... ..#.. ..#.. .###. .###. ##### .....";
const DOWN: Picture = b"..... ##### .###. .###. ..#.. ..#.. .....";
const CHECK: Picture = b"..... ....# ....# ...#. #..#. .##.. ..#..";
const CROSS: Picture = b"..... #...# ##.## .###. ##.## #...# .....";
const ARROW: Picture = b"..... ..#.. ...#. ##### ...#. ..#.. .....";
const DASH: Picture = b"..... ..... ..... ##### ..... ..... .....";

/// Each character with the columns of its picture, whose top pixel is the low bit.
static SYMBOLS: [(u16, [u8; WIDTH as usize]); 51] = [
    // Those of DEC's special graphics that are not lines.
    pack('◆', b"..... ..#.. .###. ##### .###. ..#.. ....."),
    pack('°', b".##.. #..#. .##.. ..... ..... ..... ....."),
    pack('±', b"..#.. ..#.. ##### ..#.. ..#.. ..... #####"),
    pack('≤', b"...## .##.. #.... .##.. ...## ..... #####"),
    pack('≥', b"##... ..##. ....# ..##. ##... ..... #####"),
    pack('π', b"..... ..... ##### .#.#. .#.#. .#.#. .#.#."),
    pack('≠', b"....# ...#. ##### ..#.. ##### .#... #...."),
    pack('£', b"..##. .#..# .#... ###.. .#... .#..# #.##."),
    pack('·', b"..... ..... ..... ..#.. ..... ..... ....."),
    pack('␉', b"#.#.. ###.. #.#.. ..... ..### ...#. ...#."),
    pack('␌', b"###.. ##... #.... ..### ..#.. ..##. ..#.."),
    pack('␍', b".##.. #.... .##.. ..##. ..#.# ..##. ..#.#"),
    pack('␊', b"#.... #.... ##... ..### ..#.. ..##. ..#.."),
    pack('␤', b"#..#. ##.#. #.##. #..#. ..#.. ..#.. ..###"),
    pack('␋', b"#.#.. #.#.. .#... ..... ..### ...#. ...#."),
    // Arrows and triangles.
    pack('←', b"..... ..#.. .#... ##### .#... ..#.. ....."),
    pack('↑', b"..#.. .###. #.#.# ..#.. ..#.. ..#.. ..#.."),
    pack('→', ARROW),
    pack('➜', ARROW),
    pack('↓', b"..#.. ..#.. ..#.. ..#.. #.#.# .###. ..#.."),
    pack('↔', b"..... ..... .#.#. ##### .#.#. ..... ....."),
    pack('↕', b"..#.. .###. #.#.# ..#.. #.#.# .###. ..#.."),
    pack('↵', b"....# ....# ..#.# .#..# ##### .#... ..#.."),
    pack('❯', b"##... .##.. ..##. ...## ..##. .##.. ##..."),
    pack('›', b"..... .#... ..#.. ...#. ..#.. .#... ....."),
    pack('▲', UP),
    pack('▴', UP),
    pack('△', b"..... ..#.. .#.#. .#.#. #...# ##### ....."),
    pack('▼', DOWN),
    pack('▾', DOWN),
    pack('▽', b"..... ##### #...# .#.#. .#.#. ..#.. ....."),
    pack('▶', RIGHT),
    pack('▸', RIGHT),
    pack('►', RIGHT),
    pack('◀', LEFT),
    pack('◄', LEFT),
    // Marks of success and failure, bullets and punctuation.
    pack('✓', CHECK),
    pack('✔', CHECK),
    pack('✅', CHECK),
    pack('✗', CROSS),
    pack('✘', CROSS),
    pack('✖', CROSS),
    pack('❌', CROSS),
    pack('●', b"..... .###. ##### ##### ##### .###. ....."),
    pack('○', b"..... .###. #...# #...# #...# .###. ....."),
    pack('•', b"..... ..... .###. .###. .###. ..... ....."),
    pack('■', b"..... ##### ##### ##### ##### ##### ....."),
    pack('…', b"..... ..... ..... ..... ..... ..... #.#.#"),
    pack('–', DASH),
    pack('—', DASH),
    pack('’', b"..#.. ..#.. .#... ..... ..... ..... ....."),
];

const fn pack(character: char, picture: Picture) -> (u16, [u8; WIDTH as usize]) {
    let (mut columns, mut index) = ([0; WIDTH as usize], 0);
    while index < picture.len() {
        if picture[index] == b'#' {
            columns[index % 6] |= 1 << (index / 6);
        }
        index += 1;
    }
    (character as u16, columns)
}

/// Returns whether the character is one of them.
#[inline(never)]
pub(super) fn draw(character: char, width: u32, height: u32, slot: &mut Slot<'_>) -> bool {
    let Some((_, columns)) = SYMBOLS.iter().find(|(code, _)| u32::from(*code) == character.into())
    else {
        return false;
    };
    // Whole multiples keep the strokes even. A smaller cell gets a squeezed picture.
    let scale = small_quotient(width, WIDTH).min(small_quotient(height, HEIGHT)).max(1);
    let (across, down) = ((WIDTH * scale).min(width), (HEIGHT * scale).min(height));
    let (left, top) = ((width - across) / 2, (height - down) / 2);
    for (x, column) in (0..).zip(columns) {
        let x = left + small_quotient(x * across, WIDTH);
        for y in (0..HEIGHT).filter(|y| column >> y & 1 != 0) {
            slot.fill(x, top + small_quotient(y * down, HEIGHT), scale, scale);
        }
    }
    true
}
