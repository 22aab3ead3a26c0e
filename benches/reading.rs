//! The way out: feeding and then reading the changed rows, as a host does; and what a history costs.

use std::hint::black_box;
use std::time::Instant;

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::{self, TermDamage};
use benchmarks::screens::{Alacritty, Avt, Contender, Ours, Reads, Rio};
use benchmarks::{Corpus, READ, is_wanted, megabytes_per_second, race, summarize};
use glasstty::screen::{Position, Size};
use glasstty::terminal::{Terminal, TextPosition};
use rio_vt::crosswords::{self, pos};

const HISTORY_ROWS: usize = 100_000;

fn main() {
    let corpus = benchmarks::recordings();
    if is_wanted("rows") {
        changed_rows(&corpus);
    }
    if is_wanted("viewport") {
        viewport(&corpus);
    }
}

/// Stands in for a renderer: it looks at every character that it is given, and at its weight.
#[derive(Default)]
struct Ink(u64);

impl Ink {
    #[inline(always)]
    fn add(&mut self, character: char, is_bold: bool) {
        self.0 += u64::from(character) + u64::from(is_bold);
    }
}

fn changed_rows(Corpus { name, size, files }: &Corpus) {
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
            &mut || _ = black_box(read_avt(reads, *size)),
            &mut || _ = black_box(read_alacritty(reads, *size)),
            &mut || _ = black_box(read_rio(reads, *size)),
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
        for row in screen.rows().filter(|row| row.has_changed()) {
            for run in row.runs() {
                let is_bold = run.style().is_bold();
                run.chars().for_each(|character| ink.add(character, is_bold));
            }
        }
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

#[inline(never)]
fn read_avt(reads: &Reads<'_>, size: Size) -> u64 {
    let mut ink = Ink::default();
    Avt::new(size, 0).feed_and_read(reads, |row| {
        row.cells().iter().for_each(|cell| ink.add(cell.char(), cell.pen().is_bold()));
    });
    ink.0
}

#[inline(never)]
fn read_alacritty(reads: &Reads<'_>, size: Size) -> u64 {
    let (mut ink, mut rows) = (Ink::default(), Vec::new());
    Alacritty::new(size, 0).feed(reads, |Alacritty { terminal, .. }| {
        let height = terminal.screen_lines();
        match terminal.damage() {
            TermDamage::Full => rows.extend(0..height),
            TermDamage::Partial(lines) => rows.extend(lines.map(|line| line.line)),
        }
        for row in rows.drain(..) {
            let cells = terminal.grid()[Line(row as i32)].into_iter();
            cells.for_each(|cell| ink.add(cell.c, cell.flags.contains(term::cell::Flags::BOLD)));
        }
        terminal.reset_damage();
    });
    ink.0
}

/// rio-vt keeps styles in a table. It is spared the look-up, and gives only a style's number.
#[inline(never)]
fn read_rio(reads: &Reads<'_>, size: Size) -> u64 {
    let (mut ink, mut rows) = (Ink::default(), Vec::new());
    Rio::new(size, 0).feed(reads, |Rio { terminal, .. }| {
        match terminal.damage() {
            crosswords::TermDamage::Full => rows.extend(0..usize::from(size.rows)),
            crosswords::TermDamage::Partial(lines) => rows.extend(lines.map(|line| line.line)),
        }
        for row in rows.drain(..) {
            let cells = terminal.grid[pos::Line(row as i32)].into_iter();
            cells.for_each(|cell| ink.add(cell.c(), cell.style_id() != 0));
        }
        terminal.reset_damage();
    });
    ink.0
}

fn viewport(corpus: &Corpus) {
    println!(
        "\nA terminal of 50 by 200 with {HISTORY_ROWS} rows of history, scrolled back by 1,000 (microseconds)\n"
    );
    println!(
        "| File | every cell's position, by rows | one by `Terminal::position_at` | the scrollbar | all the text | a resize |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let logs = ["color-ls", "plain-log", "unicode-mix"];
    for benchmarks::Recording { name, bytes } in
        corpus.files.iter().filter(|file| logs.contains(&&*file.name))
    {
        let mut terminal = Terminal::on_heap(Size::new(50, 200), HISTORY_ROWS);
        while terminal.scrollbar().len < HISTORY_ROWS {
            assert_eq!(terminal.feed(bytes), Ok(bytes.len()));
        }
        terminal.scroll(-1000);
        let [every, one, bar, text] = race([
            &mut || {
                terminal.viewport().for_each(|row| {
                    (0..200).for_each(|column| _ = black_box(row.position_at(column)))
                })
            },
            &mut || _ = black_box(terminal.position_at(Position::new(25, 100))),
            &mut || _ = black_box(terminal.scrollbar()),
            &mut || {
                _ = black_box(terminal.text(TextPosition::START, TextPosition::END).to_string())
            },
        ])
        .map(|seconds| seconds * 1e6);
        let began = Instant::now();
        (0..100).for_each(|round| terminal.resize(Size::new(50, [137, 200][round % 2])).unwrap());
        let resize = began.elapsed().as_secs_f64() * 1e6 / 100.0;
        println!("| {name} | {every:.0} | {one:.0} | {bar:.0} | {text:.0} | {resize:.0} |");
    }
}
