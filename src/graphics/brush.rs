//! Joins the cells that are drawn into runs, and sends each run to the display.

use embedded_graphics::prelude::{DrawTarget, Point, Size};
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
    run: Option<Run<D::Color>>,
    /// The last look whose colours were worked out, and those.
    known_colors: Option<(Look, [D::Color; 2])>,
    canvas: Canvas,
}

/// Neighbouring cells in one pair of the display's colours.
struct Run<C> {
    column: u16,
    cells: u16,
    /// The cells up to the last that is not blank. The rest need no canvas.
    inked: u16,
    colors: [C; 2],
}

impl<'a, D: DrawTarget, M: Storage<u32>> Brush<'a, D, M> {
    #[inline(always)]
    pub(super) fn new(job: &'a mut Job<'_, D, M>, line: u16) -> Self {
        let Job { panel, fonts, size, trusts_memory } = job;
        let row = line + panel.top().unwrap_or(0);
        let row = row.checked_sub(size.rows).unwrap_or(row);
        Self {
            panel,
            fonts,
            trusts_memory: *trusts_memory,
            top: u32::from(row) * fonts.layout.cell.height,
            first_cell: usize::from(row) * usize::from(size.columns),
            run: None,
            known_colors: None,
            canvas: Canvas::BLANK,
        }
    }

    /// Draws a cell, unless the display is known to show it. It may wait for a [`flush`](Self::flush).
    #[inline(never)]
    pub(super) fn put(&mut self, column: u16, look: Look) -> Result<(), D::Error> {
        if let Some(memory) = self.panel.memory(self.first_cell + usize::from(column))
            && core::mem::replace(memory, look.to_words()) == look.to_words()
            && self.trusts_memory
        {
            return Ok(());
        }
        let (layout, [ink, paper]) = (&self.fonts.layout, self.colors(look));
        let goes_on = self.run.as_ref().is_some_and(|run| {
            let takes_ink = run.cells < layout.cells && (run.inked == 0 || run.colors[0] == ink);
            (run.column + run.cells, run.colors[1]) == (column, paper)
                && (look.is_blank() || takes_ink)
        });
        if !goes_on {
            self.flush()?;
        }
        let run = self.run.get_or_insert(Run { column, cells: 0, inked: 0, colors: [ink, paper] });
        run.cells += 1;
        if look.is_blank() || layout.band == 0 {
            return Ok(());
        }
        run.inked = run.cells;
        run.colors[0] = ink;
        let (index, Size { width, height }) = (run.cells - 1, layout.cell);
        let left = if look.has(Look::RIGHT_HALF) { width } else { 0 };
        if layout.band == height {
            self.fonts.draw(look, &mut self.canvas.slot(layout, index, left, 0..height));
            return Ok(());
        }
        self.run = None;
        let mut rows = 0..layout.band;
        while !rows.is_empty() {
            self.fonts.draw(look, &mut self.canvas.slot(layout, 0, left, rows.clone()));
            let corner = self.corner(column) + Size::new(0, rows.start);
            self.send(
                Rectangle::new(corner, Size::new(width, rows.end - rows.start)),
                [ink, paper],
            )?;
            rows = rows.end..height.min(rows.end + layout.band);
        }
        Ok(())
    }

    pub(super) fn flush(&mut self) -> Result<(), D::Error> {
        let Some(Run { column, cells, inked, colors }) = self.run.take() else {
            return Ok(());
        };
        let Size { width, height } = self.fonts.layout.cell;
        let size = |cells: u16| Size::new(u32::from(cells) * width, height);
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
        let layout = &self.fonts.layout;
        self.panel
            .display_mut()
            .fill_contiguous(&area, self.canvas.pixels(layout, area.size, colors))?;
        self.canvas.clear(layout, area.size);
        Ok(())
    }

    fn corner(&self, column: u16) -> Point {
        Point::new((u32::from(column) * self.fonts.layout.cell.width) as i32, self.top as i32)
    }

    fn colors(&mut self, look: Look) -> [D::Color; 2] {
        if let Some((known, colors)) = self.known_colors
            && known.has_colors_of(look)
        {
            return colors;
        }
        let colors = look.colors(&|color| self.panel.color(color));
        self.known_colors = Some((look, colors));
        colors
    }
}
