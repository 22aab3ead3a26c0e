//! What to look for on a screen, and where.

use std::fmt;

use glasstty::screen::{Position, Style};
use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Class, Hir, HirKind};

use super::page::composed;
use super::{Error, ErrorKind, Region};

/// A search takes at most the pattern's length times the screen's.
const MAX_PATTERN_LEN: u64 = 500;
/// Each `\w` takes some 50 KB of this, since it stands for all the letters of Unicode.
const MAX_COMPILED_BYTES: usize = 4 << 20;
const NO_CONTROLS: &str =
    "a screen holds no control characters; it shows a tab as spaces, and its rows end in \\n";

/// A text or a pattern, on the whole screen or in a [`Region`]. A `&str` converts into one.
///
/// A text that no screen can show is refused where it is used: an empty one, or one with a tab or
/// any other control character but the line feed. Concealed text (SGR 8) reads as blanks.
///
/// While the screen shows no other text, a text of blanks alone matches only blanks whose style can be
/// seen, such as a coloured background.
#[derive(Clone, Debug)]
pub struct Query {
    /// As it was given, but composed.
    pub(super) text: String,
    pub(super) pattern: Option<Regex>,
    pub(super) region: Option<Region>,
    pub(super) finds_concealed: bool,
    pub(super) finds_history: bool,
}

/// One place where the screen shows what a [`Query`] asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// Its first cell. For a query [with the history](Query::including_history), the rows of that and of the
    /// normal buffer count from the oldest that is kept.
    pub position: Position,
    /// Its text.
    pub text: String,
    /// The styles of its characters, spaces apart unless there is nothing else.
    pub styles: Vec<Style>,
}

impl Query {
    /// A pattern in the syntax of the regex crate. `^` and `$` are the ends of a row's text.
    /// A match of blanks alone counts only if their style can be seen, so `.+` waits for some text.
    ///
    /// It is refused if it matches where there is nothing, since it would always be found; if it needs
    /// a control character, since it would never be; and if it has over 500 characters once its
    /// repetitions are spelt out.
    pub fn pattern(pattern: &str) -> Result<Self, Error> {
        let regex = compile(pattern)?;
        if regex.is_match("") {
            return Err(invalid("the pattern matches even an empty screen"));
        } else if regex_syntax::parse(pattern).is_ok_and(|syntax| !can_match(&syntax)) {
            return Err(invalid(format_args!("the pattern can never match: {NO_CONTROLS}")));
        }
        Ok(Self { pattern: Some(regex), ..pattern.into() })
    }

    /// Looks only there.
    #[must_use]
    pub fn within(self, region: Region) -> Self {
        Self { region: Some(region), ..self }
    }

    /// Also finds text that is concealed (SGR 8), which a person does not see.
    #[must_use]
    pub fn including_concealed(self) -> Self {
        Self { finds_concealed: true, ..self }
    }

    /// Also finds text in the rows that have scrolled off, of which the last 10,000 are kept. Once some have
    /// been dropped, or cleared by the program, an absence cannot be told and is an error.
    ///
    /// The alternate screen has no history: while it is shown, this adds the normal buffer and its history.
    /// A query cannot have both this and a region.
    #[must_use]
    pub fn including_history(self) -> Self {
        Self { finds_history: true, ..self }
    }

    /// Refuses a text that no screen can show, since its absence would always pass.
    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.text.is_empty() {
            Err(invalid("the text is empty"))
        } else if self.finds_history && self.region.is_some() {
            Err(invalid("a region is a part of the screen, so it cannot be used with the history"))
        } else if self.pattern.is_none() && !self.text.chars().all(can_be_shown) {
            Err(invalid(format_args!("{self} can never match: {NO_CONTROLS}")))
        } else {
            Ok(())
        }
    }
}

impl From<&str> for Query {
    fn from(text: &str) -> Self {
        Self {
            text: composed(text).into(),
            pattern: None,
            region: None,
            finds_concealed: false,
            finds_history: false,
        }
    }
}

impl From<&Query> for Query {
    fn from(query: &Query) -> Self {
        query.clone()
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pattern {
            Some(_) => write!(f, "/{}/", self.text),
            None => write!(f, "{:?}", self.text),
        }?;
        f.write_str(if self.finds_history { " (history included)" } else { "" })?;
        self.region.iter().try_for_each(|region| write!(f, " in {region}"))
    }
}

pub(crate) fn compile(pattern: &str) -> Result<Regex, Error> {
    let pattern = composed(pattern);
    let syntax = regex_syntax::parse(&pattern).map_err(|error| match error {
        regex_syntax::Error::Parse(error) => bad_syntax(error.kind(), error.span().start.column),
        regex_syntax::Error::Translate(error) => {
            bad_syntax(error.kind(), error.span().start.column)
        }
        error => invalid(error),
    })?;
    if spelt_out_len(&syntax) > MAX_PATTERN_LEN {
        return Err(invalid(format_args!(
            "the pattern has over {MAX_PATTERN_LEN} characters once its repetitions are spelt out"
        )));
    }
    let regex = RegexBuilder::new(&pattern).multi_line(true).size_limit(MAX_COMPILED_BYTES).build();
    regex.map_err(|_| invalid(r"the pattern takes over 4 MiB; [a-z0-9] takes far less than \w"))
}

fn can_be_shown(character: char) -> bool {
    !character.is_control() || character == '\n'
}

/// Whether the pattern has a match without a character that no screen holds.
fn can_match(syntax: &Hir) -> bool {
    match syntax.kind() {
        HirKind::Literal(text) => String::from_utf8_lossy(&text.0).chars().all(can_be_shown),
        HirKind::Class(Class::Unicode(class)) => {
            class.iter().any(|range| (range.start()..=range.end()).any(can_be_shown))
        }
        HirKind::Class(Class::Bytes(class)) => class
            .iter()
            .any(|range| (range.start()..=range.end()).map(char::from).any(can_be_shown)),
        HirKind::Repetition(repetition) => repetition.min == 0 || can_match(&repetition.sub),
        HirKind::Capture(group) => can_match(&group.sub),
        HirKind::Concat(parts) => parts.iter().all(can_match),
        HirKind::Alternation(parts) => parts.iter().any(can_match),
        HirKind::Empty | HirKind::Look(_) => true,
    }
}

/// The parser refuses deep nesting, so this does not recurse far.
fn spelt_out_len(syntax: &Hir) -> u64 {
    match syntax.kind() {
        HirKind::Literal(text) => String::from_utf8_lossy(&text.0).chars().count() as u64,
        HirKind::Repetition(repetition) => spelt_out_len(&repetition.sub)
            .saturating_mul(repetition.max.unwrap_or(repetition.min).max(1).into()),
        HirKind::Capture(group) => spelt_out_len(&group.sub).saturating_add(1),
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(spelt_out_len).fold(0, u64::saturating_add)
        }
        _ => 1,
    }
}

fn bad_syntax(cause: impl fmt::Display, character: usize) -> Error {
    invalid(format_args!("the pattern is wrong at its character {character}: {cause}"))
}

fn invalid(cause: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Invalid, cause)
}
