//! The modes that a program sets, by their numbers.

use super::KeyEncoder;
use crate::util::Code;

/// Which mouse events the program wants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum MouseTracking {
    /// None.
    Off,
    /// Presses, mode 9.
    Presses,
    /// Presses and releases, mode 1000.
    Clicks,
    /// Also motion while a button is down, mode 1002.
    Drags,
    /// Also any motion, mode 1003.
    Motion,
}

/// How the program wants the cursor drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum CursorShape {
    /// The whole cell.
    Block,
    /// A line along its bottom.
    Underline,
    /// A line along its left.
    Bar,
}

/// The modes of a screen. They also say how to [encode input](Self::encode_key) for its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Modes {
    /// Mode 25.
    pub cursor_visible: bool,
    /// Mode 1: the arrows send `ESC O A` and so on.
    pub application_cursor_keys: bool,
    /// Mode 66, also set by `ESC =`.
    pub application_keypad: bool,
    /// Mode 2004.
    pub bracketed_paste: bool,
    /// Mode 1004.
    pub focus_events: bool,
    /// The program is in the middle of a frame, which it began with mode 2026 or with iTerm2's `DCS = 1 s`.
    pub synchronized_output: bool,
    /// Modes 9, 1000, 1002 and 1003.
    pub mouse: MouseTracking,
    /// Mode 1006.
    pub sgr_mouse: bool,
    /// Mode 7.
    pub autowrap: bool,
    /// Mode 6: rows count from the top of the scroll region.
    pub origin: bool,
    /// ANSI mode 4.
    pub insert: bool,
    /// ANSI mode 20: a line feed also returns the carriage.
    pub newline: bool,
    /// DECSCUSR. This and the next two need [`Extension::STATE`](crate::screen::Extension::STATE).
    pub cursor_shape: CursorShape,
    /// Mode 12, also set by DECSCUSR.
    pub cursor_blinks: bool,
    /// Mode 5: the default colours have changed places.
    pub reverse_video: bool,
    /// Mode 2027: a cell holds a grapheme cluster.
    pub(crate) clusters: bool,
    /// Mode 69: `CSI s` sets the left and right margins.
    pub(crate) margins: bool,
    /// Mode 40: DECCOLM takes effect.
    pub(crate) allows_column_mode: bool,
    /// Mode 45: moving left goes back over a wrap. With mode 1045 it goes on in any row.
    pub(crate) reverse_wrap: bool,
    pub(crate) reverse_wrap_anywhere: bool,
    /// Mode 67: Backspace sends BS.
    pub(crate) backarrow: bool,
    /// Modes 1015 and 1016. At most one of these and `sgr_mouse` is on.
    pub(crate) decimal_mouse: bool,
    pub(crate) pixel_mouse: bool,
    /// Mode 1007: on the alternate buffer, the wheel sends arrows.
    pub(crate) alternate_scroll: bool,
    /// Modes 2031 and 2048: the program is told of each new theme, and of each new size.
    pub(crate) reports_theme: bool,
    pub(crate) reports_size: bool,
    /// The flags of the kitty keyboard protocol.
    pub(crate) key_flags: u8,
    /// The level of xterm's modifyOtherKeys.
    pub(crate) other_keys: u8,
    /// The width and the height of a cell in pixels, which the mouse's reports may need.
    pub(crate) cell_size: [u16; 2],
    pub(crate) key_encoder: Code<KeyEncoder>,
}

impl Modes {
    pub(crate) const INITIAL: Self = Self {
        cursor_visible: true,
        application_cursor_keys: false,
        application_keypad: false,
        bracketed_paste: false,
        focus_events: false,
        synchronized_output: false,
        mouse: MouseTracking::Off,
        sgr_mouse: false,
        autowrap: true,
        origin: false,
        insert: false,
        newline: false,
        cursor_shape: CursorShape::Block,
        cursor_blinks: false,
        reverse_video: false,
        clusters: false,
        margins: false,
        allows_column_mode: false,
        reverse_wrap: false,
        reverse_wrap_anywhere: false,
        backarrow: false,
        decimal_mouse: false,
        pixel_mouse: false,
        alternate_scroll: false,
        reports_theme: false,
        reports_size: false,
        key_flags: 0,
        other_keys: 0,
        cell_size: [9, 18],
        key_encoder: Code(None),
    };

    /// A mode that is nothing but a switch.
    pub(crate) fn switch(&mut self, private: bool, number: u16) -> Option<&mut bool> {
        Some(match (private, number) {
            (false, 4) => &mut self.insert,
            (false, 20) => &mut self.newline,
            (true, 1) => &mut self.application_cursor_keys,
            (true, 6) => &mut self.origin,
            (true, 7) => &mut self.autowrap,
            (true, 25) => &mut self.cursor_visible,
            (true, 66) => &mut self.application_keypad,
            (true, 1004) => &mut self.focus_events,
            (true, 1006) => &mut self.sgr_mouse,
            (true, 2004) => &mut self.bracketed_paste,
            (true, 2026) => &mut self.synchronized_output,
            _ => return None,
        })
    }

    /// DECSTR resets these alone, as in xterm.
    pub(crate) fn soft_reset(&mut self) {
        self.cursor_visible = true;
        self.autowrap = true;
        self.application_cursor_keys = false;
        self.application_keypad = false;
        self.origin = false;
        self.insert = false;
        self.margins = false;
    }
}

impl MouseTracking {
    pub(crate) fn of_mode(number: u16) -> Option<Self> {
        Some(match number {
            9 => Self::Presses,
            1000 => Self::Clicks,
            1002 => Self::Drags,
            1003 => Self::Motion,
            _ => return None,
        })
    }
}
