//! Draws the cells that have changed on any embedded-graphics target.
//!
//! ```
//! use embedded_graphics::mock_display::MockDisplay;
//! use embedded_graphics::mono_font::ascii::FONT_6X10;
//! use embedded_graphics::pixelcolor::Rgb565;
//! use glasstty::graphics::{Painter, Panel};
//! use glasstty::scanner::Scanner;
//! use glasstty::screen::{Cell, Options, Screen, Size};
//!
//! let mut display = MockDisplay::<Rgb565>::new();
//! # display.set_allow_overdraw(true);
//! let mut screen = Screen::new([Cell::BLANK; 128], Size::new(6, 10), Options::FIRMWARE);
//! let mut painter = Painter::new(&FONT_6X10);
//! Scanner::new().feed(b"\x1b[32mready", &mut screen.sink(&mut ())?);
//! let mut panel = Panel::new(display);
//! painter.draw(&mut screen, &mut panel, core::time::Duration::ZERO)?;
//! assert!(!screen.row(0).unwrap().has_changed());
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```

mod brush;
mod canvas;
mod fonts;
mod frame;
mod image;
mod line_looks;
mod lines;
mod look;
mod panel;
mod selected;
mod shapes;
mod source;
mod symbols;
mod timing;

pub use panel::{Panel, memory_words};
pub use source::Source;

use core::ops::Range;
use core::time::Duration;

use embedded_graphics::mono_font::MonoFont;
use embedded_graphics::prelude::DrawTarget;

use crate::screen::Position;
use crate::storage::Storage;
use fonts::Fonts;
use frame::Shown;
use selected::Selected;
use timing::{Blink, Patience};

/// Draws one screen, console or terminal on one display, from its top left corner.
///
/// A cell is as large as a character of the font. Lines, blocks, shades and braille are drawn as
/// shapes. So are common arrows and symbols that the fonts lack; any other is a hollow box. Combining marks, italics and
/// blinking text are not shown. If the display would show the ink and the paper of a cell in one
/// colour although they differ, the ink is made lighter or darker until it does not.
#[derive(Clone, Debug)]
pub struct Painter<'a> {
    fonts: Fonts<'a>,
    shown: Shown,
    blink: Blink,
    patience: Patience,
    selected: Selected,
}

impl<'a> Painter<'a> {
    /// A painter whose first call draws everything.
    pub const fn new(font: &'a MonoFont<'a>) -> Self {
        Self {
            fonts: Fonts::new(font),
            shown: Shown::UNKNOWN,
            blink: Blink::STEADY,
            patience: Patience::FULL,
            selected: Selected(None),
        }
    }

    /// Draws bold text in this font. Without one, bold is the regular font with thicker strokes.
    /// In cells under 8 pixels wide, `m`, `w`, `M`, `N` and `W` have no room for those, and stay as they are.
    #[must_use]
    pub const fn with_bold_font(mut self, font: &'a MonoFont<'a>) -> Self {
        self.fonts.set_bold(font);
        self
    }

    /// Draws in this font what the regular one lacks. It stands on the same baseline, and is cut to
    /// the cell, or for a wide character to two.
    #[must_use]
    pub const fn with_fallback_font(mut self, font: &'a MonoFont<'a>) -> Self {
        self.fonts.set_fallback(font);
        self
    }

    /// Has these cells drawn in inverse from now on. To show a terminal's selection, pass its
    /// [`selected_cells`](crate::terminal::Terminal::selected_cells) before each drawing.
    pub fn set_selection(&mut self, cells: Option<Range<Position>>) {
        self.selected = Selected(cells);
    }

    /// Draws the cells that have changed, and forgets the changes. After an error the next call
    /// draws everything.
    ///
    /// `now` is the time since any fixed moment. It makes the cursor blink if the program has asked
    /// for that. During a synchronized update nothing is drawn; after [`LONGEST_UPDATE`](crate::screen::LONGEST_UPDATE)
    /// the painter abandons the update.
    pub fn draw<D: DrawTarget>(
        &mut self,
        source: &mut impl Source,
        panel: &mut Panel<D, impl Storage<u32>>,
        now: Duration,
    ) -> Result<(), D::Error> {
        if panel.take_is_new() {
            self.shown = Shown::UNKNOWN;
        }
        let screen = source.screen();
        if self.patience.waits_at(screen.modes().synchronized_output, now) {
            return Ok(());
        }
        self.blink.advance(screen, now);
        source.screen_mut().abandon_update();
        self.fonts.study();
        frame::draw(
            source,
            panel,
            &self.fonts,
            &mut self.shown,
            self.blink.is_lit,
            &self.selected,
        )?;
        source.forget_changes();
        Ok(())
    }

    /// When to [`draw`](Self::draw) again even if nothing changes: for the cursor to blink, or to
    /// give up on a synchronized update.
    pub fn deadline(&self) -> Option<Duration> {
        self.patience.deadline().or(self.blink.deadline())
    }
}
