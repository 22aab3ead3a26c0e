//! A terminal that lays out the whole document again after every step.

use glasstty::protocol::ErrorCode;
use glasstty::screen::{Options, Position, Size};
use glasstty::terminal::{Anchor, TextPosition};

use crate::rigs::terminal::Rig;

/// The text that the model knows how to lay out.
pub const ORDINARY_PIECES: &[&str] = &["a", "bc", "defgh", "界", "e\u{301}", "\n", "\n"];
pub const BLOCK_PIECES: &[&str] =
    &["A", "BC", "DEFGH", "界", "\u{301}", "\n", "\r", "\r\n", "\t", "\x1b", "\u{9b}"];

/// A `usize` is taken modulo the number of choices.
#[derive(Clone, Debug)]
pub enum Step {
    Print(String),
    Append(String),
    Update(usize, String),
    Extend(usize, String),
    Replace(usize, usize, String),
    Scroll(isize),
    Anchor(usize, usize, usize),
    Resize(u16, u16),
    Alternate,
}

/// An ordinary line, or a Block. The last is always the line that the cursor ends.
struct Item {
    id: usize,
    is_block: bool,
    text: String,
    /// The bytes of a line that have been evicted.
    gone: usize,
}

/// An item's id, and a byte of its text.
type Spot = (usize, usize);

#[derive(Default)]
struct Row {
    start: Spot,
    text: String,
    /// The byte that each column shows, and that at the row's end.
    bytes: Vec<usize>,
    end: usize,
}

struct Model {
    items: Vec<Item>,
    last_id: usize,
    height: usize,
    columns: usize,
    /// The blank rows below the cursor.
    free: usize,
    anchor: Option<(Spot, usize)>,
}

fn label(character: char) -> Option<&'static str> {
    [('\x1b', "^["), ('\u{9b}', "<9b>")]
        .iter()
        .find(|(control, _)| *control == character)
        .map(|(_, label)| *label)
}

fn lay_out(item: &Item, columns: usize) -> Vec<Row> {
    let new_row = |at| Row { start: (item.id, at), end: at, ..Row::default() };
    let (mut rows, mut marks) = (vec![new_row(item.gone)], None);
    for (at, character) in item.text.char_indices().filter(|(at, _)| *at >= item.gone) {
        let (column, after) = (rows.last().unwrap().bytes.len(), at + character.len_utf8());
        let (spelt, width) = match (character, marks.take()) {
            ('\r', _) if item.text[after..].starts_with('\n') => continue,
            ('\r' | '\n', _) => {
                rows.extend((after < item.text.len()).then(|| new_row(after)));
                continue;
            }
            ('\u{301}', Some(count @ ..8)) => {
                marks = Some(count + 1);
                (character.to_string(), 0)
            }
            ('\u{301}', _) => {
                marks = Some(1);
                (format!(" {character}"), 1)
            }
            ('\t', _) => {
                let width = (8 - column % columns % 8).min(columns - column % columns);
                (" ".repeat(width), width)
            }
            _ => match label(character) {
                Some(label) => (label[..label.len().min(columns)].into(), label.len().min(columns)),
                None => {
                    marks = Some(0);
                    (character.to_string(), if character == '界' { 2 } else { 1 })
                }
            },
        };
        if column + width > columns {
            rows.push(new_row(at));
        }
        let row = rows.last_mut().unwrap();
        row.text += &spelt;
        row.bytes.extend(vec![at; width]);
        row.end = after;
    }
    rows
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

    fn push(&mut self, is_block: bool, text: &str) {
        self.last_id += 1;
        self.items.push(Item { id: self.last_id, is_block, text: text.into(), gone: 0 });
    }

    /// What grows takes the free rows first.
    fn grow(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.rows().len();
        change(self);
        self.free = self.free.saturating_sub(self.rows().len() - before);
    }

    fn revise(&mut self, id: usize, cut: usize, text: &str, is_update: bool) {
        let (rows, top) = (self.rows(), self.screen_top());
        let first_shown = rows[top..].iter().find(|row| row.start.0 == id).map(|row| row.start.1);
        let item = self.items.iter_mut().find(|item| item.id == id).unwrap();
        item.text.replace_range(cut.., text);
        if let Some(((_, at), _)) =
            self.anchor.as_mut().filter(|((anchored, _), _)| *anchored == id)
        {
            *at = (*at).min(if is_update { item.text.len() } else { cut });
        }
        let growth = self.rows().len() as isize - rows.len() as isize;
        match first_shown {
            // A change that starts above the screen leaves what follows it where it is.
            None => {}
            Some(start) if start > 0 && cut <= start => {}
            Some(start) if growth < 0 && (self.free == 0 || start > 0) => {}
            _ => self.free = self.free.saturating_add_signed(-growth),
        }
        self.free = self.free.max(self.height.saturating_sub(self.rows().len()));
    }

    /// How much goes is the terminal's choice, but it must be the oldest, and no part of a Block.
    fn evict_down_to(&mut self, kept: &str) {
        while self.whole_text().len() > kept.len() {
            let first = &mut self.items[0];
            match first.text[first.gone..].chars().next().filter(|_| !first.is_block) {
                Some(character) => first.gone += character.len_utf8(),
                None => drop(self.items.remove(0)),
            }
        }
        let first = (self.items[0].id, self.items[0].gone);
        if let Some((spot, _)) = &mut self.anchor {
            let is_kept = self.items.iter().any(|item| item.id == spot.0 && spot.1 >= item.gone);
            *spot = if is_kept { *spot } else { first };
        }
    }
}

pub fn check(steps: Vec<Step>, options: Options, history_rows: usize, block_bytes: usize) {
    let mut rig = Rig::with(Size::new(4, 7), options, history_rows, block_bytes);
    let mut model =
        Model { items: Vec::new(), last_id: 0, height: 4, columns: 7, free: 3, anchor: None };
    model.push(false, "");
    let (mut blocks, mut was_resized) = (Vec::<usize>::new(), false);
    let is_roomy = history_rows >= 10_000 && block_bytes >= 1 << 20;
    for step in steps {
        let in_alternate = rig.terminal.screen().is_alternate();
        // As in xterm.js, a restored cursor cancels a pending wrap.
        let is_pending = model.rows().last().unwrap().bytes.len() == model.columns;
        let cancels = is_pending && matches!(step, Step::Alternate);
        let step = if cancels { Step::Print("z".into()) } else { step };
        let target = match &step {
            Step::Update(which, _) | Step::Extend(which, _) | Step::Replace(which, ..)
                if !blocks.is_empty() =>
            {
                Some(blocks[which % blocks.len()])
            }
            _ => None,
        };
        let old =
            model.items.iter().find(|item| Some(item.id) == target).map(|item| item.text.clone());
        let name = target.unwrap_or(0).to_string();
        let mut revision = None;
        match (&step, &old) {
            (Step::Print(text), _) if !in_alternate => {
                rig.print(text.replace('\n', "\r\n"));
                let mut lines = text.split('\n');
                model.grow(|model| {
                    model.items.last_mut().unwrap().text += lines.next().unwrap();
                    lines.for_each(|line| model.push(false, line));
                });
            }
            (Step::Append(text), _) => {
                blocks.push(model.last_id + 1);
                rig.append(&(model.last_id + 1).to_string(), text).unwrap();
                model.grow(|model| {
                    // The cursor's line moves below the Block if it is empty.
                    let line = model.items.pop_if(|line| line.text.is_empty());
                    model.push(true, text);
                    match line {
                        Some(line) => model.items.push(line),
                        None => model.push(false, ""),
                    }
                });
            }
            (Step::Update(_, text), None) if target.is_some() => {
                assert_eq!(rig.update(&name, text), Err(ErrorCode::ResourceExhausted))
            }
            (Step::Update(_, text), Some(_)) => revision = Some((rig.update(&name, text), 0, text)),
            (Step::Extend(_, text), Some(old)) if !text.is_empty() && old.len() < 60 => {
                revision = Some((rig.extend(&name, text), old.len(), text))
            }
            (Step::Replace(_, retain, text), Some(old)) if !old.is_empty() => {
                let retain = retain % old.chars().count();
                revision = Some((
                    rig.replace(&name, retain, text),
                    old.char_indices().nth(retain).unwrap().0,
                    text,
                ));
            }
            (Step::Scroll(rows), _) if !in_alternate => {
                rig.terminal.scroll(*rows);
                let top = (model.top() + rows).max(0) as usize;
                model.anchor = (top < model.screen_top()).then(|| (model.rows()[top].start, 0));
            }
            (Step::Anchor(row, column, held), _) if !in_alternate => {
                let (row, held) = (row % model.height, held % model.height);
                if let Some((position, spot)) = point(&rig, &model, row, column % model.columns) {
                    rig.terminal.set_anchor(Some(Anchor::new(position, held as u16)));
                    model.anchor = Some((spot, held));
                }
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
            Some((Ok(()), cut, text)) => {
                model.revise(target.unwrap(), cut, text, matches!(step, Step::Update(..)))
            }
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
    }
}

/// The position of a cell of the viewport, if the model has a row there.
fn point(rig: &Rig, model: &Model, row: usize, column: usize) -> Option<(TextPosition, Spot)> {
    let rows = model.rows();
    let found = rows.get((model.top() + row as isize) as usize)?;
    let position = rig.terminal.position_at(Position::new(row as u16, column as u16)).unwrap();
    Some((position, (found.start.0, found.bytes.get(column).copied().unwrap_or(found.end))))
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
        let next = rows.get(index as usize + 1);
        assert_eq!(
            row.wraps(),
            next.is_some_and(|next| next.start == (expected.start.0, expected.end))
        );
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
