//! The rows of one line or Block, from its first character on.

use std::ops::Range;

use super::{Item, Spot};
use crate::models::content::{Content, Letter, Wrap};

#[derive(Clone, Default)]
pub struct Row {
    pub start: Spot,
    pub text: String,
    /// For each column.
    pub styles: Vec<usize>,
    pub wholes: Vec<Whole>,
    pub wraps: bool,
}

/// A glyph, a tab, a label or a fill.
#[derive(Clone)]
pub struct Whole {
    pub columns: Range<usize>,
    pub bytes: Range<usize>,
    pub is_tab: bool,
}

pub fn label(character: char) -> Option<&'static str> {
    [('\x1b', "^["), ('\u{9b}', "<9b>")]
        .iter()
        .find(|known| known.0 == character)
        .map(|known| known.1)
}

impl Row {
    pub fn end(&self) -> usize {
        self.wholes.last().map_or(self.start.1, |whole| whole.bytes.end)
    }

    pub fn whole_at(&self, column: usize) -> Option<&Whole> {
        self.wholes.iter().find(|whole| whole.columns.end > column)
    }

    /// Adds the first glyph, tab or label of the letters if it fits, and says how many it took.
    fn put(&mut self, letters: &[Letter], columns: usize) -> Option<usize> {
        let (&(first, style), column) = (letters.first()?, self.styles.len());
        let room = columns - column;
        let marks = |from: usize| {
            letters[from..].iter().take_while(|next| next.0 == '\u{301}').take(8).count()
        };
        let (text, width, taken) = match (first, label(first)) {
            ('\t', _) => {
                (" ".repeat((8 - column % 8).min(room)), (8 - column % 8).min(room).max(1), 1)
            }
            (_, Some(label)) => {
                (label[..label.len().min(columns)].into(), label.len().min(columns), 1)
            }
            ('\u{301}', _) => (format!(" {}", "\u{301}".repeat(marks(0))), 1, marks(0)),
            _ => (
                format!("{first}{}", "\u{301}".repeat(marks(1))),
                1 + usize::from(first == '界'),
                1 + marks(1),
            ),
        };
        (width <= room).then(|| {
            self.text += &text;
            self.styles.extend(vec![style; width]);
            taken
        })
    }

    /// Adds as many as fit, and says how many.
    fn put_all(&mut self, letters: &[Letter], columns: usize) -> usize {
        let mut count = 0;
        while let Some(taken) = self.put(&letters[count..], columns) {
            count += taken;
        }
        count
    }

    /// The same for text of the line, which also gives the row as it was before each whole.
    fn put_text(&mut self, letters: &[Letter], columns: usize) -> Vec<(usize, Row)> {
        let mut stages = vec![(0, self.clone())];
        loop {
            let (count, column, at) = (stages.last().unwrap().0, self.styles.len(), self.end());
            let Some(taken) = self.put(&letters[count..], columns) else { return stages };
            let (bytes, is_tab) =
                (at..at + bytes(&letters[count..][..taken]), letters[count].0 == '\t');
            self.wholes.push(Whole { columns: column..self.styles.len(), bytes, is_tab });
            stages.push((count + taken, self.clone()));
        }
    }
}

fn bytes(letters: &[Letter]) -> usize {
    letters.iter().map(|letter| letter.0.len_utf8()).sum()
}

pub fn lay_out(item: &Item, columns: usize) -> Vec<Row> {
    let (mut rows, mut at) = (Vec::new(), item.gone);
    if let Some(Content::Lines(lines)) = &item.content
        && !lines.is_empty()
    {
        for line in lines {
            rows.extend(match line.wrap {
                Wrap::Fill => vec![fill((item.id, at), &line.letters, columns)],
                wrap => {
                    wrap_line((item.id, at), &line.letters, Some(wrap), &line.continuation, columns)
                }
            });
            at += bytes(&line.letters) + 1;
        }
        return rows;
    }
    let letters =
        item.content.clone().unwrap_or_else(|| Content::Plain(item.text[at..].into())).letters();
    let mut rest = &letters[..];
    loop {
        let len =
            rest.iter().position(|letter| matches!(letter.0, '\r' | '\n')).unwrap_or(rest.len());
        rows.extend(wrap_line((item.id, at), &rest[..len], None, &[], columns));
        let taken = rest
            .len()
            .min(len + 1 + usize::from(matches!(rest[len..], [('\r', _), ('\n', _), ..])));
        (at, rest) = (at + bytes(&rest[..taken]), &rest[taken..]);
        if rest.is_empty() {
            return rows;
        }
    }
}

fn wrap_line(
    mut start: Spot,
    mut letters: &[Letter],
    wrap: Option<Wrap>,
    prefix: &[Letter],
    columns: usize,
) -> Vec<Row> {
    let mut rows = Vec::new();
    loop {
        let bare = Row { start, ..Row::default() };
        let mut row = bare.clone();
        if rows.is_empty()
            || row.put_all(prefix, columns) < prefix.len()
            || row.clone().put(letters, columns).is_none()
        {
            row = bare;
        }
        let mut stages = row.put_text(letters, columns);
        let first = |stage: usize| letters[stages[stage].0].0;
        let may_break_before =
            |&stage: &usize| match (stage.checked_sub(1).map(first), first(stage)) {
                (before, ' ') => before != Some(' '),
                pair => pair == (Some('界'), '界'),
            };
        let is_broken = wrap == Some(Wrap::Word) && stages.last().unwrap().0 < letters.len();
        let chosen = (0..stages.len()).filter(|_| is_broken).rfind(may_break_before);
        let (mut count, row) = stages.swap_remove(chosen.unwrap_or(stages.len() - 1));
        let most_hidden = wrap.map_or(0, |wrap| if wrap == Wrap::Word { usize::MAX } else { 1 });
        count +=
            letters[count..].iter().take_while(|letter| letter.0 == ' ').take(most_hidden).count();
        (start.1, letters) = (start.1 + bytes(&letters[..count]), &letters[count..]);
        rows.push(Row { wraps: !letters.is_empty(), ..row });
        if letters.is_empty() {
            return rows;
        }
    }
}

fn fill(start: Spot, letters: &[Letter], columns: usize) -> Row {
    let mut row = Row { start, ..Row::default() };
    row.put(letters, columns);
    (1..columns / row.styles.len()).for_each(|_| _ = row.put(letters, columns));
    let whole = Whole {
        columns: 0..row.styles.len(),
        bytes: start.1..start.1 + bytes(letters),
        is_tab: false,
    };
    Row { wholes: vec![whole], ..row }
}
