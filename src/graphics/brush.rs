//! Joins the cells that are drawn into runs, and sends each run to the display.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{DrawTarget, Point, RgbColor, Size};
use embedded_graphics::primitives::Rectangle;

use super::canvas::Canvas;
use super::fonts::Fonts;
use super::look::Look;
use super::panel::Panel;
use crate::storage::Storage;

/// What all the lines of one drawing share.
pub(super) struct Job<'a, D: DrawTarget, M> {
    pub(super) panel: &'a mut Panel<D, M>,
    pub(super) fonts: &'a Fonts<'a>,
    pub(super) size: crate::screen::Size,
    pub(super) trusts_memory: bool,
}

/// Draws one line. It is large, so it should be on the stack only while it does. For that, it is
/// built in place, and the functions that own or use one are not inlined.
pub(super) struct Brush<'a, D: DrawTarget, M> {
    panel: &'a mut Panel<D, M>,
    fonts: &'a Fonts<'a>,
    trusts_memory: bool,
    /// Where the line is in the display's own memory: its top pixel, and the number of its first cell.
    top: u32,
    first_cell: usize,
    run: Run<D::Color>,
    /// The last look whose colours were worked out, and those.
    known_colors: (Look, [D::Color; 2]),
    canvas: Canvas,
}

/// Neighbouring cells in one pair of the display's colours. There may be none.
struct Run<C> {
    column: u32,
    cells: u32,
    /// The cells up to the last that is not blank. The rest need no canvas.
    inked: u32,
    colors: [C; 2],
}

impl<'a, D: DrawTarget, M: Storage<u32>> Brush<'a, D, M> {
    #[inline(always)]
    pub(super) fn new(job: &'a mut Job<'_, D, M>, line: u16) -> Self {
        let Job { panel, fonts, size, trusts_memory } = job;
        let row = line + panel.top().unwrap_or(0);
        let row = row.checked_sub(size.rows).unwrap_or(row);
        let colors = [panel.color(Rgb888::BLACK); 2];
        Self {
            panel,
            fonts,
            trusts_memory: *trusts_memory,
            top: u32::from(row) * fonts.layout.cell.height,
            first_cell: usize::from(row) * usize::from(size.columns),
            run: Run { column: 0, cells: 0, inked: 0, colors },
            known_colors: (Look::BLACK, colors),
            canvas: Canvas::BLANK,
        }
    }

    /// Draws a cell, unless the display is known to show it. It may wait for a [`flush`](Self::flush).
    #[inline]
    pub(super) fn put(&mut self, column: u16, look: Look) -> Result<(), D::Error> {
        if let Some(memory) = self.panel.memory(self.first_cell + usize::from(column))
            && core::mem::replace(memory, look.to_words()) == look.to_words()
            && self.trusts_memory
        {
            return Ok(());
        }
        let (layout, column, [ink, paper]) = (&self.fonts.layout, column.into(), self.colors(look));
        let Run { cells, inked, colors, .. } = self.run;
        let takes_ink = || cells < layout.cells && (inked == 0 || colors[0] == ink);
        if self.run.column + cells != column
            || colors[1] != paper
            || !(look.is_blank() || takes_ink())
        {
            self.flush()?;
            self.run.column = column;
            self.run.colors[1] = paper;
        }
        let index = self.run.cells;
        self.run.cells += 1;
        if look.is_blank() {
            return Ok(());
        }
        let Size { width, height } = layout.cell;
        let left = if look.has(Look::RIGHT_HALF) { width } else { 0 };
        if layout.band != height || height == 0 {
            return self.put_in_bands(look, left, [ink, paper]);
        }
        self.run.inked = index + 1;
        self.run.colors[0] = ink;
        self.fonts.draw(look, &mut self.canvas.slot(layout, index, left, 0..height));
        Ok(())
    }

    /// A cell of a huge font is a run by itself, and is sent a part at a time.
    #[cold]
    fn put_in_bands(
        &mut self,
        look: Look,
        left: u32,
        colors: [D::Color; 2],
    ) -> Result<(), D::Error> {
        let layout = &self.fonts.layout;
        self.run.cells = 0;
        let mut rows = 0..layout.band;
        while !rows.is_empty() {
            self.fonts.draw(look, &mut self.canvas.slot(layout, 0, left, rows.clone()));
            let corner = self.corner(self.run.column) + Size::new(0, rows.start);
            let size = Size::new(layout.cell.width, rows.end - rows.start);
            self.send(Rectangle::new(corner, size), colors)?;
            rows = rows.end..layout.cell.height.min(rows.end + layout.band);
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<(), D::Error> {
        let Run { column, cells, inked, colors } = self.run;
        self.run.cells = 0;
        self.run.inked = 0;
        let Size { width, height } = self.fonts.layout.cell;
        let size = |cells: u32| Size::new(cells * width, height);
        if inked > 0 {
            self.send(Rectangle::new(self.corner(column), size(inked)), colors)?;
        }
        if cells > inked {
            let blanks = Rectangle::new(self.corner(column + inked), size(cells - inked));
            self.panel.display_mut().fill_solid(&blanks, colors[1])?;
        }
        Ok(())
    }

    /// Empties the canvas into an area of the display.
    #[inline(never)]
    fn send(&mut self, area: Rectangle, colors: [D::Color; 2]) -> Result<(), D::Error> {
        let mut reader = self.canvas.reader(&self.fonts.layout, area.size);
        self.panel.display_mut().fill_contiguous(&area, reader.pixels(colors))?;
        self.canvas = Canvas::BLANK;
        Ok(())
    }

    fn corner(&self, column: u32) -> Point {
        Point::new((column * self.fonts.layout.cell.width) as i32, self.top as i32)
    }

    fn colors(&mut self, look: Look) -> [D::Color; 2] {
        if !self.known_colors.0.has_colors_of(look) {
            self.known_colors = (look, look.colors(&|color| self.panel.color(color)));
        }
        self.known_colors.1
    }
}
