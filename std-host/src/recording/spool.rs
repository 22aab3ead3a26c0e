//! Holds the frames of a v1 cast until its size is known. Tools that sort the keys of a cast put
//! its width after its frames.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::time::Duration;

use tempfile::SpooledTempFile;

use super::cast_events::CastEvents;
use super::lookahead::Lookahead;
use super::{Error, Event, Step};

/// How much waits in memory, and at most.
const MEMORY_BYTES: usize = 1 << 20;
const MAX_BYTES: usize = 1 << 30;

/// Each record is a tag and a number: a time in microseconds, or the length of the output that follows.
const TIME: u8 = 0;
const OUTPUT: u8 = 1;

pub(super) struct Spool {
    pub(super) gives_all_steps: bool,
    file: BufReader<SpooledTempFile>,
    output: Vec<u8>,
}

impl Spool {
    pub(super) fn fill(
        events: &mut CastEvents,
        source: &mut Lookahead<impl Read>,
    ) -> Result<Self, Error> {
        let (mut file, mut len) = (BufWriter::new(SpooledTempFile::new(MEMORY_BYTES)), 0);
        events.gives_all_steps = true;
        while let Some(step) = events.next(source)? {
            let (tag, number, output) = match step {
                Step::Read(time) => (TIME, time.as_micros() as u64, &[][..]),
                Step::Event(Event::Output(bytes)) => (OUTPUT, bytes.len() as u64, bytes),
                _ => continue,
            };
            len += output.len().max(1);
            if len > MAX_BYTES {
                let reason =
                    "the asciicast has over 1 GiB of output before its version and size".into();
                return Err(Error::Unreadable { reason });
            }
            [&[tag][..], &number.to_le_bytes(), output]
                .iter()
                .try_for_each(|part| file.write_all(part))?;
        }
        let mut file = file.into_inner().map_err(io::Error::from)?;
        file.rewind()?;
        Ok(Self { gives_all_steps: false, file: BufReader::new(file), output: Vec::new() })
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Step<'_>>> {
        while !self.file.fill_buf()?.is_empty() {
            let mut head = [0; 9];
            self.file.read_exact(&mut head)?;
            let [tag, number @ ..] = head;
            let number = u64::from_le_bytes(number);
            if tag == OUTPUT {
                self.output.resize(number as usize, 0);
                self.file.read_exact(&mut self.output)?;
                return Ok(Some(Step::Event(Event::Output(&self.output))));
            } else if self.gives_all_steps {
                return Ok(Some(Step::Read(Duration::from_micros(number))));
            }
        }
        Ok(None)
    }
}
