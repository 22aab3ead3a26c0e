//! From the viewport's cells to the edges of a selection, and back.

use core::iter;
use core::ops::Range;

use crate::screen::{Cell, Position, Row};
use crate::storage::Storage;
use crate::terminal::blocks::layout::Layout;
use crate::terminal::blocks::wrap;
use crate::terminal::position::TextPosition;
use crate::terminal::view::ItemLayout;
use crate::terminal::viewport_row::{InViewport, Kind};
use crate::terminal::{BlockPart, Terminal};

/// A cell's left edge. Edges compare in the order of the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub(super) position: TextPosition,
    pub(super) inside: Inside,
}

/// How an edge cuts the wide character, the tab, the label or the fill at its position. All is zero if
/// it does not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Inside {
    columns_before: u8,
    offsets: u8,
    tab_columns: u8,
}

/// What the cells of a row show as one: a glyph, a tab, a label or a fill.
struct Whole {
    columns: Range<u16>,
    offsets: Range<usize>,
    is_tab: bool,
}

impl Edge {
    pub(super) fn at(position: TextPosition) -> Self {
        Self { position, inside: Inside::default() }
    }

    pub(super) fn outward_end(self) -> TextPosition {
        self.position.at(self.position.offset.saturating_add(self.inside.offsets.into()))
    }
}

impl Inside {
    pub(super) fn columns_before(self) -> u8 {
        self.columns_before
    }

    /// If it cuts a tab: the tab's columns after it.
    pub(super) fn rest_of_tab(self) -> Option<Range<u8>> {
        (self.tab_columns > 0).then_some(self.columns_before..self.tab_columns)
    }
}

impl<C: Storage<Cell>, S: Storage, B: BlockPart> Terminal<C, S, B> {
    /// The cells of the viewport that show a range of text, such as a match: those that the result
    /// [contains](Range::contains), since cells compare in reading order. `None` if there are none.
    pub fn cells_of(&self, range: Range<TextPosition>) -> Option<Range<Position>> {
        let is_alternate = range.start.is_on_alternate() || range.end.is_on_alternate();
        let is_shown = is_alternate == self.screen.is_alternate();
        let cells = is_shown.then(|| self.cells_between(self.edges_of(range)));
        cells.filter(|cells| !cells.is_empty())
    }

    /// The ends of a range as they are now, in order.
    pub(super) fn edges_of(&self, range: Range<TextPosition>) -> [Edge; 2] {
        let view = self.shown_view();
        let [start, end] = [range.start, range.end].map(|end| {
            Edge::at(if end == TextPosition::END { view.end_of_text() } else { view.find(end).0 })
        });
        [start.min(end), start.max(end)]
    }

    /// The left edge of a cell of the viewport. A cell outside the document stands for the
    /// document's nearer end.
    pub(super) fn edge_at(&self, at: Position) -> Option<Edge> {
        let mut edge = None;
        for (index, row) in (0..).zip(self.shown_rows()).filter(|(_, row)| row.start().is_some()) {
            if index >= at.row {
                return row.edge_at(if index == at.row { at.column } else { 0 });
            }
            edge = Some(row);
        }
        edge?.edge_at(u16::MAX)
    }

    pub(super) fn cells_between(&self, [start, end]: [Edge; 2]) -> Range<Position> {
        let end =
            if end.inside.rest_of_tab().is_some() { end } else { Edge::at(end.outward_end()) };
        let mut cells = Position::new(0, 0)..Position::new(0, 0);
        for (index, row) in (0..).zip(self.shown_rows()) {
            let cell = |edge| {
                row.column_of(edge)
                    .map_or(Position::new(index + 1, 0), |column| Position::new(index, column))
            };
            let Some(first) = row.start() else {
                // Blank rows above the document are not selected.
                cells.start.row += u16::from(cells.end == Position::new(0, 0));
                continue;
            };
            if Edge::at(first) >= end {
                break;
            }
            cells.end = cell(end);
            if first <= start.position {
                cells.start = cell(start);
            }
        }
        cells
    }
}

impl<'a> Row<'a, InViewport<'a>> {
    fn edge_at(&self, column: u16) -> Option<Edge> {
        let Some(Whole { columns, offsets, is_tab }) =
            self.wholes().find(|whole| whole.columns.end > column)
        else {
            return self.position_at(u16::MAX).map(Edge::at);
        };
        let mut edge = Edge::at(self.start()?.at(offsets.start));
        if column > columns.start {
            edge.inside = Inside {
                columns_before: (column - columns.start).min(u8::MAX.into()) as u8,
                offsets: offsets.len() as u8,
                tab_columns: if is_tab { columns.len() as u8 } else { 0 },
            };
        }
        Some(edge)
    }

    /// The column of an edge that is not before the row, or `None` if it is after the row's text.
    fn column_of(&self, Edge { position, inside }: Edge) -> Option<u16> {
        let start = self.start().filter(|start| position.is_in_item_of(*start))?;
        // No glyph of a line takes more than two offsets for each column.
        if start.serial == 0 && position.offset > start.offset.saturating_add(2 * self.columns) {
            return None;
        }
        let (mut column, mut offset) = (0, start.offset);
        for Whole { columns, offsets, .. } in self.wholes() {
            if offsets.start >= position.offset {
                let selected = inside.rest_of_tab().map_or(0, |tab| tab.start.into());
                return Some(columns.end.min(columns.start + selected));
            }
            column = columns.end;
            offset = offsets.end;
        }
        (position.offset <= offset).then_some(column)
    }

    fn wholes(&self) -> impl Iterator<Item = Whole> + use<'a> {
        let (start, mut column) = (self.start().map_or(0, |start| start.offset), 0);
        let mut kind = match self.origin.kind {
            Kind::Screen { text: Some(text), .. } => {
                Kind::Above(ItemLayout::block(Layout::new(text, self.columns)))
            }
            _ => self.origin.kind,
        };
        let cells = self.cells_alone();
        iter::from_fn(move || {
            let (width, offsets) = match &mut kind {
                Kind::Blank => return None,
                Kind::Above(ItemLayout::Block(layout, _)) => return next_whole(layout),
                Kind::Above(ItemLayout::Line(line)) => {
                    let offset = line.offset;
                    (line.next()?.width(), offset..line.offset)
                }
                Kind::Screen { len, .. } => {
                    let width = cells.glyph(column).filter(|_| usize::from(column) < *len)?.width();
                    let offset = start.saturating_add(column.into());
                    (width, offset..offset.saturating_add(width.into()))
                }
            };
            column += width;
            // The coloured blanks after a line's text take no offsets.
            Some(Whole { columns: column - width..column, offsets, is_tab: false })
                .filter(|whole| !whole.offsets.is_empty())
        })
    }
}

fn next_whole(layout: &mut Layout<'_>) -> Option<Whole> {
    while !layout.prefix.is_at_end() {
        layout.next()?;
    }
    let column = layout.pen.column;
    let offset = layout.offset();
    let is_fill = wrap::is_fill(layout);
    let is_tab = !is_fill && layout.reader.peek_byte() == Some(b'\t');
    layout.next()?;
    while (is_fill || !layout.pen.queued.is_empty()) && layout.next().is_some() {}
    Some(Whole { columns: column..layout.pen.column, offsets: offset..layout.offset(), is_tab })
}
