//! The driver, as a Rust test uses it.
#![cfg(unix)]

use std::time::{Duration, Instant};

use glasstty::screen::{Modifiers, MouseButton, Position, Size};
use glasstty_host::driver::{Driver, Error, ErrorKind, Query, Region, SnapshotForm};
use glasstty_host::pty::Command;

const SETTLE: Duration = Duration::from_millis(300);

fn sh(script: &str) -> Driver {
    Driver::spawn(Command::new("sh").args(["-c", script]).size(Size::new(6, 60))).unwrap()
}

/// A program that sets `modes`, and then shows what it is sent.
fn echo(modes: &str) -> Driver {
    let mut app = sh(&format!("stty raw -echo; printf '{modes}>'; exec cat -v"));
    app.wait_for(">").unwrap();
    app
}

#[test]
fn a_ratatui_program_gets_its_cursor_position_and_suits_a_snapshot() {
    let mut app =
        Driver::spawn(Command::new(support::example("picker")).size(Size::new(8, 20))).unwrap();
    app.wait_for("> apple").unwrap();
    app.press(["down"]).unwrap();
    app.wait_for("> banana").unwrap();
    insta::assert_snapshot!(app.screen(), @r"
    ┌Pick a fruit──────┐
    │  apple           │
    │> banana          │
    │  cherry          │
    └──────────────────┘
    ");
    assert!(app.find("banana").unwrap()[0].styles.iter().all(|style| style.is_bold()));
    app.press(["enter"]).unwrap();
    assert_eq!(app.wait_for_exit().unwrap().code(), Some(0));
    app.assert_shows("You picked banana.").unwrap();
}

#[test]
fn a_failed_wait_prints_the_screen_and_the_unanswered_query() {
    let mut app = sh(r"printf 'one\ntwo\033[21t!'; sleep 600");
    app.wait_for("!").unwrap();
    app.set_timeout(Duration::from_millis(50));
    let error = app.wait_for("three").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimedOut);
    let printed = format!("{error:?}");
    let screen = "waiting for \"three\"\n# terminal 60x6 buffer=normal cursor=2:5\n  1 │one\n  2 │two!\nQueries left unanswered: 1";
    assert!(printed.contains(screen), "{printed}");
}

#[test]
fn a_wait_fails_at_once_after_the_exit_and_so_does_input() {
    let mut app = sh("echo bye; exit 3");
    app.set_timeout(Duration::MAX);
    let error = app.wait_for("hello").unwrap_err();
    assert!(error.kind() == ErrorKind::Exited && error.to_string().contains("exit code 3"));
    app.wait_for("bye").unwrap();
    assert_eq!(app.send_text("x").unwrap_err().kind(), ErrorKind::Exited);
    assert_eq!(
        Driver::spawn(&Command::new("no-such-program")).unwrap_err().kind(),
        ErrorKind::Spawn
    );
}

#[test]
fn dropping_the_driver_ends_the_process_group() {
    let mut app = sh("trap '' HUP; sleep 600 & echo $!.; wait");
    app.wait_for(".").unwrap();
    let pid = app.screen().to_string().replace('.', "");
    assert!(support::is_running(&pid));
    drop(app);
    assert!(!support::is_running(&pid));
}

#[test]
fn input_is_encoded_for_the_current_modes() {
    let mut app = echo("");
    app.press([
        "Page_Up",
        "up",
        "CTRL+a",
        "alt+x",
        "Alt+-",
        "shift+tab",
        "f5",
        "space",
        "ctrl+left",
    ])
    .unwrap();
    app.paste("a\nb").unwrap();
    app.wait_for(">^[[5~^[[A^A^[x^[-^[[Z^[[15~ ^[[1;5Da^Mb").unwrap();
    assert_eq!(
        app.click(MouseButton::Left, Position::new(0, 0)).unwrap_err().kind(),
        ErrorKind::Mismatch
    );
    for refused in
        [app.press(["xy"]), app.press(["f13"]), app.press(["shift+1"]), app.send_text("a\n")]
    {
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::Invalid);
    }

    let mut app = echo(r"\033[?1;2004;1000;1006h");
    app.press(["up"]).unwrap();
    app.paste("a").unwrap();
    app.click(MouseButton::Left, Position::new(1, 4)).unwrap();
    app.wait_for(">^[OA^[[200~a^[[201~^[[<0;5;2M^[[<0;5;2m").unwrap();
    assert!(app.click(MouseButton::Left, Position::new(6, 0)).is_err());
}

#[test]
fn escape_arrives_alone_even_for_a_slow_reader() {
    let mut app = sh(
        "stty raw -echo; printf '>'; sleep 0.5; for _ in 1 2; do dd bs=9 count=1 2>&- | cat -v; printf ,; done",
    );
    app.wait_for(">").unwrap();
    app.press(["escape", "enter"]).unwrap();
    app.wait_for(">^[,^M,").unwrap();
}

#[test]
fn each_input_waits_until_the_last_has_been_read_also_before_raw_mode() {
    let mut app = sh(
        "printf '>'; sleep 0.03; stty raw -echo; for _ in 1 2 3; do sleep 0.2; dd bs=9 count=1 2>&- | cat -v; printf ,; done",
    );
    app.wait_for(">").unwrap();
    app.send_text("tick").unwrap();
    app.press(["up", "enter"]).unwrap();
    app.wait_for("tick,^[[A,^M,").unwrap();
}

#[test]
fn ctrl_c_gets_through_to_a_program_that_reads_nothing() {
    let mut app = sh("stty -icanon; printf '>'; sleep 600");
    app.wait_for(">").unwrap();
    app.set_timeout(Duration::from_millis(300));
    app.press(["up", "up", "ctrl+c"]).unwrap();
    app.set_timeout(Duration::from_secs(15));
    assert_eq!(app.wait_for_exit().unwrap().signal(), Some(2));
}

#[test]
fn nobody_sees_inside_a_synchronized_update() {
    let frame = r"printf '\033[?2026htick half'; sleep 0.2; printf '\r\033[Ktick done\033[?2026l'; sleep 600";
    let mut app = sh(frame);
    app.wait_for("tick").unwrap();
    assert_eq!(app.screen().to_string(), "tick done");

    let mut app = sh(&format!("stty raw -echo; printf '>'; head -c 1 > /dev/null; {frame}"));
    app.wait_for(">").unwrap();
    app.send_text("x").unwrap();
    std::thread::sleep(Duration::from_millis(100));
    app.assert_lacks("half").unwrap();

    // Every write ends one frame and begins the next, however the modes are spelt.
    for end in ["2026", "2026;25"] {
        let mut app = sh(&format!(
            r"printf '\033[?2026h'; while :; do printf '\rwhole\033[?{end}l\033[?2026h\rhalf.'; sleep 0.01; done"
        ));
        app.wait_for("whole").unwrap();
        app.wait_for_stable(SETTLE).unwrap();
        app.assert_shows("whole").unwrap();
        app.set_timeout(SETTLE);
        assert!(app.wait_for("half").is_err());
    }
}

#[test]
fn an_update_that_never_ends_is_shown_in_the_end_and_no_shorter_wait_passes() {
    let mut app = sh(
        r"stty raw -echo; printf '\033[?2026h\033[6n'; head -c 6 > /dev/null; printf stuck; sleep 600",
    );
    app.set_timeout(Duration::from_millis(10));
    while !app.wait_for("never").unwrap_err().to_string().contains("stuck") {}
    assert!(
        app.assert_shows("stuck")
            .unwrap_err()
            .to_string()
            .contains("the end of a synchronized update")
    );
    app.set_timeout(Duration::from_secs(15));
    app.assert_shows("stuck").unwrap();
    app.wait_for_stable(SETTLE).unwrap();
}

#[test]
fn composed_and_decomposed_text_match_each_other() {
    let [composed, decomposed] =
        ["café 한 \u{1EAD}", "cafe\u{301} \u{1112}\u{1161}\u{11AB} a\u{302}\u{323}"];
    for shown in [composed, decomposed] {
        let mut app = sh(&format!(r"printf '\033[1m{shown}\033[m.'; sleep 600"));
        app.wait_for(".").unwrap();
        for text in [composed, decomposed] {
            assert!(app.assert_lacks(text).is_err());
            assert_eq!(
                Vec::from_iter(
                    app.find(text).unwrap()[0].styles.iter().map(|style| style.is_bold())
                ),
                [true; 6]
            );
        }
        assert!(
            app.assert_shows("cafe").is_err()
                && app.assert_shows("cafè").is_err()
                && app.assert_shows("하").is_err()
        );
    }
}

#[test]
fn costly_output_starves_no_timeout() {
    let script = r#"printf '\033[41m'; yes "$(printf '\033[2J')""#;
    let mut app =
        Driver::spawn(Command::new("sh").args(["-c", script]).size(Size::new(1000, 1000))).unwrap();
    app.set_timeout(Duration::from_millis(100));
    app.wait_until("a clear", |screen| screen.cursor().row > 0).unwrap_or_default();
    std::thread::sleep(SETTLE);
    let error = (0..9).find_map(|_| app.assert_lacks("never").err()).unwrap();
    assert!(
        error.kind() == ErrorKind::TimedOut && error.to_string().contains("to take in the output")
    );
}

#[test]
fn text_is_found_across_a_soft_wrap_and_up_to_a_prompts_space() {
    let mut app = sh(r"printf '%055dwrapped\n%059d界\nline\nName: ' 0 0; sleep 600");
    app.wait_for("Name: ").unwrap();
    assert!(
        app.assert_shows("0wrapped").is_ok()
            && app.assert_shows("0界").is_ok()
            && app.assert_shows("line\nName:").is_ok()
    );
    assert!(app.assert_shows("lineName").is_err() && app.assert_shows("line Name").is_err());
}

#[test]
fn repainting_the_same_picture_is_stable_but_no_change_is() {
    for (frame, is_stable) in [
        (r"printf '\033[H\033[2J'; printf 'same'; sleep 0.03", true),
        (r"i=$((i+1)); printf '\r%s' $i; sleep 0.01", false),
        (r"printf '\r\033[K'; sleep 0.1; printf blink; sleep 0.1", false),
        (r"printf '\033[Hx'; sleep 0.1; printf '\033[3H'; sleep 0.1", false),
        (r"printf '\033[?2026h'; sleep 600", false),
    ] {
        let mut app = sh(&format!(r"printf '\033[?25l'; while :; do {frame}; done"));
        app.wait_until("the start", |screen| !screen.modes().cursor_visible).unwrap();
        app.set_timeout(Duration::from_secs(if is_stable { 15 } else { 1 }));
        assert_eq!(app.wait_for_stable(SETTLE * 2).is_ok(), is_stable, "{frame}");
    }
}

#[test]
fn an_erased_screen_becomes_stable_too() {
    let mut app = sh(r"printf text; read _; printf '\033[2J'; sleep 600");
    app.wait_for("text").unwrap();
    app.press(["enter"]).unwrap();
    let began = Instant::now();
    app.wait_for_stable(SETTLE).unwrap();
    assert!(began.elapsed() >= SETTLE);
}

#[test]
fn a_flood_starves_no_timeout() {
    for flood in ["yes", r"stty raw -echo; echo go; yes $(printf '\033[6n')", "seq 999999999"] {
        let mut app = sh(flood);
        app.set_timeout(Duration::from_millis(200));
        assert_eq!(app.wait_for("never").unwrap_err().kind(), ErrorKind::TimedOut);
        assert_eq!(app.wait_for_exit().unwrap_err().kind(), ErrorKind::TimedOut);
        app.assert_lacks("never").unwrap();
    }
}

#[test]
fn keys_and_replies_follow_what_the_program_has_asked_for() {
    for (modes, keys, shown) in [
        (r"\033[16t", &[][..], "^[[6;18;9t"),
        (r"\033[2;5r\033P$qr\033\\\033[r", &[], r"^[P1$r2;5r^[\"),
        ("", &["ctrl+]", "ctrl+_", "ctrl+\\", "ctrl+alt+@", "keypad7"], r"^]^_^\^[^@7"),
        (r"\033=", &["keypad7", "keypad enter", "keypad_minus"], "^[Ow^[OM^[Om"),
        (r"\033[>1u", &["shift+enter", "ctrl++"], "^[[13;2u^[[43;5u"),
        (r"\033[>4;2m", &["ctrl+1"], "^[[27;5;49~"),
    ] {
        let mut app = echo(modes);
        app.press(keys).unwrap();
        app.wait_for(format!(">{shown}").as_str()).unwrap();
    }
    let mut app = echo(r"\033[>8u");
    app.send_text("aB").unwrap();
    app.wait_for(">^[[97u^[[98;2u").unwrap();
}

#[test]
fn a_test_reads_well_with_patterns_regions_the_mouse_and_insta() -> Result<(), Error> {
    let mut app = Driver::spawn(Command::new(support::example("tasks")).size(Size::new(6, 30)))?;
    let status_line = Region::new(Position::new(5, 0), Size::new(1, 30));
    app.wait_for(Query::from("Ready").within(status_line))?;
    app.assert_title("Tasks")?;
    app.click_on(MouseButton::Left, "Book")?;
    app.scroll(1, Position::new(1, 1))?;
    app.send_text("s")?;
    app.wait_for(Query::pattern(r"Saved \d tasks in \d+ ms")?)?;
    app.assert_lacks("Saving")?;
    assert_eq!(app.find(Query::pattern(r"\bthe \w+")?)?[2].text, "the bike");
    insta::assert_snapshot!(app.snapshot(&SnapshotForm::new().with_styles().masking(r"\d+ ms")?)?, @r"
    ┌Tasks───────────────────────┐
    │  [ ] Water the plants      │
    │  [ ] Book the train        │
    │> [ ] Fix the bike          │
    └────────────────────────────┘
    Saved 5 tasks in <mask>
    --- styles
    4:2 |> [ ] Fix the bike          | inverse
    6:1 |Saved 5 tasks in| foreground=cyan
    ");
    app.signal("SIGTERM")?;
    assert_eq!(app.wait_for_exit()?.signal(), Some(15));
    assert_eq!(app.assert_mode(1049, false).unwrap_err().kind(), ErrorKind::Mismatch);
    Ok(())
}

#[test]
fn only_a_positive_assertion_is_tried_again() {
    let mut app = sh(
        r"printf 'Error item'; read line; sleep 0.4; printf '\033[H\033[K\033[7mitem\033[m'; sleep 600",
    );
    app.wait_for("item").unwrap();
    let error = app.assert_style("item", |style| style.is_inverse()).unwrap_err();
    assert!(error.to_string().starts_with("\"item\" has the style default"), "{error}");
    let error = app.eventually(|app| app.assert_lacks("Error")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Mismatch);
    app.press(["enter"]).unwrap();
    app.eventually(|app| app.assert_style("item", |style| style.is_inverse())).unwrap();
    assert!(app.cell(Position::new(0, 3)).unwrap().style().is_inverse());
    app.set_timeout(Duration::from_millis(50));
    let error = app.eventually(|app| app.assert_cursor(Position::new(5, 5))).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TimedOut);
}

#[test]
fn modifiers_are_held_only_inside_their_closure() {
    let mut app = echo(r"\033[?1003;1006h");
    app.holding(Modifiers::CONTROL, |app| app.hover_on(">")).unwrap();
    app.hover(Position::new(1, 1)).unwrap();
    app.wait_for(">^[[<51;1;1M^[[<35;2;2M").unwrap();
    let error = app.holding(Modifiers::SUPER, |app| app.hover_on(">")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
    let error = app.hover_on(Query::from(">").including_history()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
}

#[test]
fn each_row_of_a_long_history_is_found_once_and_in_order() {
    let mut app = sh("seq 9000");
    assert_eq!(app.wait_for_exit().unwrap().code(), Some(0));
    let found = app.find(Query::pattern(r"^\d+$").unwrap().including_history()).unwrap();
    let found = found.into_iter().map(|found| (found.position.row + 1, found.text));
    assert!(found.eq((1..=9000).map(|number| (number, number.to_string()))));
}

#[test]
fn an_error_about_flicker_says_why() {
    let mut app = sh(r"printf hello; sleep 0.05; printf '\r\033[Khello\ndone'; exec sleep 600");
    app.wait_for("done").unwrap();
    let mut limits = glasstty::metrics::Thresholds::new();
    limits.max_blink_cells = Some(0);
    for outcome in [app.eventually(Driver::assert_no_flicker), app.assert_metrics(&limits)] {
        let error = outcome.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Mismatch
                && error.to_string().contains("blink[erase-line]: "),
            "{error}"
        );
    }
    app.reset_metrics().unwrap();
    app.assert_no_flicker().unwrap();
    app.assert_metrics(&limits).unwrap();
}
