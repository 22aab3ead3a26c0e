//! Writes a style as the parameters of an SGR.

use core::fmt;
use core::ops::Deref;

use crate::screen::{Color, Style, Underline};

/// Every attribute and three colours take 73 bytes, and the sequence three more.
const LONGEST: usize = 80;

/// It starts with a reset, and has xterm's order.
pub(in crate::screen) struct Sgr {
    pub(in crate::screen) style: Style,
    pub(in crate::screen) underline_color: Color,
    /// xterm reports colours with colons, but more terminals read them with semicolons.
    pub(in crate::screen) has_colons: bool,
}

impl Sgr {
    /// The parameters, with some bytes before and after them. A dump has one of these for each change
    /// of style, so they are not formatted with `write!`, which takes several times as long.
    pub(in crate::screen) fn between(&self, before: &str, after: &str) -> Spelling {
        let (style, mut text) = (self.style, Spelling { bytes: [0; LONGEST], len: 0 });
        text.add(before);
        text.add("0");
        let underline = match style.underline() {
            None | Some(Underline::Double) => "",
            Some(Underline::Single) => ";4",
            Some(Underline::Curly) => ";4:3",
            Some(Underline::Dotted) => ";4:4",
            Some(Underline::Dashed) => ";4:5",
        };
        let attributes = [
            (style.is_bold(), ";1"),
            (!underline.is_empty(), underline),
            (style.is_blinking(), ";5"),
            (style.is_inverse(), ";7"),
            (style.is_hidden(), ";8"),
            (style.is_faint(), ";2"),
            (style.is_italic(), ";3"),
            (style.is_struck_through(), ";9"),
            (style.underline() == Some(Underline::Double), ";21"),
        ];
        attributes.iter().filter(|(is_set, _)| *is_set).for_each(|(_, code)| text.add(code));
        for (color, base) in
            [(style.foreground(), 30), (style.background(), 40), (self.underline_color, 50)]
        {
            // A terminal that does not know 58 would read what follows semicolons as attributes.
            let then = if self.has_colons || base == 50 { b':' } else { b';' };
            match color {
                Color::Default => {}
                Color::Indexed(index @ ..8) if base < 50 => text.add_number(b';', base + index),
                Color::Indexed(index @ ..16) if base < 50 => {
                    text.add_number(b';', base + 52 + index)
                }
                Color::Indexed(index) => {
                    text.add_number(b';', base + 8);
                    [5, index].into_iter().for_each(|number| text.add_number(then, number));
                }
                Color::Rgb(red, green, blue) => {
                    text.add_number(b';', base + 8);
                    text.add(if then == b':' { ":2:" } else { ";2" });
                    [red, green, blue].into_iter().for_each(|number| text.add_number(then, number));
                }
            }
        }
        text.add(after);
        text
    }
}

impl fmt::Display for Sgr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.between("", ""))
    }
}

/// An SGR as text.
pub(in crate::screen) struct Spelling {
    bytes: [u8; LONGEST],
    len: usize,
}

impl Spelling {
    #[inline]
    fn add(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.add_byte(byte));
    }

    #[inline]
    fn add_number(&mut self, separator: u8, number: u8) {
        // A Cortex-M0 cannot divide, and for a byte these products give the same quotients.
        let hundreds = ((u32::from(number) * 41) >> 12) as u8;
        let tens = ((u32::from(number) * 205) >> 11) as u8;
        self.add_byte(separator);
        for (digit, least) in [(hundreds, 100), (tens - 10 * hundreds, 10), (number - 10 * tens, 0)]
        {
            self.add_byte(b'0' + digit);
            self.len -= usize::from(number < least);
        }
    }

    #[inline]
    fn add_byte(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }
}

impl Deref for Spelling {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(&self.bytes[..self.len]).unwrap_or_default()
    }
}
