//! A bare screen's way out: feeding it, and then reading the changed rows by runs or by glyphs.

use std::hint::black_box;

use benchmarks::ink::{Ink, read_alacritty, read_avt, read_rio};
use benchmarks::screens::{Alacritty, Avt, Contender, Ours, Reads, Rio};
use benchmarks::{Corpus, READ, megabytes_per_second, race, summarize};
use glasstty::screen::Size;

fn main() {
    let Corpus { name, size, files } = &benchmarks::recordings();
    println!("\nFeeding {READ} bytes and reading the changed rows, on {name} (MB/s)\n");
    println!(
        "| File | avt | alacritty_terminal | rio-vt | glasstty by runs | x the fastest peer | glasstty by glyphs | x the fastest peer |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|");
    let (mut by_runs, mut by_glyphs) = (Vec::new(), Vec::new());
    for benchmarks::Recording { name, bytes } in files {
        let text = String::from_utf8_lossy(bytes);
        let reads = &Reads::new(bytes, &text, READ);
        let [avt, alacritty, rio, runs, glyphs] = race([
            &mut || _ = black_box(read_avt(&mut Avt::new(*size, 0), reads)),
            &mut || _ = black_box(read_alacritty(&mut Alacritty::new(*size, 0), reads)),
            &mut || _ = black_box(read_rio(&mut Rio::new(*size, 0), reads)),
            &mut || _ = black_box(read_runs(reads, *size)),
            &mut || _ = black_box(read_glyphs(reads, *size)),
        ])
        .map(|seconds| megabytes_per_second(bytes.len(), seconds));
        let [runs_ratio, glyphs_ratio] =
            [runs, glyphs].map(|ours| ours / avt.max(alacritty).max(rio));
        println!(
            "| {name} | {avt:.0} | {alacritty:.0} | {rio:.0} | {runs:.0} | {runs_ratio:.1} | {glyphs:.0} | {glyphs_ratio:.1} |"
        );
        by_runs.push(runs_ratio);
        by_glyphs.push(glyphs_ratio);
    }
    println!();
    summarize("by runs", &by_runs, 2.5, 1.5);
    summarize("by glyphs", &by_glyphs, 1.2, 0.8);
}

/// Like the peers, it reads whole rows, and those that have only scrolled too.
#[inline(never)]
fn read_runs(reads: &Reads<'_>, size: Size) -> u64 {
    let mut ink = Ink::default();
    Ours::new(size, 0).feed(reads, |Ours { screen, .. }| {
        screen.rows().filter(|row| row.has_changed()).for_each(|row| ink.add_runs(&row));
        screen.forget_changes();
    });
    ink.0
}

#[inline(never)]
fn read_glyphs(reads: &Reads<'_>, size: Size) -> u64 {
    let mut ink = Ink::default();
    Ours::new(size, 0).feed(reads, |Ours { screen, .. }| {
        for row in screen.rows().filter(|row| row.has_changed()) {
            for (_, glyph) in row.glyphs() {
                ink.add(glyph.chars().next().unwrap_or(' '), glyph.style().is_bold());
            }
        }
        screen.forget_changes();
    });
    ink.0
}
