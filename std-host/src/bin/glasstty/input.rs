//! The `INPUT` that every command takes.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;
use glasstty::scanner::Flow;
use glasstty_host::recording::{Event, Reader};

#[derive(Debug, clap::Args)]
pub struct Input {
    /// Raw terminal output or an asciicast (v2 or v3); `-` or nothing is standard input
    #[arg(id = "input", value_name = "INPUT")]
    path: Option<PathBuf>,

    /// Give the scanner at most this many bytes at a time; it never changes a result
    #[arg(long, value_name = "N", default_value = "65536")]
    pub chunk_size: NonZeroUsize,
}

impl Input {
    /// Shows `take` the output in the input as it arrives, until its end or until `take` pauses.
    pub fn read(&self, mut take: impl FnMut(&[u8]) -> anyhow::Result<Flow>) -> anyhow::Result<()> {
        let path = self.path.as_ref().filter(|path| path.as_os_str() != "-");
        let name = || path.map_or("standard input".into(), |path| path.display().to_string());
        let source: Box<dyn Read> = match path {
            Some(path) => Box::new(File::open(path).with_context(name)?),
            None => Box::new(io::stdin().lock()),
        };
        let mut reader = Reader::new(source).with_context(name)?;
        while let Some(event) = reader.next_event().with_context(name)? {
            let Event::Output(bytes) = event else { continue };
            for chunk in bytes.chunks(self.chunk_size.get()) {
                if take(chunk)? == Flow::Pause {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}
