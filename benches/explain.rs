//! What finding blinks costs: the counter beside the bare screen, and `glasstty explain` beside `glasstty screen`.

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::Duration;

use benchmarks::screens::{Contender, Ours, Reads};
use benchmarks::{Corpus, READ, Recording, at_least, is_wanted, mean, megabytes_per_second, race};
use glasstty::blinks::{Blink, Blinks};
use glasstty::screen::Size;
use glasstty::storage::CappedVec;

/// Each input is repeated to this size, so that starting a process counts for little.
const FILE_BYTES: usize = 16 << 20;

fn main() {
    if is_wanted("recordings") {
        compare(&benchmarks::recordings());
    }
    if is_wanted("workloads") {
        compare(&benchmarks::workloads());
    }
}

fn compare(Corpus { name, size, files }: &Corpus) {
    println!("\nFinding blinks in {name} (MB/s)\n");
    println!(
        "| File | Screen | With the counter | Ratio | `glasstty screen` | `glasstty explain` | Ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let (file, mut ratios) = (tempfile::NamedTempFile::new().unwrap(), [Vec::new(), Vec::new()]);
    for Recording { name, bytes } in files {
        let text = String::from_utf8_lossy(bytes);
        let reads = &Reads::new(bytes, &text, READ);
        let [bare, counting] =
            race([&mut || black_box(&mut Ours::new(*size, 0)).feed(reads, |_| {}), &mut || {
                _ = black_box(count(bytes, *size))
            }])
            .map(|seconds| megabytes_per_second(bytes.len(), seconds));

        let bytes = bytes.repeat(FILE_BYTES.div_ceil(bytes.len()));
        std::fs::write(&file, &bytes).unwrap();
        let run = |name: &str| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_glasstty-under-benchmark"));
            command.args([
                name,
                &format!("--rows={}", size.rows),
                &format!("--cols={}", size.columns),
            ]);
            assert!(command.arg(file.path()).stdout(Stdio::null()).status().unwrap().success());
        };
        let [screen, explain] = race([&mut || run("screen"), &mut || run("explain")])
            .map(|seconds| megabytes_per_second(bytes.len(), seconds));

        let [of_counter, of_command] = [counting / bare, explain / screen];
        println!(
            "| {name} | {bare:.0} | {counting:.0} | {of_counter:.2} | {screen:.0} | {explain:.0} | {of_command:.2} |"
        );
        ratios[0].push(of_counter);
        ratios[1].push(of_command);
    }
    println!();
    at_least("the counter, geometric mean", mean(&ratios[0]), 0.55);
    at_least("the command, geometric mean", mean(&ratios[1]), 0.5);
}

/// The reads are 20 ms apart, so that the screen comes to rest after each. That is the costly case.
#[inline(never)]
fn count(bytes: &[u8], size: Size) -> u64 {
    let Ours { mut scanner, mut screen, mut history } = Ours::new(size, 0);
    let (mut blinks, receive) = (Blinks::new(CappedVec::new(usize::MAX)), &mut |_: &Blink| {});
    for (millis, read) in (0..).step_by(20).zip(bytes.chunks(READ)) {
        blinks.begin_read(Duration::from_millis(millis), &screen, receive);
        let mut watch = blinks.watch(&screen, read, receive).unwrap();
        scanner.feed(read, &mut screen.sink_with(&mut history, &mut watch).unwrap());
        blinks.end_read(&screen, receive);
    }
    blinks.cells()
}
