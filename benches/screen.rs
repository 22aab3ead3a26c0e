//! A bare screen with no history beside avt, alacritty_terminal, rio-vt and vt100, also in small reads.

use std::hint::black_box;

use benchmarks::screens::{Alacritty, Avt, Contender, Ours, Reads, Rio, Vt100, run};
use benchmarks::{Corpus, READ, at_least, is_wanted, megabytes_per_second, race, summarize};
use glasstty::screen::Options;

/// One file's speed, as multiples.
struct Ratios<'a> {
    file: &'a str,
    over_fastest: f64,
    over_alacritty: f64,
}

fn main() {
    let (recordings, workloads) = (benchmarks::recordings(), benchmarks::workloads());
    if is_wanted("recordings") {
        let ratios = compare(&recordings, READ);
        summarize("over the fastest peer", &over_fastest(&ratios, |_| true), 3.0, 1.8);
        for plain_log in ratios.iter().filter(|ratios| ratios.file == "plain-log") {
            at_least("over alacritty on plain-log", plain_log.over_alacritty, 6.0);
        }
    }
    if is_wanted("workloads") {
        let ratios = compare(&workloads, READ);
        summarize("over the fastest peer", &over_fastest(&ratios, |_| true), 3.2, 1.2);
        let unicode = over_fastest(&ratios, |file| file.ends_with("-unicode"));
        at_least("the Unicode workloads, geometric mean", benchmarks::mean(&unicode), 4.5);
    }
    if is_wanted("extensions") {
        [&recordings, &workloads].into_iter().for_each(compare_extensions);
    }
    if is_wanted("small") {
        for (read, target) in [(64, 1.5), (8, 1.0), (1, 1.0)] {
            let ratios = over_fastest(&compare(&recordings, read), |_| true);
            at_least("over the fastest peer, geometric mean", benchmarks::mean(&ratios), target);
        }
    }
}

fn compare_extensions(Corpus { name, size, files }: &Corpus) {
    println!("\nScreen on {name}, without extensions and with all (MB/s)\n");
    println!("| File | None | All | Ratio |\n|---|--:|--:|--:|");
    let ratios = Vec::from_iter(files.iter().map(|benchmarks::Recording { name, bytes }| {
        let text = String::from_utf8_lossy(bytes);
        let reads = &Reads::new(bytes, &text, READ);
        let feed =
            |options: Options| black_box(&mut Ours::with(options, *size, 0)).feed(reads, |_| {});
        let [none, all] =
            race([&mut || feed(support::rigs::screen::PLAIN), &mut || feed(Options::XTERM)])
                .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        println!("| {name} | {none:.0} | {all:.0} | {:.2} |", all / none);
        all / none
    }));
    println!();
    at_least("with every extension, geometric mean", benchmarks::mean(&ratios), 0.95);
}

fn over_fastest(ratios: &[Ratios<'_>], is_chosen: impl Fn(&str) -> bool) -> Vec<f64> {
    ratios
        .iter()
        .filter(|ratios| is_chosen(ratios.file))
        .map(|ratios| ratios.over_fastest)
        .collect()
}

fn compare(corpus: &Corpus, read: usize) -> Vec<Ratios<'_>> {
    let Corpus { name, size, files } = corpus;
    println!("\nScreen on {name}, in {read}-byte reads (MB/s)\n");
    println!(
        "| File | avt | alacritty_terminal | rio-vt | vt100 | glasstty | x the fastest peer |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let ratios = files.iter().map(|benchmarks::Recording { name, bytes }| {
        let text = String::from_utf8_lossy(bytes);
        let (reads, size) = (&Reads::new(bytes, &text, read), *size);
        // alacritty loses a character that a small read splits, and has its own idea of some widths.
        if read == READ && !name.ends_with("-unicode") {
            assert_eq!(run::<Ours>(reads, size, 0), run::<Alacritty>(reads, size, 0), "the cursor, {name}");
        }
        let [avt, alacritty, rio, vt100, ours] = race([
            &mut || _ = black_box(run::<Avt>(reads, size, 0)),
            &mut || _ = black_box(run::<Alacritty>(reads, size, 0)),
            &mut || _ = black_box(run::<Rio>(reads, size, 0)),
            &mut || _ = black_box(run::<Vt100>(reads, size, 0)),
            &mut || _ = black_box(run::<Ours>(reads, size, 0)),
        ])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        let over_fastest = ours / avt.max(alacritty).max(rio).max(vt100);
        println!("| {name} | {avt:.0} | {alacritty:.0} | {rio:.0} | {vt100:.0} | {ours:.0} | {over_fastest:.1} |");
        Ratios { file: name, over_fastest, over_alacritty: ours / alacritty }
    });
    let ratios = ratios.collect();
    println!();
    ratios
}
