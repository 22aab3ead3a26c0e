//! `glasstty guard` and `glasstty detect`.

use std::time::{Duration, Instant};

use glasstty::events::Event;
use glasstty::screen::{Options, Screen, Size};
use glasstty::terminal::Terminal;
use glasstty_host::pty::{Command, Output};
use serde_json::json;

use crate::{GLASSTTY, REPOSITORY, Ran, glasstty};
use support::is_running;

const WARNING: &str = "needs a full-screen terminal, which is not available here.\n";
const REPAINT: &str = r"\033[H\033[2J\033[2;1Ha\033[3;1Hb";

fn guard(flags: &[&str], script: &str) -> Ran {
    glasstty(&[&["guard"], flags, &["--", "sh", "-c", script]].concat(), "")
}

/// Runs the guard in a terminal, checks that it leaves the modes and settings as they were, and
/// returns the screen's text, whose last line is the exit code. `keys` answer the prompt `name? `.
fn in_terminal(term: &str, command: &str, keys: &str) -> String {
    let script = format!(
        "a=$(stty -g); echo before; {GLASSTTY} guard -- {command}; echo $?; test $a = $(stty -g)"
    );
    let size = Size::new(30, 100);
    let mut sh = Command::new("sh");
    let mut session = sh
        .args(["-c", &script])
        .size(size)
        .env("TERM", term)
        .current_dir(REPOSITORY)
        .spawn()
        .unwrap();
    let (mut terminal, mut keys) = (Terminal::on_heap(size, 0), Some(keys));
    let deadline = Instant::now() + Duration::from_secs(30);
    while let Output::Bytes(bytes) = session.read(Some(deadline)).unwrap() {
        let mut typed = Vec::new();
        let answer = |event: Event<'_>| {
            if let Event::Reply(reply) = event {
                typed.extend_from_slice(reply);
            }
        };
        terminal.process(bytes, answer).unwrap();
        typed.extend(
            keys.take_if(|_| terminal.screen().to_string().ends_with("name?"))
                .unwrap_or("")
                .bytes(),
        );
        session.write(&typed).unwrap();
    }
    assert_eq!(session.finish(|_| {}).unwrap().code(), Some(0), "{command}");
    let screen = terminal.screen();
    assert!(!screen.is_alternate());
    assert_eq!(screen.modes(), Screen::on_heap(size, Options::XTERM).modes(), "{command}");
    screen.to_string()
}

#[test]
fn detect_reports_evidence_offset_and_suggestion() {
    let ran = glasstty(
        &["detect", "--json", "--chunk-size=1", "--command", "vim 'a b'"],
        "hi\x1b[?1049h",
    );
    let expected = json!({"fullScreen": true, "evidence": "alternate-screen", "offset": 2, "suggestion": "cat 'a b'"});
    assert_eq!((ran.code, ran.json()), (Some(1), expected));

    let page = "\n".repeat(20) + ":";
    let ran = glasstty(&["detect", "--json", "--command=less"], &page);
    let expected =
        json!({"fullScreen": false, "evidence": null, "offset": null, "suggestion": null});
    assert_eq!((ran.code, ran.json()), (Some(0), expected));
    let ran = glasstty(&["detect", "--heuristics", "--command=less"], &page);
    assert_eq!(
        ran.stdout,
        format!(
            "Full-screen: pager-prompt at byte 21\n⚠ `less` {WARNING}→ Try instead: cat <file>\n"
        )
    );
}

#[test]
fn no_part_of_a_split_sequence_is_shown_and_modes_are_undone() {
    let ran = guard(
        &[],
        r"sleep 600 & printf '%s\n\033[?25l\033[?2004h\033[?2004l\033[1mx\033[?10' $!; sleep 0.3; printf '49hy'; wait",
    );
    let (pid, rest) = ran.stdout.split_once("\r\n").unwrap();
    assert_eq!(
        rest,
        format!("\x1b[?25l\x1b[?2004h\x1b[?2004l\x1b[1mx\x1b[?25h\x1b[m\r\n⚠ `sh` {WARNING}")
    );
    assert!(ran.code == Some(125) && !is_running(pid));
}

#[test]
fn a_heuristic_counts_only_in_raw_mode() {
    let repaint = format!("printf '{REPAINT}'; sleep 1");
    let ran = guard(&[], &format!("echo first; stty -icanon; {repaint}"));
    assert_eq!((ran.code, ran.stdout), (Some(125), format!("first\r\n⚠ `sh` {WARNING}")));
    for ran in
        [guard(&[], &repaint), guard(&["--alt-screen-only"], &format!("stty -icanon; {repaint}"))]
    {
        assert_eq!((ran.code, ran.stdout), (Some(0), REPAINT.replace(r"\033", "\x1b")));
    }

    let page = "seq 20; printf :; sleep 1";
    let ran = guard(&[], &format!("stty -icanon; {page}"));
    assert!(ran.code == Some(125) && ran.stdout.ends_with(&format!("\n20\r\n⚠ `sh` {WARNING}")));
    assert!(guard(&[], page).stdout.ends_with("20\r\n:"));
}

#[test]
fn a_pager_is_stopped_at_the_end_of_a_short_file() {
    let ran =
        guard(&[], r"stty -icanon; printf 'tick\n\033[7mn.txt (END)\033[27m\033[K'; sleep 600");
    assert_eq!((ran.code, ran.stdout), (Some(125), format!("tick\r\n⚠ `sh` {WARNING}")));
    assert_eq!(
        guard(&[], r"stty -icanon; printf 'tick\n\033[7mName?\033[27m'; sleep 0.3").code,
        Some(0)
    );
}

#[test]
fn a_query_is_answered_once_with_or_without_a_terminal() {
    let ask = r"stty -icanon -echo; printf '\n12\033[6n3'; head -c 6 | tr -d '\033\004'";
    let mut piped = crate::command(&["guard", "--", "sh", "-c", ask]).spawn().unwrap();
    let _stays_open = piped.stdin.take();
    assert_eq!(crate::wait(piped).stdout, "\r\n12\x1b[6n3[2;3R");

    // The terminal has a line more than the guard's own screen, and would echo an answer.
    let command = shell_words::join(["sh", "-c", ask]);
    assert_eq!(in_terminal("xterm", &command, ""), "before\n\n123[3;3R0");
    assert_eq!(
        in_terminal("xterm", &format!("{command} | cat; sleep 0.2"), ""),
        "before\n\n123[2;3R0"
    );
    let colour = r"printf 'a\033]11;?\033\\b' | cat; sleep 0.2";
    assert_eq!(in_terminal("xterm", colour, ""), "before\nab0");
}

#[test]
fn a_clear_in_raw_mode_is_held_only_for_a_moment() {
    let script =
        r#"sh -c 'stty -icanon; printf "\033[H\033[2Jname? "; read name; echo hello $name'"#;
    assert_eq!(in_terminal("xterm", script, "you\r"), "name? you\nhello you\n0");
}

#[test]
fn ordinary_commands_pass_with_their_status() {
    let ran = guard(&[], r"printf '\033[H\033[2J\033[?25l10%%\r\033[K\033[32m100%%\033['; exit 7");
    assert_eq!(
        (ran.code, &*ran.stdout),
        (Some(7), "\x1b[H\x1b[2J\x1b[?25l10%\r\x1b[K\x1b[32m100%\x1b[")
    );
    let ran = guard(&[], "sleep 3");
    assert_eq!((ran.code, &*ran.stdout), (Some(0), ""));
    assert_eq!(guard(&[], "kill -KILL $$").code, Some(137));
    assert_eq!(glasstty(&["guard", "no-such-program"], "").code, Some(127));
    assert_eq!(glasstty(&["guard", "--", "sh", "-c", "cat; cat"], "a\nb").stdout, "a\r\nb");
    assert_eq!(in_terminal("xterm", "stty size", ""), "before\n30 100\n0");
    assert_eq!(
        in_terminal("xterm", "sh -c 'printf name?; exec sleep 600'", "\x03"),
        "before\nname?^C130"
    );
}

#[test]
fn buffered_output_is_all_or_nothing() {
    let ran = glasstty(
        &["guard", "--buffered", "sh", "-c", "cat; echo oops >&2; test -t 1 || exit 3"],
        "in\n",
    );
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (Some(3), "in\n", "oops\n"));
    for redirect in ["", ">&2"] {
        let ran = guard(
            &["--buffered"],
            &format!(r"seq 99999; echo oops >&2; printf '\033[?47h' {redirect}"),
        );
        assert_eq!(
            (ran.code, ran.stdout, ran.stderr),
            (Some(125), format!("⚠ `sh` {WARNING}"), String::new())
        );
    }
}

#[test]
#[ignore = "needs vim, less, nano, top, clear and GNU ls"]
fn real_programs_are_stopped_without_garbage_or_let_through() {
    let message = |program: &str, instead: &str| {
        format!("⚠ `{program}` {WARNING}→ Try instead: {instead}\n125")
    };
    for term in ["xterm-256color", "screen", "vt100", "linux", "dumb"] {
        for (program, args, instead) in [
            ("vim", "-n -R README.md", "cat README.md"),
            ("nano", "-v README.md", "cat README.md"),
            ("top", "", "top -b -n 1"),
        ] {
            let screen = in_terminal(term, &format!("{program} {args}"), "");
            assert_eq!(screen, format!("before\n{}", message(program, instead)), "{term}");
        }
        // Without an alternate screen, the first page has been shown by the time of the prompt.
        let screen = in_terminal(term, "less LICENSE-APACHE", "");
        assert!(
            screen.ends_with(&format!("\n{}", message("less", "cat LICENSE-APACHE"))),
            "{screen}"
        );
        assert_eq!(screen.matches("LICENSE-APACHE").count(), 1, "{screen}");
        let screen = in_terminal(term, "less -X rustfmt.toml", "");
        assert!(
            screen.ends_with(&message("less", "cat rustfmt.toml")) && !screen.contains("END"),
            "{screen}"
        );
        assert_eq!(in_terminal(term, "clear", ""), "0");
        assert_eq!(in_terminal(term, "ls --color -d src", ""), "before\nsrc\n0");
    }
}

#[test]
fn piped_lines_arrive_whole_and_with_one_line_end() {
    let cat = |input: &str| glasstty(&["guard", "cat"], input).stdout.replace("\r\n", "\n");
    let lines =
        String::from_iter([3999, 4000, 4001, 8000, 100_000].map(|len| "x".repeat(len) + "\n"));
    assert!(cat(&format!("{lines}{}", "é".repeat(4000))) == format!("{lines}{}", "é".repeat(4000)));
    assert_eq!(cat("one\r\n\r\ntwo\n\nthree\r"), "one\n\ntwo\n\nthree\n");
}

#[test]
fn a_redirected_file_arrives_unchanged_and_the_command_keeps_its_terminal() {
    let lab = crate::lab::Lab::new();
    let data = Vec::from_iter((0..=255).chain(*b"\r\n").cycle().take(100_000));
    lab.write("data", &data);
    let run = |script: &str| {
        let mut guard = lab.command(&["guard", "sh", "-c", script]);
        crate::wait(guard.stdin(std::fs::File::open(lab.path("data")).unwrap()).spawn().unwrap())
    };
    let ran = run("cat > copy; test -t 1 && echo shown > /dev/tty");
    assert_eq!((ran.code, &*ran.stdout), (Some(0), "shown\r\n"));
    assert!(std::fs::read(lab.path("copy")).unwrap() == data);
    assert_eq!(run(r"printf '\033[?1049h'; sleep 600").code, Some(125));
}

#[test]
fn keyboard_flags_colours_and_an_open_link_are_undone() {
    let ran = guard(&[], r"printf '\033[=1u\033]4;1;red\007\033]8;;x:\007\n\033[?1049h'");
    let undone = format!("\r\n\x1b]8;;\x1b\\\x1b]104;1\x1b\\\x1b[=0u⚠ `sh` {WARNING}");
    assert!(ran.stdout.ends_with(&undone), "{:?}", ran.stdout);
}
