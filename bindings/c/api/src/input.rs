//! Keys, pastes and the mouse, as the bytes that the program expects now.

use core::ffi::c_char;

use glasstty::screen::{Key, KeyAction, Modifiers, MouseButton, MouseEvent};

use crate::handle::Opaque;
use crate::pointers::{Output, input};
use crate::status::{Result, Status, status};
use crate::terminal::Terminal;

/// A buffer of this size holds any key or mouse report.
pub const GLASSTTY_MAX_INPUT_BYTES: usize = 32;

/// The bits of `modifiers`.
pub const GLASSTTY_SHIFT: u32 = 1;
/// Alt, or Option.
pub const GLASSTTY_ALT: u32 = 2;
/// Control.
pub const GLASSTTY_CONTROL: u32 = 4;
/// The Windows key, or Command.
pub const GLASSTTY_SUPER: u32 = 8;

/// A key is the Unicode scalar that it types, or one of these.
pub const GLASSTTY_KEY_ENTER: u32 = 0x20_0000;
/// Tab.
pub const GLASSTTY_KEY_TAB: u32 = 0x20_0001;
/// Backspace.
pub const GLASSTTY_KEY_BACKSPACE: u32 = 0x20_0002;
/// Escape.
pub const GLASSTTY_KEY_ESCAPE: u32 = 0x20_0003;
/// The arrow up.
pub const GLASSTTY_KEY_UP: u32 = 0x20_0004;
/// The arrow down.
pub const GLASSTTY_KEY_DOWN: u32 = 0x20_0005;
/// The arrow to the left.
pub const GLASSTTY_KEY_LEFT: u32 = 0x20_0006;
/// The arrow to the right.
pub const GLASSTTY_KEY_RIGHT: u32 = 0x20_0007;
/// Home.
pub const GLASSTTY_KEY_HOME: u32 = 0x20_0008;
/// End.
pub const GLASSTTY_KEY_END: u32 = 0x20_0009;
/// Insert.
pub const GLASSTTY_KEY_INSERT: u32 = 0x20_000A;
/// Delete.
pub const GLASSTTY_KEY_DELETE: u32 = 0x20_000B;
/// Page Up.
pub const GLASSTTY_KEY_PAGE_UP: u32 = 0x20_000C;
/// Page Down.
pub const GLASSTTY_KEY_PAGE_DOWN: u32 = 0x20_000D;
/// F1. Add 1 for F2, and so on up to F12.
pub const GLASSTTY_KEY_F1: u32 = 0x20_0101;
/// The keypad's Enter.
pub const GLASSTTY_KEY_KEYPAD_ENTER: u32 = 0x20_000E;
/// Another key of the keypad. Add its character: a digit, or one of `.,+-=`, the asterisk and the slash.
pub const GLASSTTY_KEY_KEYPAD: u32 = 0x20_0200;

/// What happens to a key: it goes down.
pub const GLASSTTY_ACTION_PRESS: u32 = 0;
/// It is held, and repeats.
pub const GLASSTTY_ACTION_REPEAT: u32 = 1;
/// It comes up.
pub const GLASSTTY_ACTION_RELEASE: u32 = 2;

/// What the mouse does: a button goes down. Add 1 for the middle button, and 2 for the right one.
pub const GLASSTTY_MOUSE_PRESS: u32 = 0;
/// A button comes up. Add 1 for the middle button, and 2 for the right one.
pub const GLASSTTY_MOUSE_RELEASE: u32 = 4;
/// The mouse moves while a button is down. Add 1 for the middle button, and 2 for the right one.
pub const GLASSTTY_MOUSE_DRAG: u32 = 8;
/// The mouse moves with no button down.
pub const GLASSTTY_MOUSE_MOVE: u32 = 12;
/// The wheel turns up.
pub const GLASSTTY_MOUSE_SCROLL_UP: u32 = 13;
/// The wheel turns down.
pub const GLASSTTY_MOUSE_SCROLL_DOWN: u32 = 14;

/// Writes the bytes for a key into `buffer`, and stores their number. Some keys have none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_encode_key(
    terminal: *const Terminal,
    key: u32,
    modifiers: u32,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, mut output) =
            unsafe { (Terminal::borrow(terminal)?, Output::new(buffer, capacity, len)?) };
        output.push(
            &terminal.core.screen().modes().encode_key(key_of(key)?, modifiers_of(modifiers)?),
        );
        output.finish()
    })
}

/// Writes the bytes for a key as `glasstty_terminal_encode_key` does, for a host that knows more about it. `base` is
/// what the key types on the US layout without Shift, or 0; with it, Ctrl-C works on a Cyrillic layout. `action`
/// is one of `GLASSTTY_ACTION_*`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_encode_key_with_base(
    terminal: *const Terminal,
    key: u32,
    base: u32,
    modifiers: u32,
    action: u32,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, mut output) =
            unsafe { (Terminal::borrow(terminal)?, Output::new(buffer, capacity, len)?) };
        let action = match action {
            GLASSTTY_ACTION_PRESS => KeyAction::Press,
            GLASSTTY_ACTION_REPEAT => KeyAction::Repeat,
            GLASSTTY_ACTION_RELEASE => KeyAction::Release,
            _ => return Err(Status::InvalidArgument),
        };
        let base = char::from_u32(base).ok_or(Status::InvalidArgument)?;
        let modes = terminal.core.screen().modes();
        output.push(&modes.encode_key_with_base(
            key_of(key)?,
            base,
            modifiers_of(modifiers)?,
            action,
        ));
        output.finish()
    })
}

/// Writes the bytes for gaining or losing the focus into `buffer`, and stores their number. There are none
/// unless the program has asked for them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_encode_focus(
    terminal: *const Terminal,
    has_focus: bool,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, mut output) =
            unsafe { (Terminal::borrow(terminal)?, Output::new(buffer, capacity, len)?) };
        output.push(&terminal.core.screen().modes().encode_focus(has_focus));
        output.finish()
    })
}

/// Turns the wheel over a cell, down or for a negative number up. If the program has asked for the wheel, this writes
/// its bytes into `buffer`, at most `GLASSTTY_MAX_INPUT_BYTES` for each notch. Otherwise, and always with Shift, it
/// scrolls the viewport. It stores the number of bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_turn_wheel(
    terminal: *mut Terminal,
    notches: i16,
    at: crate::Cell,
    modifiers: u32,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (mut terminal, mut output) =
            unsafe { (Terminal::borrow_mut(terminal)?, Output::new(buffer, capacity, len)?) };
        let bytes = terminal.core.turn_wheel(notches, at.into(), modifiers_of(modifiers)?);
        bytes.for_each(|byte| output.push(&[byte]));
        output.finish()
    })
}

/// Writes the bytes for one of `GLASSTTY_MOUSE_*` at a cell into `buffer`, and stores their number.
/// There are none unless the program has asked for the mouse.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_encode_mouse(
    terminal: *const Terminal,
    action: u32,
    at: crate::Cell,
    modifiers: u32,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, mut output) =
            unsafe { (Terminal::borrow(terminal)?, Output::new(buffer, capacity, len)?) };
        output.push(&terminal.core.screen().modes().encode_mouse(
            mouse_event_of(action)?,
            at.into(),
            modifiers_of(modifiers)?,
        ));
        output.finish()
    })
}

/// Writes the bytes for pasted UTF-8 into `buffer`, and stores their number. They are at most 12
/// more than `text_len`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glasstty_terminal_encode_paste(
    terminal: *const Terminal,
    text: *const c_char,
    text_len: usize,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> Status {
    status(|| {
        // SAFETY: the header's rules make each pointer null or valid.
        let (terminal, text, mut output) = unsafe {
            (
                Terminal::borrow(terminal)?,
                input(text.cast(), text_len)?,
                Output::new(buffer, capacity, len)?,
            )
        };
        let text = str::from_utf8(text).map_err(|_| Status::InvalidArgument)?;
        terminal.core.screen().modes().encode_paste(text).for_each(|piece| output.push(piece));
        output.finish()
    })
}

fn key_of(code: u32) -> Result<Key> {
    Ok(match code {
        GLASSTTY_KEY_ENTER => Key::Enter,
        GLASSTTY_KEY_TAB => Key::Tab,
        GLASSTTY_KEY_BACKSPACE => Key::Backspace,
        GLASSTTY_KEY_ESCAPE => Key::Escape,
        GLASSTTY_KEY_UP => Key::Up,
        GLASSTTY_KEY_DOWN => Key::Down,
        GLASSTTY_KEY_LEFT => Key::Left,
        GLASSTTY_KEY_RIGHT => Key::Right,
        GLASSTTY_KEY_HOME => Key::Home,
        GLASSTTY_KEY_END => Key::End,
        GLASSTTY_KEY_INSERT => Key::Insert,
        GLASSTTY_KEY_DELETE => Key::Delete,
        GLASSTTY_KEY_PAGE_UP => Key::PageUp,
        GLASSTTY_KEY_PAGE_DOWN => Key::PageDown,
        GLASSTTY_KEY_KEYPAD_ENTER => Key::KeypadEnter,
        _ if code & !0xFF == GLASSTTY_KEY_KEYPAD && matches!(code as u8, b'*'..=b'9' | b'=') => {
            Key::Keypad((code as u8).into())
        }
        _ if (GLASSTTY_KEY_F1..GLASSTTY_KEY_F1 + 12).contains(&code) => {
            Key::Function((code - GLASSTTY_KEY_F1) as u8 + 1)
        }
        _ => Key::Char(char::from_u32(code).ok_or(Status::InvalidArgument)?),
    })
}

fn modifiers_of(bits: u32) -> Result<Modifiers> {
    let known = [
        (GLASSTTY_SHIFT, Modifiers::SHIFT),
        (GLASSTTY_ALT, Modifiers::ALT),
        (GLASSTTY_CONTROL, Modifiers::CONTROL),
        (GLASSTTY_SUPER, Modifiers::SUPER),
    ];
    let held = known.into_iter().filter(|(bit, _)| bits & bit != 0);
    let modifiers = held.fold(Modifiers::NONE, |all, (_, one)| all | one);
    if bits < 2 * GLASSTTY_SUPER { Ok(modifiers) } else { Err(Status::InvalidArgument) }
}

fn mouse_event_of(action: u32) -> Result<MouseEvent> {
    let button = [MouseButton::Left, MouseButton::Middle, MouseButton::Right]
        .get(action as usize % 4)
        .copied();
    let event = match action {
        GLASSTTY_MOUSE_PRESS..GLASSTTY_MOUSE_RELEASE => button.map(MouseEvent::Press),
        GLASSTTY_MOUSE_RELEASE..GLASSTTY_MOUSE_DRAG => button.map(MouseEvent::Release),
        GLASSTTY_MOUSE_DRAG..GLASSTTY_MOUSE_MOVE => button.map(MouseEvent::Drag),
        GLASSTTY_MOUSE_MOVE => Some(MouseEvent::Move),
        GLASSTTY_MOUSE_SCROLL_UP => Some(MouseEvent::ScrollUp),
        GLASSTTY_MOUSE_SCROLL_DOWN => Some(MouseEvent::ScrollDown),
        _ => None,
    };
    event.ok_or(Status::InvalidArgument)
}
