//! The scanner, alone and with metrics, beside vte, anstyle-parse and memchr.

mod support;

use std::hint::black_box;
use std::path::Path;

use glasstty::metrics::{Metrics, Report};
use glasstty::scanner::{Csi, Escape, Flow, Scanner, Sink, Text};
use support::{Digest, READ, megabytes_per_second, race, run_vte};

fn main() {
    for (corpus, recordings) in
        support::corpora(&Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/corpus"))
    {
        compare(&corpus, &recordings);
    }
}

fn compare(corpus: &str, recordings: &[support::Recording]) {
    let features = if cfg!(feature = "std") { "with" } else { "without" };
    println!("\nScanner on {corpus}, {features} the `std` feature, in {READ}-byte reads (MB/s)\n");
    println!("| File | vte | anstyle-parse | memchr | scanner | x vte | with metrics | x vte |");
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let (mut alone, mut with_metrics) = (Vec::new(), Vec::new());
    for recording in recordings {
        let (name, bytes) = (&recording.name, recording.bytes.as_slice());
        let digest = run_scanner(bytes);
        // vte loses a character when a read ends inside it, so its digest comes from one read.
        assert_eq!(digest, run_vte(bytes, bytes.len()), "vte, {name}");
        assert_eq!(digest, run_anstyle(bytes), "anstyle-parse, {name}");

        let [vte, anstyle, memchr, scanner, metrics] = race([
            &mut || _ = black_box(run_vte(black_box(bytes), READ)),
            &mut || _ = black_box(run_anstyle(black_box(bytes))),
            &mut || _ = black_box(run_memchr(black_box(bytes))),
            &mut || _ = black_box(run_scanner(black_box(bytes))),
            &mut || _ = black_box(run_metrics(black_box(bytes))),
        ])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        println!(
            "| {name} | {vte:.0} | {anstyle:.0} | {memchr:.0} | {scanner:.0} | {:.1} | {metrics:.0} | {:.1} |",
            scanner / vte,
            metrics / vte
        );
        alone.push(scanner / vte);
        with_metrics.push(metrics / vte);
    }
    println!("\nThe three parsers agree on every digest. memchr only visits each ESC.");
    support::summarize("scanner over vte", &alone, 5.0, 3.0);
    support::summarize("scanner with metrics over bare vte", &with_metrics, 4.0, 2.5);
}

#[inline(never)]
fn run_scanner(bytes: &[u8]) -> Digest {
    let mut digest = Digest::default();
    scan(bytes, &mut digest);
    digest
}

#[inline(never)]
fn run_metrics(bytes: &[u8]) -> Report {
    let mut metrics = Metrics::new([0; 4096]);
    scan(bytes, &mut metrics);
    metrics.report()
}

fn scan(bytes: &[u8], sink: &mut impl Sink) {
    let mut scanner = Scanner::new();
    for chunk in bytes.chunks(READ) {
        scanner.feed(chunk, sink);
    }
    scanner.finish(sink);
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
fn run_memchr(bytes: &[u8]) -> usize {
    let escapes = bytes.chunks(READ).flat_map(|chunk| memchr::memchr_iter(0x1B, chunk));
    escapes.fold(0, usize::wrapping_add)
}

impl Sink for Digest {
    #[inline]
    fn text(&mut self, text: Text<'_>) -> Flow {
        self.characters += text.char_count() as u64;
        Flow::Continue
    }

    #[inline]
    fn control(&mut self, code: u8) -> Flow {
        // The peers print DEL.
        if code == 0x7F {
            self.characters += 1;
        } else {
            self.controls += 1;
        }
        Flow::Continue
    }

    #[inline]
    fn csi(&mut self, csi: Csi<'_>) -> Flow {
        self.add_values(csi.values());
        self.add_final(csi.final_byte());
        Flow::Continue
    }

    #[inline]
    fn escape(&mut self, escape: Escape<'_>) -> Flow {
        self.add_escape(escape.final_byte());
        Flow::Continue
    }
}

impl anstyle_parse::Perform for Digest {
    #[inline]
    fn print(&mut self, _: char) {
        self.characters += 1;
    }

    #[inline]
    fn execute(&mut self, _: u8) {
        self.controls += 1;
    }

    #[inline]
    fn csi_dispatch(&mut self, params: &anstyle_parse::Params, _: &[u8], _: bool, action: u8) {
        params.iter().for_each(|values| self.add_values(values));
        self.add_final(action);
    }

    #[inline]
    fn esc_dispatch(&mut self, _: &[u8], _: bool, byte: u8) {
        self.add_escape(byte);
    }
}
