//! What the benchmarks share: the corpora, the clock, the peers and the way to show a target.

pub mod ink;
pub mod parsers;
pub mod screens;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use glasstty::screen::Size;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

/// The size of a read from a PTY.
pub const READ: usize = 4096;

pub use glasstty::terminal::HeapTerminal;

pub struct Recording {
    pub name: String,
    pub bytes: Vec<u8>,
}

pub struct Corpus {
    pub name: &'static str,
    /// That of the terminal which the files were made for.
    pub size: Size,
    pub files: Vec<Recording>,
}

/// The recordings of real programs, or those in the folder that `GLASSTTY_CORPUS` names.
pub fn recordings() -> Corpus {
    let ours = || ["corpus", "corpus/second"].map(|folder| Path::new(FOLDER).join(folder)).into();
    let folders: Vec<PathBuf> =
        env::var_os("GLASSTTY_CORPUS").map_or_else(ours, |chosen| vec![chosen.into()]);
    let files = folders.iter().flat_map(|folder| read_folder(folder)).collect();
    Corpus { name: "the recordings", size: Size::new(40, 120), files }
}

/// The streams that workloads.py makes.
pub fn workloads() -> Corpus {
    let folder = tempfile::tempdir().unwrap();
    let made = Command::new("python3")
        .arg(Path::new(FOLDER).join("workloads.py"))
        .arg(folder.path())
        .status();
    assert!(made.expect("the workloads need python3").success());
    Corpus { name: "the workloads", size: Size::new(30, 100), files: read_folder(folder.path()) }
}

/// Words on the command line choose the tables. Without any, all are wanted.
pub fn is_wanted(table: &str) -> bool {
    let words = Vec::from_iter(env::args().skip(1).filter(|word| !word.starts_with('-')));
    words.is_empty() || words.iter().any(|word| word == table)
}

fn read_folder(folder: &Path) -> Vec<Recording> {
    let entries = fs::read_dir(folder).unwrap_or_else(|why| panic!("{}: {why}", folder.display()));
    let mut recordings: Vec<Recording> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "ansi"))
        .map(|path| Recording {
            name: path.file_stem().unwrap().to_string_lossy().into_owned(),
            bytes: fs::read(&path).unwrap(),
        })
        .filter(|recording| !recording.bytes.is_empty())
        .collect();
    assert!(!recordings.is_empty(), "{} holds no .ansi file", folder.display());
    recordings.sort_by(|a, b| a.name.cmp(&b.name));
    recordings
}

/// The median seconds that each contender takes.
///
/// They run in turns, so that a noisy moment hits them all, and so that none has the branch
/// predictor to itself.
pub fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut times: [Vec<f64>; N] = std::array::from_fn(|_| Vec::new());
    let began = Instant::now();
    while times[0].len() < 5 || began.elapsed() < Duration::from_millis(500) {
        for (contender, times) in contenders.iter_mut().zip(&mut times) {
            let start = Instant::now();
            contender();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    })
}

/// Gives the number of bytes in the replies.
pub fn feed(terminal: &mut HeapTerminal, bytes: &[u8]) -> usize {
    let mut replies = 0;
    for mut read in bytes.chunks(READ) {
        while !read.is_empty() {
            read = &read[terminal.feed(read).unwrap()..];
            while let len @ 1.. = terminal.replies().len() {
                terminal.consume_replies(len);
                replies += len;
            }
        }
    }
    replies
}

pub fn megabytes_per_second(bytes: usize, seconds: f64) -> f64 {
    bytes as f64 / seconds / 1e6
}

/// The geometric mean.
pub fn mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

/// Prints the geometric mean and the lowest of `ratios` beside their targets.
pub fn summarize(what: &str, ratios: &[f64], mean_target: f64, lowest_target: f64) {
    let lowest = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    at_least(&format!("{what}, geometric mean"), mean(ratios), mean_target);
    at_least(&format!("{what}, lowest file"), lowest, lowest_target);
}

pub fn at_least(what: &str, ratio: f64, target: f64) {
    println!("{what}: {ratio:.2}x (target at least {target}x: {})", verdict(ratio >= target));
}

pub fn at_most(what: &str, ratio: f64, target: f64) {
    println!("{what}: {ratio:.2}x (target at most {target}x: {})", verdict(ratio <= target));
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
