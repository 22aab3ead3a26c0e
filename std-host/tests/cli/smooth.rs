//! `glasstty smooth`, in a terminal of our own.

use glasstty::screen::{MouseTracking, Size};
use glasstty::terminal::Terminal;
use memchr::memmem;
use serde_json::Value;

use crate::glasstty;
use crate::user_terminal::{UserTerminal, play, recording};

const SIZE: Size = Size::new(6, 30);
/// Waits for a key, without showing it.
const KEY: &str = "stty -icanon -echo; k=$(dd bs=1 count=1 2>/dev/null)";

fn smooth(before: &str, script: &str, after: &str) -> UserTerminal {
    UserTerminal::new(SIZE, &format!(r#"{before} "$G" smooth -- sh -c "$1" {after}"#), &[script])
}

fn count(user: &UserTerminal, text: &str) -> usize {
    memmem::find_iter(&user.received, text).count()
}

/// Runs a script with `smooth` and without, below some earlier output, and compares what is left.
fn same_as_without(script: &str) -> UserTerminal {
    let (before, after) = ("seq 8; printf 'above: ';", "; printf next");
    let mut plain = UserTerminal::new(SIZE, &format!(r#"{before} sh -c "$1" {after}"#), &[script]);
    let mut user = smooth(before, script, after);
    assert_eq!(user.read_to_end().text(), plain.read_to_end().text(), "{script}");
    user
}

/// `allowed` is the cause of a finding that `smooth` does not cure.
fn cures(name: &str, allowed: Option<&str>) {
    let cast = recording(name);
    assert_eq!(glasstty(&["explain", "--check"], &cast).code, Some(1));
    let end = |cast: &[u8]| {
        [&["screen", "--history"][..], &["screen"]].map(|args| glasstty(args, cast).stdout)
    };
    let mut report = Value::Null;
    // A loaded machine can stretch a blank beyond the hold. It cannot hide flicker, so one clean run is proof.
    for _ in 0..5 {
        let smoothed = play(&cast).into_cast();
        assert_eq!(end(&smoothed), end(cast.as_bytes()));
        report = glasstty(&["explain", "--check", "--json"], smoothed).json();
        let findings = report["findings"].as_array().unwrap();
        let is_allowed = !findings.is_empty()
            && findings.iter().all(|finding| finding["cause"].as_str() == allowed);
        if report["verdict"] == "pass" || is_allowed {
            return;
        }
    }
    panic!("{report:#}");
}

macro_rules! recordings {
    ($($name:ident $allowed:expr,)*) => {$(
        #[test]
        fn $name() {
            cures(&stringify!($name).replace('_', "-"), $allowed);
        }
    )*};
}

mod cures {
    use super::cures;

    const COPIES: Option<&str> = Some("duplicated-history");

    recordings! {
        log_returns_shifted None,
        short_words None,
        colour_bars None,
        status_line None,
        scan_has_the_same_count None,
        update_restored None,
        history_wiped None,
        real_tqdm_above_the_last_row None,
        real_ink_tall None,
        blank_for_long Some("split-update"),
        scrolled_away COPIES,
        history_doubled_by_a_tall_frame COPIES,
        history_doubled_by_a_replay COPIES,
        real_rich_tall COPIES,
    }
}

#[test]
fn it_leaves_what_the_program_would_have_left() {
    for script in [
        "true",
        "printf 'no line end'",
        "seq 3000",
        "seq -s ' ' 200; printf '%030d' 0",
        r"printf 'x世界%.0s' $(seq 99); echo",
        r"printf '\033[2Aover\033[K\n\n\n'",
        r"seq 20; printf '\033[H\033[2J\033[3Jcleared\n'",
        r"printf '\033[2J\033[Hcleared\n'",
        r"echo one; printf '\033[?1049hfull screen'; sleep 0.1; printf '\033[?1049ltwo\n'",
        r"seq 6; printf '\033[1;4r\033[4H'; seq 9; printf '\033[r\033[6H'",
        r"seq 20; printf '\033c'; seq 9",
        r"seq 20; printf '\033[?1049hfull screen\033c'; seq 9; printf '\033c'; seq 8",
        r"seq 20; printf '\033[3J'; seq 30",
        r"printf '\033[A%030d\033[A\r%030d' 1 2",
    ] {
        same_as_without(script);
    }
}

#[test]
fn a_replay_sends_only_its_new_rows_and_one_that_differs_is_passed_on_once() {
    // One write holds it all, so that no pause of a loaded machine can pass for the program's rest.
    let script = |replays: [(&str, u32); 2]| {
        let rows = |count: u32| String::from_iter((1..=count).map(|row| format!(r"{row}\n")));
        let replays =
            replays.map(|(first, count)| format!(r"\033[2J\033[3J\033[H{first}\n{}", rows(count)));
        format!(r"printf 'first\n{}{}'", rows(20), replays.concat())
    };
    let mut user = smooth("", &script([("first", 22), ("first", 30)]), "");
    assert_eq!(user.read_to_end().text().lines().count(), 31);
    assert_eq!([count(&user, "first"), count(&user, "\x1b[3J")], [1, 0]);

    let mut user = smooth("", &format!("{}; {KEY}", script([("second", 20), ("third", 9)])), "");
    user.wait_until(|user| user.text() == "third\n1\n2\n3\n4\n5\n6\n7\n8\n9");
    assert_eq!([count(&user, "second"), count(&user, "\x1b[3J")], [0, 1]);
}

#[test]
fn a_reset_never_becomes_a_wipe_and_is_left_out_where_it_only_redraws() {
    let mut user = smooth("seq 20;", r"printf '\033cone\033ctwo\033cthree'", "");
    assert_eq!(user.read_to_end().text(), "three");
    assert_eq!([count(&user, "\x1bc"), count(&user, "\x1b[3J")], [1, 0]);
}

#[test]
fn a_terminal_of_more_than_a_thousand_columns_keeps_its_wraps() {
    let mut user = UserTerminal::new(Size::new(3, 1100), r#""$G" smooth -- seq -s ' ' 2000"#, &[]);
    assert!(user.read_to_end().text().split(' ').eq((1..=2000).map(|number| number.to_string())));
}

#[test]
fn a_resize_reaches_the_program_and_loses_no_text() {
    let script = r#"seq -s ' ' 40; printf ready; until [ "$(stty size)" = '9 17' ]; do sleep 0.02; done; printf '\r\033[K'; seq 12"#;
    let mut user = smooth("echo above;", script, "");
    user.wait_for("ready");
    user.resize(Size::new(9, 17));
    let numbers = |last: u32, between| {
        Vec::from_iter((1..=last).map(|number| number.to_string())).join(between)
    };
    assert_eq!(
        user.read_to_end().text(),
        format!("above\n{}\n{}", numbers(40, " "), numbers(12, "\n"))
    );
}

#[test]
fn modes_requests_and_links_are_passed_on_and_keys_go_through() {
    let requests =
        ["\x1b]2;a title\x07", "\x1b]52;c;aGk=\x1b\\", "\x1b[22;0t", "\x1b[0 q", "\x1b[?1007l"];
    let script = format!(
        r"stty raw -echo; printf '%s' '{}'; printf '\033[?1002;1006;2004h\033[>1u\033]8;;https://example.com\aready\033]8;;\a'; dd bs=1 count=9 2>/dev/null | tr '\033' E",
        requests.concat()
    );
    let mut user = smooth("", &script, "");
    user.wait_for("ready");
    let (screen, mut plain) = (user.terminal.screen(), Terminal::on_heap(SIZE, 0));
    plain.process(b"\x1b[?1002;1006;2004h\x1b[>1u\x1b[0 q", |_| {}).unwrap();
    assert_eq!((screen.modes(), screen.title()), (plain.screen().modes(), "a title"));
    let link = screen.row(0).unwrap().glyph(0).unwrap().link().unwrap();
    assert_eq!(screen.uri(link).unwrap().to_string(), "https://example.com");
    assert_eq!(requests.map(|request| count(&user, request)), [1; 5]);
    user.session.write(b"\x1b[<0;3;4M").unwrap();
    assert_eq!(user.read_to_end().text(), "readyE[<0;3;4M");
}

/// Asks for the background, the keyboard protocol, images and the device, and prints the answers.
const ASK: &str = r"stty raw -echo; printf '\033]11;?\a\033[?u\033_Gi=1,a=q;\033\\\033[>c\033[5n'; a=
    until case $a in *0n) true;; *) false; esac; do a=$a$(dd bs=1 count=1 2>/dev/null); done; printf %s $a | tr -d '\033\007'";

#[test]
fn the_terminal_answers_for_its_colours_and_keys_and_the_answers_keep_their_order() {
    let mut user = smooth(r"printf '\033]11;#123456\a';", ASK, "");
    let text = user.read_to_end().text();
    assert!(text.starts_with("]11;rgb:1212/3434/5656[?0u[>") && text.ends_with("c[0n"), "{text}");
    assert_eq!(count(&user, "\x1b_G"), 0);
}

#[test]
fn a_terminal_that_answers_nothing_keeps_its_text_and_has_nothing_claimed_for_it() {
    let mut user = smooth("printf above;", ASK, "");
    user.answers = false;
    let text = user.read_to_end().text();
    assert!(text.starts_with("above") && text.contains("\n[>") && text.ends_with("c[0n"), "{text}");
}

#[test]
fn a_program_that_asks_for_reports_of_the_size_gets_each_once() {
    let script = r"stty raw -echo; printf '\033[?2048h'; dd bs=1 count=36 2>/dev/null | tr -d '\033' | cut -d';' -f2,3,6,7";
    let mut user = smooth("", script, "");
    user.wait_until(|user| user.terminal.screen().private_mode(2048) == Some(true));
    user.resize(Size::new(9, 17));
    user.session.write(b"\x1b[48;9;17;162;153t").unwrap();
    assert_eq!(user.read_to_end().text(), "6;30;9;17");
}

#[test]
fn an_update_that_never_ends_is_shown() {
    smooth("", &format!(r"printf '\033[?2026hhalf'; {KEY}"), "").wait_for("half");
}

#[test]
fn the_terminal_is_sane_however_the_program_ends_and_the_code_is_its_own() {
    let modes = r"printf '\033[?1049h\033[?25l\033[?1003h\033[>1u\033[41mready'";
    for (ending, key, code) in [
        (&*format!("{KEY}; exit 7"), "x", 7),
        (&format!(r"{KEY}; ulimit -c 0; printf '\033[?2026h\033]0;cut'; kill -SEGV $$"), "x", 139),
        (&format!("{KEY}; kill -TERM $(cat $P); sleep 60"), "x", 143),
        ("while :; do :; done", "\x03", 130),
    ] {
        let pid = tempfile::NamedTempFile::new().unwrap();
        let line = r#"before=$(stty -g); P=$2 sh -c 'echo $$ > $P; exec "$G" smooth -- sh -c "$0"' "$1"
            code=$?; test $before = $(stty -g) && echo sane $code"#;
        let mut user = UserTerminal::new(
            SIZE,
            line,
            &[&format!("{modes}; {ending}"), pid.path().to_str().unwrap()],
        );
        user.wait_for("ready");
        assert_eq!(user.terminal.screen().modes().mouse, MouseTracking::Motion);
        user.session.write(key.as_bytes()).unwrap();
        assert_eq!(user.read_to_end().terminal.screen().to_string(), format!("sane {code}"));
        assert_eq!(user.terminal.screen().modes(), Terminal::on_heap(SIZE, 0).screen().modes());
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_goes_on() {
    let line = r#"set -m; "$G" smooth -- sh -c "$1"; echo; echo shell; read line; fg > /dev/null; echo code $?"#;
    let mut user = UserTerminal::new(
        Size::new(12, 80),
        line,
        &[r"printf '\033[?2004hready'; read line; echo got $line; exit 3"],
    );
    user.wait_for("ready");
    user.session.write(b"\x1a").unwrap();
    user.wait_for("shell");
    assert!(!user.terminal.screen().modes().bracketed_paste);
    user.session.write(b"\r").unwrap();
    user.wait_until(|user| user.terminal.screen().modes().bracketed_paste);
    user.session.write(b"more\r").unwrap();
    let text = user.read_to_end().text();
    assert!(
        text.starts_with("ready^Z") && text.ends_with("shell\n\nmore\ngot more\ncode 3"),
        "{text}"
    );
}

#[test]
fn redirected_streams_stay_the_programs() {
    let mut user = smooth(
        "echo piped |",
        "cat; echo hidden >&2; read line < /dev/tty; echo got $line",
        "2> /dev/null",
    );
    user.wait_for("piped");
    user.session.write(b"key\r").unwrap();
    assert_eq!(user.read_to_end().text(), "piped\nkey\ngot key");
}

#[test]
fn without_a_terminal_it_just_runs_the_command() {
    let ran = glasstty(&["smooth", "--", "sh", "-c", r"cat; printf '\r\033[K\n'; exit 4"], "text");
    assert_eq!((ran.code, &*ran.stdout), (Some(4), "text\r\x1b[K\n"));
    let ran = glasstty(&["smooth", "--", "no-such-program"], "");
    assert!(ran.code == Some(127) && ran.stderr.contains("cannot run `no-such-program`"));
}

#[test]
fn a_flood_that_never_pauses_is_shown_and_ctrl_c_ends_it() {
    let mut user = smooth("", r"while :; do printf '\rflood'; done", "; echo code $?");
    user.wait_for("flood");
    user.session.write(b"\x03").unwrap();
    assert!(user.read_to_end().text().ends_with("code 130"));
}
