//! The typescript of script(1): raw output between two lines that script itself writes.
//!
//! util-linux translates those lines, so they are known by their form: some words with a date, and
//! then fields in brackets. The scripts of other systems write no fields, but only write English.
//! `script -a` adds further sessions, each between its own two lines.

use std::io::{self, BufRead, Read};
use std::sync::LazyLock;

use glasstty::screen::Size;
use memchr::memmem;
use regex::bytes::Regex;

use super::cast_header::recorded_size;
use super::lookahead::{Lookahead, len_before};
use super::{BUFFER_BYTES, Event};

const ENGLISH_FIRST_LINE: &[u8] = b"Script started on ";
const ENGLISH_LAST_LINE: &[u8] = b"Script done on ";
/// Far more than the words, a date and an exit code take.
const MAX_LINE_BYTES: usize = 256;
const WORDS_AND_DATE: &str =
    r"(?-u)^[^\d\[]+\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[+-]\d\d:?\d\d[^\d\[]*\[";

static FIRST_LINE: LazyLock<Regex> =
    LazyLock::new(|| line_with(r#"((COMMAND|TERM|TTY|COLUMNS)="|<[^>]+>\]$)"#));
/// The name of the exit code's field is translated too, and so are its quotes.
static LAST_LINE: LazyLock<Regex> =
    LazyLock::new(|| line_with(r"([^a-z =]+=[^\w ]+\d+[^\w ]+\]|<.+(>\]|\]>))$"));
static TIMING_LINE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?-u)^(([IO] )?\d+\.\d{6} \d+|[HS] \d+\.\d{6} [A-Z_]+( .*)?)$"));

fn line_with(fields: &str) -> Regex {
    pattern(&format!("{WORDS_AND_DATE}{fields}"))
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

pub(super) struct Typescript {
    /// The size that the latest session has stated.
    pub(super) size: Option<Size>,
    /// Whether the session's script is one that writes a last line unless it is killed.
    owes_last_line: bool,
    /// What the session's first line has before its date.
    words: Vec<u8>,
    cut: Option<&'static str>,
}

impl Typescript {
    /// Takes the first line, if script's is at this offset.
    pub(super) fn open(source: &mut Lookahead<impl Read>, at: usize) -> io::Result<Option<Self>> {
        // A live stream is waited for only while it goes on as that line would.
        let is_in_words = |byte: u8| byte.is_ascii_alphabetic() || byte == b' ' || byte > 0x7F;
        if source.peek(at + 1)?.get(at).is_none_or(u8::is_ascii_lowercase) {
            return Ok(None);
        }
        let words = source.peek_while(at, MAX_LINE_BYTES, is_in_words)?.len();
        let buffered = &source.peek(0)?[at..];
        let has_date = words > 0 && buffered.get(words).is_some_and(u8::is_ascii_digit);
        let is_all_there = buffered.len() > MAX_LINE_BYTES || buffered.contains(&b'\n');
        let may_look = has_date || is_all_there || buffered.starts_with(ENGLISH_FIRST_LINE);
        if !may_look || !is_first_line(line_at(source, at)?) {
            return Ok(None);
        }
        source.consume(at);
        let mut typescript =
            Self { size: None, owes_last_line: false, words: Vec::new(), cut: None };
        typescript.take_first_line(source)?;
        Ok(Some(typescript))
    }

    /// Why some of the output is missing, if it is. Ask at the end.
    pub(super) fn cut(&self) -> Option<&'static str> {
        const KILLED: &str = "script was killed or still runs, since its last line is missing";
        self.cut.or(self.owes_last_line.then_some(KILLED))
    }

    /// Takes script's own lines. The caller consumes the output that it is given.
    pub(super) fn next<'a>(
        &mut self,
        source: &'a mut Lookahead<impl Read>,
    ) -> io::Result<Option<Event<'a>>> {
        let size = self.size;
        loop {
            if source.has_at(0, b"\n")?
                && let Some(len) = last_line_len(source)?
            {
                // A message stands in place of the exit code when script stops at `--output-limit`.
                if memmem::find(line_at(source, 1)?, b"[<").is_some() {
                    self.cut = Some("script stopped it at its limit of output");
                }
                self.owes_last_line = false;
                source.consume(len);
                if source.peek(1)?.is_empty() {
                    return Ok(None);
                }
            } else if self.is_at_next_session(source)? {
                self.cut = self.cut();
            } else {
                break;
            }
            self.take_first_line(source)?;
        }
        if let Some(size) = self.size.filter(|_| self.size != size) {
            return Ok(Some(Event::Resize(size)));
        }
        let bytes = source.peek(1)?;
        let Some(rest) = bytes.get(1..) else { return Ok(None) };
        let rest = &rest[..len_before(rest, &self.words)];
        let mut line_ends = memchr::memchr_iter(b'\n', rest);
        let len = line_ends.find(|&at| may_be_last_line(&bytes[at + 2..])).unwrap_or(rest.len());
        Ok(Some(Event::Output(&bytes[..1 + len])))
    }

    /// A killed session stops anywhere, so the next one's first line may start in the middle of a line.
    fn is_at_next_session(&self, source: &mut Lookahead<impl Read>) -> io::Result<bool> {
        if !source.has_at(0, &self.words)? || !has_fields(line_at(source, 0)?, &FIRST_LINE) {
            return Ok(false);
        }
        // The terminal would have put a CR before the LF, had the program printed this line.
        let len = source.peek_while(0, BUFFER_BYTES, |byte| byte >= b' ')?.len();
        source.has_at(len, b"\n")
    }

    /// Only util-linux states the size there, and only if it ran in a terminal.
    fn take_first_line(&mut self, source: &mut Lookahead<impl Read>) -> io::Result<()> {
        let line = line_at(source, 0)?;
        self.owes_last_line = has_fields(line, &FIRST_LINE);
        self.words = line.iter().copied().take_while(|byte| !byte.is_ascii_digit()).collect();
        let mut len = source.peek_until(b'\n', BUFFER_BYTES)?.len() + 1;
        let has_command = memmem::find(source.peek_until(b'\n', len)?, b"[COMMAND=\"").is_some();
        // The command may have several lines.
        if has_command {
            let mut end = len;
            while end < BUFFER_BYTES && source.peek(end)?.len() >= end {
                if let [.., b'"' | b'>', b']', b'\n'] | [.., b'"' | b'>', b']', b'\r', b'\n'] =
                    source.peek(end)?[..end]
                {
                    len = end;
                    break;
                }
                end += 1;
            }
        }
        let bytes = source.peek(len)?;
        let len = len.min(bytes.len());
        let line = String::from_utf8_lossy(&bytes[..len]);
        let field = |name: &str| line.rsplit_once(name)?.1.split_once('"')?.0.parse().ok();
        let size = field(" LINES=\"").zip(field("COLUMNS=\""));
        self.size = size.map(|(rows, columns)| recorded_size(rows, columns)).or(self.size);
        source.consume(len);
        Ok(())
    }
}

/// Whether the source starts as the file of delays that `script --timing` writes beside its typescript.
pub(super) fn is_timing_file(source: &mut Lookahead<impl Read>, at: usize) -> io::Result<bool> {
    let is_in_time = |byte: u8| byte.is_ascii_digit() || b"HIOS .".contains(&byte);
    let start = source.peek_while(at, MAX_LINE_BYTES, is_in_time)?;
    Ok(start.len() >= "0.000000 ".len() && TIMING_LINE.is_match(line_at(source, at)?))
}

/// The start of the line at this offset, up to any control character.
fn line_at(source: &mut Lookahead<impl Read>, at: usize) -> io::Result<&[u8]> {
    source.peek_while(at, MAX_LINE_BYTES, |byte| byte >= b' ')
}

fn is_first_line(line: &[u8]) -> bool {
    line.starts_with(ENGLISH_FIRST_LINE) || has_fields(line, &FIRST_LINE)
}

/// Most lines are told without the pattern, which would cost a millisecond to compile.
fn has_fields(line: &[u8], form: &LazyLock<Regex>) -> bool {
    line.contains(&b'[') && line.contains(&b':') && form.is_match(line)
}

/// Whether these bytes, which may stop short, could start with script's last line.
fn may_be_last_line(bytes: &[u8]) -> bool {
    match bytes.iter().take(MAX_LINE_BYTES).position(|&byte| byte < b' ') {
        Some(len) => is_last_line(&bytes[..len]),
        None => bytes.len() < MAX_LINE_BYTES,
    }
}

fn is_last_line(line: &[u8]) -> bool {
    line.starts_with(ENGLISH_LAST_LINE) || has_fields(line, &LAST_LINE)
}

/// The length of a session's last line with the line ends around it, if the source starts with one.
/// A program may print such a line too, but then neither the file's end nor a first line follows.
fn last_line_len(source: &mut Lookahead<impl Read>) -> io::Result<Option<usize>> {
    let line = line_at(source, 1)?;
    if !is_last_line(line) {
        return Ok(None);
    }
    let mut len = 1 + line.len();
    len += source.peek_while(len, MAX_LINE_BYTES, |byte| byte.is_ascii_whitespace())?.len();
    let is_last = source.peek(len + 1)?.len() == len || is_first_line(line_at(source, len)?);
    Ok(is_last.then_some(len))
}
