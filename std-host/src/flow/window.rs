//! A real xterm that mirrors the program's terminal.
//!
//! xterm runs an idle shell, which says where its terminal is. We open that, write the program's
//! output to it, and read xterm's answers from it.

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use glasstty::screen::Size;
use x11rb::connection::Connection;
use x11rb::image::{Image, PixelLayout};
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::rust_connection::RustConnection;

use super::Missing;
use crate::pty::console::WindowTerminal;
use crate::pty::{self, Command, Output, Session};
use crate::run::{Event, Observer};

const POLL_INTERVAL: Duration = Duration::from_millis(2);

const PATIENCE: Duration = Duration::from_secs(10);
/// It ends by itself if we are killed.
const IDLE_SHELL: &str =
    r#"echo "$WINDOWID $(tty)" > "$0"; while kill -0 "$1"; do sleep 1; done 2> /dev/null"#;
/// Once xterm has answered this query, it has taken all that came before.
const STATUS_QUERY: &[u8] = b"\x1b[5n";
const STATUS_REPLY: &[u8] = b"\x1b[0n";
const GET_A_DISPLAY: &str = "Set DISPLAY to an X11 display, or install Xvfb (Debian: xvfb and xauth) and run under `xvfb-run`.";
const INSTALL_XTERM: &str = "Install xterm.";

pub(super) struct Window {
    terminal: WindowTerminal,
    display: RustConnection,
    id: u32,
    /// What xterm has sent for the program.
    input: Vec<u8>,
    _xterm: Session,
}

/// What this machine lacks for a window, and what to do about it.
pub(super) fn missing() -> Option<Missing> {
    if !cfg!(target_os = "linux") {
        let remediation = r#"Run it on Linux, or set "presentation" to "pty"."#;
        return Some(Missing::new("native-terminal needs Linux with X11 and xterm", remediation));
    }
    let no_display = x11rb::connect(None)
        .err()
        .map(|error| (format!("there is no X11 display ({error})"), GET_A_DISPLAY));
    let no_xterm =
        which::which("xterm").err().map(|_| ("xterm is not installed".into(), INSTALL_XTERM));
    let (reasons, remedies): (Vec<String>, Vec<&str>) =
        no_display.into_iter().chain(no_xterm).unzip();
    (!reasons.is_empty()).then(|| Missing::new(reasons.join(", and "), remedies.join(" ")))
}

impl Window {
    pub(super) fn open() -> Result<Self, Missing> {
        Self::start().map_err(|error| {
            Missing::new(
                format!("xterm did not start: {error}"),
                "Check that `xterm` opens a window on this display.",
            )
        })
    }

    fn start() -> io::Result<Self> {
        // Xvfb resets when its last client leaves, so ours comes first and stays.
        let (display, _) = retry(|| x11rb::connect(None).map_err(io::Error::other))?;
        let greeting = tempfile::NamedTempFile::new()?;
        let mut xterm = Command::new("xterm");
        xterm.args([
            "-u8",
            "-fa",
            "Monospace",
            "-fs",
            "11",
            "-bg",
            "black",
            "-fg",
            "gray90",
            "-T",
            "glasstty",
        ]);
        xterm
            .args(["-e", "sh", "-c", IDLE_SHELL])
            .args([greeting.path()])
            .args([std::process::id().to_string()]);
        let mut xterm = xterm.env("LC_ALL", "C.UTF-8").spawn_piped().map_err(io::Error::other)?;

        let (deadline, mut complaints) = (Instant::now() + PATIENCE, Vec::new());
        loop {
            let line = fs::read_to_string(&greeting)?;
            if let Some((id, path)) = line.strip_suffix('\n').and_then(|line| line.split_once(' '))
            {
                let (id, terminal) =
                    (id.parse().map_err(io::Error::other)?, WindowTerminal::open(Path::new(path))?);
                let mut window = Self { terminal, display, id, input: Vec::new(), _xterm: xterm };
                window.wait_for_drawing()?;
                return retry(|| window.image()).map(|_| window);
            }
            match xterm.read(Some(Instant::now() + POLL_INTERVAL)).map_err(io::Error::other)? {
                Output::Bytes(bytes) | Output::Stderr(bytes) if complaints.len() < 4096 => {
                    complaints.extend(bytes)
                }
                Output::TimedOut if Instant::now() < deadline => {}
                _ => {
                    return Err(io::Error::other(format!(
                        "it said {:?}",
                        String::from_utf8_lossy(&complaints)
                    )));
                }
            }
        }
    }

    pub(super) fn id(&self) -> u32 {
        self.id
    }

    pub(super) fn size(&self) -> Option<Size> {
        self.terminal.size()
    }

    fn show(&mut self, mut output: &[u8], deadline: Instant) -> io::Result<()> {
        loop {
            output = &output
                [self.terminal.write(output, POLL_INTERVAL).map_err(|_| disconnected())?..];
            if output.is_empty() {
                return Ok(());
            } else if Instant::now() >= deadline {
                return Err(io::Error::other(
                    "timed out waiting for the window to take the output",
                ));
            }
        }
    }

    fn listen(&mut self, wait: Duration) -> io::Result<()> {
        let mut buffer = [0; 4096];
        match self.terminal.read(&mut buffer, wait)? {
            Some(0) => return Err(disconnected()),
            len => self.input.extend(&buffer[..len.unwrap_or(0)]),
        }
        Ok(())
    }

    fn wait_for_drawing(&mut self) -> io::Result<()> {
        let deadline = Instant::now() + PATIENCE;
        self.show(STATUS_QUERY, deadline)?;
        while Instant::now() < deadline && pty::caught_signal().is_none() {
            self.listen(POLL_INTERVAL)?;
            if let Some(start) = memchr::memmem::find(&self.input, STATUS_REPLY) {
                self.input.drain(start..start + STATUS_REPLY.len());
                return Ok(());
            }
        }
        Err(io::Error::other("the window does not answer"))
    }

    /// The width, the height and the RGB pixels.
    fn image(&self) -> io::Result<(u16, u16, Vec<u8>)> {
        let read = || -> anyhow::Result<_> {
            let geometry = self.display.get_geometry(self.id)?.reply()?;
            let (width, height) = (geometry.width, geometry.height);
            let (image, visual) = Image::get(&self.display, self.id, 0, 0, width, height)?;
            let depths =
                self.display.setup().roots.iter().flat_map(|screen| &screen.allowed_depths);
            let visual =
                depths.flat_map(|depth| &depth.visuals).find(|known| known.visual_id == visual);
            let layout = PixelLayout::from_visual_type(
                *visual.ok_or_else(|| anyhow::anyhow!("unknown visual"))?,
            )?;
            let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
            let channels =
                places.flat_map(|(x, y)| <[u16; 3]>::from(layout.decode(image.get_pixel(x, y))));
            Ok((width, height, channels.map(|channel| (channel >> 8) as u8).collect()))
        };
        read().map_err(|error| {
            io::Error::other(format!(
                "cannot read the window, which must be wholly on a true-colour screen: {error}"
            ))
        })
    }
}

impl Observer for Window {
    fn observe(&mut self, event: Event<'_>, deadline: Instant) -> io::Result<()> {
        if let Event::Output(bytes) = event { self.show(bytes, deadline) } else { Ok(()) }
    }

    fn poll(&mut self, typed: &mut Vec<u8>) -> io::Result<Option<Size>> {
        self.listen(Duration::ZERO)?;
        typed.append(&mut self.input);
        Ok(self.size())
    }

    fn picture(&mut self, is_idle: bool) -> io::Result<Option<Vec<u8>>> {
        if is_idle {
            self.wait_for_drawing()?;
        }
        // xterm's requests may still be on their way to the display.
        let mut image = self.image()?;
        for _ in 0..10 {
            thread::sleep(Duration::from_millis(30));
            let earlier = std::mem::replace(&mut image, self.image()?);
            if earlier == image {
                break;
            }
        }
        let (width, height, pixels) = image;
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width.into(), height.into());
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(Some(file))
    }
}

fn disconnected() -> io::Error {
    io::Error::other("the mirror window disconnected")
}

/// For what fails while a display resets or a window manager places the window.
fn retry<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..100 {
        match attempt() {
            Err(_) => thread::sleep(Duration::from_millis(20)),
            done => return done,
        }
    }
    attempt()
}
