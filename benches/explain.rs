//! What finding blinks costs: the counter beside the bare screen, and `glasstty explain` beside `glasstty screen`.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use benchmarks::screens::{Contender, Ours, Reads};
use benchmarks::{
    Corpus, READ, Recording, at_least, at_most, is_wanted, mean, megabytes_per_second, race,
};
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
    if is_wanted("worst") {
        compare_worst_inputs();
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
        let [screen, explain] = race_commands(file.path(), *size)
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

/// A few bytes can make a whole screen blink, so these inputs are measured by the cells that they fill, erase, hide or show.
fn compare_worst_inputs() {
    const SIZE: Size = Size::new(40, 120);
    const CELLS: usize = 40 * 120;
    const REPEATS: usize = 10_000;
    println!("\nThe worst inputs of `glasstty explain` (ns for each cell touched)\n");
    println!("| Input | `glasstty screen` | `glasstty explain` | Ratio |\n|---|--:|--:|--:|");
    let (file, mut worst) = (tempfile::NamedTempFile::new().unwrap(), [0.0_f64; 2]);
    for (name, unit, cells) in [
        ("A whole screen that blinks", "\x1b#8\x1b[2J", 2 * CELLS),
        ("Switches between full screens", "\x1b#8\x1b[?47h\x1b[?47l", 3 * CELLS),
        ("Screens of repeated spaces", "\x1b#8 \x1b[4700b", CELLS + 4701),
    ] {
        std::fs::write(&file, unit.repeat(REPEATS)).unwrap();
        let [screen, explain] = race_commands(file.path(), SIZE)
            .map(|seconds| seconds * 1e9 / (cells * REPEATS) as f64);
        println!("| {name} | {screen:.2} | {explain:.2} | {:.1} |", explain / screen);
        worst = [worst[0].max(screen), worst[1].max(explain)];
    }
    println!();
    at_most("the worst of `explain` over the worst of `screen`", worst[1] / worst[0], 5.0);
}

/// The seconds that `glasstty screen` and `glasstty explain` take for a file.
fn race_commands(file: &Path, size: Size) -> [f64; 2] {
    let run = |name: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_glasstty-under-benchmark"));
        command.args([name, &format!("--rows={}", size.rows), &format!("--cols={}", size.columns)]);
        assert!(command.arg(file).stdout(Stdio::null()).status().unwrap().success());
    };
    race([&mut || run("screen"), &mut || run("explain")])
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
