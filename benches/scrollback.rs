//! What a long history costs: a frame that is scrolled back into it, a resize, and reading all of it.

use std::fmt::Write;
use std::hint::black_box;
use std::time::Instant;

use alacritty_terminal::grid::{Dimensions, Scroll};
use alacritty_terminal::index::{Column, Line, Point, Side};
use alacritty_terminal::selection::{Selection, SelectionType};
use benchmarks::ink::Ink;
use benchmarks::screens::{Alacritty, Contender, Reads};
use benchmarks::{HeapTerminal, READ, Recording, at_most, is_wanted, race};
use glasstty::protocol::{Content, Edit, Lifecycle, Message, Operation};
use glasstty::screen::{Position, Size};
use glasstty::terminal::{Search, SelectionUnit, TextPosition};

const SIZE: Size = Size::new(30, 100);
const DEPTHS: [usize; 4] = [1000, 10_000, 100_000, 1_000_000];
const LOGS: [&str; 5] = ["color-ls", "plain-log", "unicode-mix", "bat-source", "gcc-warnings"];
/// A timing takes this many frames, so that the clock's own cost does not count.
const FRAMES: usize = 20;

fn main() {
    let mut logs = benchmarks::recordings().files;
    logs.retain(|file| LOGS.contains(&&*file.name));
    if is_wanted("frames") {
        frames(&logs);
    }
    if is_wanted("text") {
        whole_text(&logs);
    }
}

/// Feeds the log again and again, until the history has this many rows.
fn filled(log: &[u8], rows: usize) -> HeapTerminal {
    let mut terminal = HeapTerminal::on_heap(SIZE, rows);
    terminal.process(log, |_| {}).unwrap();
    for _ in 0..rows / (terminal.scrollbar().len - usize::from(SIZE.rows)) {
        terminal.process(log, |_| {}).unwrap();
    }
    terminal
}

/// A chat: sealed Blocks of a few rows each, and no ordinary text.
fn filled_with_blocks(rows: usize) -> HeapTerminal {
    let (mut terminal, mut buffer) = (HeapTerminal::on_heap(SIZE, rows), [0; 1024]);
    let mut send = |message: Message<'_>| {
        let len = message.encode(1, &mut buffer).unwrap();
        terminal.process(&buffer[..len], |_| {}).unwrap();
    };
    send(Message::ContextOpen { request_id: "open" });
    for id in (0..rows / 4).map(|number| number.to_string()) {
        let content = Content::plain("a question\n\nan answer that takes\ntwo rows");
        let edit = Edit::Append { lifecycle: Lifecycle::Sealed, content };
        let (operation_id, block_id, context_id) = (&id, &id, "context-1");
        send(Message::Operation(Operation { operation_id, context_id, block_id, edit }));
    }
    terminal
}

fn frames(logs: &[Recording]) {
    println!(
        "\nA frame in the middle of the history: its rows, the scrollbar and a selection (µs)\n"
    );
    println!(
        "| History | alacritty_terminal | 1,000 rows | 10,000 | 100,000 | 1,000,000 | There, with a drag of the scrollbar \
         | A resize | The first frame after it |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
    let (mut over_peer, mut growth) = (0_f64, 0_f64);
    let mut compare = |name: &str, log: &[u8], make: &dyn Fn(usize) -> HeapTerminal| {
        let peer = &alacritty_scrolled_back(log);
        let mut terminals = DEPTHS.map(|rows| scrolled_back(make(rows), rows));
        let [a, b, c, d] = &terminals;
        let ours = |terminal| move || (0..FRAMES).for_each(|_| _ = black_box(frame(terminal)));
        let [peer, times @ ..] = race([
            &mut || (0..FRAMES).for_each(|_| _ = black_box(alacritty_frame(peer))),
            &mut ours(a),
            &mut ours(b),
            &mut ours(c),
            &mut ours(d),
        ])
        .map(|seconds| seconds * 1e6 / FRAMES as f64);
        let [.., deepest] = &mut terminals;
        let [drag] = race([&mut || {
            for rows in [400_000, -400_000].into_iter().cycle().take(FRAMES) {
                deepest.scroll(rows);
                black_box(frame(deepest));
            }
        }]);
        let began = Instant::now();
        deepest.resize(Size::new(SIZE.rows, 137)).unwrap();
        let resized = began.elapsed();
        black_box(frame(deepest));
        let (resize, first) = (resized.as_micros(), (began.elapsed() - resized).as_micros());
        let (cells, drag) = (times.map(|time| format!("{time:.1}")), drag * 1e6 / FRAMES as f64);
        println!("| {name} | {peer:.1} | {} | {drag:.1} | {resize} | {first} |", cells.join(" | "));
        over_peer = times.into_iter().fold(over_peer, |most, time| most.max(time / peer));
        growth = growth.max(times[3] / times[0]);
    };
    for Recording { name, bytes } in logs {
        compare(name, bytes, &|rows| filled(bytes, rows));
    }
    let line = &b"0123456789".repeat(10_000);
    compare("One line", line, &|rows| filled(line, rows));
    compare("Blocks", line, &filled_with_blocks);
    at_most("\na frame over alacritty's, highest", over_peer, 4.0);
    at_most("a million rows over a thousand, highest", growth, 2.0);
}

fn scrolled_back(mut terminal: HeapTerminal, rows: usize) -> HeapTerminal {
    assert!(terminal.scrollbar().len > rows * 4 / 5, "the history has lost rows");
    terminal.scroll(-(rows as isize / 2));
    terminal.select(Position::new(5, 3), SelectionUnit::Character);
    terminal.extend_selection(Position::new(10, 9));
    terminal
}

#[inline(never)]
fn frame(terminal: &HeapTerminal) -> u64 {
    let mut ink = Ink::default();
    terminal.viewport().for_each(|row| ink.add_runs(&row));
    black_box((terminal.scrollbar(), terminal.selected_cells()));
    ink.0
}

/// Its frame costs the same at any depth, so it gets one history.
fn alacritty_scrolled_back(log: &[u8]) -> Alacritty {
    let mut peer = Alacritty::new(SIZE, 10_000);
    while peer.terminal.history_size() < 10_000 {
        peer.feed(&Reads::new(log, "", READ), |_| {});
    }
    peer.terminal.scroll_display(Scroll::Delta(5000));
    let point = |row: i32, column| Point::new(Line(row - 5000), Column(column));
    let mut selection = Selection::new(SelectionType::Simple, point(5, 3), Side::Left);
    selection.update(point(10, 9), Side::Left);
    peer.terminal.selection = Some(selection);
    peer
}

#[inline(never)]
fn alacritty_frame(peer: &Alacritty) -> u64 {
    let (mut ink, content) = (Ink::default(), peer.terminal.renderable_content());
    black_box((peer.terminal.history_size(), content.display_offset, content.selection));
    content.display_iter.for_each(|cell| ink.add_alacritty(&cell));
    ink.0
}

fn whole_text(logs: &[Recording]) {
    println!("\nAll of 100,000 rows (ms)\n");
    println!(
        "| File | A search that finds nothing | In any case | Every `e` | ÷ that of 10,000 rows | All the text | The dump |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let absent = [Search::new("the Needle"), Search::ignoring_case("the Needle")];
    let ([exact, any_case], letter) = (absent.map(Result::unwrap), Search::new("e").unwrap());
    let every_match =
        |terminal: &HeapTerminal| black_box(terminal.matches(&letter, TextPosition::START).count());
    let mut growth = 0_f64;
    for Recording { name, bytes } in logs {
        let (terminal, short) = (&filled(bytes, 100_000), &filled(bytes, 10_000));
        let (mut text, mut dump) = (String::new(), String::new());
        let [exact, any_case, every, every_of_short, text, dump] = race([
            &mut || assert!(terminal.find_next(&exact, TextPosition::START).is_none()),
            &mut || assert!(terminal.find_next(&any_case, TextPosition::START).is_none()),
            &mut || _ = every_match(terminal),
            &mut || _ = every_match(short),
            &mut || {
                text.clear();
                write!(text, "{}", terminal.text(TextPosition::START, TextPosition::END)).unwrap();
            },
            &mut || {
                dump.clear();
                write!(dump, "{}", terminal.dump()).unwrap();
            },
        ])
        .map(|seconds| seconds * 1e3);
        let ratio = every / every_of_short;
        println!(
            "| {name} | {exact:.1} | {any_case:.1} | {every:.0} | {ratio:.1} | {text:.1} | {dump:.1} |"
        );
        growth = growth.max(ratio);
    }
    at_most("\nevery match in ten times the rows, highest", growth, 12.0);
}
