//! How many columns a character takes.

use unicode_width::UnicodeWidthChar;

/// unicode-width gives the soft hyphen and these spacing marks no width, since they are part of a
/// cluster. Programs count with `wcwidth`, which gives them a column.
const SPACING: &[(u16, u16)] = &[
    (0x00AD, 0x00AD),
    (0x09BE, 0x09BE),
    (0x09D7, 0x09D7),
    (0x0B3E, 0x0B3E),
    (0x0B57, 0x0B57),
    (0x0BBE, 0x0BBE),
    (0x0BD7, 0x0BD7),
    (0x0CC0, 0x0CC0),
    (0x0CC2, 0x0CC2),
    (0x0CC7, 0x0CCB),
    (0x0CD5, 0x0CD6),
    (0x0D3E, 0x0D3E),
    (0x0D4E, 0x0D4E),
    (0x0D57, 0x0D57),
    (0x0DCF, 0x0DCF),
    (0x0DDF, 0x0DDF),
    (0x1B35, 0x1B35),
    (0x1B3B, 0x1B3B),
    (0x1B3D, 0x1B3D),
    (0x1B43, 0x1B44),
    (0x1BAA, 0x1BAA),
    (0x1BF2, 0x1BF3),
    (0xA953, 0xA953),
    (0xA9C0, 0xA9C0),
    (0xFF9E, 0xFF9F),
];

/// 0, 1 or 2.
pub(super) fn width(character: char) -> usize {
    match character {
        ..'\u{AD}' | '\u{2500}'..'\u{25A0}' => 1,
        '\u{4E00}'..='\u{9FFF}' => 2,
        _ => match character.width() {
            Some(0) => usize::from(is_spacing(character)),
            // Two Khmer signs are measured as the letters that they stand for.
            Some(2) if character != '\u{17A4}' => 2,
            _ => 1,
        },
    }
}

fn is_spacing(character: char) -> bool {
    let code = u32::from(character);
    let is_candidate = !matches!(code, 0x0300..0x0900 | 0x2000..0xA000 | 0xFE00..0xFF00);
    is_candidate
        && SPACING.iter().any(|&(first, last)| (first.into()..=last.into()).contains(&code))
}

/// DEC Special Graphics, which replaces `` ` `` to `~`.
pub(super) fn line_drawing(character: char) -> char {
    const GRAPHICS: [char; 31] = [
        '◆', '▒', '␉', '␌', '␍', '␊', '°', '±', '␤', '␋', '┘', '┐', '┌', '└', '┼', '⎺', '⎻', '─',
        '⎼', '⎽', '├', '┤', '┴', '┬', '│', '≤', '≥', 'π', '≠', '£', '·',
    ];
    let index = (character as usize).wrapping_sub('`' as usize);
    GRAPHICS.get(index).copied().unwrap_or(character)
}
