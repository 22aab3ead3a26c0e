//! The model's selection and search.

use std::ops::Range;

use glasstty::screen::Position;
use glasstty::terminal::SelectionUnit;

use super::layout::label;
use super::{Model, Spot};
use crate::rigs::terminal::Rig;

pub const UNITS: [SelectionUnit; 3] =
    [SelectionUnit::Character, SelectionUnit::Word, SelectionUnit::Line];

/// A spot, and how many columns into what is there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Edge {
    pub spot: Spot,
    into: usize,
    /// If it is inside something: its bytes, and its columns if it is a tab.
    len: usize,
    tab: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub edges: [Edge; 2],
    unit: SelectionUnit,
    is_reversed: bool,
}

/// A line's first byte, and each character that a search sees, with the bytes that it stands for.
type SeenLine = (usize, Vec<(char, Range<usize>)>);

impl Edge {
    fn at(spot: Spot) -> Self {
        Self { spot, ..Self::default() }
    }

    pub fn outward(self) -> Spot {
        (self.spot.0, self.spot.1 + self.len)
    }
}

impl Model {
    pub(super) fn edge(&self, row: usize, column: usize) -> Edge {
        let row = &self.rows()[(self.top() + row as isize) as usize];
        let Some(whole) = row.whole_at(column) else { return Edge::at((row.start.0, row.end())) };
        let (edge, tab) = (
            Edge::at((row.start.0, whole.bytes.start)),
            usize::from(whole.is_tab) * whole.columns.len(),
        );
        match column.saturating_sub(whole.columns.start) {
            0 => edge,
            into => Edge { into, len: whole.bytes.len(), tab, ..edge },
        }
    }

    pub(super) fn select(&mut self, edge: Edge, unit: SelectionUnit) {
        self.selection =
            Some(Selection { edges: self.unit_at(edge, unit), unit, is_reversed: false });
    }

    pub(super) fn select_range(&mut self, spots: [Spot; 2]) {
        self.selection =
            Some(Selection { edges: spots.map(Edge::at), unit: UNITS[0], is_reversed: false });
    }

    pub(super) fn extend_selection(&mut self, edge: Edge) {
        let Some(Selection { edges, unit, is_reversed }) = self.selection else { return };
        let mut first = self.unit_at(edges[usize::from(is_reversed)], unit);
        if is_reversed && unit == SelectionUnit::Word {
            let (id, end) = edges[1].spot;
            first = self.unit_at(Edge::at((id, end.saturating_sub(1))), unit);
            first = if first[0].spot == first[1].spot { [edges[1]; 2] } else { first };
        }
        let (last, key) = (self.unit_at(edge, unit), |edge: &Edge| {
            (self.order(edge.spot), edge.into, edge.len, edge.tab)
        });
        let edges = [
            std::cmp::min_by_key(first[0], last[0], key),
            std::cmp::max_by_key(first[1], last[1], key),
        ];
        self.selection =
            Some(Selection { edges, unit, is_reversed: key(&last[0]) < key(&first[0]) });
    }

    /// Every match, in order.
    pub(super) fn matches(&self, wanted: &str, ignores_case: bool) -> Vec<[Spot; 2]> {
        let fold =
            |character: char| if ignores_case { character.to_ascii_uppercase() } else { character };
        let mut matches = Vec::new();
        for item in &self.items {
            for (_, line) in self.seen_lines(item.id) {
                for window in line.windows(wanted.chars().count()) {
                    if window.iter().map(|seen| fold(seen.0)).eq(wanted.chars().map(fold)) {
                        matches.push([
                            (item.id, window[0].1.start),
                            (item.id, window.last().unwrap().1.end),
                        ]);
                    }
                }
            }
        }
        matches
    }

    fn seen_lines(&self, id: usize) -> Vec<SeenLine> {
        let item = &self.items[self.order((id, 0)).0];
        let mut lines = vec![(item.gone, Vec::<(char, Range<usize>)>::new())];
        for (at, character) in item.text.char_indices().filter(|(at, _)| *at >= item.gone) {
            let (after, line) = (at + character.len_utf8(), &mut lines.last_mut().unwrap().1);
            match character {
                '\r' if item.text[after..].starts_with('\n') => {}
                '\r' | '\n' => lines.extend((after < item.text.len()).then(|| (after, Vec::new()))),
                // An ordinary line has no position between a character and its mark.
                '\u{301}' if item.content.is_none() => {
                    line.last_mut().unwrap().1.end = after;
                    line.push((character, line.last().unwrap().1.clone()));
                }
                _ => line.extend(
                    label(character)
                        .unwrap_or(&character.to_string())
                        .chars()
                        .map(|seen| (seen, at..after)),
                ),
            }
        }
        lines
    }

    fn unit_at(&self, edge: Edge, unit: SelectionUnit) -> [Edge; 2] {
        let (id, at) = edge.spot;
        let (start, line) =
            self.seen_lines(id).into_iter().rfind(|(start, _)| *start <= at).unwrap();
        let is_separator = |(character, bytes): &(char, Range<usize>)| {
            ">}]".contains(*character) && bytes.len() == 1
        };
        let mut words = line.chunk_by(|a, b| {
            a.0.is_whitespace() == b.0.is_whitespace() && !is_separator(a) && !is_separator(b)
        });
        let span = match unit {
            SelectionUnit::Character => return [edge; 2],
            SelectionUnit::Line => [start, line.last().map_or(start, |last| last.1.end)],
            _ => words
                .find_map(|word| {
                    let (start, end) = (word[0].1.start, word.last().unwrap().1.end);
                    (start..end).contains(&at).then_some([start, end])
                })
                .unwrap_or([at; 2]),
        };
        span.map(|at| Edge::at((id, at)))
    }

    fn selected_text(&self, [start, end]: [Edge; 2]) -> String {
        if start.tab > 0 && start.spot == end.spot {
            return " ".repeat(end.into.saturating_sub(start.into));
        }
        let (from, to) = (
            if start.tab > 0 { start.outward() } else { start.spot },
            if end.tab > 0 { end.spot } else { end.outward() },
        );
        " ".repeat(start.tab.saturating_sub(start.into))
            + &self.copy(from, to)
            + &" ".repeat(end.into.min(end.tab))
    }

    pub(super) fn compare_selection(&self, rig: &Rig) {
        let is_shown = |[start, end]: &[Edge; 2]| {
            (start.spot, start.into, start.len, start.tab) != (end.spot, end.into, end.len, end.tab)
                && !rig.terminal.screen().is_alternate()
        };
        let edges = self.selection.map(|selection| selection.edges).filter(is_shown);
        let text = rig.terminal.selected_text().map(|text| text.to_string());
        assert_eq!(text, edges.map(|edges| self.selected_text(edges)));
        let (rows, cells) = (self.rows(), rig.terminal.selected_cells().unwrap_or_default());
        let Some([start, end]) = edges else { return assert!(cells.is_empty()) };
        let bound = |edge: Edge, spot: Spot| (self.order(spot), edge.into.min(edge.tab));
        let selected = bound(start, start.spot)
            ..bound(end, if end.tab > 0 { end.spot } else { end.outward() });
        for (index, row) in (0..self.height)
            .filter_map(|index| Some((index, rows.get((self.top() + index as isize) as usize)?)))
        {
            for whole in &row.wholes {
                for (into, column) in whole.columns.clone().enumerate() {
                    let cell = (
                        self.order((row.start.0, whole.bytes.start)),
                        if whole.is_tab { into } else { 0 },
                    );
                    let position = Position::new(index as u16, column as u16);
                    assert_eq!(
                        cells.contains(&position),
                        selected.contains(&cell),
                        "{position:?} of {cells:?}"
                    );
                }
            }
        }
    }
}
