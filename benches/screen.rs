//! The screen beside avt, alacritty_terminal and vt100, without and with scrollback.

mod support;

use std::hint::black_box;
use std::path::Path;

use glasstty::history::History;
use glasstty::scanner::Scanner;
use glasstty::screen::{Options, Screen, Size};
use glasstty::storage::CappedVec;
use support::screens::{COLUMNS, ROWS, run_alacritty, run_avt, run_vt100};
use support::{READ, at_least, megabytes_per_second, race};

fn main() {
    for (corpus, recordings) in
        support::corpora(&Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/corpus"))
    {
        compare(&corpus, &recordings);
    }
}

fn compare(corpus: &str, recordings: &[support::Recording]) {
    for scrollback in [0, 10_000] {
        println!(
            "\nScreen on {corpus}, {COLUMNS}x{ROWS} with {scrollback} lines of scrollback, in {READ}-byte reads (MB/s)\n"
        );
        println!(
            "| File | avt | alacritty_terminal | vt100 | screen | x the fastest |\n|---|--:|--:|--:|--:|--:|"
        );
        let (mut ratios, mut plain_log) = (Vec::new(), None);
        for support::Recording { name, bytes } in recordings {
            // avt takes text, so it is spared the validation that the others do.
            let text = String::from_utf8_lossy(bytes);
            assert_eq!(
                run_screen(bytes, scrollback),
                run_alacritty(bytes, scrollback),
                "the cursor, {name}"
            );
            let [avt, alacritty, vt100, ours] = race([
                &mut || _ = black_box(run_avt(&text, scrollback)),
                &mut || _ = black_box(run_alacritty(bytes, scrollback)),
                &mut || _ = black_box(run_vt100(bytes, scrollback)),
                &mut || _ = black_box(run_screen(bytes, scrollback)),
            ])
            .map(|seconds| megabytes_per_second(bytes.len(), seconds));
            let ratio = ours / avt.max(alacritty).max(vt100);
            println!(
                "| {name} | {avt:.0} | {alacritty:.0} | {vt100:.0} | {ours:.0} | {ratio:.1} |"
            );
            ratios.push(ratio);
            plain_log = plain_log.or((name == "plain-log").then_some(ours / alacritty));
        }
        println!();
        if scrollback > 0 {
            support::summarize("with scrollback, over the fastest peer", &ratios, 1.0, 1.0);
            continue;
        }
        support::summarize("screen over the fastest peer", &ratios, 2.0, 1.3);
        plain_log.inspect(|&ratio| at_least("screen over alacritty on plain-log", ratio, 6.0));
    }
}

#[inline(never)]
fn run_screen(bytes: &[u8], scrollback: usize) -> (usize, usize) {
    let (mut scanner, mut screen) =
        (Scanner::new(), Screen::on_heap(Size::new(ROWS, COLUMNS), Options::HOST));
    let mut history = History::new(CappedVec::new(64 << 20), scrollback);
    for read in bytes.chunks(READ) {
        scanner.feed(read, &mut screen.sink(&mut history).unwrap());
    }
    let cursor = black_box((&screen, &history)).0.cursor();
    (cursor.row.into(), cursor.column.into())
}
