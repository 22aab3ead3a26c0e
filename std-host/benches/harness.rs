//! What a capture and a flow cost beyond the program that they run.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use glasstty::screen::Size;
use glasstty_host::driver::{Driver, Query};
use glasstty_host::parity::{Overall, Runner};
use glasstty_host::pty;
use serde_json::{Value, json};

const GLASSTTY: &str = env!("CARGO_BIN_EXE_glasstty");
const RUNS: usize = 200;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    capture_overhead(folder.path());
    capture_memory(folder.path());
    wait_latency();
    costliest_pattern();
    flow_memory(folder.path());
}

fn write_scenario(file: &Path, base: Value, fixed: Value) {
    let scenario = json!({
        "id": "bench", "description": "-", "proves": "-", "doesNotProve": "-", "timeoutMs": 600_000,
        "terminal": {"rows": 24, "columns": 80}, "commands": {"base": base, "fixed": fixed},
    });
    fs::write(file, scenario.to_string()).unwrap();
}

/// The median and the 99th percentile, in milliseconds.
fn spread(mut measure: impl FnMut() -> Duration) -> [f64; 2] {
    let mut times = Vec::from_iter((0..RUNS).map(|_| measure()));
    times.sort();
    [RUNS / 2, RUNS * 99 / 100].map(|index| times[index].as_secs_f64() * 1e3)
}

fn timed(work: impl FnOnce()) -> Duration {
    let began = Instant::now();
    work();
    began.elapsed()
}

fn capture_overhead(folder: &Path) {
    let (file, out) = (folder.join("true.json"), folder.join("out"));
    write_scenario(&file, json!(["true"]), json!(["true"]));
    let [bare, _] = spread(|| timed(|| assert!(Command::new("true").status().unwrap().success())));
    let run = || assert_eq!(Runner::new().run(&[&file], &out).unwrap().overall, Overall::Pass);
    let [median, slow] = spread(|| timed(run) / 2).map(|ms| ms - bare);
    println!(
        "a capture with its artifacts adds {median:.1} ms to `true` ({slow:.1} ms at the 99th percentile; target under 20 ms)"
    );
}

fn capture_memory(folder: &Path) {
    let file = folder.join("flood.json");
    write_scenario(
        &file,
        json!(["glasstty", "emit", "--frames", "760000", "--clears-per-frame", "1"]),
        json!(["echo", "text"]),
    );
    let mut parity = Command::new(GLASSTTY);
    parity.arg("parity").arg("--scenario").arg(&file).arg("--out").arg(folder.join("out"));
    let began = Instant::now();
    let peak = peak_memory(&mut parity, 0);
    let megabytes = fs::metadata(folder.join("out/bench/base/raw.ansi")).unwrap().len() / 1_000_000;
    println!(
        "peak memory on {megabytes} MB through a PTY, in {:.1?}: {peak} (target under 32 MB)",
        began.elapsed()
    );
}

/// The terminal echoes a key as it is written, so this is an upper bound on the wait's own delay.
fn wait_latency() {
    for size in [Size::new(24, 80), Size::new(120, 300)] {
        for kind in ["a text", "a pattern", "a text to go"] {
            let mut app = full_of_text(size, "stty raw -echo; echo; exec cat");
            let mut count = 0;
            let [median, slow] = spread(|| {
                count += 1;
                let (last, pattern) = (format!("<{}>", count - 1), format!(r"^<{count}> \w+"));
                let pattern = Query::pattern(&pattern).unwrap();
                app.send_bytes(format!("\r<{count}> done").as_bytes()).unwrap();
                let time = timed(|| match kind {
                    "a text" => app.wait_for(&*format!("<{count}>")).unwrap(),
                    "a pattern" => app.wait_for(pattern).unwrap(),
                    _ => app.wait_for_no(&*last).unwrap(),
                });
                app.wait_for(format!("<{count}> done").as_str()).unwrap();
                time
            });
            println!(
                "a wait for {kind} on {}x{} returns {median:.2} ms after its output ({slow:.2} ms at the 99th percentile; target under 5 ms)",
                size.columns, size.rows
            );
        }
    }
}

/// Every row holds `a` and `b` in no order, which keeps a pattern's automaton from settling.
fn full_of_text(size: Size, then: &str) -> Driver {
    let fill = format!(
        "tr -dc ab < /dev/urandom | head -c {}",
        usize::from(size.rows) * usize::from(size.columns)
    );
    let script = format!("{fill}; echo; echo filled; {then}");
    let mut app = Driver::spawn(pty::Command::new("sh").args(["-c", &script]).size(size)).unwrap();
    app.wait_for("filled").unwrap();
    app
}

fn costliest_pattern() {
    for size in [Size::new(24, 80), Size::new(120, 300)] {
        let mut app = full_of_text(size, "exec cat");
        let pattern = Query::pattern("a[ab]{497}[^abf\\n]").unwrap();
        let time = timed(|| app.assert_lacks(pattern).unwrap());
        println!("the longest pattern takes {time:.1?} on {}x{}", size.columns, size.rows);
    }
}

fn flow_memory(folder: &Path) {
    let file = folder.join("flood.flow.json");
    for ms in [1000, 10_000] {
        let step = json!({"action": "waitForText", "text": "never", "timeoutMs": ms});
        let flow = json!({"target": {"command": {"argv": ["seq", "9999999999"]}}, "steps": [step]});
        fs::write(&file, flow.to_string()).unwrap();
        let mut flow = Command::new(GLASSTTY);
        flow.args(["flow", "--allow=seq", "--out"]).arg(folder.join(ms.to_string())).arg(&file);
        let began = Instant::now();
        let peak = peak_memory(&mut flow, 1);
        println!(
            "a flow that waits {ms} ms under a flood ends after {:.0?}, with a peak of {peak}",
            began.elapsed()
        );
    }
}

fn peak_memory(command: &mut Command, code: i32) -> String {
    let (mut child, mut peak) =
        (command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(), None);
    while child.try_wait().unwrap().is_none() {
        peak = support::peak_bytes(child.id()).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert_eq!(child.wait().unwrap().code(), Some(code));
    peak.map_or("not measured".into(), |peak| format!("{:.1} MB", peak as f64 / 1e6))
}
