//! The `INPUT` that every command takes, and the terminal's size.

use std::fs::{self, File};
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::recording::{Error, Event, Reader, Step, Theme};
use anyhow::Context;
use clap::value_parser;
use glasstty::scanner::Flow;
use glasstty::screen::Size;

use super::warn;
use crate::run::{LARGEST, Meter, ROWS_FOR_RESIZES};

#[derive(Debug, clap::Args)]
pub(super) struct Input {
    /// Raw terminal output, an asciicast or a typescript, also in gzip or zstd; `-` or nothing is standard input
    #[arg(id = "input", value_name = "INPUT")]
    path: Option<PathBuf>,

    /// Take INPUT for raw terminal output, whatever it looks like
    #[arg(long)]
    raw: bool,

    /// Treat a lone LF in INPUT as CR LF, for a log that was saved through a pipe or from a serial line
    #[arg(long)]
    convert_eol: bool,

    /// Treat a lone CR in INPUT as CR LF, for a device that ends its lines with CR alone
    #[arg(long)]
    convert_cr: bool,

    /// Give the scanner at most this many bytes at a time; it never changes a result
    #[arg(long, value_name = "N", default_value = "65536")]
    pub(super) chunk_size: NonZeroUsize,
}

#[derive(Debug, clap::Args)]
pub(super) struct SizeFlags {
    /// The terminal's height [default: the recording's own, else 24]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(LARGEST)))]
    rows: Option<u16>,

    /// The terminal's width [default: the recording's own, else 80]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(LARGEST)))]
    cols: Option<u16>,
}

impl SizeFlags {
    /// The size to start with, if the flags or the recording say anything about it.
    pub(super) fn or(&self, recorded: Option<Size>) -> Option<Size> {
        let fallback = recorded.or_else(|| self.rows.or(self.cols).map(|_| Size::default()))?;
        Some(Size::new(self.rows.unwrap_or(fallback.rows), self.cols.unwrap_or(fallback.columns)))
    }
}

/// Refuses a recorded size that the flags would not take.
pub(super) fn checked(size: Size) -> anyhow::Result<Size> {
    let Size { rows, columns, .. } = size;
    let is_valid = [rows, columns].iter().all(|cells| (1..=LARGEST).contains(cells));
    anyhow::ensure!(
        is_valid,
        "a terminal of {rows} rows by {columns} columns: each must be from 1 to {LARGEST}"
    );
    Ok(size)
}

pub(super) struct Source {
    name: String,
    reader: Reader<Box<dyn Read>>,
    chunk_size: NonZeroUsize,
    line_ends: Option<LineEnds>,
    /// Why it is incomplete, if the result beside it says so.
    known_cut: Option<String>,
}

impl Input {
    /// `None` for standard input.
    pub(super) fn path(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| path.as_os_str() != "-")
    }

    pub(super) fn open(&self) -> anyhow::Result<Source> {
        let path = self.path();
        let name = path.map_or("standard input".into(), |path| path.display().to_string());
        let source: Box<dyn Read> = match path {
            Some(path) => Box::new(File::open(path).with_context(|| name.clone())?),
            None => Box::new(io::stdin().lock()),
        };
        let reader = if self.raw { Ok(Reader::raw(source)) } else { Reader::named(source, path) };
        let reader = match reader {
            Ok(reader) => reader,
            Err(error @ Error::Io(_)) => return Err(error).context(name),
            Err(error) => anyhow::bail!("{name}: {error} (if it is terminal output, pass --raw)"),
        };
        let line_ends = LineEnds::new(self.convert_eol, self.convert_cr);
        let known_cut = path.and_then(cut_by_its_run);
        Ok(Source { name, reader, chunk_size: self.chunk_size, line_ends, known_cut })
    }
}

/// Raw bytes cannot say that a flow or a parity run has cut them, but the run's result does.
fn cut_by_its_run(path: &Path) -> Option<String> {
    let (result, flag) = match path.file_name()?.to_str()? {
        "raw-transcript.ansi" | "terminal-recording.cast" => {
            ("result.json", "/artifacts/transcriptTruncated")
        }
        "raw.ansi" | "recording.cast" => ("summary.json", "/capture/outputLimitExceeded"),
        _ => return None,
    };
    let json: serde_json::Value =
        serde_json::from_slice(&fs::read(path.with_file_name(result)).ok()?).ok()?;
    json.pointer(flag)?
        .as_bool()?
        .then(|| format!("it was cut at its run's limit of bytes, as {result} says"))
}

impl Source {
    /// The size to start with, if it is known.
    pub(super) fn size(&self, flags: &SizeFlags) -> anyhow::Result<Option<Size>> {
        flags.or(self.reader.size()).map(checked).transpose().with_context(|| self.name.clone())
    }

    /// The colours that it was recorded in. Damaged ones cost a warning, since the text is sound.
    pub(super) fn theme(&self) -> Option<&Theme> {
        let theme = self.reader.theme()?.as_ref();
        theme.inspect_err(|cause| warn(format_args!("{}: {cause}; it is not used", self.name))).ok()
    }

    /// The rows of history that a resize could bring back. Only a recording with a size has resizes.
    pub(super) fn rows_for_resizes(&self) -> usize {
        if self.reader.size().is_some() { ROWS_FOR_RESIZES } else { 0 }
    }

    /// Shows `take` each event as it arrives, until the end or until `take` pauses.
    ///
    /// If the recording ends too soon, it warns and returns the reason.
    pub(super) fn play(
        self,
        mut take: impl FnMut(Event<'_>) -> anyhow::Result<Flow>,
    ) -> anyhow::Result<Option<String>> {
        self.play_steps(|step| {
            if let Step::Event(event) = step { take(event) } else { Ok(Flow::Continue) }
        })
    }

    pub(super) fn has_times(&self) -> bool {
        self.reader.has_times()
    }

    /// Gives `meter` the whole recording with its times and keys. Returns why it is incomplete, if it is.
    pub(super) fn measure(mut self, meter: &mut Meter) -> anyhow::Result<Option<String>> {
        self.reader.give_all_steps();
        let cut = self.play_steps(|step| {
            match step {
                Step::Read(time) => meter.begin_read(time),
                Step::Input(time, input) if meter.is_by_a_person(input) => meter.note_key(time),
                Step::Input(..) => {}
                Step::Event(Event::Resize(size)) => _ = meter.resize(checked(size)?)?,
                Step::Event(Event::Output(mut bytes)) => {
                    while !bytes.is_empty() {
                        bytes = &bytes[meter.feed_some(bytes, &mut Vec::new())?..];
                    }
                }
            }
            Ok(Flow::Continue)
        })?;
        meter.finish()?;
        Ok(cut)
    }

    fn play_steps(
        mut self,
        mut take: impl FnMut(Step<'_>) -> anyhow::Result<Flow>,
    ) -> anyhow::Result<Option<String>> {
        let name = || self.name.clone();
        let cut = loop {
            let bytes = match self.reader.next_step() {
                Ok(Some(Step::Event(Event::Output(bytes)))) => bytes,
                Ok(Some(step)) => {
                    take(step).with_context(name)?;
                    continue;
                }
                Ok(None) => break self.reader.cut().map(String::from).or(self.known_cut),
                Err(cut @ Error::InvalidCast { is_cut: true, .. }) => break Some(cut.to_string()),
                Err(error) => return Err(error).with_context(name),
            };
            let bytes = self.line_ends.as_mut().map_or(bytes, |line_ends| line_ends.convert(bytes));
            for chunk in bytes.chunks(self.chunk_size.get()) {
                if take(Step::Event(Event::Output(chunk)))? == Flow::Pause {
                    return Ok(None);
                }
            }
        };
        let Some(cut) = cut else { return Ok(None) };
        warn(format_args!("{}: {cut}; only what came before was read", name()));
        Ok(Some(cut))
    }
}

/// Makes CR LF of a lone LF, of a lone CR, or of both.
struct LineEnds {
    converts_lf: bool,
    converts_cr: bool,
    /// Whether the last byte was a CR. It may have been in the last piece.
    is_after_cr: bool,
    converted: Vec<u8>,
}

impl LineEnds {
    fn new(converts_lf: bool, converts_cr: bool) -> Option<Self> {
        let line_ends =
            Self { converts_lf, converts_cr, is_after_cr: false, converted: Vec::new() };
        (converts_lf || converts_cr).then_some(line_ends)
    }

    fn convert(&mut self, bytes: &[u8]) -> &[u8] {
        self.converted.clear();
        for &byte in bytes {
            match (byte, self.is_after_cr) {
                // A CR gets its LF at once, since more input may be long in coming.
                (b'\r', _) if self.converts_cr => self.converted.extend(b"\r\n"),
                (b'\n', true) if self.converts_cr => {}
                (b'\n', false) if self.converts_lf => self.converted.extend(b"\r\n"),
                _ => self.converted.push(byte),
            }
            self.is_after_cr = byte == b'\r';
        }
        &self.converted
    }
}
