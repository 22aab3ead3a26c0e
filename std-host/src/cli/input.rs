//! The `INPUT` that every command takes, and the terminal's size.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::recording::{Event, Reader};
use anyhow::Context;
use clap::value_parser;
use glasstty::scanner::Flow;
use glasstty::screen::Size;

/// The most rows or columns. A recording from anyone must not be able to ask for gigabytes.
const LARGEST: u16 = 1000;

#[derive(Debug, clap::Args)]
pub(super) struct Input {
    /// Raw terminal output or an asciicast (v2 or v3); `-` or nothing is standard input
    #[arg(id = "input", value_name = "INPUT")]
    path: Option<PathBuf>,

    /// Give the scanner at most this many bytes at a time; it never changes a result
    #[arg(long, value_name = "N", default_value = "65536")]
    pub(super) chunk_size: NonZeroUsize,
}

#[derive(Debug, clap::Args)]
pub(super) struct SizeFlags {
    /// The terminal's height [default: an asciicast's own, else 24]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=i64::from(LARGEST)))]
    rows: Option<u16>,

    /// The terminal's width [default: an asciicast's own, else 80]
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
}

impl Input {
    pub(super) fn open(&self) -> anyhow::Result<Source> {
        let path = self.path.as_ref().filter(|path| path.as_os_str() != "-");
        let name = path.map_or("standard input".into(), |path| path.display().to_string());
        let source: Box<dyn Read> = match path {
            Some(path) => Box::new(File::open(path).with_context(|| name.clone())?),
            None => Box::new(io::stdin().lock()),
        };
        let reader = Reader::new(source).with_context(|| name.clone())?;
        Ok(Source { name, reader, chunk_size: self.chunk_size })
    }
}

impl Source {
    /// The size to start with, if it is known.
    pub(super) fn size(&self, flags: &SizeFlags) -> anyhow::Result<Option<Size>> {
        flags.or(self.reader.size()).map(checked).transpose().with_context(|| self.name.clone())
    }

    /// The rows of history that a resize could bring back. Only an asciicast has resizes.
    pub(super) fn rows_for_resizes(&self) -> usize {
        if self.reader.size().is_some() { LARGEST.into() } else { 0 }
    }

    /// Shows `take` each event as it arrives, until the end or until `take` pauses.
    pub(super) fn play(
        mut self,
        mut take: impl FnMut(Event<'_>) -> anyhow::Result<Flow>,
    ) -> anyhow::Result<()> {
        let name = || self.name.clone();
        while let Some(event) = self.reader.next_event().with_context(name)? {
            let Event::Output(bytes) = event else {
                take(event).with_context(name)?;
                continue;
            };
            for chunk in bytes.chunks(self.chunk_size.get()) {
                if take(Event::Output(chunk))? == Flow::Pause {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
