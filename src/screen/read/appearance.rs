//! What any renderer needs besides a font: colours, and the characters that must join up.

use crate::screen::{Glyph, Style};

impl Style {
    /// The ink and the paper, given what its two colours look like.
    pub(in crate::screen) fn paint(self, foreground: [u8; 3], background: [u8; 3]) -> [[u8; 3]; 2] {
        let (mut ink, paper) =
            if self.is_inverse() { (background, foreground) } else { (foreground, background) };
        if self.is_faint() {
            ink = [0, 1, 2].map(|channel| ink[channel].midpoint(paper[channel]));
        }
        [ink, paper]
    }
}

impl Glyph {
    /// For a light line or a block: the rectangles that draw it in a cell of this many pixels, each
    /// as left, top, width and height. Unlike a font's, they meet those of the next cell.
    pub fn rectangles(
        &self,
        width: u32,
        height: u32,
    ) -> Option<impl Iterator<Item = [u32; 4]> + use<>> {
        let character = self.lone_char()?;
        let (x, y) = (width / 2, height / 2);
        if !('─'..='▐').contains(&character) {
            return None;
        }
        let arm = |characters: &str, rectangle| {
            characters.chars().any(|other| other == character).then_some(rectangle)
        };
        let shapes = [
            block(character, width, height),
            arm("─┐┘┤┬┴┼╮╯╴", [0, y, x + 1, 1]),
            arm("─┌└├┬┴┼╭╰╶", [x, y, width - x, 1]),
            arm("│└┘├┤┴┼╰╯╵", [x, 0, 1, y + 1]),
            arm("│┌┐├┤┬┼╭╮╷", [x, y, 1, height - y]),
        ];
        shapes.iter().any(Option::is_some).then(|| shapes.into_iter().flatten())
    }
}

/// The rectangle of a block that fills its cell from one side.
pub(crate) fn block(character: char, width: u32, height: u32) -> Option<[u32; 4]> {
    let eighths = |of: u32, from: char| {
        let count = u32::from(character).abs_diff(from.into());
        of / 8 * count + (of % 8 * count).div_ceil(8)
    };
    match character {
        '▀' => Some([0, 0, width, height / 2]),
        '▁'..='█' => Some([0, height - eighths(height, '▀'), width, eighths(height, '▀')]),
        '▉'..='▏' => Some([0, 0, eighths(width, '▐'), height]),
        '▐' => Some([width / 2, 0, width - width / 2, height]),
        _ => None,
    }
}
