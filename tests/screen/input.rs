//! Keys, pastes, the mouse and focus.

use glasstty::screen::{Key, Modes, Modifiers, MouseButton, MouseEvent, Position};

use crate::Terminal;

const NONE: Modifiers = Modifiers::NONE;

fn modes(after: &str) -> Modes {
    Terminal::new(1, 1).feed(after).screen.modes()
}

#[test]
fn keys_follow_the_modes_and_the_modifiers() {
    let (shift, alt, control) = (Modifiers::SHIFT, Modifiers::ALT, Modifiers::CONTROL);
    for (after, key, modifiers, bytes) in [
        ("", Key::Left, NONE, "\x1b[D"),
        ("\x1b[?1h", Key::Left, NONE, "\x1bOD"),
        ("\x1b[?1h", Key::Home, NONE, "\x1bOH"),
        ("\x1b[?1h", Key::Down, control | shift, "\x1b[1;6B"),
        ("", Key::Delete, NONE, "\x1b[3~"),
        ("", Key::PageUp, alt, "\x1b[5;3~"),
        ("", Key::Function(1), NONE, "\x1bOP"),
        ("", Key::Function(4), shift, "\x1b[1;2S"),
        ("", Key::Function(5), NONE, "\x1b[15~"),
        ("", Key::Function(12), control, "\x1b[24;5~"),
        ("", Key::Function(13), NONE, ""),
        ("", Key::Enter, NONE, "\r"),
        ("\x1b[20h", Key::Enter, NONE, "\r\n"),
        ("", Key::Tab, shift, "\x1b[Z"),
        ("", Key::Backspace, alt, "\x1b\x7f"),
        ("", Key::Char('c'), control, "\x03"),
        ("", Key::Char(' '), control | alt, "\x1b\0"),
        ("", Key::Char('é'), control, "é"),
        ("", Key::Char('#'), NONE, "#"),
    ] {
        assert_eq!(&*modes(after).encode_key(key, modifiers), bytes.as_bytes(), "{key:?}");
    }
}

#[test]
fn a_paste_is_bracketed_on_request_and_cannot_break_out() {
    let paste = |after| {
        modes(after).encode_paste("a\r\nb\n\n\té\x1b[201~\x03").collect::<Vec<_>>().concat()
    };
    assert_eq!(paste(""), "a\rb\r\r\té[201~".as_bytes());
    assert_eq!(paste("\x1b[?2004h"), "\x1b[200~a\rb\r\r\té[201~\x1b[201~".as_bytes());
}

#[test]
fn the_mouse_and_the_focus_are_reported_as_far_as_asked() {
    let (left, right) = (MouseButton::Left, MouseButton::Right);
    for (after, event, column, modifiers, bytes) in [
        ("\x1b[?1006h", MouseEvent::Press(left), 4, NONE, ""),
        ("\x1b[?1000;1006h", MouseEvent::Press(right), 299, Modifiers::CONTROL, "\x1b[<18;300;3M"),
        ("\x1b[?1000;1006h", MouseEvent::Release(left), 4, NONE, "\x1b[<0;5;3m"),
        ("\x1b[?1000;1006h", MouseEvent::ScrollDown, 4, NONE, "\x1b[<65;5;3M"),
        ("\x1b[?1000;1006h", MouseEvent::Drag(left), 4, NONE, ""),
        ("\x1b[?1002;1006h", MouseEvent::Drag(left), 4, NONE, "\x1b[<32;5;3M"),
        ("\x1b[?1003;1006h", MouseEvent::Move, 4, NONE, "\x1b[<35;5;3M"),
        ("\x1b[?1000h", MouseEvent::Release(left), 4, NONE, "\x1b[M#%#"),
        ("\x1b[?1000h", MouseEvent::Press(left), 299, NONE, ""),
    ] {
        let encoded = modes(after).encode_mouse(event, Position::new(2, column), modifiers);
        assert_eq!(&*encoded, bytes.as_bytes(), "{after:?} {event:?}");
    }
    assert_eq!(&*modes("").encode_focus(true), b"");
    assert_eq!(&*modes("\x1b[?1004h").encode_focus(false), b"\x1b[O");
}
