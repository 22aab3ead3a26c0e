//! The columns that a character takes, and DEC line drawing.

mod compact;

use unicode_width::UnicodeWidthChar;

/// unicode-width gives these no width, since they are part of a cluster or invisible: mostly spacing
/// marks, and also the soft hyphen and the Hangul fillers. Programs count with glibc's `wcwidth`,
/// which gives them columns. Each entry has the first character and the last, in ascending order.
#[rustfmt::skip]
const SPACING: &[(u32, u32)] = &[
    (0x00AD, 0x00AD), (0x0605, 0x0605), (0x070F, 0x070F), (0x0890, 0x0891), (0x08E2, 0x08E2),
    (0x09BE, 0x09BE), (0x09D7, 0x09D7), (0x0B3E, 0x0B3E), (0x0B57, 0x0B57), (0x0BBE, 0x0BBE),
    (0x0BD7, 0x0BD7), (0x0CC0, 0x0CC0), (0x0CC2, 0x0CC2), (0x0CC7, 0x0CCB), (0x0CD5, 0x0CD6),
    (0x0D3E, 0x0D3E), (0x0D4E, 0x0D4E), (0x0D57, 0x0D57), (0x0DCF, 0x0DCF), (0x0DDF, 0x0DDF),
    (0x1715, 0x1715), (0x1734, 0x1734), (0x1B35, 0x1B35), (0x1B3B, 0x1B3B), (0x1B3D, 0x1B3D),
    (0x1B43, 0x1B44), (0x1BAA, 0x1BAA), (0x1BF2, 0x1BF3), (0x302E, 0x302F), (0x3164, 0x3164),
    (0xA8FA, 0xA8FA), (0xA953, 0xA953), (0xA9C0, 0xA9C0), (0xFF9E, 0xFFA0),
    (0x1_11C0, 0x1_11C0), (0x1_11C2, 0x1_11C3), (0x1_1235, 0x1_1235), (0x1_133E, 0x1_133E),
    (0x1_134D, 0x1_134D), (0x1_1357, 0x1_1357), (0x1_14B0, 0x1_14B0), (0x1_14BD, 0x1_14BD),
    (0x1_15AF, 0x1_15AF), (0x1_16B6, 0x1_16B6), (0x1_1930, 0x1_1930), (0x1_193D, 0x1_193D),
    (0x1_193F, 0x1_193F), (0x1_1941, 0x1_1941), (0x1_1A84, 0x1_1A89), (0x1_1D46, 0x1_1D46),
    (0x1_6FF0, 0x1_6FF1), (0x1_D165, 0x1_D166), (0x1_D16D, 0x1_D172),
];

/// Common scripts of one width: the first character, the one after the last, and the width.
const UNIFORM: [(usize, usize, u8); 21] = [
    (0x0020, 0x0300, 1),
    (0x0370, 0x0480, 1),
    (0x0490, 0x0590, 1),
    (0x1E00, 0x2000, 1),
    (0x2010, 0x2020, 1),
    (0x2030, 0x2060, 1),
    (0x2100, 0x2310, 1),
    (0x2400, 0x25F0, 1),
    (0x2710, 0x2720, 1),
    (0x27C0, 0x2B10, 1),
    (0x3000, 0x3020, 2),
    (0x3040, 0x3090, 2),
    (0x30A0, 0x3100, 2),
    (0x3400, 0xA000, 2),
    (0xAC00, 0xD7A0, 2),
    (0xE000, 0xF900, 1),
    (0xFF10, 0xFF60, 2),
    (0x1_F300, 0x1_F320, 2),
    (0x1_F400, 0x1_F430, 2),
    (0x1_F450, 0x1_F4F0, 2),
    (0x1_F600, 0x1_F650, 2),
];

/// The width that each block of 16 characters has in those scripts, or zero. Bare metal does without it.
static BLOCK_WIDTHS: [u8; 0x2000] = {
    let (mut widths, mut index) = ([0; 0x2000], 0);
    while index < UNIFORM.len() {
        let (mut code, end, width) = UNIFORM[index];
        while code < end {
            widths[code / 16] = width;
            code += 16;
        }
        index += 1;
    }
    widths
};

/// 1 or 2 for a character of a common script, else 0.
#[inline]
pub(crate) fn common_width(code: u32) -> usize {
    BLOCK_WIDTHS.get(code as usize / 16).map_or(0, |&width| width.into())
}

/// The columns that a character takes: 0, 1 or 2.
#[inline]
pub(crate) fn width(character: char) -> usize {
    if crate::BARE_METAL { compact::width(character) } else { width_from_unicode(character) }
}

/// unicode-width's answer, corrected where glibc differs.
fn width_from_unicode(character: char) -> usize {
    match (character.width(), character) {
        (Some(0), _) if !is_spacing(character) => 0,
        (Some(0), '\u{302E}'..='\u{3164}' | '\u{16FF0}'..='\u{16FF1}') => 2,
        // glibc gives these joiners and annotation marks no column.
        (_, '\u{2D7F}' | '\u{FFF9}'..='\u{FFFB}' | '\u{13430}'..='\u{13438}') => 0,
        // This Khmer sign is measured as the two letters that it stands for.
        (_, '\u{17A4}') => 1,
        // The first is unassigned, at the start of the hiragana. The others are numbers in squares.
        (_, '\u{3040}' | '\u{3248}'..='\u{324F}') | (Some(2), _) => 2,
        _ => 1,
    }
}

/// Whether a character takes columns although unicode-width counts none for it.
pub(crate) fn is_spacing(character: char) -> bool {
    let code = u32::from(character);
    // The commonest marks need no search.
    if matches!(code, 0x0300..0x0600 | 0x2000..0x3000 | 0xFE00..0xFF00) {
        return false;
    }
    let next = SPACING.partition_point(|&(_, last)| last < code);
    SPACING.get(next).is_some_and(|&(first, _)| first <= code)
}

/// DEC Special Graphics, which replaces `_` to `~`.
pub(super) fn line_drawing(character: char) -> char {
    const GRAPHICS: [char; 32] = [
        ' ', '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼', '⎺', '⎻',
        '─', '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
    ];
    let index = (character as usize).wrapping_sub('_' as usize);
    GRAPHICS.get(index).copied().unwrap_or(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_common_widths_agrees_on_every_character() {
        for character in ' '..=char::MAX {
            assert!(
                [0, width(character)].contains(&common_width(character.into())),
                "{character:?}"
            );
        }
        assert_eq!(
            ['\u{AD}', '\u{9BE}', '\u{301}', '\u{200D}', '\u{17D8}', '🦀'].map(width),
            [1, 1, 0, 0, 1, 2]
        );
    }
}
