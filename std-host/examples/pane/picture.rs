//! The pane's cells as ratatui wants them, kept up to date from the viewport's damage.

use std::ops::Range;

use glasstty::screen::{Cell, Position, Screen};
use glasstty::storage::CappedVec;
use glasstty::terminal::{HeapTerminal, Search};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::Widget;

#[derive(Debug, Default)]
pub struct Picture {
    cells: Buffer,
    matches: Vec<Range<Position>>,
}

impl Picture {
    pub fn update(&mut self, terminal: &mut HeapTerminal, search: Option<&Search>) {
        let (screen, size) = (terminal.screen(), terminal.screen().size());
        self.cells.resize(Rect::new(0, 0, size.columns, size.rows));
        let rows = terminal.viewport().zip(terminal.selected_columns());
        for (y, (row, selected)) in (0..).zip(rows).filter(|(_, (row, _))| row.has_changed()) {
            (0..size.columns).for_each(|x| self.cells[(x, y)].reset());
            for (x, glyph) in row.glyphs() {
                let cell = self.cells[(x, y)].set_symbol(&glyph.to_string());
                cell.set_style(style(glyph.style(), screen));
                cell.modifier.set(Modifier::REVERSED, selected.contains(&x));
            }
        }
        self.matches = search.iter().flat_map(|search| terminal.matches_in_view(search)).collect();
        terminal.forget_changes();
    }
}

impl Widget for &Picture {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        for place in area.positions() {
            let at = Position::new(place.y - area.y, place.x - area.x);
            buffer[place] = self.cells.cell((at.column, at.row)).cloned().unwrap_or_default();
            if self.matches.iter().any(|cells| cells.contains(&at)) {
                buffer[place].set_fg(Color::Black).set_bg(Color::Yellow);
            }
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
