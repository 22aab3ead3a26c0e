//! A Block's content of any type, and the rules for editing it, kept as lists of characters.

use glasstty::screen::{Color, Style};
use serde_json::{Value, json};

/// A character, and the index of its style.
pub type Letter = (char, usize);

pub const STYLES: [Style; 3] = [
    Style::new(),
    Style::new().bold().with_foreground(Color::Indexed(1)),
    Style::new().italic().with_background(Color::Rgb(1, 2, 3)),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Wrap {
    #[default]
    Word,
    Char,
    Fill,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub letters: Vec<Letter>,
    pub wrap: Wrap,
    pub continuation: Vec<Letter>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Plain(String),
    Styled(Vec<Letter>),
    Lines(Vec<Line>),
}

impl Content {
    /// Of one of the three types. In the last two a digit picks a style. In lines, `~` asks for `char`
    /// wrap, `=` for a fill, and `>`, `}` and `]` for three continuations.
    pub fn spell(kind: usize, text: &str) -> Self {
        match kind % 3 {
            0 => Self::Plain(text.into()),
            1 => Self::Styled(letters(text)),
            _ if text.is_empty() => Self::Lines(Vec::new()),
            _ => Self::Lines(text.split('\n').map(Line::spell).collect()),
        }
    }

    pub fn kind(&self) -> usize {
        match self {
            Self::Plain(_) => 0,
            Self::Styled(_) => 1,
            Self::Lines(_) => 2,
        }
    }

    /// The logical text.
    pub fn letters(&self) -> Vec<Letter> {
        match self {
            Self::Plain(text) => text.chars().map(|character| (character, 0)).collect(),
            Self::Styled(letters) => letters.clone(),
            Self::Lines(lines) => {
                Vec::from_iter(lines.iter().map(|line| line.letters.clone())).join(&('\n', 0))
            }
        }
    }

    pub fn text(&self) -> String {
        self.letters().iter().map(|letter| letter.0).collect()
    }

    /// Then it is no fragment.
    pub fn is_empty(&self) -> bool {
        self.letters().is_empty() && !matches!(self, Self::Lines(lines) if !lines.is_empty())
    }

    /// With `retain` scalars of this and then `more`. `None` for `invalid_content`.
    pub fn edited(&self, retain: usize, more: &Self) -> Option<Self> {
        let kept = Vec::from_iter(self.letters().into_iter().take(retain));
        match (self, more) {
            (Self::Plain(text), Self::Plain(more)) => {
                Some(Self::Plain(text.chars().take(retain).chain(more.chars()).collect()))
            }
            (Self::Plain(_), _) | (_, Self::Plain(_)) => None,
            (Self::Styled(_), Self::Styled(more)) => {
                Some(Self::Styled([kept, more.clone()].concat()))
            }
            (Self::Styled(_), _) => more.is_empty().then_some(Self::Styled(kept)),
            (Self::Lines(lines), Self::Lines(more)) => {
                join(cut(lines, &kept), more).map(Self::Lines)
            }
            (Self::Lines(lines), _) => more.is_empty().then(|| Self::Lines(cut(lines, &kept))),
        }
    }

    /// As JSON, in spans of at most this many characters.
    pub fn data(&self, most: usize) -> Value {
        match self {
            Self::Plain(text) => json!(text),
            Self::Styled(letters) => spans(letters, most),
            Self::Lines(lines) => lines.iter().map(|line| line.json(most)).collect(),
        }
    }

    pub fn json(&self, most: usize) -> Value {
        json!({"type": (["text/plain", "text/styled", "text/lines"][self.kind()]), "data": self.data(most)})
    }
}

impl Line {
    fn spell(text: &str) -> Self {
        let mut letters = letters(&text.replace(['\r', '~', '=', '>', '}', ']'], ""));
        if text.contains('=') {
            letters.resize(1, ('-', 1));
            return Self { letters, wrap: Wrap::Fill, continuation: Vec::new() };
        }
        let prefixes = [('>', "1>0 "), ('}', "2\t界\u{301}"), (']', "\u{301}1\x1b")];
        let prefix =
            prefixes.iter().find(|(sign, _)| text.contains(*sign)).map_or("", |found| found.1);
        let wrap = if text.contains('~') { Wrap::Char } else { Wrap::Word };
        Self { letters, wrap, continuation: self::letters(prefix) }
    }

    fn json(&self, most: usize) -> Value {
        let mut line = json!({"spans": spans(&self.letters, most)});
        match self.wrap {
            Wrap::Word => {}
            Wrap::Char => line["wrap"] = json!("char"),
            Wrap::Fill => line["fill"] = json!(true),
        }
        if !self.continuation.is_empty() {
            line["continuation"] = spans(&self.continuation, most);
        }
        line
    }
}

fn letters(text: &str) -> Vec<Letter> {
    let mut style = 0;
    let letter = |character: char| match character.to_digit(10) {
        Some(digit) => {
            style = digit as usize % STYLES.len();
            None
        }
        None => Some((character, style)),
    };
    text.chars().filter_map(letter).collect()
}

fn spans(letters: &[Letter], most: usize) -> Value {
    let span = |run: &[Letter]| {
        let mut span = json!({"text": String::from_iter(run.iter().map(|letter| letter.0))});
        match run[0].1 {
            0 => {}
            1 => span["style"] = json!({"bold": true, "foreground": {"palette": 1}}),
            _ => span["style"] = json!({"italic": true, "background": {"rgb": [1, 2, 3]}}),
        }
        span
    };
    letters.chunk_by(|a, b| a.1 == b.1).flat_map(|run| run.chunks(most)).map(span).collect()
}

fn cut(lines: &[Line], kept: &[Letter]) -> Vec<Line> {
    let cut_line = |(line, letters): (&Line, &[Letter])| Line {
        letters: letters.to_vec(),
        wrap: if letters.is_empty() && line.wrap == Wrap::Fill { Wrap::Word } else { line.wrap },
        continuation: line.continuation.clone(),
    };
    lines.iter().zip(kept.split(|letter| letter.0 == '\n')).map(cut_line).collect()
}

fn join(mut lines: Vec<Line>, mut more: &[Line]) -> Option<Vec<Line>> {
    if let (Some(last), [first, rest @ ..]) = (lines.last_mut(), more) {
        let has_attributes = first.wrap != Wrap::Word || !first.continuation.is_empty();
        if has_attributes || (last.wrap == Wrap::Fill && !first.letters.is_empty()) {
            return None;
        }
        last.letters.extend(&first.letters);
        more = rest;
    }
    lines.extend_from_slice(more);
    Some(lines)
}
