//! Terminals that are not ours to make, on Unix: this process's own, and that of a window.

use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::Path;
use std::sync::{Mutex, Once};
use std::time::Duration;
use std::{io, panic};

use filedescriptor::{POLLIN, POLLOUT, pollfd};
use glasstty::screen::Size;
use rustix::fs::{FileType, Mode, OFlags};
use rustix::io::Errno;
use rustix::termios::{self, LocalModes, OptionalActions, Termios};

/// Standard input, without a buffer and without blocking.
#[derive(Debug)]
pub(crate) struct Keyboard(io::Stdin);

impl Keyboard {
    pub(crate) fn new() -> Self {
        Self(io::stdin())
    }

    /// Reads what comes within `wait`. A length of zero is the end of input.
    pub(crate) fn read(&mut self, buffer: &mut [u8], wait: Duration) -> io::Result<Option<usize>> {
        if is_in_background() { Ok(None) } else { read_within(&self.0, buffer, wait) }
    }
}

/// The program's end of a terminal emulator's PTY, in raw mode.
#[derive(Debug)]
pub(crate) struct WindowTerminal(OwnedFd);

impl WindowTerminal {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let terminal = rustix::fs::open(path, flags, Mode::empty())?;
        make_raw(&terminal, false).map(|_| Self(terminal))
    }

    pub(crate) fn size(&self) -> Option<Size> {
        size_of(&self.0)
    }

    /// Reads what comes within `wait`. A length of zero says that the emulator has gone.
    pub(crate) fn read(&self, buffer: &mut [u8], wait: Duration) -> io::Result<Option<usize>> {
        read_within(&self.0, buffer, wait)
    }

    /// Writes as much as is taken within `wait`.
    pub(crate) fn write(&self, bytes: &[u8], wait: Duration) -> io::Result<usize> {
        is_ready(&self.0, POLLOUT, wait)?;
        match rustix::io::write(&self.0, bytes) {
            Err(Errno::AGAIN | Errno::INTR) => Ok(0),
            written => Ok(written?),
        }
    }
}

fn read_within(source: impl AsFd, buffer: &mut [u8], wait: Duration) -> io::Result<Option<usize>> {
    if !is_ready(&source, POLLIN, wait)? {
        return Ok(None);
    }
    match rustix::io::read(source, buffer) {
        Ok(len) => Ok(Some(len)),
        Err(Errno::AGAIN | Errno::INTR) => Ok(None),
        // A terminal that has hung up, or the write-only input that `nohup` gives.
        Err(Errno::IO | Errno::BADF) => Ok(Some(0)),
        Err(error) => Err(error.into()),
    }
}

/// While it lives, the terminal on standard input passes every key on as it is.
#[derive(Debug)]
pub(crate) struct RawMode(Termios);

/// The settings to go back to, for a panic that runs no destructor.
static BEFORE_RAW_MODE: Mutex<Option<Termios>> = Mutex::new(None);

impl RawMode {
    /// Unless `keeps_newlines`, output is passed on as it is too.
    pub(crate) fn enter(keeps_newlines: bool) -> io::Result<Self> {
        static HOOK: Once = Once::new();
        if is_in_background() {
            return Err(io::Error::other("the process is in the background"));
        } else if cfg!(panic = "abort") {
            HOOK.call_once(|| {
                let report = panic::take_hook();
                panic::set_hook(Box::new(move |panic| {
                    drop(replace_saved_settings(None).map(Self));
                    report(panic);
                }));
            });
        }
        let before = make_raw(io::stdin(), keeps_newlines)?;
        replace_saved_settings(Some(before.clone()));
        Ok(Self(before))
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        replace_saved_settings(None);
        apply(&self.0);
    }
}

/// While it lives, Ctrl-C sends this process a signal even in [`RawMode`].
#[derive(Debug)]
pub(crate) struct InterruptKeys(Option<Termios>);

impl InterruptKeys {
    pub(crate) fn enable() -> Self {
        let is_raw = BEFORE_RAW_MODE.lock().is_ok_and(|before| before.is_some());
        let raw = termios::tcgetattr(io::stdin()).ok().filter(|_| is_raw);
        if let Some(mut settings) = raw.clone() {
            // Without NOFLSH the key would also throw away output that is on its way.
            settings.local_modes |= LocalModes::ISIG | LocalModes::NOFLSH;
            apply(&settings);
        }
        Self(raw)
    }
}

impl Drop for InterruptKeys {
    fn drop(&mut self) {
        self.0.iter().for_each(apply);
    }
}

fn apply(settings: &Termios) {
    let _terminal_may_be_gone = termios::tcsetattr(io::stdin(), OptionalActions::Now, settings);
}

fn replace_saved_settings(settings: Option<Termios>) -> Option<Termios> {
    std::mem::replace(&mut *BEFORE_RAW_MODE.lock().ok()?, settings)
}

/// Whether standard input is redirected from a file.
pub(crate) fn is_input_a_file() -> bool {
    rustix::fs::fstat(io::stdin())
        .is_ok_and(|input| FileType::from_raw_mode(input.st_mode).is_file())
}

/// The size of the terminal on standard output.
pub(crate) fn size() -> Option<Size> {
    size_of(io::stdout())
}

/// The size of the terminal on standard input.
pub(crate) fn input_size() -> Option<Size> {
    size_of(io::stdin())
}

fn size_of(terminal: impl AsFd) -> Option<Size> {
    let size = termios::tcgetwinsize(terminal).ok()?;
    (size.ws_row > 0 && size.ws_col > 0).then_some(Size::new(size.ws_row, size.ws_col))
}

/// Returns the settings from before.
fn make_raw(terminal: impl AsFd, keeps_newlines: bool) -> io::Result<Termios> {
    let before = termios::tcgetattr(&terminal)?;
    let mut raw = before.clone();
    raw.make_raw();
    if keeps_newlines {
        raw.output_modes = before.output_modes;
    }
    termios::tcsetattr(&terminal, OptionalActions::Now, &raw)?;
    Ok(before)
}

/// On macOS `poll` fails on /dev/tty, so there the filedescriptor crate calls `select`.
pub(super) fn is_ready(source: impl AsFd, events: i16, wait: Duration) -> io::Result<bool> {
    let mut watched = [pollfd { fd: source.as_fd().as_raw_fd(), events, revents: 0 }];
    // It counts whole milliseconds, in an `int`, and a wait that is cut to none would spin.
    let wait = Duration::from_millis(wait.as_micros().div_ceil(1000).min(i32::MAX as u128) as u64);
    match filedescriptor::poll(&mut watched, Some(wait)) {
        Ok(ready) => Ok(ready > 0),
        Err(filedescriptor::Error::Poll(error) | filedescriptor::Error::Io(error)) => {
            if error.kind() == io::ErrorKind::Interrupted { Ok(false) } else { Err(error) }
        }
        Err(error) => Err(io::Error::other(error)),
    }
}

/// A job in the background is stopped if it reads its terminal or changes the settings.
pub(crate) fn is_in_background() -> bool {
    termios::tcgetpgrp(io::stdin()).is_ok_and(|group| group != rustix::process::getpgrp())
}
