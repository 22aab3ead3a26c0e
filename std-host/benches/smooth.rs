//! What `glasstty smooth` saves in bytes, and what it costs in delay, speed and memory.

#[cfg(unix)]
#[path = "../tests/cli/user_terminal.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod user_terminal;

#[cfg(unix)]
fn main() {
    unix::bytes();
    unix::echo();
    unix::flood();
}

#[cfg(not(unix))]
fn main() {}

#[cfg(unix)]
mod unix {
    use std::fs;
    use std::time::{Duration, Instant};

    use glasstty::screen::Size;
    use glasstty_host::pty::{Command, Output};
    use serde_json::Value;

    use super::user_terminal::{UserTerminal, play, recording};

    const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    const WRAPPERS: [&str; 2] = ["", r#""$G" smooth --"#];
    const SIZE: Size = Size::new(24, 80);

    fn median<T: Ord + Copy>(mut values: Vec<T>) -> T {
        values.sort();
        values[values.len() / 2]
    }

    pub fn bytes() {
        let cast = recording("real-ink-tall");
        let events = cast.lines().skip(1).map(|line| line.parse::<Value>().unwrap());
        let direct: usize = events
            .filter(|event| event[1] == "o")
            .map(|event| event[2].as_str().unwrap().len())
            .sum();
        let smooth = play(&cast).received.len();
        println!(
            "The tall Ink recording: {smooth} of {direct} bytes, {:.3}",
            smooth as f64 / direct as f64
        );
    }

    pub fn echo() {
        let [direct, smooth] = WRAPPERS.map(|wrapper| {
            let line = format!("exec {wrapper} sh -c 'stty raw -echo; printf ready; exec cat'");
            let mut user = UserTerminal::new(SIZE, &line, &[]);
            user.wait_for("ready");
            let time = |_| {
                while user.read(Instant::now() + Duration::from_millis(13)) {}
                let (began, start) = (Instant::now(), user.received.len());
                user.session.write(b"x").unwrap();
                user.wait_until(|user| user.received[start..].contains(&b'x'));
                began.elapsed()
            };
            median((0..301).map(time).collect())
        });
        println!("A key's echo, at the median: {direct:.2?} directly, {smooth:.2?} through smooth");
    }

    /// The time that `cat` takes with its start, all that came, and the peak memory of the process.
    fn cat(wrapper: &str, file: &str, copies: usize, keeps: bool) -> (Duration, Vec<u8>, u64) {
        let line = format!(r#"exec {wrapper} sh -c 'cat "$@"; printf "\a"; sleep 60' sh "$@""#);
        let mut command = Command::new("sh");
        command.args(["-c", &format!("echo $$; {line}"), "sh"]).args(vec![file; copies]);
        let mut session =
            command.env("G", env!("CARGO_BIN_EXE_glasstty")).size(SIZE).spawn().unwrap();
        let (began, mut received) = (Instant::now(), Vec::new());
        while let Output::Bytes(bytes) = session.read(None).unwrap() {
            let is_start = received.len() < 4096;
            let (asks, ends) = (is_start && bytes.ends_with(b"\x1b[6n"), bytes.ends_with(b"\x07"));
            if keeps || is_start {
                received.extend_from_slice(bytes);
            }
            if asks {
                session.write(b"\x1b[2;1R").unwrap();
            } else if ends {
                break;
            }
        }
        let time = began.elapsed();
        let pid = String::from_utf8_lossy(&received).lines().next().unwrap().parse().unwrap();
        (time, received, support::peak_bytes(pid).unwrap_or(0))
    }

    /// The lines that a terminal is left with, after the first, which has the number of a process.
    fn lines(received: &[u8]) -> Vec<String> {
        let mut terminal = glasstty::terminal::Terminal::on_heap(SIZE, usize::MAX);
        terminal.process(received, |_| {}).unwrap();
        let text = terminal
            .text(glasstty::terminal::TextPosition::START, glasstty::terminal::TextPosition::END);
        text.to_string().lines().skip(1).map(str::to_owned).collect()
    }

    pub fn flood() {
        for name in ["plain-log", "color-ls"] {
            let file = &format!("{REPOSITORY}/benches/corpus/{name}.ansi");
            let [direct, smooth] = WRAPPERS.map(|wrapper| lines(&cat(wrapper, file, 10, true).1));
            assert!(direct == smooth, "a line was lost or changed");
            println!("cat of {name}: all {} lines arrive", direct.len());
            let megabytes = fs::metadata(file).unwrap().len() as f64 / 1e6;
            let runs = Vec::from_iter(
                (0..5).map(|_| WRAPPERS.map(|wrapper| cat(wrapper, file, 50, false).0)),
            );
            let [direct, smooth] = [0, 1].map(|side| {
                50.0 * megabytes / median(runs.iter().map(|run| run[side]).collect()).as_secs_f64()
            });
            println!(
                "  {direct:.0} MB/s directly, {smooth:.0} MB/s through smooth, {:.2}",
                smooth / direct
            );
            for copies in [20, 200] {
                let peak = cat(WRAPPERS[1], file, copies, false).2 as f64 / 1e6;
                println!("  {peak:.1} MB of memory for {:.0} MB", copies as f64 * megabytes);
            }
        }
    }
}
