//! The bytes of a US keyboard, in scan code set 2.

const PLAIN: &str = "abcdefghijklmnopqrstuvwxyz1234567890`-=[]\\;',./ ";
const SHIFTED: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ!@#$%^&*()~_+{}|:\"<>?";
const CODES: [u8; 48] = [
    0x1C, 0x32, 0x21, 0x23, 0x24, 0x2B, 0x34, 0x33, 0x43, 0x3B, 0x42, 0x4B, 0x3A, 0x31, 0x44, 0x4D,
    0x15, 0x2D, 0x1B, 0x2C, 0x3C, 0x2A, 0x1D, 0x22, 0x35, 0x1A, 0x16, 0x1E, 0x26, 0x25, 0x2E, 0x36,
    0x3D, 0x3E, 0x46, 0x45, 0x0E, 0x4E, 0x55, 0x54, 0x5B, 0x5D, 0x4C, 0x52, 0x41, 0x49, 0x4A, 0x29,
];

/// The bytes for each key of a text, in which keys and modifiers have names as in vim: `<C-Up>`.
pub fn strokes(mut keys: &str) -> Vec<Vec<u8>> {
    let mut strokes = Vec::new();
    while !keys.is_empty() {
        let named = keys.strip_prefix('<').and_then(|rest| rest.split_once('>'));
        let (name, rest) = named.unwrap_or_else(|| keys.split_at(1));
        strokes.push(stroke(name));
        keys = rest;
    }
    strokes
}

fn stroke(name: &str) -> Vec<u8> {
    let holding =
        |modifier: u8, key: &str| [&[modifier], &stroke(key)[..], &[0xF0, modifier]].concat();
    let plain = |code: u8| vec![code, 0xF0, code];
    let extended = |code: u8| vec![0xE0, code, 0xE0, 0xF0, code];
    match (name.split_at_checked(2), name) {
        (Some(("S-", key)), _) => holding(0x12, key),
        (Some(("C-", key)), _) => holding(0x14, key),
        (Some(("A-", key)), _) => holding(0x11, key),
        (_, "Enter") => plain(0x5A),
        (_, "Backspace") => plain(0x66),
        (_, "Tab") => plain(0x0D),
        (_, "Esc") => plain(0x76),
        (_, "F5") => plain(0x03),
        (_, "Keypad1") => plain(0x69),
        (_, "Up") => extended(0x75),
        (_, "Down") => extended(0x72),
        (_, "Delete") => extended(0x71),
        (_, "PageUp") => extended(0x7D),
        (_, "PageDown") => extended(0x7A),
        _ => match SHIFTED.find(name) {
            Some(index) => holding(0x12, &PLAIN[index..=index]),
            None => plain(CODES[PLAIN.find(name).expect(name)]),
        },
    }
}
