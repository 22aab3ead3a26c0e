//! The replies extension: answers beyond those of every screen. None repeats text from the stream.

use core::fmt::{self, Write};
use core::ops::Range;

use crate::scanner::{Csi, Flow, StringStart};
use crate::screen::Interpreter;
use crate::screen::dispatch::parameter;
use crate::screen::extension::{Event, Extension, Group};
use crate::screen::grid::extras::resolve;
use crate::screen::state::{Protection, State};
use crate::screen::strings::OpenString;
use crate::screen::style::Sgr;

/// How DECRQM reports a mode that no program can change.
const ALWAYS_SET: u32 = 3;
const ALWAYS_RESET: u32 = 4;

impl Extension {
    /// Answers to DECID, DECRQSS and DEC's status requests, sizes in pixels, and which modes are
    /// fixed; reports of the colour scheme and of resizes. It takes no storage.
    pub const REPLIES: Self =
        Self { group: Group::Replies, cells: 0, table: 0, scratch: 0, handle };
}

fn handle(screen: &mut Interpreter<'_>, event: &Event<'_>, _: Range<usize>) -> Option<Flow> {
    match *event {
        // DECID.
        Event::Control(0x9A) => Some(identify(screen)),
        Event::Csi(csi) => control_sequence(screen, csi),
        Event::Mode(2048, true) | Event::NewSize if screen.state.modes.reports_size => {
            Some(report_size(screen.state))
        }
        Event::NewTheme if screen.state.modes.reports_theme => {
            withdraw(screen.state, b"\x1b[?997;", b'n');
            Some(report_scheme(screen))
        }
        Event::StringStart(StringStart::Dcs(header))
            if (header.intermediates(), header.final_byte()) == (b"$", b'q') =>
        {
            screen.state.strings.open = OpenString::SettingRequest;
            Some(Flow::Continue)
        }
        Event::StringEnd(end) if end.is_complete() => {
            // The longest is an SGR with every attribute and three colours of 24 bits.
            let mut answer = heapless::String::<96, u8>::new();
            let is_known = write_setting(screen, &mut answer) == Some(Ok(()));
            Some(screen.state.reply(if is_known { answer.as_bytes() } else { b"\x1bP0$r\x1b\\" }))
        }
        _ => None,
    }
}

/// With the layout extension, a VT420 with selective erase, sideways scrolling, colour and rectangles.
fn identify(screen: &mut Interpreter<'_>) -> Flow {
    let is_vt420 = screen.state.options.has(Group::Layout);
    screen.state.reply(if is_vt420 { b"\x1b[?64;6;21;22;28c" } else { b"\x1b[?62;22c" })
}

fn report_size(state: &mut State) -> Flow {
    let [rows, columns] = [state.size.rows, state.size.columns].map(u32::from);
    let [width, height] = state.modes.cell_size.map(u32::from);
    let mut report = heapless::String::<40, u8>::new();
    let _always_fits =
        write!(report, "\x1b[48;{rows};{columns};{};{}t", rows * height, columns * width);
    withdraw(state, b"\x1b[48;", b't');
    state.reply(report.as_bytes())
}

/// Whether the host's background is dark (1) or light (2), by its luma as in ITU-R BT.601.
fn report_scheme(screen: &mut Interpreter<'_>) -> Flow {
    let [red, green, blue] = screen.state.options.background.map(u32::from);
    let is_light = 299 * red + 587 * green + 114 * blue >= 128_000;
    screen.answer(b"\x1b[?997;#n", &[1 + u32::from(is_light)])
}

/// Takes back a report that has not been sent yet. However often the host changes something, the newest
/// report then fits in the queue.
fn withdraw(state: &mut State, start: &[u8], final_byte: u8) {
    let queue = &mut state.replies.queue;
    if let Some(at) = queue.windows(start.len()).position(|bytes| bytes == start)
        && let Some(last) = queue[at..].iter().position(|&byte| byte == final_byte)
    {
        queue.drain(at..=at + last);
    }
}

fn control_sequence(screen: &mut Interpreter<'_>, csi: Csi<'_>) -> Option<Flow> {
    let ([width, height], size) = (screen.state.modes.cell_size.map(u32::from), screen.state.size);
    let first = parameter(csi, 0);
    let (pattern, numbers): (&[u8], [u32; 2]) =
        match (csi.private_marker(), csi.intermediates(), csi.final_byte(), first) {
            (None, [], b'c', 0) => return Some(identify(screen)),
            (Some(b'='), [], b'c', 0) => (b"\x1bP!|00000000\x1b\\", [0; 2]),
            (None, [], b't', 14) => {
                (b"\x1b[4;#;#t", [height * u32::from(size.rows), width * u32::from(size.columns)])
            }
            (None, [], b't', 16) => (b"\x1b[6;#;#t", [height, width]),
            // A VT420 adds the page.
            (Some(b'?'), [], b'n', 6) if screen.state.options.has(Group::Layout) => {
                (b"\x1b[?#;#;1R", screen.state.reported_position())
            }
            (Some(b'?'), [], b'n', 996) => return Some(report_scheme(screen)),
            (Some(b'?'), [], b'n', _) => (status(first)?, [0; 2]),
            (None, b"$", b'p', _) => (b"\x1b[#;#$y", [first.into(), fixed_ansi_mode(first)?]),
            (Some(b'?'), b"$", b'p', _) => {
                (b"\x1b[?#;#$y", [first.into(), fixed_private_mode(first)?])
            }
            _ => return None,
        };
    Some(screen.answer(pattern, &numbers))
}

fn status(request: u16) -> Option<&'static [u8]> {
    Some(match request {
        // No printer.
        15 => b"\x1b[?13n",
        // The user-defined keys are unlocked.
        25 => b"\x1b[?20n",
        // A North American keyboard, which is ready.
        26 => b"\x1b[?27;1;0;0n",
        // No locator, and so none of a known type.
        53 | 55 => b"\x1b[?53n",
        56 => b"\x1b[?57;0n",
        // No room for macros.
        62 => b"\x1b[0000*{",
        // No errors on the line.
        75 => b"\x1b[?70n",
        // One session.
        85 => b"\x1b[?83n",
        _ => return None,
    })
}

/// The modes of ECMA-48 that the screen cannot change.
fn fixed_ansi_mode(number: u16) -> Option<u32> {
    match number {
        // No local echo.
        12 => Some(ALWAYS_SET),
        1..=3 | 5 | 7 | 10 | 11 | 13..=19 => Some(ALWAYS_RESET),
        _ => None,
    }
}

/// The modes of DEC and xterm that the screen cannot change.
fn fixed_private_mode(number: u16) -> Option<u32> {
    match number {
        // No VT52, keys repeat, and Alt sends ESC.
        2 | 8 | 1036 | 1039 => Some(ALWAYS_SET),
        3
        | 4
        | 10
        | 13
        | 14
        | 18
        | 19
        | 30
        | 34..=36
        | 38
        | 40..=44
        | 46
        | 57
        | 60
        | 61
        | 64
        | 68
        | 73
        | 80
        | 81
        | 95..=104
        | 106
        | 1001
        | 1005
        | 1007
        | 1010
        | 1011
        | 1034
        | 1035
        | 1037
        | 1040..=1044
        | 1050..=1053
        | 1060
        | 1061
        | 1070
        | 2001..=2003
        | 2005
        | 2006 => Some(ALWAYS_RESET),
        _ => None,
    }
}

/// The answer to DECRQSS, if the screen has that setting.
fn write_setting(screen: &Interpreter<'_>, out: &mut impl Write) -> Option<fmt::Result> {
    let (state, has) = (&*screen.state, |group: Group| screen.state.options.has(group));
    let mut answer = |setting: fmt::Arguments<'_>| Some(write!(out, "\x1bP1$r{setting}\x1b\\"));
    match &state.strings.start[..] {
        b"m" => {
            let (style, extras) = resolve(&screen.pool, state.pen);
            answer(format_args!(
                "{}m",
                Sgr { style, underline_color: extras.underline_color(), has_colons: true }
            ))
        }
        b"r" => answer(format_args!("{};{}r", state.region.start + 1, state.region.end)),
        b"t" => answer(format_args!("{}t", state.size.rows)),
        b"*|" => answer(format_args!("{}*|", state.size.rows)),
        b"$|" => answer(format_args!("{}$|", state.size.columns)),
        b"\"p" => answer(format_args!("{};1\"p", if has(Group::Layout) { 64 } else { 62 })),
        b"s" if has(Group::Layout) => {
            answer(format_args!("{};{}s", state.edges().start + 1, state.edges().end))
        }
        b"\"q" if has(Group::Layout) => {
            let is_on = state.pen.is_protected() && state.protection == Protection::FromSelective;
            answer(format_args!("{}\"q", u8::from(is_on)))
        }
        b"*x" if has(Group::Layout) => {
            answer(format_args!("{}*x", 2 * u8::from(state.restyles_rectangles)))
        }
        b" q" if has(Group::State) => answer(format_args!("{} q", state.modes.cursor_style())),
        b">4m" if has(Group::Keys) => answer(format_args!(">4;{}m", state.modes.other_keys)),
        _ => None,
    }
}
