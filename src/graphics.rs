//! Draws the rows that have changed on any embedded-graphics target.
//!
//! ```
//! use embedded_graphics::mock_display::MockDisplay;
//! use embedded_graphics::mono_font::ascii::FONT_6X10;
//! use embedded_graphics::pixelcolor::Rgb565;
//! use glasstty::graphics::Painter;
//! use glasstty::scanner::Scanner;
//! use glasstty::screen::{Cell, Options, Screen, Size};
//!
//! let mut display = MockDisplay::<Rgb565>::new();
//! # display.set_allow_overdraw(true);
//! let mut screen = Screen::new([Cell::BLANK; 128], Size::new(6, 10), Options::FIRMWARE);
//! let mut painter = Painter::new(&FONT_6X10);
//! Scanner::new().feed(b"\x1b[32mready", &mut screen.sink(&mut ())?);
//! painter.draw_screen(&mut screen, &mut display)?;
//! # Ok::<(), Box<dyn core::error::Error>>(())
//! ```

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{DrawTarget, Point, Size};
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::Baseline;
use embedded_graphics::text::renderer::TextRenderer;

use crate::screen::{Cell, Glyph, Position, Screen};
use crate::storage::Storage;
use crate::terminal::Terminal;

/// Heavy and double lines, each before the light one that stands in for it.
const LIGHTER: &str = "━─┃│┏┌┓┐┗└┛┘┣├┫┤┳┬┻┴╋┼═─║│╔┌╗┐╚└╝┘╠├╣┤╦┬╩┴╬┼";

/// Draws one screen or terminal on one display, from its top left corner.
///
/// A cell is as large as a character of the font. Lines and blocks are drawn as shapes, and a
/// character that the font lacks as a hollow box. Bold is drawn twice, a pixel apart; combining
/// marks, italics and blinking are not shown. The cursor is an inverted cell.
///
/// ```
/// use embedded_graphics::{mono_font::ascii::FONT_6X10, pixelcolor::Rgb565, prelude::DrawTarget};
/// use glasstty::{graphics::Painter, screen::Cell, terminal::Terminal};
///
/// fn show<D: DrawTarget<Color = Rgb565>>(
///     terminal: &mut Terminal<&mut [Cell], &mut [u8]>,
///     display: &mut D,
/// ) -> Result<(), D::Error> {
///     let mut painter = Painter::new(&FONT_6X10);
///     painter.draw_terminal(terminal, display)?;
///     // Nothing has changed, so this draws nothing.
///     painter.draw_terminal(terminal, display)
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Painter<'a> {
    font: &'a MonoFont<'a>,
    /// Whether the display shows the screen as it was when its changes were last forgotten.
    is_current: bool,
    cursor: Option<Position>,
}

impl<'a> Painter<'a> {
    /// A painter whose first call draws everything.
    pub const fn new(font: &'a MonoFont<'a>) -> Self {
        Self { font, is_current: false, cursor: None }
    }

    /// Draws the rows that have changed, and forgets the changes. After an error they are kept.
    pub fn draw_screen<D>(
        &mut self,
        screen: &mut Screen<impl Storage<Cell>>,
        target: &mut D,
    ) -> Result<(), D::Error>
    where
        D: DrawTarget<Color: From<Rgb888>>,
    {
        self.draw_changes(screen, target).map(|()| screen.forget_changes())
    }

    /// The same for a terminal's viewport. While that is anchored, each call draws all of it.
    pub fn draw_terminal<D>(
        &mut self,
        terminal: &mut Terminal<impl Storage<Cell>, impl Storage>,
        target: &mut D,
    ) -> Result<(), D::Error>
    where
        D: DrawTarget<Color: From<Rgb888>>,
    {
        let screen = terminal.screen();
        if terminal.anchor().is_none() || screen.is_alternate() {
            return self.draw_changes(screen, target).map(|()| terminal.forget_changes());
        }
        self.is_current = false;
        (0..).zip(terminal.viewport()).try_for_each(|(index, row)| {
            let cursor =
                visible_cursor(screen).filter(|cursor| Some(cursor.row) == row.screen_row());
            self.draw_row(index, row.glyphs(), cursor, screen, target)
        })
    }

    fn draw_changes<D>(
        &mut self,
        screen: &Screen<impl Storage<Cell>>,
        target: &mut D,
    ) -> Result<(), D::Error>
    where
        D: DrawTarget<Color: From<Rgb888>>,
    {
        // After an error, nobody knows what was drawn.
        let (was_current, cursor) = (core::mem::take(&mut self.is_current), visible_cursor(screen));
        for (index, row) in (0..).zip(screen.rows()) {
            let [before, now] =
                [self.cursor, cursor].map(|cursor| cursor.filter(|cursor| cursor.row == index));
            if !was_current || row.has_changed() || before != now {
                self.draw_row(index, row.glyphs(), now, screen, target)?;
            }
        }
        (self.is_current, self.cursor) = (true, cursor);
        Ok(())
    }

    fn draw_row<D>(
        &self,
        row: u16,
        mut glyphs: impl Iterator<Item = (u16, Glyph)>,
        cursor: Option<Position>,
        screen: &Screen<impl Storage<Cell>>,
        target: &mut D,
    ) -> Result<(), D::Error>
    where
        D: DrawTarget<Color: From<Rgb888>>,
    {
        let cell = self.font.character_size + Size::new(self.font.character_spacing, 0);
        glyphs.try_for_each(|(column, glyph)| {
            let mut colors = screen
                .colors(glyph.style())
                .map(|[red, green, blue]| Rgb888::new(red, green, blue).into());
            if cursor
                .is_some_and(|cursor| (column..column + glyph.width()).contains(&cursor.column))
            {
                colors.reverse();
            }
            let corner = Point::new(
                i32::from(column) * cell.width as i32,
                i32::from(row) * cell.height as i32,
            );
            let area = Rectangle::new(
                corner,
                Size::new(cell.width * u32::from(glyph.width()), cell.height),
            );
            self.draw_glyph(glyph, area, colors, target)
        })
    }

    fn draw_glyph<D: DrawTarget>(
        &self,
        glyph: Glyph,
        area: Rectangle,
        [ink, paper]: [D::Color; 2],
        target: &mut D,
    ) -> Result<(), D::Error> {
        let (style, Size { width, height }) = (glyph.style(), area.size);
        let fill = |target: &mut D, [left, top, width, height]: [u32; 4], color| {
            let part =
                Rectangle::new(area.top_left + Size::new(left, top), Size::new(width, height));
            target.fill_solid(&part.intersection(&area), color)
        };
        let character = lighter(glyph.chars().next().filter(|_| !style.is_hidden()).unwrap_or(' '));
        let shapes = Glyph::plain(character).rectangles(width, height);
        let is_text = character != ' ' && shapes.is_none() && self.has(character);
        // Text brings its own paper, so that a display without a buffer does not flicker.
        let covered = if is_text { self.font.character_size.width } else { 0 };
        fill(target, [covered, 0, width - covered, height], paper)?;
        if is_text {
            let (mut text, bytes) = (MonoTextStyle::new(self.font, ink), &mut [0; 4]);
            let letter = character.encode_utf8(bytes);
            text.background_color = Some(paper);
            text.draw_string(letter, area.top_left, Baseline::Top, target)?;
            if style.is_bold() {
                text.background_color = None;
                let clipped =
                    &mut embedded_graphics::draw_target::DrawTargetExt::clipped(target, &area);
                text.draw_string(letter, area.top_left + Point::new(1, 0), Baseline::Top, clipped)?;
            }
        } else if let Some(mut shapes) = shapes {
            shapes.try_for_each(|shape| fill(target, shape, ink))?;
        } else if character != ' ' {
            for (inset, color) in [(1, ink), (2, paper)] {
                fill(
                    target,
                    [
                        inset - 1,
                        inset,
                        (width + 1).saturating_sub(2 * inset),
                        height.saturating_sub(2 * inset),
                    ],
                    color,
                )?;
            }
        }
        let lines = [
            (style.is_underlined(), height.saturating_sub(1)),
            (style.is_struck_through(), height / 2),
        ];
        let mut lines = lines.into_iter().filter(|(is_drawn, _)| *is_drawn && !style.is_hidden());
        lines.try_for_each(|(_, top)| fill(target, [0, top, width, 1], ink))
    }

    /// A font gives every character that it lacks one glyph, which is its question mark.
    fn has(&self, character: char) -> bool {
        let index = |character| self.font.glyph_mapping.index(character);
        character.is_ascii() || index(character) != index(char::MAX)
    }
}

fn visible_cursor(screen: &Screen<impl Storage<Cell>>) -> Option<Position> {
    screen.modes().cursor_visible.then(|| screen.cursor())
}

fn lighter(character: char) -> char {
    let mut pairs = if character < '━' { "" } else { LIGHTER }.chars();
    while let (Some(heavy), Some(light)) = (pairs.next(), pairs.next()) {
        if heavy == character {
            return light;
        }
    }
    character
}
