//! The scanner, alone and with metrics, beside vte, vtty and anstyle-parse.

use std::hint::black_box;

use benchmarks::parsers::{Digest, run_scanner, run_vte, scan};
use benchmarks::{Corpus, READ, at_least, is_wanted, megabytes_per_second, race, summarize};
use glasstty::metrics::{Metrics, Report};

/// For each file, as multiples.
#[derive(Default)]
struct Ratios {
    over_vte: Vec<f64>,
    with_metrics_over_vte: Vec<f64>,
    over_fastest: Vec<f64>,
}

fn main() {
    if is_wanted("recordings") {
        let ratios = compare(&benchmarks::recordings());
        summarize("over vte", &ratios.over_vte, 5.0, 3.0);
        summarize("with metrics, over bare vte", &ratios.with_metrics_over_vte, 4.0, 2.5);
        at_least(
            "over the fastest peer, geometric mean",
            benchmarks::mean(&ratios.over_fastest),
            3.0,
        );
    }
    if is_wanted("workloads") {
        summarize(
            "over the fastest peer",
            &compare(&benchmarks::workloads()).over_fastest,
            1.0,
            1.0,
        );
    }
}

fn compare(corpus: &Corpus) -> Ratios {
    println!("\nScanner on {}, in {READ}-byte reads (MB/s)\n", corpus.name);
    println!(
        "| File | vte | vtty | anstyle-parse | glasstty | x vte | x the fastest peer | glasstty with metrics |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let mut ratios = Ratios::default();
    for recording in &corpus.files {
        let (name, bytes) = (&recording.name, recording.bytes.as_slice());
        let digest = run_scanner(bytes);
        // vte loses a character when a read ends inside it, so its digest comes from one read.
        assert_eq!(digest, run_vte(bytes, bytes.len()), "vte, {name}");
        assert_eq!(digest, run_anstyle(bytes), "anstyle-parse, {name}");
        assert_eq!(digest, run_vtty(bytes), "vtty, {name}");

        let [vte, vtty, anstyle, ours, metrics] = race([
            &mut || _ = black_box(run_vte(black_box(bytes), READ)),
            &mut || _ = black_box(run_vtty(black_box(bytes))),
            &mut || _ = black_box(run_anstyle(black_box(bytes))),
            &mut || _ = black_box(run_scanner(black_box(bytes))),
            &mut || _ = black_box(run_metrics(black_box(bytes))),
        ])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        let (over_vte, over_fastest) = (ours / vte, ours / vte.max(vtty).max(anstyle));
        println!(
            "| {name} | {vte:.0} | {vtty:.0} | {anstyle:.0} | {ours:.0} | {over_vte:.1} | {over_fastest:.1} | {metrics:.0} |"
        );
        ratios.over_vte.push(over_vte);
        ratios.with_metrics_over_vte.push(metrics / vte);
        ratios.over_fastest.push(over_fastest);
    }
    println!("\nThe four parsers agree on every digest.");
    ratios
}

#[inline(never)]
fn run_metrics(bytes: &[u8]) -> Report {
    let mut metrics = Metrics::new([0; 4096]);
    scan(bytes, &mut metrics);
    metrics.report()
}

#[inline(never)]
fn run_anstyle(bytes: &[u8]) -> Digest {
    let mut digest = Digest::default();
    let mut parser = anstyle_parse::Parser::<anstyle_parse::DefaultCharAccumulator>::new();
    for &byte in bytes {
        parser.advance(&mut digest, byte);
    }
    digest
}

#[inline(never)]
fn run_vtty(bytes: &[u8]) -> Digest {
    let (mut digest, mut parser) = (Digest::default(), vtty::Parser::with_simd());
    bytes.chunks(READ).for_each(|read| parser.advance(&mut digest, read));
    digest
}
