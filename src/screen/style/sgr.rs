//! SGR, which sets a style.

use super::{
    BLINK, BOLD, FAINT, HIDDEN, INDEXED, INVERSE, ITALIC, PROTECTED, RGB, STRIKETHROUGH, Style,
    UNDERLINE, paint, underline,
};
use crate::BARE_METAL;
use crate::scanner::Csi;

/// What a code does to a style's words.
#[derive(Clone, Copy)]
struct Change {
    kept: [u32; 2],
    set: [u32; 2],
}

/// For each code. A table takes no branch that the CPU could guess wrong. Not for bare metal.
static CHANGES: [Change; 108] = {
    let (mut changes, mut code) = ([Change { kept: [!0; 2], set: [0; 2] }; 108], 0);
    while code < changes.len() {
        apply_alone(&mut changes[code].kept, code as u32);
        apply_alone(&mut changes[code].set, code as u32);
        code += 1;
    }
    changes
};

/// `None` for a code that takes arguments or needs an extension.
#[inline]
fn change_of(code: u16) -> Option<&'static Change> {
    const NOT_ALONE: u64 = 1 << 21 | 1 << 38 | 1 << 48 | 1 << 58;
    CHANGES.get(usize::from(code)).filter(|_| NOT_ALONE >> code.min(63) & 1 == 0)
}

impl Style {
    /// Returns whether there was an underline's shape or colour, which this leaves out.
    /// Most sequences have one or two codes, or set one colour or both, and need no loop.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub(in crate::screen) fn apply_sgr(&mut self, csi: Csi<'_>) -> bool {
        let word = |code: u16| usize::from(code >= 40);
        match *csi.values() {
            _ if csi.colons() != 0 => return self.apply_any(csi.values(), csi.colons()),
            [code] if !BARE_METAL => match change_of(code) {
                Some(change) => self.change(change),
                None => return self.apply_any(&[code], 0),
            },
            [first, second] if !BARE_METAL => match (change_of(first), change_of(second)) {
                (Some(first), Some(second)) => {
                    self.change(first);
                    self.change(second);
                }
                _ => return self.apply_any(&[first, second], 0),
            },
            [] | [0] => self.0 = [0, self.0[1] & PROTECTED],
            [code @ 30..=37] => paint(&mut self.0[0], INDEXED | u32::from(code - 30)),
            [code @ (39 | 49)] => paint(&mut self.0[word(code)], 0),
            [code @ (38 | 48), 5, index] => {
                paint(&mut self.0[word(code)], INDEXED | u32::from(index as u8))
            }
            [code @ (38 | 48), 2, red, green, blue] => {
                paint(&mut self.0[word(code)], rgb([red, green, blue]));
            }
            [38, 2, red, green, blue, 48, 2, back_red, back_green, back_blue] if !BARE_METAL => {
                paint(&mut self.0[0], rgb([red, green, blue]));
                paint(&mut self.0[1], rgb([back_red, back_green, back_blue]));
            }
            _ => return self.apply_any(csi.values(), 0),
        }
        false
    }

    #[inline]
    fn change(&mut self, Change { kept, set }: &Change) {
        self.0 = [self.0[0] & kept[0] | set[0], self.0[1] & kept[1] | set[1]];
    }

    #[inline(never)]
    pub(in crate::screen) fn apply_any(&mut self, mut values: &[u16], mut joined: u32) -> bool {
        if values.is_empty() {
            values = &[0];
        }
        let mut has_more = false;
        while let [code, rest @ ..] = values {
            let mut taken = 0;
            while joined >> taken & 1 != 0 && taken < rest.len() {
                taken += 1;
            }
            let subs = &rest[..taken];
            if let 38 | 48 | 58 = code {
                let (color, color_len) = extended_color(subs, rest);
                taken = color_len;
                match (code, color) {
                    (38, Some(color)) => paint(&mut self.0[0], color),
                    (48, Some(color)) => paint(&mut self.0[1], color),
                    _ => has_more = true,
                }
            } else {
                let code = if let (4, [0, ..]) = (code, subs) { 24 } else { *code };
                has_more |= code == 21 || (code == 4 && !subs.is_empty());
                apply_alone(&mut self.0, code.into());
            }
            values = rest.get(taken..).unwrap_or_default();
            joined = joined >> 1 >> taken;
        }
        has_more
    }
}

/// Applies a code that takes no arguments.
#[inline(always)]
const fn apply_alone([foreground, background]: &mut [u32; 2], code: u32) {
    match code {
        0 => {
            *foreground = 0;
            *background &= PROTECTED;
        }
        1 => *foreground |= BOLD,
        2 => *foreground |= FAINT,
        3 => *foreground |= ITALIC,
        4 | 21 => underline(foreground, 1),
        5 => *background |= BLINK,
        7 => *background |= INVERSE,
        8 => *background |= HIDDEN,
        9 => *background |= STRIKETHROUGH,
        22 => *foreground &= !(BOLD | FAINT),
        23 => *foreground &= !ITALIC,
        24 => *foreground &= !UNDERLINE,
        25 => *background &= !BLINK,
        27 => *background &= !INVERSE,
        28 => *background &= !HIDDEN,
        29 => *background &= !STRIKETHROUGH,
        30..=37 => paint(foreground, INDEXED | (code - 30)),
        39 => paint(foreground, 0),
        40..=47 => paint(background, INDEXED | (code - 40)),
        49 => paint(background, 0),
        90..=97 => paint(foreground, INDEXED | (code - 82)),
        100..=107 => paint(background, INDEXED | (code - 92)),
        _ => {}
    }
}

#[inline]
fn rgb([red, green, blue]: [u16; 3]) -> u32 {
    RGB | u32::from_be_bytes([0, red as u8, green as u8, blue as u8])
}

/// The colour after 38, 48 or 58, and how many values it takes. Missing ones count as zero.
pub(in crate::screen) fn extended_color(subs: &[u16], rest: &[u16]) -> (Option<u32>, usize) {
    let byte =
        |values: &[u16], index: usize| u32::from(values.get(index).map_or(0, |&value| value as u8));
    // `rgb` does the same, but takes more flash here.
    let direct =
        |values: &[u16]| Some(RGB | byte(values, 0) << 16 | byte(values, 1) << 8 | byte(values, 2));
    match (subs, rest) {
        ([], [2, values @ ..]) => (direct(values), 4),
        ([], [5, values @ ..]) => (Some(INDEXED | byte(values, 0)), 2),
        ([], _) => (None, 4),
        // Many programs leave out the colour space that should come first.
        ([2, values @ ..], _) if values.len() == 3 => (direct(values), 4),
        ([2, _, values @ ..], _) => (direct(values), subs.len()),
        ([5, values @ ..], _) => (Some(INDEXED | byte(values, 0)), subs.len()),
        _ => (None, subs.len()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scanner::{Flow, Scanner, Sink};

    struct Both(Style);

    impl Sink for Both {
        fn csi(&mut self, csi: Csi<'_>) -> Flow {
            let mut plain = self.0;
            let (has_more, expected) = (self.0.apply_sgr(csi), plain.apply_any(csi.values(), 0));
            assert_eq!((self.0.0, has_more), (plain.0, expected), "{:?}", csi.values());
            Flow::Continue
        }
    }

    #[test]
    fn the_short_ways_agree_with_the_loop() {
        use core::fmt::Write;
        for (first, second) in (0..112 * 112).map(|both| (both / 112, both % 112)) {
            let mut text = heapless::String::<128>::new();
            write!(text, "\x1b[1;2;3;4;5;7;8;9m\x1b[38;2;{first};2;3;48;2;4;5;{second}m").unwrap();
            write!(text, "\x1b[{first};{second}m\x1b[{first}m").unwrap();
            Scanner::new().feed(text.as_bytes(), &mut Both(Style([0, PROTECTED])));
        }
    }
}
