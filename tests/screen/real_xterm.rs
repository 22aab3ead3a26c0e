//! The screen beside real xterm, whose print-screen function gives its text.

use std::fs;
use std::process::Command;

use glasstty::screen::{Key, Modifiers, Style};
use proptest::prelude::*;
use proptest::strategy::{Union, ValueTree};
use proptest::test_runner::TestRunner;
use support::XServer;
use tempfile::TempDir;

use crate::screen::Terminal;

/// RIS keeps the alternate buffer and the saved cursors.
const RESET: &str = "\x1bc\x1b[?1049h\x1b7\x1b[?1049l\x1bc";
/// Mode 19 prints more than the scroll region.
const PRINT: &str = "\x1b[?19h\x1b[i";
/// Printing one line opens the printer for good. Otherwise each page starts a process of its own.
const OPEN_PRINTER: &str = "\x1b[?1i";
/// Its answer ends those of a case.
const END: [&str; 2] = ["\x1b[5n", "\x1b[0n"];
/// After the steps: they show a pending wrap, the pen, the saved cursor and both buffers.
const PROBES: [&str; 5] = ["\x1b[6n#", "\x1b[6n", "\x1b8", "\x1b[6n@", "\x1b[?47l"];

/// Each with its weight. They leave out what xterm gets wrong whatever came before: `CSI 0 T`, the
/// UK set, and a rectangle without its top or its left.
const PATTERNS: [(u32, &str); 27] = [
    (24, "[a-z#]{1,14}"),
    (4, "\r\n"),
    (6, "[\r\n\x08\t\x0B]"),
    (6, r"\x1B\[[0-9]?[A-G`ade]"),
    (8, r"\x1B\[[0-7]?(;1?[0-9])?H"),
    (4, r"\x1B\[\??[0-2]?[JK]"),
    (7, r"\x1B\[([0-4]?[LM@PXS]|[1-4]?T)"),
    (3, r"\x1B[DEM]"),
    (2, r"\x1B(H|\[[03]?g|\[[0-3]?[IZ])"),
    (4, r"\x1B\[[0-3]?(;[0-7])?r"),
    (7, r"\x1B\[\?69h\x1B\[[0-5]?(;1?[0-9])?s"),
    (1, r"\x1B\[\?69l"),
    (2, r"\x1B([78]|\[[su]|\[\?1048[hl])"),
    (3, r"\x1B\[\?(47|1047|1049)[hl]"),
    (5, r"\x1B\[(4|20|\?6|\?6|\?7|\?1045)[hl]"),
    (2, r"\x1B[()*+][0B]|[\x0E\x0F]|\x1B[no]|\x1B[NO][a-z#]"),
    (1, r"\x1B(#8|\[!p)"),
    (1, r"x\x1B\[1?[0-9]?b"),
    (3, r"\x1B\[(0|1|4|7|22|24|27)m"),
    (4, r"\x1B(\[[0-3]?('[}~]| [@A])|[69])"),
    (3, r"\x1B\[[1-4];[1-6];[0-8]?;1?[0-9]?;1;[1-7];[1-9];1\$v"),
    (2, r"\x1B\[(42|88);[1-4];[1-6];[0-8]?;1?[0-9]?\$x"),
    (3, r"\x1B\[[1-4];[1-6];[0-8]?;1?[0-9]?\$[z{]"),
    (3, r#"\x1B\[[0-2]"q"#),
    (1, r"\x1B[VW]"),
    (3, r#"\x1B(\[\??6n|P\$q([rsm]|"q)\x1B\\)"#),
    (1, r"\x1B\[(4|20|\?6|\?7|\?69|\?47|\?1049)\$p"),
];

/// An xterm that runs a shell script in a folder of its own.
fn xterm(server: &XServer, (rows, columns): (u16, u16), folder: &TempDir, script: &str) -> Command {
    let resources = [
        "printerCommand: cat >> printed",
        "printerAutoClose: false",
        "printerFormFeed: true",
        "printAttributes: 0",
        // While it puts off a scroll, xterm erases protected cells too.
        "jumpScroll: false",
        "metaSendsEscape: true",
        "backarrowKey: false",
        "foreground: #e5e5e5",
        "background: #000000",
    ];
    let mut command = Command::new("xterm");
    command
        .args(resources.iter().flat_map(|resource| ["-xrm".into(), format!("XTerm*{resource}")]));
    command.args(["-geometry", &format!("{columns}x{rows}+0+0"), "-e", "sh", "-c"]);
    command.arg(format!("stty raw -echo; {script}")).current_dir(folder);
    command.env("DISPLAY", &server.display).env("LC_ALL", "C.UTF-8").env("HOME", folder.path());
    command
}

/// For each case, its screen and its replies.
fn run_xterm(size: (u16, u16), cases: &[String]) -> Vec<(String, String)> {
    let (server, folder) = (XServer::start(), TempDir::new().unwrap());
    // This xterm is older than mode 1045, and its mode 45 does what that one does now.
    let cases = cases.iter().map(|case| case.replace("?1045", "?45"));
    let input = String::from_iter(cases.clone().map(|case| [RESET, &case, PRINT, END[0]].concat()));
    fs::write(folder.path().join("input"), [OPEN_PRINTER, &input].concat()).unwrap();
    let script = "cat input & cat > replies";
    let mut process = xterm(&server, size, &folder, script).spawn().expect("xterm is installed");
    let read = |name| String::from_utf8(fs::read(folder.path().join(name)).ok()?).ok();
    let replies = support::wait_until(|| {
        read("replies").filter(|all| all.matches(END[1]).count() == cases.len())
    });
    let pages = support::wait_until(|| {
        read("printed").filter(|all| all.matches('\x0c').count() == cases.len())
    });
    process.kill().unwrap();
    process.wait().unwrap();
    let pages = pages.split_once('\n').unwrap().1.split('\x0c');
    let text = |page: &str| {
        Vec::from_iter(page.lines().map(str::trim_end)).join("\n").trim_end().to_owned()
    };
    pages.map(text).zip(replies.split_terminator(END[1]).map(str::to_owned)).collect()
}

fn run_ours((rows, columns): (u16, u16), case: &str) -> (String, String) {
    let mut terminal = Terminal::xterm(rows, columns);
    terminal.feed(case);
    (terminal.text(), String::from_utf8(terminal.replies).unwrap())
}

fn is_wrap_pending(terminal: &Terminal) -> bool {
    let ((row, column), mut copy) = (terminal.cursor(), terminal.clone());
    copy.feed("\x1b[4l\x1b[?7h§");
    copy.screen.row(row).unwrap().glyph(column).unwrap().to_string() != "§"
        || copy.cursor().0 != row
        || copy.cursor().1 < column
}

/// The first and the last row or column inside the margins, counted from 0, as DECRQSS reports them.
fn margins(terminal: &Terminal, setting: char) -> [u16; 2] {
    let mut copy = terminal.clone();
    let reply = &copy.feed(format!("\x1bP$q{setting}\x1b\\")).replies[terminal.replies.len()..];
    let (first, last) =
        str::from_utf8(&reply[5..reply.len() - 3]).unwrap().split_once(';').unwrap();
    [first, last].map(|number| number.parse::<u16>().unwrap() - 1)
}

/// Whether this step would meet one of the differences that docs/xterm.md lists.
fn meets_difference(before: &Terminal, step: &str) -> bool {
    let is_text = !step.starts_with(char::is_control)
        || step.starts_with("\x1bN")
        || step.starts_with("\x1bO");
    let is_one_of = |ends: &[&str]| !is_text && ends.iter().any(|end| step.ends_with(end));
    let ([top, bottom], [left, _]) = (margins(before, 'r'), margins(before, 's'));
    let is_left_of_margin = before.cursor().1 < left;
    let pen = || {
        let mut copy = before.clone();
        copy.feed("\x1b[?6l\x1b[Hx").screen.row(0).unwrap().glyph(0).unwrap().style()
    };
    let wraps_backwards = || before.clone().feed("\x1b[?1045$p").replies.ends_with(b";1$y");
    let mut glyphs = before.screen.rows().flat_map(|row| row.glyphs());

    // xterm also waits to wrap where the margin is no longer, or where it has moved the cursor to.
    let restores_wrap_elsewhere = || {
        let waits = |margins: &str| is_wrap_pending(before.clone().feed(margins).feed(step));
        let column = before.clone().feed("\x1b[?69l").feed(step).cursor().1;
        !waits("") && (waits("\x1b[?69l") || waits(&format!("\x1b[?69h\x1b[1;{column}s")))
    };

    (is_one_of(&["J", "K", "Z", "1047l", "69l", "!p"]) && is_wrap_pending(before))
        || (is_one_of(&["\x1b8", "[u", "1048l", "1049l"]) && restores_wrap_elsewhere())
        || (is_one_of(&["\x1b8", "[u", "1048l", "1049l"])
            && top + left > 0
            && before.clone().feed(step).screen.modes().origin)
        || (is_one_of(&["\x08", "D", "\x1b6"])
            && (is_left_of_margin || step.len() > 3)
            && wraps_backwards())
        || (is_one_of(&["S"]) && step[2..step.len() - 1].parse().unwrap_or(1) > bottom - top)
        || (is_one_of(&["#8"]) && pen() != Style::default())
        || (is_one_of(&["J"])
            && pen().is_protected()
            && !glyphs.any(|(_, glyph)| glyph.style().is_protected()))
        || (is_text && before.screen.modes().insert && is_left_of_margin)
}

/// The steps that meet no listed difference.
fn comparable((rows, columns): (u16, u16), steps: &[String]) -> Vec<String> {
    let mut terminal = Terminal::xterm(rows, columns);
    let steps = steps.iter().map(String::as_str).chain(PROBES);
    let kept = steps.filter(|step| {
        let is_kept = !meets_difference(&terminal, step);
        terminal.feed(if is_kept { step } else { "" });
        is_kept
    });
    kept.map(str::to_owned).collect()
}

#[test]
#[ignore = "needs Xvfb and xterm"]
fn thousands_of_random_cases_end_as_in_xterm() {
    let mut runner = TestRunner::new(support::seeded(1));
    let step =
        Union::new_weighted(PATTERNS.map(|(weight, pattern)| (weight, pattern.boxed())).into());
    let strategy = prop::collection::vec(step, 1..40);
    let (mut failures, mut generated, mut compared) = (Vec::new(), 0, 0);
    for size in [(4, 7), (6, 10), (8, 17)] {
        let cases = Vec::from_iter((0..3000).map(|_| {
            let steps = strategy.new_tree(&mut runner).unwrap().current();
            let kept = comparable(size, &steps);
            (generated, compared) = (generated + steps.len() + PROBES.len(), compared + kept.len());
            kept.concat()
        }));
        for (case, theirs) in cases.iter().zip(run_xterm(size, &cases)) {
            let ours = run_ours(size, case);
            if ours != theirs {
                failures.push((
                    case.len(),
                    format!("{size:?}: {case:?}\n ours {ours:?}\nxterm {theirs:?}")
                        .replace("\\u{1b}", "^"),
                ));
            }
        }
    }
    failures.sort();
    let shortest = Vec::from_iter(failures.iter().take(25).map(|(_, report)| report.as_str()));
    assert!(failures.is_empty(), "{} cases differ:\n\n{}", failures.len(), shortest.join("\n\n"));
    println!("{compared} of {generated} steps were compared");
    assert!(compared > generated * 9 / 10);
}

#[test]
#[ignore = "needs Xvfb, xterm and xdotool"]
fn keys_are_sent_as_xterm_sends_them() {
    let keys = [
        ("a", Key::Char('a')),
        ("1", Key::Char('1')),
        ("2", Key::Char('2')),
        ("8", Key::Char('8')),
        ("space", Key::Char(' ')),
        ("comma", Key::Char(',')),
        ("minus", Key::Char('-')),
        ("slash", Key::Char('/')),
        ("grave", Key::Char('`')),
        ("bracketright", Key::Char(']')),
        ("Return", Key::Enter),
        ("Tab", Key::Tab),
        ("BackSpace", Key::Backspace),
        ("Escape", Key::Escape),
        ("Up", Key::Up),
        ("Home", Key::Home),
        ("Delete", Key::Delete),
        ("F5", Key::Function(5)),
        ("KP_Enter", Key::KeypadEnter),
        ("KP_Multiply", Key::Keypad('*')),
    ];
    let (shift, alt, control) = (Modifiers::SHIFT, Modifiers::ALT, Modifiers::CONTROL);
    let held = [
        ("", Modifiers::NONE),
        ("shift+", shift),
        ("alt+", alt),
        ("ctrl+", control),
        ("alt+shift+", alt | shift),
        ("ctrl+shift+", control | shift),
        ("ctrl+alt+", control | alt),
    ];
    let (server, mut failures) = (XServer::start(), Vec::new());
    for modes in ["", "\x1b[?1;67h\x1b=", "\x1b[>4;1m", "\x1b[>4;2m"] {
        let mut presses = Vec::new();
        for ((prefix, modifiers), (name, key)) in
            held.iter().flat_map(|held| keys.map(|key| (*held, key)))
        {
            let key = match key {
                // The characters that Shift gives on an American keyboard.
                Key::Char(character) if prefix.contains("shift") => {
                    Key::Char(b"A!@* <_?~}"["a128 ,-/`]".find(character).unwrap()].into())
                }
                _ => key,
            };
            // xterm keeps Alt+Enter for its window, and the X server these of the keypad.
            let is_taken = (prefix.contains("alt") && key == Key::Enter)
                || (prefix == "ctrl+alt+" && ["F5", "KP_Multiply", "BackSpace"].contains(&name));
            // At level 1 xterm drops Alt from what it spells out, which the screen does not copy.
            let loses_alt = modes.ends_with(";1m") && prefix.contains("alt") && *prefix != *"alt+";
            if !is_taken && !loses_alt {
                let ours =
                    Terminal::xterm(1, 1).feed(modes).screen.modes().encode_key(key, modifiers);
                presses
                    .push((format!("{prefix}{name}"), String::from_utf8(ours.to_vec()).unwrap()));
            }
        }
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("input"), [modes, END[0]].concat()).unwrap();
        let mut process =
            xterm(&server, (24, 80), &folder, "cat input; cat > typed").spawn().unwrap();
        let typed = || fs::read_to_string(folder.path().join("typed")).ok();
        support::wait_until(|| typed().filter(|typed| typed == END[1]));
        let mut xdotool = Command::new("xdotool");
        xdotool
            .args(["mousemove", "50", "50", "key", "--delay", "2"])
            .env("DISPLAY", &server.display);
        xdotool.args(presses.iter().flat_map(|(name, _)| [name, "z"]));
        assert!(xdotool.status().expect("xdotool is installed").success());
        let typed = support::wait_until(|| {
            typed().filter(|typed| typed.matches('z').count() == presses.len())
        });
        process.kill().unwrap();
        process.wait().unwrap();
        for ((name, ours), theirs) in presses.iter().zip(typed[END[1].len()..].split('z')) {
            if ours != theirs {
                failures.push(format!("{name} after {modes:?}: ours {ours:?}, xterm {theirs:?}"));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
