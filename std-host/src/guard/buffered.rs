//! Runs a command to its end before anything is shown.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Seek, Write};
use std::process::Stdio;

use glasstty::detect::{Detector, Rules};
use glasstty::scanner::Scanner;

use super::Ending;
use crate::pty::{Command, Error, Output};

pub(super) fn run(
    command: &Command,
    is_attached: bool,
    streams: [&mut dyn Write; 2],
) -> Result<Ending, Error> {
    let mut spool = Spool::new().map_err(Error::Io)?;
    // In a process group of its own, the command would be stopped for reading our terminal.
    let has_input = is_attached && !io::stdin().is_terminal();
    let mut session =
        command.spawn_with_stdin(if has_input { Stdio::inherit() } else { Stdio::null() })?;
    while let output @ (Output::Bytes(_) | Output::Stderr(_)) = session.read(None)? {
        spool.keep(output).map_err(Error::Io)?;
    }
    let status = session.try_finish(|output| spool.keep(output))?;
    match spool.watchers.iter().find_map(|(_, detector)| detector.finding()) {
        Some(finding) => Ok(Ending::Stopped(finding)),
        None => spool.replay(streams).map(|()| Ending::Exited(status)).map_err(Error::Io),
    }
}

/// Both streams in the order that they were read: each piece after its stream and its length.
struct Spool {
    file: BufWriter<File>,
    watchers: [(Scanner, Detector); 2],
}

impl Spool {
    fn new() -> io::Result<Self> {
        let watchers = [(); 2].map(|()| (Scanner::new(), Detector::new(Rules::EXACT)));
        Ok(Self { file: BufWriter::new(tempfile::tempfile()?), watchers })
    }

    fn keep(&mut self, output: Output<'_>) -> io::Result<()> {
        let (stream, bytes) = match output {
            Output::Bytes(bytes) => (0, bytes),
            Output::Stderr(bytes) => (1, bytes),
            _ => return Ok(()),
        };
        let (scanner, detector) = &mut self.watchers[usize::from(stream)];
        scanner.feed(bytes, detector);
        if self.watchers.iter().all(|(_, detector)| detector.finding().is_none()) {
            self.file.write_all(&[stream])?;
            self.file.write_all(&(bytes.len() as u32).to_le_bytes())?;
            self.file.write_all(bytes)?;
        }
        Ok(())
    }

    fn replay(self, streams: [&mut dyn Write; 2]) -> io::Result<()> {
        let mut file = BufReader::new(self.file.into_inner()?);
        file.rewind()?;
        while !file.fill_buf()?.is_empty() {
            let mut header = [0; 5];
            file.read_exact(&mut header)?;
            let [stream, len @ ..] = header;
            let stream = &mut *streams[usize::from(stream)];
            io::copy(&mut file.by_ref().take(u32::from_le_bytes(len).into()), stream)?;
            stream.flush()?;
        }
        Ok(())
    }
}
