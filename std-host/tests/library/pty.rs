//! Real programs in real PTYs: each of portable-pty's traps, and the process group's end.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use glasstty::screen::Size;
use glasstty_host::pty::{Command, Error, ExitStatus, Output, Session};
use support::is_running;

fn shell(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

/// Reads until the output holds `wanted`, or with `None` to the end. Only a hang meets the deadline.
fn read_until(session: &mut Session, wanted: Option<&str>) -> String {
    let (mut output, deadline) = (String::new(), Instant::now() + Duration::from_secs(60));
    while !wanted.is_some_and(|wanted| output.contains(wanted)) {
        match session.read(Some(deadline)).unwrap() {
            Output::Bytes(bytes) => output += &String::from_utf8_lossy(bytes),
            Output::End if wanted.is_none() => break,
            other => panic!("{other:?} after {output:?}"),
        }
    }
    output
}

fn run(command: &Command) -> Result<(String, ExitStatus), Error> {
    let mut session = command.spawn()?;
    let output = read_until(&mut session, None);
    Ok((output, session.finish(|_| {})?))
}

fn output(command: &Command) -> String {
    run(command).unwrap().0
}

fn spawn_error(command: &Command) -> String {
    match run(command) {
        Err(Error::Spawn { reason, .. }) => reason,
        other => panic!("{other:?}"),
    }
}

/// Written by another process: a file that we hold open for writing while a parallel test forks
/// could not be executed.
fn script(path: &Path, text: &str) {
    let written = run(shell(r#"printf %s "$1" > "$0""#).args([path.as_os_str(), text.as_ref()]));
    assert_eq!(written.unwrap().1.code(), Some(0));
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
fn the_program_has_a_terminal_of_the_given_size_that_can_change() {
    let mut command =
        shell("test -t 0 && test -t 1 && test -t 2 && stty size && read line && stty size");
    let mut session = command.size(Size::new(11, 33)).spawn().unwrap();
    read_until(&mut session, Some("11 33\r\n"));
    session.resize(Size::new(40, 120)).unwrap();
    session.write(b"\n").unwrap();
    assert_eq!(read_until(&mut session, None), "\r\n40 120\r\n");
}

#[test]
fn an_exit_code_and_a_signal_are_told_apart() {
    for (script, code, signal) in [
        ("exit 1", Some(1), None),
        ("kill -9 $$", None, Some(9)),
        ("ulimit -c 0; kill -6 $$", None, Some(6)),
    ] {
        let (_, status) = run(&shell(script)).unwrap();
        assert_eq!((status.code(), status.signal()), (code, signal));
    }
}

#[test]
fn nothing_is_typed_that_we_did_not_write_not_even_while_stopping() {
    let mut session = shell("trap '' TERM; echo ready; read line; echo typed").spawn().unwrap();
    read_until(&mut session, Some("ready\r\n"));
    let status = session.finish(|output| panic!("{output:?}")).unwrap();
    assert_eq!(status.signal(), Some(9));
}

#[test]
fn the_directory_is_ours_or_the_given_one_and_never_home() {
    let pwd = |command: &Command| fs::canonicalize(output(command).trim_end()).unwrap();
    assert_eq!(pwd(&Command::new("pwd")), fs::canonicalize(".").unwrap());
    assert_eq!(pwd(Command::new("pwd").current_dir("src")), fs::canonicalize("src").unwrap());
    assert_eq!(
        spawn_error(Command::new("pwd").current_dir("missing")),
        "missing is not a directory"
    );
}

#[test]
fn a_relative_program_is_taken_from_the_directory_and_never_from_path() {
    let (here, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    for (root, name) in [(&here, "here"), (&elsewhere, "elsewhere")] {
        fs::create_dir(root.path().join("sub")).unwrap();
        script(&root.path().join("sub/program"), &format!("#!/bin/sh\necho {name}"));
    }
    let mut command = Command::new("sub/program");
    command.env("PATH", elsewhere.path());
    assert!(spawn_error(&command).contains("No such file"));
    assert_eq!(output(command.current_dir(here.path())), "here\r\n");
    assert_eq!(
        output(Command::new("program").env("PATH", elsewhere.path().join("sub"))),
        "elsewhere\r\n"
    );
}

#[test]
fn a_program_that_cannot_start_is_an_error_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    script(&folder.path().join("bad"), "#! /no/such/interpreter -x\n");
    script(&folder.path().join("crlf"), "#!/bin/sh\r\necho hello\r\n");
    fs::write(folder.path().join("data"), "").unwrap();
    for (program, cause) in [
        ("no-such-program", "no such program in PATH"),
        ("./bad", r#"interpreter "/no/such/interpreter" is missing"#),
        ("./crlf", "Windows line endings"),
        ("./data", "not executable"),
        ("/tmp", "a directory"),
    ] {
        let reason = spawn_error(Command::new(program).current_dir(folder.path()));
        assert!(reason.contains(cause), "{program}: {reason}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn an_exec_that_fails_unforeseen_is_a_spawn_error_and_no_exit() {
    let folder = tempfile::tempdir().unwrap();
    script(&folder.path().join("inner"), "#!/no/such/interpreter\n");
    script(&folder.path().join("outer"), "#!./inner\n");
    assert!(
        spawn_error(Command::new("./outer").current_dir(folder.path()))
            .contains("refused to execute")
    );
}

#[test]
fn a_cleared_environment_holds_only_what_is_set_and_programs_are_still_found() {
    let mut command = Command::new("env");
    command.env("DROPPED", "1").env_clear().env("KEPT", "1");
    assert_eq!(output(&command), "KEPT=1\r\nSHELL=/bin/sh\r\nTERM=xterm-256color\r\n");
    assert!(output(command.env("TERM", "vt100")).ends_with("TERM=vt100\r\n"));
}

#[test]
fn a_slow_reader_still_gets_all_the_output_of_a_program_that_has_exited() {
    let mut session = shell("printf '%500s'; printf end").spawn().unwrap();
    std::thread::sleep(Duration::from_millis(400));
    assert_eq!(read_until(&mut session, None), " ".repeat(500) + "end");
    assert_eq!(session.read(None).unwrap(), Output::End);
}

#[test]
fn a_descendant_that_holds_the_terminal_neither_hangs_a_read_nor_survives() {
    for descendant in ["sleep 600", "yes"] {
        let script = format!("trap '' HUP; (sleep 0.1; exec {descendant}) & echo pid $! end");
        let mut session = shell(&script).spawn().unwrap();
        let output = read_until(&mut session, Some(" end"));
        let pid = output.split(' ').nth(1).unwrap();
        read_until(&mut session, None);
        assert_eq!(session.finish(|_| {}).unwrap().code(), Some(0));
        assert!(!is_running(pid));
    }
}

#[test]
fn dropping_the_session_ends_even_a_stubborn_and_detached_descendant() {
    let stubborn = r#"sh -c 'trap "" TERM HUP; echo $PPID $$; exec sleep 600 <&- >&- 2>&-' & wait"#;
    let mut session = shell(stubborn).spawn().unwrap();
    let pids = read_until(&mut session, Some("\n"));
    assert!(pids.split_whitespace().all(is_running));
    drop(session);
    assert!(!pids.split_whitespace().any(is_running));
}

#[test]
fn a_program_may_print_a_lot_while_it_stops() {
    let script = "trap 'printf %200000s; printf bye; exit 7' TERM; echo ready; while :; do :; done";
    let mut session = shell(script).spawn().unwrap();
    read_until(&mut session, Some("ready\r\n"));
    let mut last = Vec::new();
    let status = session.finish(|output| {
        let Output::Bytes(bytes) = output else { panic!("{output:?}") };
        last.extend_from_slice(bytes);
    });
    assert_eq!(status.unwrap().code(), Some(7));
    assert!(last.len() == 200_003 && last.ends_with(b"bye"));
}

#[test]
fn a_deadline_holds_against_silence_a_flood_and_a_closed_terminal() {
    for script in ["sleep 600", "yes", "exec sleep 600 <&- >&- 2>&-"] {
        let mut session = shell(script).spawn().unwrap();
        let deadline = Instant::now() + Duration::from_millis(100);
        while let Output::Bytes(_) = session.read(Some(deadline)).unwrap() {}
        assert_eq!(session.read(Some(deadline)).unwrap(), Output::TimedOut);
        assert_eq!(session.finish(|_| {}).unwrap().signal(), Some(15));
    }
}

#[test]
fn in_raw_mode_a_megabyte_goes_in_while_it_comes_out() {
    let mut session = shell("stty raw -echo; printf ready; head -c 1000000").spawn().unwrap();
    read_until(&mut session, Some("ready"));
    let line = "0123456789".repeat(100_000);
    session.write(line.as_bytes()).unwrap();
    assert!(read_until(&mut session, None) == line);
}

#[test]
fn input_that_is_never_read_is_bounded_and_holds_nothing_up() {
    let mut session = shell("stty raw -echo; printf ready; exec sleep 600").spawn().unwrap();
    read_until(&mut session, Some("ready"));
    session.write(&vec![b'x'; 15 << 20]).unwrap();
    assert!(matches!(session.write(&vec![b'x'; 2 << 20]), Err(Error::InputFull)));
    assert_eq!(session.finish(|_| {}).unwrap().signal(), Some(15));
}
