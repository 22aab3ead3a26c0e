//! The terminal as a host uses it, beside avt, alacritty_terminal and rio-vt: with a history, fed
//! through `process`, and read through its viewport and its scrollbar.

use std::hint::black_box;

use benchmarks::ink::{Ink, read_alacritty, read_avt, read_rio};
use benchmarks::screens::{Alacritty, Avt, Contender, Reads, Rio};
use benchmarks::{
    Corpus, HeapTerminal, READ, Recording, at_least, is_wanted, mean, megabytes_per_second, race,
    summarize,
};
use glasstty::screen::Size;

const HISTORY_ROWS: usize = 10_000;

fn main() {
    if is_wanted("recordings") {
        compare(&benchmarks::recordings(), [3.2, 1.8], [2.2, 1.1]);
    }
    if is_wanted("workloads") {
        compare(&benchmarks::workloads(), [3.3, 1.2], [2.2, 1.0]);
    }
}

/// Each target is a geometric mean and a lowest file.
fn compare(corpus: &Corpus, feed_target: [f64; 2], read_target: [f64; 2]) {
    let Corpus { name, size, files } = corpus;
    println!("\nWarm terminals with {HISTORY_ROWS} rows of history, on {name} (MB/s)\n");
    println!(
        "| File | Feed: avt | alacritty_terminal | rio-vt | glasstty | x the fastest peer \
         | Feed and read: the fastest peer | glasstty | x the fastest peer | x with the scrollbar |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
    let [mut fed, mut read, mut with_scrollbar] = [const { Vec::new() }; 3];
    for Recording { name, bytes } in files {
        let text = String::from_utf8_lossy(bytes);
        let reads = &Reads::new(bytes, &text, READ);
        let speed = |seconds| megabytes_per_second(bytes.len(), seconds);
        let rounds = rounds_to_fill_history(reads, *size);
        let mut avt: Avt = warm(reads, *size, rounds);
        let mut alacritty: Alacritty = warm(reads, *size, rounds);
        let mut rio: Rio = warm(reads, *size, rounds);
        let mut ours: HeapTerminal = warm(reads, *size, rounds);
        let [peers @ .., feed] = race([
            &mut || feed(&mut avt, reads),
            &mut || feed(&mut alacritty, reads),
            &mut || feed(&mut rio, reads),
            &mut || feed(&mut ours, reads),
        ])
        .map(speed);
        let mut second = ours.clone();
        let [reading_peers @ .., without_bar, with_bar] = race([
            &mut || _ = black_box(read_avt(&mut avt, reads)),
            &mut || _ = black_box(read_alacritty(&mut alacritty, reads)),
            &mut || _ = black_box(read_rio(&mut rio, reads)),
            &mut || _ = black_box(read_viewport(&mut ours, reads, false)),
            &mut || _ = black_box(read_viewport(&mut second, reads, true)),
        ])
        .map(speed);
        let [feeder, reader] = [peers, reading_peers].map(|all| all.into_iter().fold(0., f64::max));
        let ([avt, alacritty, rio], ratios) =
            (peers, [feed / feeder, without_bar / reader, with_bar / reader]);
        println!(
            "| {name} | {avt:.0} | {alacritty:.0} | {rio:.0} | {feed:.0} | {:.1} | {reader:.0} | {without_bar:.0} | {:.1} | {:.1} |",
            ratios[0], ratios[1], ratios[2]
        );
        fed.push(ratios[0]);
        read.push(ratios[1]);
        with_scrollbar.push(ratios[2]);
    }
    summarize("\nfeed", &fed, feed_target[0], feed_target[1]);
    summarize("feed and read", &read, read_target[0], read_target[1]);
    summarize("with the scrollbar", &with_scrollbar, read_target[0], read_target[1]);
    at_least("with the scrollbar, over without", mean(&with_scrollbar) / mean(&read), 0.95);
}

/// How often the file must be fed before no terminal has anything left to allocate.
fn rounds_to_fill_history(reads: &Reads<'_>, size: Size) -> usize {
    let once: HeapTerminal = warm(reads, size, 1);
    match once.scrollbar().len - usize::from(size.rows) {
        0 => 1,
        rows => 1 + HISTORY_ROWS.div_ceil(rows).min(100),
    }
}

fn warm<C: Contender>(reads: &Reads<'_>, size: Size, rounds: usize) -> C {
    let mut terminal = C::new(size, HISTORY_ROWS);
    (0..rounds).for_each(|_| feed(&mut terminal, reads));
    terminal
}

#[inline(never)]
fn feed(terminal: &mut impl Contender, reads: &Reads<'_>) {
    black_box(terminal).feed(reads, |_| {});
}

/// Like the peers, it reads whole rows, and those that have only scrolled too.
#[inline(never)]
fn read_viewport(terminal: &mut HeapTerminal, reads: &Reads<'_>, has_scrollbar: bool) -> u64 {
    let mut ink = Ink::default();
    Contender::feed(terminal, reads, |terminal| {
        for row in terminal.viewport().filter(|row| row.has_changed()) {
            ink.add_runs(&row);
        }
        if has_scrollbar {
            black_box(terminal.scrollbar());
        }
        terminal.forget_changes();
    });
    ink.0
}
