//! The modes that the program has set, and what the host tells it of its display.

use core::slice;

use glasstty::screen::MouseTracking;

use crate::handle::Opaque;
use crate::pointers::{check, out};
use crate::status::{Result, Status, status};
use crate::terminal::Terminal;

/// The colours of the palette that a theme can set.
pub const GLASSTTY_THEME_COLORS: usize = 16;

/// The modes that the program has set. `glasstty_state` has those that drawing needs.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes {
    /// The mouse's mode: 9 for presses, 1000 for clicks, 1002 for drags, 1003 for any motion, or 0.
    pub mouse: u16,
    /// The flags of the kitty keyboard protocol, or 0 if it is off.
    pub kitty_flags: u8,
    /// Mode 1.
    pub application_cursor_keys: bool,
    /// Mode 66.
    pub application_keypad: bool,
    /// Mode 2004.
    pub bracketed_paste: bool,
    /// Mode 1004.
    pub focus_events: bool,
    /// Mode 1006.
    pub sgr_mouse: bool,
    /// Mode 7.
    pub autowrap: bool,
    /// Mode 6.
    pub origin: bool,
    /// ANSI mode 4.
    pub insert: bool,
    /// ANSI mode 20.
    pub newline: bool,
    /// Mode 12.
    pub cursor_blinks: bool,
    /// Mode 5.
    pub reverse_video: bool,
}

/// Stores the modes that the program has set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_modes(
    terminal: *const Terminal,
    modes: *mut Modes,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make both pointers null or valid.
        let (terminal, stored) = unsafe { (Terminal::borrow(terminal)?, out(modes)?) };
        let modes = terminal.core.screen().modes();
        stored.write(Modes {
            mouse: match modes.mouse {
                MouseTracking::Presses => 9,
                MouseTracking::Clicks => 1000,
                MouseTracking::Drags => 1002,
                MouseTracking::Motion => 1003,
                _ => 0,
            },
            kitty_flags: modes.kitty_flags(),
            application_cursor_keys: modes.application_cursor_keys,
            application_keypad: modes.application_keypad,
            bracketed_paste: modes.bracketed_paste,
            focus_events: modes.focus_events,
            sgr_mouse: modes.sgr_mouse,
            autowrap: modes.autowrap,
            origin: modes.origin,
            insert: modes.insert,
            newline: modes.newline,
            cursor_blinks: modes.cursor_blinks,
            reverse_video: modes.reverse_video,
        });
        Ok(())
    })
}

/// Sets the default colours and the first `count` of the palette, each as 0xRRGGBB. `count` is at most
/// `GLASSTTY_THEME_COLORS`, and the firmware's preset has no palette to set. Read the replies afterwards: the
/// program may have asked to be told.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_set_theme(
    terminal: *mut Terminal,
    foreground: u32,
    background: u32,
    palette: *const u32,
    count: usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        let mut terminal = unsafe { Terminal::borrow_mut(terminal) }?;
        let mut colors = [[0; 3]; GLASSTTY_THEME_COLORS];
        let colors = colors.get_mut(..count).ok_or(Status::InvalidArgument)?;
        if count > 0 {
            // SAFETY: it is not null and it is aligned, so it is valid for `count` colours.
            let palette =
                check(palette).map(|()| unsafe { slice::from_raw_parts(palette, count) })?;
            for (color, &given) in colors.iter_mut().zip(palette) {
                *color = unpacked(given)?;
            }
        }
        Ok(terminal.core.set_theme(unpacked(foreground)?, unpacked(background)?, colors)?)
    })
}

/// Sets the size of a cell in pixels, which programs can ask for. Read the replies afterwards.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_set_cell_size(
    terminal: *mut Terminal,
    width: u16,
    height: u16,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make the pointer null or valid.
        unsafe { Terminal::borrow_mut(terminal) }
            .map(|mut terminal| terminal.core.set_cell_size(width, height))
    })
}

fn unpacked(color: u32) -> Result<[u8; 3]> {
    match color.to_be_bytes() {
        [0, rgb @ ..] => Ok(rgb),
        _ => Err(Status::InvalidArgument),
    }
}
