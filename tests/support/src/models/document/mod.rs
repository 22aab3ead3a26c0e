//! A terminal that lays out the whole document again after every step.

mod layout;
mod selection;

use glasstty::protocol::ErrorCode;
use glasstty::screen::{Options, Position, Size};
use glasstty::terminal::{Anchor, Search, TextPosition};

use super::content::{Content, STYLES, Wrap};
use crate::rigs::terminal::Rig;
use layout::{Row, label, lay_out};
use selection::{Selection, UNITS};

/// The text that the model knows how to lay out.
pub const ORDINARY_PIECES: &[&str] = &["a", "bc", "defgh", "i j", "界", "e\u{301}", "\n", "\n"];
pub const BLOCK_PIECES: &[&str] =
    &["A", "BC", "DEFGH", "界", "\u{301}", "\n", "\r", "\r\n", "\t", "\x1b", "\u{9b}"];
/// The same with spaces, and with the signs that [`Content::spell`] reads.
pub const STYLED_PIECES: &[&str] = &[
    "A", "BC", "DEFGH", "界", "界界", "\u{301}", "\n", "\r\n", "\t", "\x1b", "\u{9b}", " ", " ",
    "  ", "A ", "0", "1", "2", "\n~", "\n=", "\n>", "\n}", "\n~]",
];
/// Little storage, in which the Blocks on the screen still fit.
pub const TIGHT_STYLED_SLOTS: usize = 130;
pub const WANTED: &[&str] =
    &["a", "bc", "e", "\u{301}", "界界", "aab", "AA", "A A", "^[", "[^", "ghde", "b>", "\t"];

/// A `usize` is taken modulo the number of choices.
#[derive(Clone, Debug)]
pub enum Step {
    Print(String),
    /// Each has the kind of its content.
    Append(usize, String),
    Update(usize, usize, String),
    Extend(usize, String),
    Replace(usize, usize, String),
    Scroll(isize),
    Anchor(usize, usize, usize),
    Resize(u16, u16),
    Alternate,
    /// A row, a column and a unit.
    Select(usize, usize, usize),
    Drag(usize, usize),
    /// From a row and a column: what for, and in two bits whether backwards and whether in any case.
    Find(usize, usize, usize, usize),
}

/// An ordinary line, or a Block. The last is always the line that the cursor ends.
struct Item {
    id: usize,
    /// Only a Block has content. If that is lines, an LF ends its text.
    content: Option<Content>,
    text: String,
    /// The bytes of a line that have been evicted.
    gone: usize,
}

/// An item's id, and a byte of its text.
type Spot = (usize, usize);

struct Model {
    items: Vec<Item>,
    last_id: usize,
    height: usize,
    columns: usize,
    /// The blank rows below the cursor.
    free: usize,
    anchor: Option<(Spot, usize)>,
    selection: Option<Selection>,
}

fn text_of(content: &Content) -> String {
    content.text()
        + if matches!(content, Content::Lines(lines) if !lines.is_empty()) { "\n" } else { "" }
}

impl Model {
    fn rows(&self) -> Vec<Row> {
        self.items.iter().flat_map(|item| lay_out(item, self.columns)).collect()
    }

    fn screen_top(&self) -> usize {
        self.rows().len() + self.free - self.height
    }

    fn order(&self, (id, at): Spot) -> (usize, usize) {
        (self.items.iter().position(|item| item.id == id).unwrap(), at)
    }

    /// The index of the viewport's first row, which may lie before the document.
    fn top(&self) -> isize {
        let Some((spot, held)) = self.anchor else { return self.screen_top() as isize };
        let row =
            self.rows().iter().rposition(|row| self.order(row.start) <= self.order(spot)).unwrap();
        row as isize - held.min(self.height - 1) as isize
    }

    fn viewport(&self) -> Vec<String> {
        let (rows, top) = (self.rows(), self.top());
        let text = |row: isize| {
            rows.get(row as usize).map_or("", |row| row.text.trim_end_matches(' ')).to_owned()
        };
        (top..top + self.height as isize).map(text).collect()
    }

    fn copy(&self, from: Spot, to: Spot) -> String {
        let [from, to] =
            [self.order(from).min(self.order(to)), self.order(from).max(self.order(to))];
        let part = |(index, item): (usize, &Item)| {
            let wanted = |at: &usize| *at >= item.gone && (from..to).contains(&(index, *at));
            let mut text = String::new();
            for (at, character) in item.text.char_indices().filter(|(at, _)| wanted(at)) {
                match character {
                    '\n' if item.text[..at].ends_with('\r') && wanted(&(at - 1)) => {}
                    '\r' | '\n' if matches!(&item.text[at..], "\r" | "\n" | "\r\n") => {}
                    '\r' => text.push('\n'),
                    _ => text += label(character).unwrap_or(&character.to_string()),
                }
            }
            text
        };
        Vec::from_iter(self.items.iter().enumerate().take(to.0 + 1).skip(from.0).map(part))
            .join("\n")
    }

    fn whole_text(&self) -> String {
        self.copy((self.items[0].id, 0), (self.items.last().unwrap().id, usize::MAX))
    }

    fn push(&mut self, content: Option<Content>, text: &str) {
        self.last_id += 1;
        self.items.push(Item { id: self.last_id, content, text: text.into(), gone: 0 });
    }

    /// What grows takes the free rows first.
    fn grow(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.rows().len();
        change(self);
        self.free = self.free.saturating_sub(self.rows().len() - before);
    }

    /// `retain` is `None` for an Update.
    fn revise(&mut self, id: usize, retain: Option<usize>, content: Content) {
        let (rows, top) = (self.rows(), self.screen_top());
        let first_shown = rows[top..].iter().find(|row| row.start.0 == id).map(|row| row.start.1);
        let index = self.order((id, 0)).0;
        let old = self.items[index].content.clone().unwrap();
        let (kept, is_update) =
            (String::from_iter(old.text().chars().take(retain.unwrap_or(0))), retain.is_none());
        let (cut, mut settled) = (kept.len(), self.items[index].text.len());
        if is_update || kept != old.text() {
            // A word that is cut may move up a row.
            let is_word = matches!(&old, Content::Lines(lines) if lines.get(kept.matches('\n').count()).is_some_and(|line| line.wrap == Wrap::Word));
            let word = kept.chars().rev().take_while(|next| is_word && !" \n".contains(*next));
            settled = cut - word.take(10 * self.columns).map(char::len_utf8).sum::<usize>();
            self.selection = self.selection.filter(|Selection { edges: [start, end], .. }| {
                self.order(start.spot).0 > index || self.order(end.outward()) <= (index, cut)
            });
        }
        let item = &mut self.items[index];
        (item.text, item.content) = (text_of(&content), Some(content));
        if let Some(((_, at), _)) =
            self.anchor.as_mut().filter(|((anchored, _), _)| *anchored == id)
        {
            *at = (*at).min(if is_update { item.text.len() } else { cut });
        }
        let growth = self.rows().len() as isize - rows.len() as isize;
        match first_shown {
            // A change that starts above the screen leaves what follows it where it is.
            None => {}
            Some(start) if start > 0 && settled <= start => {}
            Some(start) if growth < 0 && (self.free == 0 || start > 0) => {}
            _ => self.free = self.free.saturating_add_signed(-growth),
        }
        self.free = self.free.max(self.height.saturating_sub(self.rows().len()));
    }

    /// How much goes is the terminal's choice, but it must be the oldest, and no part of a Block.
    fn evict_down_to(&mut self, kept: &str) {
        while self.whole_text().len() > kept.len() {
            let first = &mut self.items[0];
            match first.text[first.gone..].chars().next().filter(|_| first.content.is_none()) {
                Some(character) => first.gone += character.len_utf8(),
                None => drop(self.items.remove(0)),
            }
        }
        let first = (self.items[0].id, self.items[0].gone);
        let is_kept =
            |spot: Spot| self.items.iter().any(|item| item.id == spot.0 && spot.1 >= item.gone);
        self.anchor =
            self.anchor.map(|(spot, row)| (if is_kept(spot) { spot } else { first }, row));
        self.selection = self.selection.filter(|selection| is_kept(selection.edges[0].spot));
    }

    fn scroll_to_row(&mut self, top: isize) {
        let top = top.max(0) as usize;
        self.anchor = (top < self.screen_top()).then(|| (self.rows()[top].start, 0));
    }

    fn scroll_to(&mut self, spot: Spot) {
        let rows = self.rows();
        let index = rows.iter().rposition(|row| self.order(row.start) <= self.order(spot)).unwrap();
        let (row, shown) = (&rows[index], self.top()..self.top() + self.height as isize);
        let is_hidden =
            spot.1 >= row.end() + usize::from(!row.wraps) && index as isize + 1 == shown.end;
        if !shown.contains(&(index as isize)) || is_hidden {
            self.scroll_to_row(index as isize - self.height as isize / 2);
        }
    }
}

pub fn check(steps: Vec<Step>, options: Options, history_rows: usize, block_bytes: usize) {
    let mut rig = Rig::with(Size::new(4, 7), options, history_rows, block_bytes)
        .with_index(!steps.len().is_multiple_of(4));
    let mut model = Model {
        items: Vec::new(),
        last_id: 0,
        height: 4,
        columns: 7,
        free: 3,
        anchor: None,
        selection: None,
    };
    model.push(None, "");
    let (mut blocks, mut was_resized) = (Vec::<usize>::new(), false);
    let is_roomy = history_rows >= 10_000 && block_bytes >= 1 << 20;
    for step in steps {
        let in_alternate = rig.terminal.screen().is_alternate();
        // As in xterm.js, a restored cursor cancels a pending wrap.
        let is_pending = model.rows().last().unwrap().styles.len() == model.columns;
        let cancels = is_pending && matches!(step, Step::Alternate);
        let step = if cancels { Step::Print("z".into()) } else { step };
        let target = match &step {
            Step::Update(which, ..) | Step::Extend(which, _) | Step::Replace(which, ..)
                if !blocks.is_empty() =>
            {
                Some(blocks[which % blocks.len()])
            }
            _ => None,
        };
        let old = model
            .items
            .iter()
            .find(|item| Some(item.id) == target)
            .and_then(|item| item.content.clone());
        let name = target.unwrap_or(0).to_string();
        let mut revision = None;
        match (&step, &old) {
            (Step::Print(text), _) if !in_alternate => {
                rig.print(text.replace('\n', "\r\n"));
                let mut lines = text.split('\n');
                model.grow(|model| {
                    model.items.last_mut().unwrap().text += lines.next().unwrap();
                    lines.for_each(|line| model.push(None, line));
                });
            }
            (Step::Append(kind, text), _) => {
                blocks.push(model.last_id + 1);
                let content = Content::spell(*kind, text);
                rig.append_content(&(model.last_id + 1).to_string(), &content).unwrap();
                model.grow(|model| {
                    // The cursor's line moves below the Block if it is empty.
                    let line = model.items.pop_if(|line| line.text.is_empty());
                    model.push(Some(content.clone()), &text_of(&content));
                    match line {
                        Some(line) => model.items.push(line),
                        None => model.push(None, ""),
                    }
                });
            }
            (Step::Update(.., text), None) if target.is_some() => {
                assert_eq!(rig.update(&name, text), Err(ErrorCode::ResourceExhausted))
            }
            (Step::Update(_, kind, text), Some(_)) => {
                let content = Content::spell(*kind, text);
                revision = Some((rig.update_content(&name, &content), None, Some(content)));
            }
            (Step::Extend(_, text), Some(old)) if old.text().len() < 60 => {
                let (more, retain) = (Content::spell(old.kind(), text), old.letters().len());
                if !more.is_empty() {
                    revision = Some((
                        rig.edit_content(&name, None, &more),
                        Some(retain),
                        old.edited(retain, &more),
                    ));
                }
            }
            (Step::Replace(_, retain, text), Some(old)) if !old.letters().is_empty() => {
                let (more, retain) =
                    (Content::spell(old.kind(), text), retain % old.letters().len());
                revision = Some((
                    rig.edit_content(&name, Some(retain), &more),
                    Some(retain),
                    old.edited(retain, &more),
                ));
            }
            (Step::Scroll(rows), _) if !in_alternate => {
                rig.terminal.scroll(*rows);
                model.scroll_to_row(model.top() + rows);
            }
            (Step::Anchor(row, column, held), _) if !in_alternate => {
                let (row, held) = (row % model.height, held % model.height);
                if let Some((position, spot)) = point(&rig, &model, row, column % model.columns) {
                    rig.terminal.set_anchor(Some(Anchor::new(position, held as u16)));
                    model.anchor = Some((spot, held));
                }
            }
            (Step::Select(row, column, _) | Step::Drag(row, column), _) if !in_alternate => {
                let (row, column) = (row % model.height, column % (model.columns + 1));
                let at = Position::new(row as u16, column as u16);
                match (point(&rig, &model, row, column), &step) {
                    (None, _) => {}
                    (_, Step::Select(.., unit)) => {
                        rig.terminal.select(at, UNITS[unit % 3]);
                        model.select(model.edge(row, column), UNITS[unit % 3]);
                    }
                    _ => {
                        rig.terminal.extend_selection(at);
                        model.extend_selection(model.edge(row, column));
                    }
                }
            }
            (&Step::Find(row, column, wanted, how), _) if !in_alternate => {
                let from = point(&rig, &model, row % model.height, column % model.columns);
                find(
                    &mut rig,
                    &mut model,
                    from,
                    WANTED[wanted % WANTED.len()],
                    [how & 1 != 0, how & 2 != 0],
                );
            }
            (Step::Resize(rows, columns), _) => {
                rig.terminal.resize(Size::new(*rows, *columns)).unwrap();
                let stays_full = model.free == 0 && is_roomy && !blocks.is_empty() && !in_alternate;
                (model.height, model.columns, was_resized) =
                    ((*rows).into(), (*columns).into(), true);
                model.free = free_rows(&rig);
                assert!(
                    !stays_full || model.free == model.height.saturating_sub(model.rows().len())
                );
            }
            (Step::Alternate, _) if in_alternate => {
                rig.print("\x1b[?1049l");
                // With one grid, as many rows come back as left, even if a Block has changed its height.
                if !options.alternate_buffer {
                    model.free = free_rows(&rig);
                }
            }
            (Step::Alternate, _) => _ = rig.print("\x1b[?1049h\x1b[H\x1b[2Jal"),
            _ => {}
        }
        match revision {
            Some((result, _, None)) => assert_eq!(result, Err(ErrorCode::InvalidContent)),
            Some((Ok(()), retain, Some(content))) => model.revise(target.unwrap(), retain, content),
            Some((refused, ..)) => {
                assert!(!is_roomy && refused == Err(ErrorCode::ResourceExhausted))
            }
            None => {}
        }
        assert_eq!(rig.open_contexts(), [true; 2]);
        compare_text(&rig, &mut model, is_roomy);
        // Eviction moves no row of the screen, so rows that were laid out before it can start
        // elsewhere than the model's, which begins with what is kept.
        let first = &model.items[0];
        let reaches_screen = lay_out(first, model.columns).len() + model.height + 1
            > model.rows().len() + model.free;
        if was_resized && first.gone > 0 && reaches_screen {
            return;
        }
        compare_rows(&rig, &model);
        model.compare_selection(&rig);
    }
}

/// Selects the match, and scrolls to it.
fn find(
    rig: &mut Rig,
    model: &mut Model,
    from: Option<(TextPosition, Spot)>,
    wanted: &str,
    [is_back, ignores_case]: [bool; 2],
) {
    let search =
        if ignores_case { Search::ignoring_case(wanted) } else { Search::new(wanted) }.unwrap();
    let (position, spot) = (from.map(|from| from.0), from.map(|from| model.order(from.1)));
    let mut matches = model.matches(wanted, ignores_case).into_iter();
    let (found, expected) = if is_back {
        let found = rig.terminal.find_previous(&search, position.unwrap_or(TextPosition::END));
        (found, matches.rfind(|[_, end]| spot.is_none_or(|spot| model.order(*end) <= spot)))
    } else {
        let found = rig.terminal.find_next(&search, position.unwrap_or(TextPosition::START));
        (found, matches.find(|[start, _]| spot.is_none_or(|spot| model.order(*start) >= spot)))
    };
    assert_eq!(found.is_some(), expected.is_some());
    if let Some((found, expected)) = found.zip(expected) {
        let before = rig.terminal.text(TextPosition::START, found.start).to_string();
        assert_eq!(before, model.copy((model.items[0].id, 0), expected[0]));
        rig.terminal.scroll_to(found.start);
        rig.terminal.select_range(found);
        model.scroll_to(expected[0]);
        model.select_range(expected);
    }
}

/// The position of a cell of the viewport, if the model has a row there.
fn point(rig: &Rig, model: &Model, row: usize, column: usize) -> Option<(TextPosition, Spot)> {
    let rows = model.rows();
    let found = rows.get((model.top() + row as isize) as usize)?;
    let position = rig.terminal.position_at(Position::new(row as u16, column as u16)).unwrap();
    Some((
        position,
        (found.start.0, found.whole_at(column).map_or(found.end(), |whole| whole.bytes.start)),
    ))
}

fn on_normal_buffer(rig: &Rig) -> Rig {
    let mut copy = rig.clone();
    if copy.terminal.screen().is_alternate() {
        copy.print("\x1b[?1049l");
    }
    copy
}

/// The rows below the normal buffer's cursor.
fn free_rows(rig: &Rig) -> usize {
    let rig = on_normal_buffer(rig);
    usize::from(rig.terminal.screen().size().rows - 1 - rig.terminal.screen().cursor().row)
}

fn compare_text(rig: &Rig, model: &mut Model, is_roomy: bool) {
    // A mark at the cursor keeps the empty lines at the end in the text.
    let mut tail = on_normal_buffer(rig);
    tail.terminal.set_anchor(None);
    let cursor = Position::new(tail.terminal.screen().cursor().row, u16::MAX);
    let kept = tail
        .terminal
        .text(TextPosition::START, tail.terminal.position_at(cursor).unwrap())
        .to_string();
    if !is_roomy {
        model.evict_down_to(&kept);
    }
    assert_eq!(kept, model.whole_text());
    assert_eq!(rig.text(), kept.trim_end_matches('\n'));

    let terminal = on_normal_buffer(rig).terminal;
    let anchor = terminal.anchor().map(|anchor| {
        (terminal.text(TextPosition::START, anchor.position).to_string(), anchor.row.into())
    });
    assert_eq!(
        anchor,
        model.anchor.map(|(spot, row)| (model.copy((model.items[0].id, 0), spot), row))
    );
}

fn compare_rows(rig: &Rig, model: &Model) {
    if rig.terminal.screen().is_alternate() {
        return assert_eq!(rig.viewport().concat(), "al");
    }
    assert_eq!(usize::from(rig.terminal.screen().cursor().row), model.height - 1 - model.free);
    assert_eq!(rig.viewport(), model.viewport());
    let (rows, bar) = (model.rows(), rig.terminal.scrollbar());
    assert_eq!((bar.len, bar.offset), (rows.len() + model.free, model.top().max(0) as usize));
    for (row, index) in rig.terminal.viewport().zip(model.top()..) {
        let Some(expected) = rows.get(index as usize) else {
            assert!(!row.wraps() && (index >= 0 || row.start().is_none()));
            continue;
        };
        let before = rig.terminal.text(TextPosition::START, row.start().unwrap()).to_string();
        assert_eq!(before, model.copy((model.items[0].id, 0), expected.start));
        assert_eq!(row.wraps(), expected.wraps);
        let styles = Vec::from_iter(
            row.glyphs().flat_map(|(_, glyph)| vec![glyph.style(); glyph.width().into()]),
        );
        let style = |column: usize| STYLES[expected.styles.get(column).copied().unwrap_or(0)];
        assert_eq!(styles, Vec::from_iter((0..model.columns).map(style)));
    }
    let points = Vec::from_iter(
        [(0, 1), (model.height / 2, 3), (model.height - 1, 0)]
            .into_iter()
            .filter_map(|(row, column)| point(rig, model, row, column)),
    );
    for pair in points.windows(2) {
        assert_eq!(
            rig.terminal.text(pair[1].0, pair[0].0).to_string(),
            model.copy(pair[0].1, pair[1].1)
        );
    }
}
