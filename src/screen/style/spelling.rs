//! Writes a style as the parameters of an SGR.

use core::fmt;

use crate::screen::{Color, Style, Underline};

/// It starts with a reset, and has xterm's order.
pub(in crate::screen) struct Sgr {
    pub(in crate::screen) style: Style,
    pub(in crate::screen) underline_color: Color,
    /// xterm reports colours with colons, but more terminals read them with semicolons.
    pub(in crate::screen) has_colons: bool,
}

impl fmt::Display for Sgr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let style = self.style;
        let underline = match style.underline() {
            None | Some(Underline::Double) => "",
            Some(Underline::Single) => ";4",
            Some(Underline::Curly) => ";4:3",
            Some(Underline::Dotted) => ";4:4",
            Some(Underline::Dashed) => ";4:5",
        };
        let attributes = [
            (true, "0"),
            (style.is_bold(), ";1"),
            (true, underline),
            (style.is_blinking(), ";5"),
            (style.is_inverse(), ";7"),
            (style.is_hidden(), ";8"),
            (style.is_faint(), ";2"),
            (style.is_italic(), ";3"),
            (style.is_struck_through(), ";9"),
            (style.underline() == Some(Underline::Double), ";21"),
        ];
        attributes
            .iter()
            .filter(|(is_set, _)| *is_set)
            .try_for_each(|(_, text)| f.write_str(text))?;
        for (color, base) in
            [(style.foreground(), 30), (style.background(), 40), (self.underline_color, 50)]
        {
            // A terminal that does not know 58 would read what follows semicolons as attributes.
            let (then, space) = if self.has_colons || base == 50 { (":", ":") } else { (";", "") };
            match color {
                Color::Default => {}
                Color::Indexed(index @ ..8) if base < 50 => write!(f, ";{}", base + index)?,
                Color::Indexed(index @ ..16) if base < 50 => write!(f, ";{}", base + 52 + index)?,
                Color::Indexed(index) => write!(f, ";{}{then}5{then}{index}", base + 8)?,
                Color::Rgb(red, green, blue) => {
                    write!(f, ";{}{then}2{space}{then}{red}{then}{green}{then}{blue}", base + 8)?
                }
            }
        }
        Ok(())
    }
}
