//! The characters that are drawn without a font, because they must fill their cell or join up.

use super::canvas::Slot;
use super::lines;
use crate::screen::block;

/// No character before this one is a shape.
pub(super) const FIRST: char = '⎺';

/// For `▖` to `▟`: a bit for each quarter, from the upper left in reading order.
const QUADRANTS: [u8; 10] =
    [0b0100, 0b1000, 0b0001, 0b1101, 0b1001, 0b0111, 0b1011, 0b0010, 0b0110, 0b1110];

/// Returns whether the character is a shape.
#[inline(never)]
pub(super) fn draw(character: char, width: u32, height: u32, slot: &mut Slot<'_>) -> bool {
    let after = |first: char| u32::from(character) - u32::from(first);
    match character {
        // DEC's scan lines 1, 3, 7 and 9. The fifth is `─`.
        '⎺'..='⎽' => {
            let quarters = after('⎺') + after('⎺') / 2;
            slot.fill(0, (height * quarters / 4).min(height - 1), width, 1);
        }
        '─'..='╿' => lines::draw(character, width, height, slot),
        '░'..='▓' => draw_shade(character, width, height, slot),
        '▔' => slot.fill(0, 0, width, height.div_ceil(8)),
        '▕' => slot.fill(width - width.div_ceil(8), 0, width, height),
        '▖'..='▟' => {
            let quadrants = QUADRANTS[after('▖') as usize];
            for quadrant in (0..4).filter(|quadrant| quadrants >> quadrant & 1 != 0) {
                let [left, across] = part(width, quadrant % 2, 1);
                let [top, down] = part(height, quadrant / 2, 1);
                slot.fill(left, top, across, down);
            }
        }
        '⠀'..='⣿' => draw_braille(after('⠀'), width, height, slot),
        _ => {
            let Some([left, top, across, down]) = block(character, width, height) else {
                return false;
            };
            slot.fill(left, top, across, down);
        }
    }
    true
}

/// The start and the length of one of the parts that `halvings` cut a length into.
fn part(length: u32, index: u32, halvings: u32) -> [u32; 2] {
    let (start, end) = ((length * index) >> halvings, (length * (index + 1)) >> halvings);
    [start, end - start]
}

fn draw_shade(character: char, width: u32, height: u32, slot: &mut Slot<'_>) {
    for y in 0..height {
        for x in 0..width {
            let is_in_quarter = y % 2 == 0 && x % 2 == y / 2 % 2;
            let is_set = match character {
                '░' => is_in_quarter,
                '▒' => x % 2 == y % 2,
                _ => !is_in_quarter,
            };
            if is_set {
                slot.fill(x, y, 1, 1);
            }
        }
    }
}

fn draw_braille(dots: u32, width: u32, height: u32, slot: &mut Slot<'_>) {
    // Unicode counts down three dots on the left and three on the right, and then the bottom row.
    const PLACES: [[u8; 2]; 8] = [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [1, 2], [0, 3], [1, 3]];
    let size = [(width / 2).saturating_sub(1).max(1), (height / 4).saturating_sub(1).max(1)];
    let [across, down] = size.map(|length| length.min(width.div_ceil(4)));
    for (dot, &[column, row]) in PLACES.iter().enumerate() {
        if dots >> dot & 1 != 0 {
            let [left, room_across] = part(width, column.into(), 1);
            let [top, room_down] = part(height, row.into(), 2);
            let centred = |room: u32, length: u32| room.saturating_sub(length) / 2;
            slot.fill(
                left + centred(room_across, across),
                top + centred(room_down, down),
                across,
                down,
            );
        }
    }
}
