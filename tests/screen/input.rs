//! Keys, pastes, the mouse and focus.

use glasstty::screen::{Key, KeyAction, Modes, Modifiers, MouseButton, MouseEvent, Position};

use crate::screen::Terminal;

const NONE: Modifiers = Modifiers::NONE;

fn modes(after: &str) -> Modes {
    Terminal::xterm(1, 1).feed(after).screen.modes()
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
        ("\x1b[?67h", Key::Backspace, NONE, "\x08"),
        ("\x1b[?67h", Key::Backspace, control, "\x7f"),
        ("\x1b[?67h\x1b[?67l", Key::Backspace, NONE, "\x7f"),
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

#[test]
fn kitty_keys_follow_the_flags() {
    use KeyAction::{Press, Release, Repeat};
    let (shift, alt, control) = (Modifiers::SHIFT, Modifiers::ALT, Modifiers::CONTROL);
    for (flags, key, modifiers, action, bytes) in [
        (0, Key::Enter, shift, Press, "\r"),
        (0, Key::Up, NONE, Release, ""),
        (1, Key::Enter, NONE, Press, "\r"),
        (1, Key::Enter, shift, Press, "\x1b[13;2u"),
        (1, Key::Tab, shift, Press, "\x1b[9;2u"),
        (1, Key::Escape, NONE, Press, "\x1b[27u"),
        (1, Key::Char('A'), shift, Press, "A"),
        (1, Key::Char('c'), control, Repeat, "\x1b[99;5u"),
        (1, Key::Char('C'), control | alt, Press, "\x1b[99;8u"),
        (1, Key::Char('c'), Modifiers::SUPER, Press, "\x1b[99;9u"),
        (1, Key::Char('c'), control, Release, ""),
        (1, Key::Function(1), NONE, Press, "\x1b[P"),
        (1, Key::Function(3), NONE, Press, "\x1b[13~"),
        (1, Key::Function(13), NONE, Press, "\x1b[57376u"),
        (1, Key::KeypadEnter, NONE, Press, "\x1b[57414u"),
        (1, Key::Left, control, Press, "\x1b[1;5D"),
        (3, Key::Char('c'), control, Repeat, "\x1b[99;5:2u"),
        (3, Key::Char('c'), NONE, Release, "\x1b[99;1:3u"),
        (3, Key::Enter, NONE, Release, ""),
        (5, Key::Char('C'), control | shift, Press, "\x1b[99:67;6u"),
        (8, Key::Enter, NONE, Press, "\x1b[13u"),
        (8, Key::Keypad('7'), NONE, Press, "\x1b[57406u"),
        (24, Key::Char('é'), NONE, Press, "\x1b[233;;233u"),
        (31, Key::Char('A'), shift, Press, "\x1b[97:65;2;65u"),
    ] {
        let sent = modes(&format!("\x1b[>{flags}u")).encode_key_action(key, modifiers, action);
        assert_eq!(str::from_utf8(&sent), Ok(bytes), "{flags} {key:?} {action:?}");
    }
}

#[test]
fn each_buffer_has_its_own_stack_of_kitty_flags() {
    let mut terminal = Terminal::xterm(1, 1);
    for (input, flags) in [
        ("\x1b[>1u\x1b[>3u", 3),
        ("\x1b[=8;2u\x1b[=2;3u", 9),
        ("\x1b[?1049h", 0),
        ("\x1b[>31u\x1b[?1049l", 9),
        ("\x1b[<u", 1),
        (&("\x1b[>2u".repeat(20) + "\x1b[<8u"), 2),
        ("\x1b[<u", 0),
        ("\x1b[?1049h", 31),
        ("\x1bc\x1b[?1049h", 0),
    ] {
        let replies = std::mem::take(&mut terminal.feed(input).feed("\x1b[?u").replies);
        assert_eq!(replies, format!("\x1b[?{flags}u").as_bytes(), "{input:?}");
    }
}

#[test]
fn the_last_encoding_of_the_mouse_wins() {
    let press = MouseEvent::Press(MouseButton::Right);
    for (after, bytes) in [
        ("\x1b[?1006;1015h", "\x1b[34;3;2M"),
        ("\x1b[?1006;1016h", "\x1b[<2;21;31M"),
        ("\x1b[?1016;1006h", "\x1b[<2;3;2M"),
        ("\x1b[?1006;1016h\x1b[?1016l", "\x1b[M\"#\""),
    ] {
        let sent =
            modes(&format!("\x1b[?1000h{after}")).encode_mouse_at_pixel(press, [20, 30], NONE);
        assert_eq!(str::from_utf8(&sent), Ok(bytes), "{after:?}");
    }
    let middle = modes("\x1b[?1000;1016h").encode_mouse(press, Position::new(1, 2), NONE);
    assert_eq!(&*middle, b"\x1b[<2;23;28M");
}

#[test]
fn a_key_set_leaves_out_what_its_terminal_cannot_tell() {
    use glasstty::screen::{KeySet, Options, Screen, Size};

    let modes = Screen::on_heap(Size::new(2, 2), Options::FIRMWARE).modes();
    for (key, modifiers, expected) in [
        (Key::Left, Modifiers::CONTROL, ["\x1b[1;5D", "\x1b[D", "\x1b[D", "\x1b[D"]),
        (Key::Up, Modifiers::ALT, ["\x1b[1;3A", "\x1b\x1b[A", "\x1b\x1b[A", "\x1b\x1b[A"]),
        (Key::Home, Modifiers::NONE, ["\x1b[H", "\x1b[1~", "", "\x1b[1~"]),
        (Key::Function(5), Modifiers::NONE, ["\x1b[15~", "\x1b[[E", "\x1bOt", ""]),
        (Key::Function(21), Modifiers::ALT, [""; 4]),
        (Key::Backspace, Modifiers::NONE, ["\x7f", "\x7f", "\x08", "\x08"]),
        (Key::Tab, Modifiers::SHIFT, ["\x1b[Z", "\x1b\t", "\t", "\t"]),
        (Key::Char('c'), Modifiers::CONTROL | Modifiers::ALT, ["\x1b\x03"; 4]),
        (Key::Keypad('#'), Modifiers::NONE, ["#"; 4]),
    ] {
        let sent = [KeySet::XTERM, KeySet::LINUX, KeySet::VT100, KeySet::VT220]
            .map(|set| String::from_utf8(set.encode(&modes, key, modifiers).to_vec()).unwrap());
        assert_eq!(sent, expected, "{key:?}");
    }
}

#[test]
fn shortcuts_work_on_a_layout_of_another_script() {
    let (shift, alt, control) = (Modifiers::SHIFT, Modifiers::ALT, Modifiers::CONTROL);
    // Bare metal knows only ASCII's capitals, so it cannot name the key without Shift.
    let capital = if cfg!(glasstty_portable) { "\x1b[1057::99;6u" } else { "\x1b[1089:1057:99;6u" };
    for (after, typed, base, modifiers, bytes) in [
        ("", 'с', 'c', control, "\x03"),
        ("", 'с', 'c', NONE, "с"),
        ("", 'И', 'b', alt | shift, "\x1bB"),
        ("", 'х', '[', control, "\x1b"),
        // On AZERTY the key with the A is where the Q is.
        ("", 'a', 'q', control, "\x01"),
        ("", 'ü', '[', alt, "\x1bü"),
        ("", 'ü', '[', control, "\x1b"),
        ("\x1b[>4;2m", 'с', 'c', control, "\x1b[27;5;99~"),
        ("\x1b[>1u", 'с', 'c', control, "\x1b[99;5u"),
        ("\x1b[>5u", 'с', 'c', control, "\x1b[1089::99;5u"),
        ("\x1b[>5u", 'С', 'c', control | shift, capital),
        ("\x1b[>5u", 'c', 'c', control, "\x1b[99;5u"),
    ] {
        let encoded =
            modes(after).encode_key_with_base(Key::Char(typed), base, modifiers, KeyAction::Press);
        assert_eq!(&*encoded, bytes.as_bytes(), "{after:?} {typed}");
    }
}

#[test]
fn a_soft_reset_clears_the_kitty_flags_of_both_buffers() {
    let pushed = "\x1b[>1u\x1b[>3u\x1b[?1049h\x1b[>5u";
    assert_eq!(modes(pushed).kitty_flags(), 5);
    for after in ["", "\x1b[?1049l", "\x1b[?1049l\x1b[<u"] {
        assert_eq!(modes(&format!("{pushed}\x1b[!p{after}")).kitty_flags(), 0);
    }
}
