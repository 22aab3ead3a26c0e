//! The memory that a row of history takes, beside the peers. It counts every allocation, so it times nothing.

use benchmarks::screens::{Alacritty, Avt, Contender, Ours, Reads, Rio, Vt100};
use benchmarks::{Corpus, READ, Recording};
use glasstty::screen::Size;
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const ROWS: usize = 10_000;

fn main() {
    let Corpus { size, files, .. } = benchmarks::recordings();
    println!("\nHeap for each of {ROWS} rows of history, on the recordings that scroll (bytes)\n");
    println!("| File | avt | alacritty_terminal | rio-vt | vt100 | glasstty |");
    println!("|---|--:|--:|--:|--:|--:|");
    for Recording { name, bytes } in files {
        let text = String::from_utf8_lossy(&bytes);
        let reads = &Reads::new(&bytes, &text, READ);
        let mut once = Ours::new(size, ROWS);
        once.feed(reads, |_| {});
        if once.history.lines().count() < ROWS / 20 {
            continue;
        }
        let times = 2 * ROWS.div_ceil(once.history.lines().count());
        let [avt, alacritty, rio, vt100, ours] =
            [heap::<Avt>, heap::<Alacritty>, heap::<Rio>, heap::<Vt100>, heap::<Ours>]
                .map(|heap| (heap(reads, size, ROWS, times) - heap(reads, size, 0, times)) / ROWS);
        println!("| {name} | {avt} | {alacritty} | {rio} | {vt100} | {ours} |");
    }
}

fn heap<C: Contender>(reads: &Reads<'_>, size: Size, history_rows: usize, times: usize) -> usize {
    let before = HEAP.current_usage();
    let mut screen = C::new(size, history_rows);
    (0..times).for_each(|_| screen.feed(reads, |_| {}));
    HEAP.current_usage() - before
}
