//! Box-drawing lines, which must meet those of the next cell whatever the font.

use super::canvas::{Slot, Stroke, small_quotient};

/// The characters that have an arm from the middle to the left, right, top and bottom edge: for
/// each edge those with a light, a heavy and a double one.
const WITH_ARM: [[&str; 3]; 4] = [
    ["─┄┈┐┒┘┚┤┦┧┨┬┮┰┲┴┶┸┺┼┾╀╁╂╄╆╊╌╖╜╢╥╨╫╮╯╴╼", "━┅┉┑┓┙┛┥┩┪┫┭┯┱┳┵┷┹┻┽┿╃╅╇╈╉╋╍╸╾", "═╕╗╛╝╡╣╤╦╧╩╪╬"],
    ["─┄┈┌┎└┖├┞┟┠┬┭┰┱┴┵┸┹┼┽╀╁╂╃╅╉╌╓╙╟╥╨╫╭╰╶╾", "━┅┉┍┏┕┗┝┡┢┣┮┯┲┳┶┷┺┻┾┿╄╆╇╈╊╋╍╺╼", "═╒╔╘╚╞╠╤╦╧╩╪╬"],
    ["│┆┊└┕┘┙├┝┟┢┤┥┧┪┴┵┶┷┼┽┾┿╁╅╆╈╎╘╛╞╡╧╪╯╰╵╽", "┃┇┋┖┗┚┛┞┠┡┣┦┨┩┫┸┹┺┻╀╂╃╄╇╉╊╋╏╹╿", "║╙╚╜╝╟╠╢╣╨╩╫╬"],
    ["│┆┊┌┍┐┑├┝┞┡┤┥┦┩┬┭┮┯┼┽┾┿╀╃╄╇╎╒╕╞╡╤╪╭╮╷╿", "┃┇┋┎┏┒┓┟┠┢┣┧┨┪┫┰┱┲┳╁╂╅╆╈╉╊╋╏╻╽", "║╓╔╖╗╟╠╢╣╥╦╫╬"],
];

const NONE: u8 = 0;
const LIGHT: u8 = 1;
const HEAVY: u8 = 2;
const DOUBLE: u8 = 3;

/// For each character from U+2500 on, the weights of its four arms in two bits each.
const ARMS: [u8; 128] = {
    let (mut arms, mut list) = ([0; 128], 0);
    while list < 12 {
        let (edge, weight) = (list / 3, list % 3);
        let mut utf8 = WITH_ARM[edge][weight].as_bytes();
        while let [_, high, low, rest @ ..] = utf8 {
            arms[((*high & 1) << 6 | *low & 0x3F) as usize] |= (weight as u8 + 1) << (2 * edge);
            utf8 = rest;
        }
        list += 1;
    }
    arms
};

/// Draws a character from `─` to `╿`.
pub(super) fn draw(character: char, width: u32, height: u32, slot: &mut Slot<'_>) {
    let arms = ARMS[character as usize % ARMS.len()];
    let figure = Figure { arms, size: [width, height] };
    // A double line is a broad one with its middle taken out, which also opens its junctions.
    for (weight, is_gap) in [(DOUBLE, false), (DOUBLE, true), (LIGHT, false), (HEAVY, false)] {
        for edge in (0..4).filter(|&edge| figure.weight(edge) == weight) {
            let [left, top, across, down] = figure.arm(edge, is_gap);
            slot.paint(left, top, across, down, if is_gap { Stroke::Clear } else { Stroke::Set });
        }
    }
    let dashes = match character {
        '╌'..='╏' => 2,
        '┄'..='┇' => 3,
        '┈'..='┋' => 4,
        _ => 0,
    };
    for dash in 1..=dashes {
        let is_upright = figure.weight(0) == NONE;
        let end = small_quotient(figure.size[usize::from(is_upright)] * dash, dashes);
        let [left, top, across, down] = match is_upright {
            true => [0, end.saturating_sub(1), width, 1],
            false => [end.saturating_sub(1), 0, 1, height],
        };
        slot.paint(left, top, across, down, Stroke::Clear);
    }
    match character {
        '╭'..='╰' => slot.paint(width / 2, height / 2, 1, 1, Stroke::Clear),
        '╱'..='╳' => draw_diagonals(character, width, height, slot),
        _ => {}
    }
}

fn draw_diagonals(character: char, width: u32, height: u32, slot: &mut Slot<'_>) {
    let steps = width.max(height);
    for step in 0..steps {
        let along = |length: u32| small_quotient((2 * step + 1) * length, 2 * steps);
        let (x, y) = (along(width), along(height));
        if character != '╱' {
            slot.fill(x, y, 1, 1);
        }
        if character != '╲' {
            slot.fill(width - 1 - x, y, 1, 1);
        }
    }
}

struct Figure {
    arms: u8,
    size: [u32; 2],
}

impl Figure {
    fn weight(&self, edge: usize) -> u8 {
        self.arms >> (2 * edge) & 3
    }

    /// The pixels that a line of this weight has before its middle one, and after it.
    fn breadth(&self, weight: u8) -> [u32; 2] {
        match weight {
            DOUBLE => [1, 1],
            HEAVY => [1, u32::from(self.size[0] >= 8)],
            _ => [0, 0],
        }
    }

    /// The rectangle of an arm, or of the gap within a double one.
    fn arm(&self, edge: usize, is_gap: bool) -> [u32; 4] {
        let is_upright = edge >= 2;
        let [width, height] = self.size;
        let (length, span) = if is_upright { (height, width) } else { (width, height) };
        let crossing = [self.weight(edge ^ 2), self.weight(edge ^ 3)];
        let breadth = |weight: u8| self.breadth(if is_gap { NONE } else { weight });
        // It reaches across the lines that it meets, but stops at the near one of a double line that passes by.
        let [mut before, mut after] =
            breadth(crossing[0].max(crossing[1])).map(|pixels| pixels as i32);
        if crossing == [DOUBLE; 2] && self.weight(edge) == LIGHT && self.weight(edge ^ 1) == NONE {
            before = -1;
            after = -1;
        }
        let (start, end) = match edge % 2 {
            0 => (0, (length / 2 + 1).saturating_add_signed(after)),
            _ => ((length / 2).saturating_add_signed(-before), length),
        };
        let [before, after] = breadth(self.weight(edge));
        let (side, thickness) = ((span / 2).saturating_sub(before), before + 1 + after);
        let length = end.saturating_sub(start);
        if is_upright { [side, start, thickness, length] } else { [start, side, length, thickness] }
    }
}
