//! The mouse, as xterm reports it.

use super::{EncodedInput, Key, Modes, Modifiers, MouseTracking};
use crate::geometry::Position;

/// How far a notch of the wheel moves, as on most desktops.
pub(crate) const ROWS_PER_NOTCH: usize = 3;

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum MouseButton {
    Left,
    Middle,
    Right,
}

/// Something that the mouse does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum MouseEvent {
    /// A button goes down.
    Press(MouseButton),
    /// It comes up.
    Release(MouseButton),
    /// The mouse moves while it is down.
    Drag(MouseButton),
    /// The mouse moves with no button down.
    Move,
    /// The wheel turns away from the user.
    ScrollUp,
    /// It turns towards the user.
    ScrollDown,
}

impl Modes {
    /// The bytes for a mouse event: none if the program did not ask for it, or if it asked for the
    /// old encoding and the position is beyond its 223 rows or columns.
    pub fn encode_mouse(
        &self,
        event: MouseEvent,
        at: Position,
        modifiers: Modifiers,
    ) -> EncodedInput {
        let [width, height] = self.cell_size.map(u32::from);
        let middle =
            [u32::from(at.column) * width + width / 2, u32::from(at.row) * height + height / 2];
        let place = if self.pixel_mouse { middle } else { [at.column.into(), at.row.into()] };
        self.report_mouse(event, place, modifiers)
    }

    /// The bytes for a mouse event, for a host that knows its pixel: `x` and `y` count from 0 at the top left of the cells.
    pub fn encode_mouse_at_pixel(
        &self,
        event: MouseEvent,
        [x, y]: [u16; 2],
        modifiers: Modifiers,
    ) -> EncodedInput {
        let [width, height] = if self.pixel_mouse { [1; 2] } else { self.cell_size };
        self.report_mouse(event, [x / width, y / height].map(u32::from), modifiers)
    }

    /// What a notch of the wheel sends, or `None` if the program has no use for the wheel.
    pub(crate) fn encode_wheel(
        &self,
        is_up: bool,
        at: Position,
        modifiers: Modifiers,
        is_alternate: bool,
    ) -> Option<EncodedInput> {
        if !matches!(self.mouse, MouseTracking::Off | MouseTracking::Presses) {
            let event = if is_up { MouseEvent::ScrollUp } else { MouseEvent::ScrollDown };
            return Some(self.encode_mouse(event, at, modifiers));
        }
        (is_alternate && self.alternate_scroll).then(|| {
            let arrow = self.encode_key(if is_up { Key::Up } else { Key::Down }, Modifiers::NONE);
            let mut arrows = EncodedInput::default();
            (0..ROWS_PER_NOTCH).for_each(|_| arrows.push(&arrow));
            arrows
        })
    }

    fn report_mouse(
        &self,
        event: MouseEvent,
        [x, y]: [u32; 2],
        modifiers: Modifiers,
    ) -> EncodedInput {
        let is_sgr = self.sgr_mouse || self.pixel_mouse;
        let (code, needs) = match event {
            MouseEvent::Press(button) => (button as u32, MouseTracking::Presses),
            MouseEvent::Release(button) if is_sgr => (button as u32, MouseTracking::Clicks),
            MouseEvent::Release(_) => (3, MouseTracking::Clicks),
            MouseEvent::ScrollUp => (64, MouseTracking::Clicks),
            MouseEvent::ScrollDown => (65, MouseTracking::Clicks),
            MouseEvent::Drag(button) => (32 + button as u32, MouseTracking::Drags),
            MouseEvent::Move => (35, MouseTracking::Motion),
        };
        // A report has no bit for Super: the next one means motion.
        let held =
            if self.mouse == MouseTracking::Presses { 0 } else { u32::from(modifiers.0 & 7) << 2 };
        let numbers = [code | held, x + 1, y + 1];
        match (event, numbers.map(|number| u8::try_from(number + 32))) {
            _ if (self.mouse as u8) < needs as u8 => EncodedInput::default(),
            (MouseEvent::Release(_), _) if is_sgr => {
                EncodedInput::format(b"\x1b[<#;#;#m", &numbers)
            }
            _ if is_sgr => EncodedInput::format(b"\x1b[<#;#;#M", &numbers),
            _ if self.decimal_mouse => {
                EncodedInput::format(b"\x1b[#;#;#M", &[numbers[0] + 32, x + 1, y + 1])
            }
            (_, [Ok(code), Ok(column), Ok(row)]) => {
                EncodedInput::format(&[0x1B, b'[', b'M', code, column, row], &[])
            }
            _ => EncodedInput::default(),
        }
    }
}
