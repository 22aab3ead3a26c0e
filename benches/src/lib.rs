//! What the benchmarks share: the corpus, the clock, the peers' sink and the way to show a target.
#![allow(dead_code, reason = "each benchmark uses a part")]

pub mod screens;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs};

/// The size of a read from a PTY.
pub const READ: usize = 4096;

pub struct Recording {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// The two sets of recordings in `folder`, each with its name; or that which `GLASSTTY_CORPUS` names.
pub fn corpora(folder: &Path) -> Vec<(String, Vec<Recording>)> {
    match env::var_os("GLASSTTY_CORPUS").map(PathBuf::from) {
        Some(chosen) => vec![(chosen.display().to_string(), recordings(&chosen))],
        None => vec![
            ("the first corpus".into(), recordings(folder)),
            ("the second corpus".into(), recordings(&folder.join("second"))),
        ],
    }
}

fn recordings(folder: &Path) -> Vec<Recording> {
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
    while times[0].len() < 5 || began.elapsed() < Duration::from_millis(1500) {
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

pub fn megabytes_per_second(bytes: usize, seconds: f64) -> f64 {
    bytes as f64 / seconds / 1e6
}

/// Prints the geometric mean and the lowest of `ratios` beside their targets.
pub fn summarize(what: &str, ratios: &[f64], mean_target: f64, lowest_target: f64) {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let lowest = ratios.iter().copied().fold(f64::INFINITY, f64::min);
    at_least(&format!("{what}, geometric mean"), mean, mean_target);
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

/// The work that every parser's sink does: count characters, sum parameters, hash final bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Digest {
    pub characters: u64,
    pub controls: u64,
    pub parameters: u64,
    pub finals: u64,
}

impl Digest {
    #[inline]
    pub fn add_values(&mut self, values: &[u16]) {
        for &value in values {
            self.parameters += u64::from(value);
        }
    }

    #[inline]
    pub fn add_final(&mut self, byte: u8) {
        self.finals = self.finals.wrapping_mul(31).wrapping_add(byte.into());
    }

    /// The peers report the ST that ends a string as an escape; glasstty does not.
    #[inline]
    pub fn add_escape(&mut self, byte: u8) {
        if byte != b'\\' {
            self.add_final(byte);
        }
    }
}

impl vte::Perform for Digest {
    #[inline]
    fn print(&mut self, _: char) {
        self.characters += 1;
    }

    #[inline]
    fn execute(&mut self, _: u8) {
        self.controls += 1;
    }

    #[inline]
    fn csi_dispatch(&mut self, params: &vte::Params, _: &[u8], _: bool, action: char) {
        params.iter().for_each(|values| self.add_values(values));
        self.add_final(action as u8);
    }

    #[inline]
    fn esc_dispatch(&mut self, _: &[u8], _: bool, byte: u8) {
        self.add_escape(byte);
    }
}

#[inline(never)]
pub fn run_vte(bytes: &[u8], read: usize) -> Digest {
    let mut digest = Digest::default();
    let mut parser = vte::Parser::new();
    for chunk in bytes.chunks(read) {
        parser.advance(&mut digest, chunk);
    }
    digest
}
