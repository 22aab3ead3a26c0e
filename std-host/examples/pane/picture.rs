//! The pane's cells as ratatui wants them, kept up to date from the screen's damage.

use std::ops::Range;

use glasstty::screen::{Cell, Origin, Position, Run, Screen};
use glasstty::storage::CappedVec;
use glasstty::terminal::HeapTerminal;
use ratatui::buffer::{self, Buffer};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::Widget;

#[derive(Debug, Default)]
pub struct Picture {
    rows: Vec<Vec<buffer::Cell>>,
    /// It shows some of the history, of which the screen's damage says nothing.
    is_scrolled: bool,
    selected: Range<Position>,
}

impl Picture {
    pub fn is_scrolled(&self) -> bool {
        self.is_scrolled
    }

    pub fn update(&mut self, terminal: &mut HeapTerminal) {
        let screen = terminal.screen();
        let (height, width) = (usize::from(screen.size().rows), usize::from(screen.size().columns));
        let was_scrolled = self.is_scrolled;
        self.is_scrolled = terminal.anchor().is_some() && !screen.is_alternate();
        self.selected = terminal.selected_cells().unwrap_or_default();
        self.rows.resize(height, Vec::new());
        self.rows.iter_mut().for_each(|row| row.resize(width, buffer::Cell::EMPTY));

        if was_scrolled || self.is_scrolled {
            for (cells, row) in self.rows.iter_mut().zip(terminal.viewport()) {
                paint(cells, 0..width, row.runs(), screen);
            }
        } else {
            for scroll in screen.scrolls() {
                let rows = &mut self.rows[scroll.rows.start.into()..scroll.rows.end.into()];
                rows.rotate_left(isize::from(scroll.count).rem_euclid(rows.len() as isize) as usize);
            }
            for (cells, row) in self.rows.iter_mut().zip(screen.rows()) {
                let changed = row.changed_columns();
                let columns = changed.start.into()..changed.end.into();
                paint(cells, columns, row.runs_in(changed), screen);
            }
        }
        terminal.forget_changes();
    }
}

impl Widget for &Picture {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        for (row, cells) in area.rows().zip(&self.rows) {
            for (place, cell) in row.positions().zip(cells) {
                buffer[place] = cell.clone();
                if self.selected.contains(&Position::new(place.y - area.y, place.x - area.x)) {
                    buffer[place].modifier |= Modifier::REVERSED;
                }
            }
        }
    }
}

fn paint<'a, O: Origin>(
    cells: &mut [buffer::Cell],
    columns: Range<usize>,
    runs: impl Iterator<Item = Run<'a, O>>,
    screen: &Screen<CappedVec<Cell>>,
) {
    // The runs leave out the empty cells at a row's end.
    let mut blank = buffer::Cell::EMPTY;
    blank.set_style(style(Default::default(), screen));
    cells[columns].fill(blank);
    for run in runs {
        let mut blank = buffer::Cell::EMPTY;
        blank.set_style(style(run.style(), screen));
        cells[run.columns()].fill(blank);
        let mut column = run.columns().start;
        for glyph in run.glyphs() {
            cells[column].set_symbol(&glyph.to_string());
            column += usize::from(glyph.width());
        }
    }
}

fn style(style: glasstty::screen::Style, screen: &Screen<CappedVec<Cell>>) -> Style {
    let [ink, paper] = screen.colors(style).map(|[red, green, blue]| Color::Rgb(red, green, blue));
    let attributes = [
        (style.is_bold(), Modifier::BOLD),
        (style.is_italic(), Modifier::ITALIC),
        (style.is_underlined(), Modifier::UNDERLINED),
        (style.is_struck_through(), Modifier::CROSSED_OUT),
        (style.is_hidden(), Modifier::HIDDEN),
    ];
    let modifiers =
        attributes.into_iter().filter_map(|(is_set, modifier)| is_set.then_some(modifier));
    Style::new().fg(ink).bg(paper).add_modifier(modifiers.collect())
}
