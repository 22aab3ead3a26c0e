//! Every string capability of terminfo's xterm-256color, and the keys of other entries, as `tput` spells them.

use std::process::Command;

use glasstty::events::Events;
use glasstty::scanner::{Flow, Scanner};
use glasstty::screen::{
    Color, Key, KeySet, Modifiers, MouseButton, MouseEvent, Options, Position, Screen, Size,
};

use crate::screen::Terminal;

/// The printer, memory lock, and Meta as the eighth bit: docs/xterm.md lists them.
const NOT_WANTED: [&str; 7] = ["mc0", "mc4", "mc5", "meml", "memu", "smm", "rmm"];
/// They describe input, or are a table. The second test has them, and `u7` and `u9` the last two.
const DESCRIPTIONS: [&str; 7] = ["acsc", "kmous", "xm", "PS", "PE", "u6", "u8"];

/// The cursor is on `i`.
const START: &str = "gone\r\nabcdef\r\nghijkl\r\nmnopqr\x1b[2;3H";

/// A capability with its arguments, what comes before and after it, and a part of the observation
/// that only it brings about. The observation starts by printing `X`.
const EFFECTS: &[(&str, &str, &str, &str)] = &[
    ("bel", "", "", "Bell"),
    ("blink", "", "", "is_blinking"),
    ("bold", "", "", "is_bold"),
    ("cbt", "", "", "/Xhijkl/"),
    ("civis", "", "", "cursor_visible: false"),
    ("clear", "", "", "<X>"),
    ("cnorm", "\x1b[?25l", "", "cursor_visible: true"),
    ("cr", "", "", "/Xhijkl/"),
    ("csr 1 2", "", "\x1b[S", "<Xbcdef/mnopqr>"),
    ("cub 2", "", "", "/Xhijkl/"),
    ("cub1", "", "", "/gXijkl/"),
    ("cud 1", "", "", "/mnXpqr"),
    ("cud1", "", "", "/mnXpqr"),
    ("cuf 2", "", "", "/ghijXl/"),
    ("cuf1", "", "", "/ghiXkl/"),
    ("cup 2 4", "", "", "/mnopXr"),
    ("cuu 1", "", "", "<abXdef/"),
    ("cuu1", "", "", "<abXdef/"),
    ("cvvis", "", "", "cursor_blinks: true"),
    ("dch 2", "", "", "/ghXl/"),
    ("dch1", "", "", "/ghXkl/"),
    ("dim", "", "", "is_faint"),
    ("dl 2", "", "", "<abcdef/X>"),
    ("dl1", "", "", "/Xnopqr>"),
    ("ech 2", "", "", "/ghX kl/"),
    ("ed", "", "", "/ghX>"),
    ("el", "", "", "/ghX/m"),
    ("el1", "", "", "/  Xjkl/"),
    ("flash", "", "", "has flashed"),
    ("home", "", "", "<Xbcdef/"),
    ("hpa 4", "", "", "/ghijXl/"),
    ("ht", "", "", "/ghijkX/"),
    ("hts", "", "\r\t", "/ghXjkl/"),
    ("ich 2", "", "", "/ghX ij/"),
    ("il 2", "", "", "<abcdef/X>"),
    ("il1", "", "", "/X/ghijkl>"),
    ("ind", "\n", "", "<ghijkl/mnopqr/  X>"),
    ("indn 2", "", "", "<mnopqr/  X>"),
    ("initc 1 1000 0 1000", "", "", "red Some([255, 0, 255])"),
    ("invis", "", "", "is_hidden"),
    ("is2", "\x1b[4h", "", "insert: false"),
    ("mgc", "\x1b[?69h\x1b[1;2s", "YZ", "<YZXdef/"),
    ("nel", "", "", "/Xnopqr"),
    ("oc", "\x1b]4;1;#fff\x07", "", "red Some([205, 0, 0])"),
    ("op", "\x1b[31;42m", "", "Default on Default"),
    ("rc", "\x1b7\x1b[H", "", "/ghXjkl/"),
    ("rep 89 3", "", "", "/ghYYYX/"),
    ("rev", "", "", "is_inverse"),
    ("ri", "\x1b[A", "", "<  X/abcdef/ghijkl>"),
    ("rin 2", "", "", "</  X/abcdef>"),
    ("ritm", "\x1b[3m", "", "on Default)"),
    ("rmacs", "\x1b(0", "q", "/ghqXkl/"),
    ("rmam", "", "1234", "/gh123X/"),
    ("rmcup", "\x1b[?1049h", "", "/ghXjkl/"),
    ("rmir", "\x1b[4h", "", "/ghXjkl/"),
    ("rmkx", "\x1b[?1h\x1b=", "", "application_cursor_keys: false, application_keypad: false"),
    ("rmso", "\x1b[7m", "", "on Default)"),
    ("rmul", "\x1b[4m", "", "on Default)"),
    ("rmxx", "\x1b[9m", "", "on Default)"),
    ("rs1", "", "", "<X>"),
    ("rs2", "\x1b[4h", "", "insert: false"),
    ("sc", "", "\x1b[H\x1b8", "/ghXjkl/"),
    ("setab 200", "", "", "on Indexed(200)"),
    ("setaf 9", "", "", "Indexed(9) on"),
    (
        "sgr 0 1 0 0 0 1 0 0 1",
        "",
        "q",
        "/gh─Xkl/mnopqr> (Default on Default, is_bold, is_underlined)",
    ),
    ("sgr0", "\x1b[1m", "", "on Default)"),
    ("sitm", "", "", "is_italic"),
    ("smacs", "", "q", "/gh─Xkl/"),
    ("smam", "\x1b[?7l", "1234", "/gh1234/X"),
    ("smcup", "", "", "</  X>"),
    ("smglp 3", "", "\x1b[2;5H\r", "/ghiXkl/"),
    ("smglr 1 3", "", "1234", "<1234ef/gXijkl/"),
    ("smgrp 1", "", "12", "<12cdef/Xhijkl/"),
    ("smir", "", "", "/ghXijk/"),
    ("smkx", "", "", "application_cursor_keys: true, application_keypad: true"),
    ("smso", "", "", "is_inverse"),
    ("smul", "", "", "is_underlined"),
    ("smxx", "", "", "is_struck_through"),
    ("tbc", "\x1bH", "\r\t", "/ghijkX/"),
    ("u7", "", "", "\x1b[2;3R"),
    ("u9", "", "", "\x1b[?64;"),
    ("vpa 0", "", "", "<abXdef/"),
    ("BD", "\x1b[?2004h", "", "bracketed_paste: false"),
    ("BE", "", "", "bracketed_paste: true"),
    ("Cr", "\x1b]12;#123\x07", "", "cursor [229, 229, 229]"),
    ("Cs #102030", "", "", "cursor [16, 32, 48]"),
    ("E3", "", "", "history 0"),
    ("Ms c aGk=", "", "", "Clipboard { selections: \"c\", data: [104, 105] }"),
    ("Se", "\x1b[6 q", "", "cursor_shape: Block"),
    ("Ss 4", "", "", "cursor_shape: Underline"),
    ("XM 1", "", "", "mouse: Clicks, sgr_mouse: true"),
];

fn output_of(program: &str, arguments: &str) -> String {
    let output =
        Command::new(program).args(arguments.split(' ')).output().expect("ncurses is installed");
    assert!(output.status.success(), "{program} {arguments}");
    String::from_utf8(output.stdout).unwrap()
}

fn tput(capability: &str) -> String {
    output_of("tput", &format!("-x -Txterm-256color {capability}"))
}

fn observe(output: &str) -> String {
    let (mut terminal, mut seen) = (Terminal::xterm(3, 6), String::new());
    terminal.feed(START);
    for byte in output.bytes().chain(*b"X") {
        seen += if terminal.feed([byte]).screen.modes().reverse_video { "has flashed" } else { "" };
    }
    let note = |event: glasstty::events::Event<'_>| {
        seen += &format!("{event:?}");
        Flow::Continue
    };
    Scanner::new().feed(output.as_bytes(), &mut Events::new([0; 64]).sink(note));
    let screen = &terminal.screen;
    let mut glyphs = screen.rows().flat_map(|row| row.glyphs()).map(|(_, glyph)| glyph);
    format!(
        "<{}> ({:?}) {:?} red {:?} cursor {:?} history {} {} {seen}",
        terminal.text().replace('\n', "/"),
        glyphs.find(|glyph| glyph.to_string() == "X").unwrap().style(),
        screen.modes(),
        screen.rgb(Color::Indexed(1)),
        screen.cursor_color(),
        terminal.history.lines().count(),
        String::from_utf8_lossy(&terminal.replies),
    )
}

/// The key that a capability is named after.
fn key(name: &str) -> Option<(Key, Modifiers)> {
    // xterm's numbers for modifiers: one more than their bits.
    let held = |number: u8| {
        let all = [(1, Modifiers::SHIFT), (2, Modifiers::ALT), (4, Modifiers::CONTROL)];
        all.iter()
            .filter(|(bit, _)| (number - 1) & bit != 0)
            .fold(Modifiers::NONE, |all, (_, one)| all | *one)
    };
    if let Some(number) = name.strip_prefix("kf").and_then(|number| number.parse::<u8>().ok()) {
        let modifiers = held([1, 2, 5, 6, 3, 4][usize::from((number - 1) / 12)]);
        return Some((Key::Function((number - 1) % 12 + 1), modifiers));
    }
    // Each without modifiers, and the stem of its names with them.
    let editing = [
        ("kdch1", "kDC", Key::Delete),
        ("kich1", "kIC", Key::Insert),
        ("khome", "kHOM", Key::Home),
        ("kend", "kEND", Key::End),
        ("kpp", "kPRV", Key::PageUp),
        ("knp", "kNXT", Key::PageDown),
        ("kcuu1", "kUP", Key::Up),
        ("kcud1", "kDN", Key::Down),
        ("kcub1", "kLFT", Key::Left),
        ("kcuf1", "kRIT", Key::Right),
    ];
    for (plain, stem, key) in editing {
        if let Some(number) = name.strip_prefix(stem).or((name == plain).then_some("1")) {
            return Some((key, held(number.parse().unwrap_or(2))));
        }
    }
    let keypad = "kpZRO kc1 kc2 kc3 kb1 kb2 kb3 ka1 ka2 ka3 kpADD kpCMA kpDIV kpDOT kpMUL kpSUB";
    let typed = keypad.split(' ').zip("0123456789+,/.*-".chars()).find(|(known, _)| *known == name);
    Some(match name {
        "kbs" => (Key::Backspace, Modifiers::NONE),
        "kent" => (Key::KeypadEnter, Modifiers::NONE),
        "kbeg" | "kp5" => (Key::Begin, Modifiers::NONE),
        "kcbt" => (Key::Tab, Modifiers::SHIFT),
        "kri" => (Key::Up, Modifiers::SHIFT),
        "kind" => (Key::Down, Modifiers::SHIFT),
        _ => (Key::Keypad(typed?.1), Modifiers::NONE),
    })
}

#[test]
#[ignore = "needs tput and infocmp"]
fn every_capability_and_key_works_or_is_not_wanted() {
    let entry = output_of("infocmp", "-1 -x xterm-256color");
    let names = Vec::from_iter(
        entry.lines().filter_map(|line| Some(line.strip_prefix('\t')?.split_once('=')?.0)),
    );
    assert!(names.len() > 250);
    let modes = Terminal::xterm(1, 1).feed(tput("smkx")).screen.modes();
    for name in
        names.into_iter().filter(|name| !NOT_WANTED.contains(name) && !DESCRIPTIONS.contains(name))
    {
        if let Some((key, modifiers)) = key(name) {
            assert_eq!(
                str::from_utf8(&modes.encode_key(key, modifiers)),
                Ok(&*tput(name)),
                "{name}"
            );
            continue;
        }
        let effect = EFFECTS.iter().find(|(call, ..)| call.split(' ').next() == Some(name));
        let (call, before, after, expected) =
            effect.unwrap_or_else(|| panic!("{name} is not covered"));
        let [with, without] =
            [&*tput(call), ""].map(|sent| observe(&[before, sent, after].concat()));
        assert!(with.contains(expected) && !without.contains(expected), "{name}: {with:?}");
    }
}

#[test]
#[ignore = "needs tput"]
fn the_rest_is_as_terminfo_describes_it() {
    let mut terminal = Terminal::xterm(1, 40);
    let letters = String::from_iter(tput("acsc").chars().skip(1).step_by(2));
    terminal.feed(tput("smacs")).feed(letters).feed(tput("BE")).feed(tput("XM 1"));
    assert_eq!(terminal.text(), "◆▒°±␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·");
    let modes = terminal.screen.modes();
    assert_eq!(
        Vec::from_iter(modes.encode_paste("")).concat(),
        (tput("PS") + &tput("PE")).as_bytes()
    );
    let press = modes.encode_mouse(
        MouseEvent::Press(MouseButton::Middle),
        Position::new(4, 2),
        Modifiers::NONE,
    );
    // The entry has a stray semicolon.
    assert_eq!(*press, *tput("xm 2 4 1 1").replace(";M", "M").as_bytes());
    assert!(press.starts_with(tput("kmous").as_bytes()));
}

/// The key that a capability of another terminal's entry stands for.
fn key_of_set(term: &str, name: &str) -> Option<(Key, Modifiers)> {
    let key = match (term, name) {
        ("linux", "kb2") => Key::Begin,
        ("linux", "kspd") => return Some((Key::Char('z'), Modifiers::CONTROL)),
        ("linux", "kcbt") => return Some((Key::Tab, Modifiers::SHIFT)),
        // A newer kernel's Shift-Tab, and the mouse.
        ("linux", "kcbt2" | "kmous") => return None,
        ("vt100", "ka1") => Key::Keypad('1'),
        ("vt100", "kb2") => Key::Keypad('2'),
        ("vt100", "ka3") => Key::Keypad('3'),
        ("vt100", "kc1") => Key::Keypad('0'),
        ("vt100", "kc3") => Key::Keypad('.'),
        ("vt100", "kf0") => Key::Keypad('9'),
        ("vt220", "khlp") => Key::Function(15),
        ("vt220", "krdo") => Key::Function(16),
        (_, "khome" | "kfnd") => Key::Home,
        (_, "kend" | "kslt") => Key::End,
        (_, "kent") => Key::KeypadEnter,
        (_, "kbs") => Key::Backspace,
        (_, "kcub1") => Key::Left,
        (_, "kcuf1") => Key::Right,
        (_, "kcuu1") => Key::Up,
        (_, "kcud1") => Key::Down,
        (_, "kich1") => Key::Insert,
        (_, "kdch1") => Key::Delete,
        (_, "kpp") => Key::PageUp,
        (_, "knp") => Key::PageDown,
        _ => Key::Function(name.strip_prefix("kf").expect(name).parse().expect(name)),
    };
    Some((key, Modifiers::NONE))
}

#[test]
#[ignore = "needs tput and infocmp"]
fn each_key_set_sends_what_its_entry_says() {
    for (set, count) in [(KeySet::LINUX, 34), (KeySet::VT100, 22), (KeySet::VT220, 30)] {
        let term = set.term();
        let entry = output_of("infocmp", &format!("-x -1 {term}"));
        let names = entry.lines().filter_map(|line| Some(line.trim().split_once('=')?.0));
        let names = Vec::from_iter(names);
        let value = |name| output_of("tput", &format!("-x -T{term} {name}"));
        let mut screen = Screen::on_heap(Size::new(2, 2), Options::FIRMWARE);
        if names.contains(&"smkx") {
            Scanner::new().feed(value("smkx").as_bytes(), &mut screen.sink(&mut ()).unwrap());
        }
        let keys = names.iter().filter(|name| name.starts_with('k'));
        let keys = Vec::from_iter(keys.filter_map(|name| Some((name, key_of_set(term, name)?))));
        assert_eq!(keys.len(), count, "{term}");
        for (name, (key, modifiers)) in keys {
            let sent = set.encode(&screen.modes(), key, modifiers);
            assert_eq!(str::from_utf8(&sent).unwrap(), value(name), "{term} {name}");
        }
    }
}
