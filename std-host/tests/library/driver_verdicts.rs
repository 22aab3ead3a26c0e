//! The driver: what must not pass in a Rust test, beside what must.
#![cfg(unix)]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use glasstty::screen::{Position, Size};
use glasstty_host::driver::{Driver, Error, ErrorKind, Query, Region, SnapshotForm};
use glasstty_host::pty::Command;

fn sh(script: &str) -> Driver {
    Driver::spawn(Command::new("sh").args(["-c", &format!("ulimit -c 0; {script}")])).unwrap()
}

/// A program that has shown `ready`, and has then ended in this way without the driver's seeing it.
fn ended(ending: &str) -> Driver {
    let mut app = sh(&format!("echo $$ ready; read line; {ending}"));
    app.wait_for("ready").unwrap();
    let pid = app.find(Query::pattern(r"\d+").unwrap()).unwrap().remove(0).text;
    app.press(["enter"]).unwrap();
    support::wait_until(|| (!support::is_running(&pid)).then_some(()));
    app
}

/// A program that has shown `old`, and has then replaced it without the driver's seeing it.
fn changed() -> Driver {
    let folder = tempfile::tempdir().unwrap();
    let [go, done] = ["go", "done"].map(|name| folder.path().join(name));
    let mut app = sh(&format!(
        r"printf old; until [ -e {go:?} ]; do sleep 0.01; done; printf '\033[H\033[2Jnew'; touch {done:?}; sleep 600"
    ));
    app.wait_for("old").unwrap();
    std::fs::write(go, "").unwrap();
    support::wait_until(|| done.exists().then_some(()));
    app
}

/// What the drop panics with, if it does.
fn complaint(app: Driver) -> Option<String> {
    catch_unwind(AssertUnwindSafe(|| drop(app))).err().map(|panic| *panic.downcast().unwrap())
}

#[test]
fn a_bad_ending_fails_the_next_call_or_else_the_drop() {
    type Call = fn(&mut Driver) -> Result<(), Error>;
    let calls: [Call; 7] = [
        |app| app.wait_for("ready"),
        |app| app.wait_for_no("Error"),
        |app| app.wait_for_stable(Duration::from_millis(50)),
        |app| app.assert_shows("ready"),
        |app| app.assert_lacks("Error"),
        |app| app.run_for(Duration::from_millis(10)),
        |app| app.snapshot(&SnapshotForm::new()).map(drop),
    ];
    for (ending, cause) in
        [("exit 0", None), ("exit 3", Some("exit code 3")), ("kill -SEGV $$", Some("SIGSEGV"))]
    {
        let check = |found: Option<String>| match (cause, found) {
            (Some(cause), Some(found)) => {
                assert!(found.contains(cause) && found.contains("ready"), "{found}")
            }
            (cause, found) => assert_eq!(cause, found.as_deref()),
        };
        for call in calls {
            let mut app = ended(ending);
            check(call(&mut app).err().map(|error| error.to_string()));
            assert_eq!(complaint(app), None);
        }
        check(complaint(ended(ending)));
        check(ended(ending).finish().err().map(|error| error.to_string()));
    }
}

#[test]
fn an_ending_that_was_asked_for_or_caused_passes_unless_it_is_a_crash() {
    let mut app = ended("exit 3");
    assert_eq!(app.wait_for_exit().unwrap().code(), Some(3));
    app.assert_shows("ready").unwrap();
    assert_eq!(ended("kill -SEGV $$").wait_for_exit().unwrap_err().kind(), ErrorKind::Exited);

    let mut app = sh("echo ready; exec sleep 600");
    app.wait_for("ready").unwrap();
    app.signal("TERM").unwrap();
    app.run_for(Duration::from_secs(15)).unwrap();
}

#[test]
fn no_method_reads_a_stale_screen_or_count() {
    assert_eq!(changed().screen().to_string(), "new");
    assert_eq!(changed().meter().report().full_screen_clears.total, 1);
    assert!(changed().assert_shows("old").is_err() && changed().find("old").unwrap().is_empty());
    assert_eq!(changed().find("old").unwrap(), []);
    let mut app = changed();
    app.set_timeout(Duration::from_millis(50));
    assert_eq!(app.wait_for("old").unwrap_err().kind(), ErrorKind::TimedOut);
    app.wait_for("new").unwrap();
}

#[test]
fn counts_that_have_measured_nothing_fail_the_drop() {
    for (program, has_measured) in [("cat > /dev/null", false), ("cat", true)] {
        let mut app = sh(&format!("stty raw -echo; echo ready; exec {program}"));
        app.wait_for("ready").unwrap();
        app.reset_metrics().unwrap();
        app.send_text("x").unwrap();
        assert_eq!(app.meter().blink_cells(), 0);
        assert_eq!(complaint(app).is_none(), has_measured);
    }
}

#[test]
fn a_look_straight_after_input_sees_its_effect() {
    let mut app = sh("stty -echo; echo ready; sleep 0.3; read line; echo Error; sleep 600");
    app.wait_for("ready").unwrap();
    app.press(["enter"]).unwrap();
    assert_eq!(app.assert_lacks("Error").unwrap_err().kind(), ErrorKind::Mismatch);
}

#[test]
fn a_query_that_can_never_match_is_refused() {
    let mut app = sh(r"printf 'a\tb\nc'; sleep 600");
    app.wait_for("b\nc").unwrap();
    for text in ["", "a\tb", "\x1b[31m", "b\r\nc"] {
        for result in [app.assert_lacks(text), app.wait_for_no(text), app.wait_for(text)] {
            assert_eq!(result.unwrap_err().kind(), ErrorKind::Invalid, "{text:?}");
        }
    }
    assert_eq!(app.assert_shows("a\tb").unwrap_err().kind(), ErrorKind::Invalid);
    for pattern in [r"a\tb", r"\x1b\[\d+m", r"[\t\r]+", r"(\t|\r)b"] {
        assert!(Query::pattern(pattern).is_err(), "{pattern}");
    }
    for pattern in [r"a[\t ]+b", r"b\r?\nc", r"\t|a\s+b"] {
        app.assert_shows(Query::pattern(pattern).unwrap()).unwrap();
    }
}

#[test]
fn a_line_that_the_terminal_would_cut_is_refused() {
    for (mode, is_sent) in [("icanon", false), ("raw", true)] {
        let mut app = sh(&format!("stty {mode} -echo; echo ready; exec cat"));
        app.wait_for("ready").unwrap();
        assert_eq!(app.send_text(&"x".repeat(5000)).is_ok(), is_sent);
    }
}

#[test]
fn blanks_alone_are_no_sign_that_anything_has_been_drawn() {
    let mut app = sh(
        r"stty -echo; read line; printf '\033[41m \033[m'; read line; printf '\n\nhi'; sleep 600",
    );
    let anything = Query::pattern(".+").unwrap();
    app.set_timeout(Duration::from_millis(100));
    for query in [anything.clone(), Query::pattern(r"\s+").unwrap(), " ".into()] {
        assert_eq!(app.wait_for(&query).unwrap_err().kind(), ErrorKind::TimedOut, "{query}");
        assert!(app.assert_shows(&query).is_err() && app.find(&query).unwrap().is_empty());
    }
    app.set_timeout(Duration::from_secs(15));
    app.press(["enter"]).unwrap();
    app.wait_for(&anything).unwrap();
    app.press(["enter"]).unwrap();
    let row = |row| anything.clone().within(Region::new(Position::new(row, 0), Size::new(1, 80)));
    app.wait_for(row(2)).unwrap();
    app.assert_lacks(row(1)).unwrap();
}
