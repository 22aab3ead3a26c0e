//! Keeps the start of the output, as raw bytes and as an asciicast. A failure here is only noted.

use std::fs::File;
use std::io::{self, Write};
use std::time::Instant;

use glasstty::screen::Size;

use super::evidence::{Evidence, RECORDING, TRANSCRIPT};
use super::run::Run;
use crate::recording::CastWriter;

pub(super) struct Recorder {
    began: Instant,
    limit: u64,
    room: u64,
    is_truncated: bool,
    transcript: io::Result<File>,
    cast: io::Result<CastWriter<File>>,
}

impl Recorder {
    /// It fails if the folder cannot be written at all, or another run has just taken it.
    pub(super) fn new(evidence: &Evidence, size: Size, limit: u64) -> io::Result<Self> {
        Ok(Self {
            began: Instant::now(),
            limit,
            room: limit,
            is_truncated: false,
            transcript: Ok(evidence.create(TRANSCRIPT)?),
            cast: evidence.create(RECORDING).and_then(|file| CastWriter::new(file, size)),
        })
    }

    pub(super) fn output(&mut self, bytes: &[u8]) {
        let kept = &bytes[..self.room.min(bytes.len() as u64) as usize];
        self.room -= kept.len() as u64;
        attempt(&mut self.transcript, |file| file.write_all(kept));
        attempt(&mut self.cast, |cast| cast.output(self.began.elapsed(), kept));
        if kept.len() < bytes.len() && !self.is_truncated {
            self.is_truncated = true;
            self.mark_cut(&format!("the flow kept only the first {} bytes", self.limit));
        }
    }

    /// Says in the recording that it is not all of the program's output, so that it fails thresholds.
    pub(super) fn mark_cut(&mut self, reason: &str) {
        attempt(&mut self.cast, |cast| cast.mark_cut(reason));
    }

    pub(super) fn resized(&mut self, size: Size) {
        if !self.is_truncated {
            attempt(&mut self.cast, |cast| cast.resize(self.began.elapsed(), size));
        }
    }

    pub(super) fn typed(&mut self) {
        if !self.is_truncated {
            attempt(&mut self.cast, |cast| cast.key(self.began.elapsed()));
        }
    }

    pub(super) fn finish(self, run: &mut Run) {
        if self.is_truncated {
            let limit = self.limit;
            run.observations.push(format!(
                "The transcript and the recording keep only the first {limit} bytes."
            ));
        }
        run.artifacts.transcript_truncated = self.is_truncated;
        for (name, written, listed) in [
            (
                TRANSCRIPT,
                self.transcript.and_then(|mut file| file.flush()),
                &mut run.artifacts.transcript,
            ),
            (
                RECORDING,
                self.cast.and_then(CastWriter::finish).map(drop),
                &mut run.artifacts.recording,
            ),
        ] {
            *listed = Some(name);
            if let Err(error) = written {
                run.observations.push(format!("{name} is incomplete: {error}"));
            }
        }
    }
}

/// Writes to a file that has not failed yet.
fn attempt<W>(file: &mut io::Result<W>, write: impl FnOnce(&mut W) -> io::Result<()>) {
    if let Ok(Err(error)) = file.as_mut().map(write) {
        *file = Err(error);
    }
}
