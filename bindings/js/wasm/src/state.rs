//! How the terminal stands, and what the host tells it of its display.

use glasstty::screen::{CursorShape, MouseTracking, Size};

use crate::answer::{bits, rgb};
use crate::host::Host;

#[unsafe(no_mangle)]
pub extern "C" fn state(Host { terminal, answer, .. }: &mut Host) {
    let (screen, modes) = (terminal.screen(), terminal.screen().modes());
    let (Size { rows, columns, .. }, cursor) = (screen.size(), screen.cursor());
    answer.clear();
    answer.numbers(
        [
            rows,
            columns,
            cursor.row + 1,
            cursor.column + 1,
            screen.is_alternate().into(),
            modes.cursor_visible.into(),
        ]
        .map(u32::from),
    );
    let shape = match modes.cursor_shape {
        CursorShape::Underline => "underline",
        CursorShape::Bar => "bar",
        _ => "block",
    };
    answer.text(&shape).text(&screen.title());
}

/// The mouse's mode, kitty's flags, and a bit for each of the `SWITCHES` of `answer.js`.
#[unsafe(no_mangle)]
pub extern "C" fn modes(Host { terminal, answer, .. }: &mut Host) {
    let modes = terminal.screen().modes();
    let mouse = match modes.mouse {
        MouseTracking::Presses => "presses",
        MouseTracking::Clicks => "clicks",
        MouseTracking::Drags => "drags",
        MouseTracking::Motion => "motion",
        _ => "off",
    };
    let switches = bits(&[
        modes.application_cursor_keys,
        modes.application_keypad,
        modes.bracketed_paste,
        modes.focus_events,
        modes.synchronized_output,
        modes.sgr_mouse,
        modes.autowrap,
        modes.origin,
        modes.insert,
        modes.newline,
        modes.cursor_blinks,
        modes.reverse_video,
    ]);
    answer.clear();
    answer.bytes(mouse.as_bytes()).numbers([modes.kitty_flags().into(), switches]);
}

/// The answer is empty if the cursor is not shown.
#[unsafe(no_mangle)]
pub extern "C" fn cursor(Host { terminal, answer, .. }: &mut Host) {
    answer.clear();
    if let Some(cell) = terminal.cursor_cell() {
        answer.cell(cell).numbers([rgb(terminal.screen().cursor_color())]);
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn scrollbar(Host { terminal, answer, .. }: &mut Host) {
    let bar = terminal.scrollbar();
    answer.clear();
    answer.numbers([bar.len as u32, bar.offset as u32]);
}

/// The input is red, green and blue of the foreground, of the background, and of each colour of the palette.
#[unsafe(no_mangle)]
pub extern "C" fn set_theme(Host { terminal, input, .. }: &mut Host) -> bool {
    let ([foreground, background, palette @ ..], _) = input.as_chunks() else { return false };
    terminal.set_theme(*foreground, *background, palette).is_ok()
}

#[unsafe(no_mangle)]
pub extern "C" fn set_cell_size(host: &mut Host, width: u16, height: u16) {
    host.terminal.set_cell_size(width, height);
}
