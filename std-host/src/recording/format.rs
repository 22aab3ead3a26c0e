//! Tells what a recording is, from its start and its name.
//!
//! Any bytes are valid terminal output, and a file of another kind would pass every threshold as
//! such. So what shows signs of being something else, and cannot be read as that, is refused.

use std::io::{self, BufRead, Read};
use std::path::Path;

use glasstty::screen::Size;
use memchr::memmem;

use super::cast_events::CastEvents;
use super::cast_header::{Header, Stop, string_after_time};
use super::json::{Fault, JsonAhead};
use super::lookahead::Lookahead;
use super::typescript::{self, Typescript};
use super::{BUFFER_BYTES, Error};

const ESC: u8 = 0x1B;
const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

const LFS: &str = "this is a Git LFS pointer; fetch the file with `git lfs pull`";
const WIDE_TEXT: &str = "the file is UTF-32, or UTF-16 without a byte-order mark; save it as UTF-8";
const TIMING: &str = "this is the timing file of script(1), which holds no output; give the typescript that goes with it";
const NO_HEADER: &str =
    "there are asciicast events here, but the file does not start with their header";

/// How files start that are no terminal output, each with what to say.
const OTHER_FILES: [(&[u8], &str); 5] = [
    (b"version https://git-lfs.", LFS),
    (b"{\0", WIDE_TEXT),
    (b"\0{", WIDE_TEXT),
    (b"\0\0\0{", WIDE_TEXT),
    (b"\0\0\xFE\xFF", WIDE_TEXT),
];

/// One layer of gzip or zstd has been unpacked by the time that these are looked for.
const ARCHIVES: [(&[u8], &str); 10] = [
    (b"\xFD7zXZ\0", "xz"),
    (b"\x5D\0\0", "lzma"),
    (b"LZIP\x01", "lzip"),
    (b"\x04\x22\x4D\x18", "lz4"),
    (b"\x1F\x9D", "compress"),
    (b"PK\x03\x04", "zip"),
    (b"7z\xBC\xAF\x27\x1C", "7z"),
    (b"Rar!\x1A\x07", "rar"),
    (b"\x1F\x8B", "a second layer of gzip"),
    (b"\x28\xB5\x2F\xFD", "a second layer of zstd"),
];

pub(super) enum Format {
    Raw,
    Typescript(Typescript),
    /// The size is `None` where it comes after the frames.
    Cast(Option<Size>, CastEvents),
}

/// What is known of a recording besides its bytes.
#[derive(Clone, Copy)]
pub(super) struct Hints<'a> {
    pub(super) path: Option<&'a Path>,
    /// Nobody waits for its first bytes, so it does no harm to look past them.
    pub(super) is_stored: bool,
}

/// Takes any header from `source`.
pub(super) fn recognize(
    source: &mut Lookahead<impl Read>,
    hints: Hints<'_>,
) -> Result<Format, Error> {
    let start = if source.has_at(0, UTF8_BOM)? { UTF8_BOM.len() } else { 0 };
    if start > 0 && source.peek(start + 1)?.len() == start {
        // This is how Windows saves an empty file.
        source.consume(start);
        return Ok(Format::Raw);
    } else if let Some(archive) = find_archive(source, hints.is_stored)? {
        let reason = format!("the file is packed with {archive}; unpack it first");
        return Err(Error::Unreadable { reason });
    } else if let Some(reason) = find_start(source, start, &OTHER_FILES)? {
        return Err(Error::Unreadable { reason: reason.into() });
    } else if let Some(typescript) = Typescript::open(source, start)? {
        return Ok(Format::Typescript(typescript));
    } else if typescript::is_timing_file(source, start)? {
        return Err(Error::Unreadable { reason: TIMING.into() });
    }
    let is_named_cast = hints.path.is_some_and(is_named_cast);
    if let Some(cast) = read_cast_header(source, start, is_named_cast)? {
        return Ok(cast);
    } else if is_named_cast && let Some(kind) = other_than_output(source.peek(BUFFER_BYTES)?) {
        let reason = format!("the file is named like an asciicast, but {kind}");
        return Err(Error::Unreadable { reason });
    }
    Ok(Format::Raw)
}

/// Such as `demo.cast` or `demo.cast.br`, but not `demo.cast.txt`, which may be a cast's output.
fn is_named_cast(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let packed = [".gz", ".zst", ".br"].iter().find_map(|ending| name.strip_suffix(ending));
    [".cast", ".asciicast"].iter().any(|ending| packed.unwrap_or(&name).ends_with(ending))
}

fn find_start(
    source: &mut Lookahead<impl Read>,
    offset: usize,
    starts: &[(&[u8], &'static str)],
) -> io::Result<Option<&'static str>> {
    for (start, words) in starts {
        if source.has_at(offset, start)? {
            return Ok(Some(words));
        }
    }
    Ok(None)
}

fn find_archive(
    source: &mut Lookahead<impl Read>,
    is_stored: bool,
) -> io::Result<Option<&'static str>> {
    // Between the two marks of bzip2 is its level.
    if source.has_at(0, b"BZh")? && source.has_at(4, b"1AY&SY")? {
        return Ok(Some("bzip2"));
    } else if is_stored && (source.has_at(257, b"ustar\0")? || source.has_at(257, b"ustar  \0")?) {
        return Ok(Some("tar"));
    }
    find_start(source, 0, &ARCHIVES)
}

/// `None` if the source does not start like an asciicast. It may still be a program's own JSON.
fn read_cast_header(
    source: &mut Lookahead<impl Read>,
    start: usize,
    is_named_cast: bool,
) -> Result<Option<Format>, Error> {
    let mut json = JsonAhead::new(source, start);
    json.next_token()?;
    let first_line = line_after(json.passed()?);
    if starts_with_event(json.fork())? {
        return Err(Error::invalid(first_line, NO_HEADER));
    }
    let is_in_array = json.pass(b'[')?;
    if !json.pass(b'{')? {
        return Ok(None);
    }
    let mut header = Header::default();
    let stop = header.read_members(&mut json)?;
    let (len, line) = (json.offset, line_after(json.passed()?));

    let is_cast = match &stop {
        Stop::Frames => true,
        Stop::End if header.is_complete() && line == first_line && !is_in_array => true,
        Stop::End if header.mentions_size() => {
            is_named_cast || holds_event(source.peek_until(ESC, len + BUFFER_BYTES)?)
        }
        Stop::End => header.version().is_some() && hides_sequences(source, len)?,
        Stop::Fault(_) => {
            let starts_right = header.mentions_size() || header.member_count() == 1;
            (header.version().is_some() && starts_right)
                || (is_named_cast && !start_of(source.peek(BUFFER_BYTES)?).contains(&ESC))
                || hides_sequences(source, len)?
        }
    };
    let has_frames = match stop {
        _ if !is_cast => return Ok(None),
        _ if is_in_array => {
            return Err(Error::invalid(first_line, "the asciicast is wrapped in an array"));
        }
        Stop::Fault(Fault::Cut) => {
            return Err(Error::invalid(line, "the file ends inside the header"));
        }
        Stop::Fault(Fault::Damaged(cause)) => {
            return Err(Error::invalid(line, format_args!("the header is damaged: {cause}")));
        }
        Stop::Frames => true,
        Stop::End => false,
    };
    let size = (!has_frames || header.is_complete()).then(|| header.check(has_frames));
    let size = size.transpose().map_err(|cause| Error::invalid(first_line, cause))?;
    source.consume(len);
    Ok(Some(Format::Cast(size, CastEvents::new(line, header, has_frames))))
}

fn starts_with_event(mut json: JsonAhead<'_, impl Read>) -> io::Result<bool> {
    Ok(string_after_time(&mut json)?
        && json.value::<String>()?.is_ok_and(|code| ["o", "i", "r", "m"].contains(&&*code))
        && json.pass(b',')?)
}

/// Whether an output event is in the text: a digit, and then `"o"` between commas.
fn holds_event(text: &[u8]) -> bool {
    memmem::find_iter(text, br#""o""#).any(|at| {
        let time = text[..at].trim_ascii_end().strip_suffix(b",").unwrap_or_default();
        time.trim_ascii_end().last().is_some_and(u8::is_ascii_digit)
            && text[at + 3..].trim_ascii_start().starts_with(b",")
    })
}

/// Whether the text has a cast's escape sequences as JSON spells them, which would go uncounted.
fn hides_sequences(source: &mut Lookahead<impl Read>, header_len: usize) -> io::Result<bool> {
    let text = source.peek_until(ESC, header_len + BUFFER_BYTES)?.to_ascii_lowercase();
    let has = |word: &[u8]| memmem::find(&text, word).is_some();
    Ok(has(br"\u001b") && (holds_event(&text) || (has(b"width") && has(b"stdout"))))
}

/// What the file is, unless it can be taken for the output of a terminal.
fn other_than_output(bytes: &[u8]) -> Option<&'static str> {
    let bytes = start_of(bytes);
    let is_unused_control = |byte: &u8| matches!(byte, 0x01..=0x06 | 0x14..=0x17 | 0x1C..=0x1F);
    let is_text = str::from_utf8(bytes).map_or_else(|error| error.error_len().is_none(), |_| true);
    if holds_event(bytes) {
        Some(NO_HEADER)
    } else if !is_text && bytes.iter().any(is_unused_control) {
        Some("it is binary data, perhaps encrypted or of an unknown compression")
    } else if bytes.is_empty() || bytes.contains(&ESC) {
        None
    } else if [&b"<html"[..], b"<?xml"]
        .iter()
        .any(|tag| memmem::find(&bytes.to_ascii_lowercase(), tag).is_some())
    {
        Some("it is a web page")
    } else {
        // A terminal's driver puts a CR before every LF.
        (!bytes.contains(&b'\r')).then_some("it has no header, and no sign of terminal output")
    }
}

/// No more than a look is sure to give, so that the size of the reads changes nothing.
fn start_of(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(BUFFER_BYTES)]
}

fn line_after(text: &[u8]) -> u64 {
    1 + memchr::memchr_iter(b'\n', text).count() as u64
}
