//! What a capture costs beyond the program that it runs.

#[path = "../tests/support/mod.rs"]
mod process;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use glasstty_host::parity::{Harness, Overall};
use serde_json::{Value, json};

const GLASSTTY: &str = env!("CARGO_BIN_EXE_glasstty");
const RUNS: usize = 200;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    capture_overhead(folder.path());
    capture_memory(folder.path());
}

fn write_scenario(file: &Path, base: Value) {
    let scenario = json!({
        "id": "bench", "description": "-", "proves": "-", "doesNotProve": "-", "timeoutMs": 600_000,
        "terminal": {"rows": 24, "columns": 80}, "commands": {"base": base, "fixed": ["true"]},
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
    let (file, harness) = (folder.join("true.json"), Harness::new(folder.join("out")));
    write_scenario(&file, json!(["true"]));
    let [bare, _] = spread(|| timed(|| assert!(Command::new("true").status().unwrap().success())));
    let run = || assert_eq!(harness.run(&[&file], |_| {}).unwrap().overall, Overall::Pass);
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
    );
    let mut parity = Command::new(GLASSTTY);
    parity.arg("parity").arg("--scenario").arg(&file).arg("--out").arg(folder.join("out"));
    let (began, mut peak) = (Instant::now(), None);
    let mut child = parity.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        peak = process::peak_bytes(child.id()).or(peak);
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(child.wait().unwrap().success());
    let bytes = fs::metadata(folder.join("out/bench/base/raw.ansi")).unwrap().len();
    let peak = peak.map_or("not measured".into(), |peak| format!("{:.1} MB", peak as f64 / 1e6));
    println!(
        "peak memory on {} MB through a PTY, in {:.1?}: {peak} (target under 32 MB)",
        bytes / 1_000_000,
        began.elapsed()
    );
}
