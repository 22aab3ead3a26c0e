//! Runs a command in a PTY for `scan`, and says how that went.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::Context;
use glasstty::screen::Size;
use glasstty_host::pty::{self, Command, Output};
use glasstty_host::recording::CastWriter;
use serde::Serialize;
use signal_hook::consts::TERM_SIGNALS;
use signal_hook::low_level::signal_name;

/// How soon Ctrl-C is noticed while the command is silent.
const INTERRUPT_CHECK_INTERVAL: Duration = Duration::from_millis(50);

/// The fields are those of a capture in tui-parity's artifacts.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Capture {
    spawned: bool,
    spawn_error: Option<String>,
    exit_code: Option<i32>,
    signal: Option<String>,
    timed_out: bool,
    timeout_ms: Option<u64>,
    duration_ms: u128,
    stdout_bytes: u64,
    stderr_bytes: u64,
    tty: Tty,
    /// The signal that we got ourselves.
    #[serde(skip)]
    pub interrupted_by: Option<u8>,
}

#[derive(Debug, Serialize)]
struct Tty {
    mode: &'static str,
    backend: &'static str,
    allocated: bool,
    rows: u16,
    columns: u16,
    handshake: Option<&'static str>,
}

impl Capture {
    /// Runs the command to its end, the timeout or an interrupt, and shows `take` all its output.
    /// What `take` adds to its second argument is typed into the command.
    pub fn run(
        (program, args): (&OsString, &[OsString]),
        size: Size,
        timeout_ms: Option<u64>,
        record: Option<&Path>,
        mut take: impl FnMut(&[u8], &mut Vec<u8>) -> anyhow::Result<()>,
    ) -> anyhow::Result<Self> {
        let record_name = || record.unwrap_or(Path::new("")).display().to_string();
        // Opened first, so that nothing runs in vain, but emptied only once the command has started.
        let open = |path| File::options().write(true).create(true).truncate(false).open(path);
        let file = record.map(open).transpose().with_context(record_name)?;
        let interrupt = watch_for_interrupts()?;
        let began = Instant::now();
        let deadline = timeout_ms.and_then(|ms| began.checked_add(Duration::from_millis(ms)));
        let mut session = Command::new(program).args(args).size(size).spawn()?;
        let recorder = file.zip(record).map(|(file, path)| Recorder::new(file, path, size));
        let mut recorder = recorder.transpose().with_context(record_name)?;

        let mut stdout_bytes = 0;
        let mut take = |bytes: &[u8]| {
            stdout_bytes += bytes.len() as u64;
            let recorded = recorder.as_mut().map(|recorder| recorder.write(began.elapsed(), bytes));
            recorded.transpose().with_context(record_name)?;
            let mut replies = Vec::new();
            take(bytes, &mut replies).map(|()| replies)
        };
        let mut timed_out = false;
        while !timed_out && interrupt.load(Ordering::Relaxed) == 0 {
            let check = Instant::now() + INTERRUPT_CHECK_INTERVAL;
            match session.read(Some(deadline.map_or(check, |deadline| deadline.min(check))))? {
                Output::Bytes(bytes) => {
                    let replies = take(bytes)?;
                    match session.write(&replies) {
                        // A program that never reads its answers does not need more of them.
                        Ok(()) | Err(pty::Error::InputFull) => {}
                        Err(error) => return Err(error.into()),
                    }
                }
                Output::End => break,
                _ => timed_out = deadline.is_some_and(|deadline| deadline <= Instant::now()),
            }
        }
        let mut failure = None;
        let status = session.finish(|bytes| failure = failure.take().or(take(bytes).err()))?;
        failure.map_or(Ok(()), Err)?;
        recorder.map_or(Ok(()), Recorder::finish).with_context(record_name)?;

        let Size { rows, columns, .. } = size;
        let name = |signal| signal_name(signal).map_or(format!("signal {signal}"), str::to_owned);
        Ok(Self {
            spawned: true,
            spawn_error: None,
            exit_code: status.code(),
            signal: status.signal().map(name),
            timed_out,
            timeout_ms,
            duration_ms: began.elapsed().as_millis(),
            stdout_bytes,
            stderr_bytes: 0,
            tty: Tty {
                mode: "native",
                backend: "portable-pty",
                allocated: true,
                rows,
                columns,
                handshake: None,
            },
            interrupted_by: Some(interrupt.load(Ordering::Relaxed) as u8)
                .filter(|&signal| signal > 0),
        })
    }

    /// How the command ended, unless that was by itself and with code 0.
    pub fn failure(&self) -> Option<String> {
        match (self.exit_code, &self.signal) {
            _ if self.interrupted_by.is_some() => Some("interrupted".into()),
            _ if self.timed_out => Some(format!("timed out after {} ms", self.timeout_ms?)),
            (_, Some(signal)) => Some(format!("exit code missing: killed by {signal}")),
            (code, None) => code.filter(|&code| code != 0).map(|code| format!("exit code {code}")),
        }
    }

    pub fn summary(&self) -> String {
        let ending = self.failure().unwrap_or_else(|| "exit code 0".into());
        format!(
            "{ending} ({} ms, {} rows by {} columns)",
            self.duration_ms, self.tty.rows, self.tty.columns
        )
    }
}

/// The command is in a session of its own, so our Ctrl-C or hang-up does not reach it by itself.
fn watch_for_interrupts() -> io::Result<Arc<AtomicUsize>> {
    let interrupt = Arc::default();
    #[cfg(unix)]
    let hang_up = Some(&signal_hook::consts::SIGHUP);
    #[cfg(not(unix))]
    let hang_up = None;
    for &signal in TERM_SIGNALS.iter().chain(hang_up) {
        signal_hook::flag::register_usize(signal, Arc::clone(&interrupt), signal as usize)?;
    }
    Ok(interrupt)
}

enum Recorder {
    Raw(BufWriter<File>),
    Cast(CastWriter<BufWriter<File>>),
}

impl Recorder {
    fn new(file: File, path: &Path, size: Size) -> io::Result<Self> {
        if file.metadata()?.is_file() {
            file.set_len(0)?;
        }
        let file = BufWriter::new(file);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("cast")) {
            CastWriter::new(file, size).map(Self::Cast)
        } else {
            Ok(Self::Raw(file))
        }
    }

    fn write(&mut self, time: Duration, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Raw(file) => file.write_all(bytes),
            Self::Cast(cast) => cast.output(time, bytes),
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::Raw(mut file) => file.flush(),
            Self::Cast(cast) => cast.finish().map(drop),
        }
    }
}
