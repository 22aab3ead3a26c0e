//! The terminal beside the bare screen, and what an Operation costs wherever its Block is.

use std::hint::black_box;
use std::time::Instant;

use benchmarks::{HeapTerminal, READ, feed, megabytes_per_second, race};
use glasstty::history::History;
use glasstty::protocol::{Content, Edit, Lifecycle, Message, Operation};
use glasstty::scanner::Scanner;
use glasstty::screen::{Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::Terminal;

const SIZE: Size = Size::new(40, 120);
const FULL_HISTORY: usize = 100_000;
const OPERATIONS: usize = 4000;
const LINE: &str = "a line of ordinary output, about as long as those of a log\r\n";

fn main() {
    let corpus = benchmarks::recordings();
    beside_the_screen(corpus.name, corpus.files);
    operations();
}

fn beside_the_screen(corpus: &str, recordings: Vec<benchmarks::Recording>) {
    println!(
        "\nThe terminal's speed as a share of the bare screen's, on {corpus}, which has no frames\n"
    );
    println!(
        "| File | screen (MB/s) | terminal (MB/s) | terminal ÷ screen | the same with 10,000 rows of history |\n|---|--:|--:|--:|--:|"
    );
    let mut shares = Vec::new();
    for benchmarks::Recording { name, bytes } in recordings {
        let [[screen, terminal], [screen_with, terminal_with]] = [0, 10_000].map(|rows| {
            race([
                &mut || {
                    let (mut scanner, mut screen) =
                        (Scanner::new(), Screen::on_heap(SIZE, Options::XTERM));
                    let mut history = History::new(CappedVec::new(64 << 20), rows);
                    bytes.chunks(READ).for_each(|read| {
                        _ = scanner.feed(read, &mut screen.sink(&mut history).unwrap())
                    });
                    black_box(screen);
                },
                &mut || _ = black_box(feed(black_box(&mut Terminal::on_heap(SIZE, rows)), &bytes)),
            ])
            .map(|seconds| megabytes_per_second(bytes.len(), seconds))
        });
        println!(
            "| {name} | {screen:.0} | {terminal:.0} | {:.2} | {:.2} |",
            terminal / screen,
            terminal_with / screen_with
        );
        shares.extend([terminal / screen, terminal_with / screen_with]);
    }
    let mean = (shares.iter().map(|share| share.ln()).sum::<f64>() / shares.len() as f64).exp();
    println!(
        "\nshare: {mean:.2} as a geometric mean, {:.2} at the lowest (target 0.9)",
        shares.into_iter().fold(f64::MAX, f64::min)
    );
}

/// Writes Operations, and remembers each Block's content state.
#[derive(Default)]
struct Stream {
    bytes: Vec<u8>,
    last_operation: usize,
    states: [String; 2],
}

impl Stream {
    fn push(&mut self, message: &Message<'_>, len: usize) {
        let mut buffer = vec![0; 512 + 2 * len];
        let len = message.encode(1, &mut buffer).unwrap();
        self.bytes.extend(&buffer[..len]);
    }

    fn operate(
        &mut self,
        block: usize,
        text: &str,
        edit: impl for<'a> Fn(&'a str, Content<'a>) -> Edit<'a>,
    ) {
        self.last_operation += 1;
        let operation_id = &self.last_operation.to_string();
        let base = std::mem::replace(&mut self.states[block], operation_id.clone());
        let edit = edit(&base, Content::plain(text));
        self.push(
            &Message::Operation(Operation {
                operation_id,
                context_id: "context-1",
                block_id: ["a", "b"][block],
                edit,
            }),
            text.len(),
        );
    }
}

struct Case {
    name: &'static str,
    lines_before: usize,
    block_bytes: usize,
    blocks: usize,
    lines_after: usize,
    updates: bool,
}

impl Case {
    /// A terminal that is ready, and the Operations to time on it.
    fn prepare(&self) -> (HeapTerminal, Vec<u8>) {
        let (mut terminal, mut stream) = (Terminal::on_heap(SIZE, FULL_HISTORY), Stream::default());
        let text = "0123456789".repeat(self.block_bytes / 10);
        stream.bytes.extend(LINE.repeat(self.lines_before).bytes());
        stream.push(&Message::ContextOpen { request_id: "open" }, 0);
        for block in 0..self.blocks {
            stream.operate(block, &text, |_, content| Edit::Append {
                lifecycle: Lifecycle::Mutable,
                content,
            });
        }
        stream.bytes.extend(LINE.repeat(self.lines_after).bytes());
        feed(&mut terminal, &std::mem::take(&mut stream.bytes));
        for block in (0..self.blocks).cycle().take(OPERATIONS) {
            if self.updates {
                stream.operate(block, &text, |_, content| Edit::Update { content });
            } else {
                stream.operate(block, "a word ", |base_operation_id, fragment| Edit::Extend {
                    base_operation_id,
                    fragment,
                });
            }
        }
        (terminal, stream.bytes)
    }
}

fn operations() {
    let case = |name, lines_before, block_bytes, blocks, lines_after| Case {
        name,
        lines_before,
        block_bytes,
        blocks,
        lines_after,
        updates: false,
    };
    let cases = [
        case("Extend on the screen: 1 KB Block, 100 lines of history", 100, 1000, 1, 0),
        case("Extend on the screen: 1 KB Block, 100,000 lines", FULL_HISTORY, 1000, 1, 0),
        case("Extend on the screen: 1 MB Block, 100 lines", 100, 1_000_000, 1, 0),
        case("Extend 100 lines back: 1 KB Block", 0, 1000, 1, 100),
        case("Extend 100,000 lines back: 1 MB Block", 0, 1_000_000, 1, FULL_HISTORY),
        case("Extend 100,000 lines back: two Blocks in turn", 0, 1000, 2, FULL_HISTORY),
        Case {
            updates: true,
            ..case("Update of 1 KB, at the far end of a full history", 0, 1000, 1, FULL_HISTORY)
        },
        Case { updates: true, ..case("Update of 1 KB on the screen", 100, 1000, 1, 0) },
    ];
    let prepared = Vec::from_iter(cases.iter().map(Case::prepare));
    let mut times = vec![Vec::new(); cases.len()];
    for _ in 0..21 {
        for ((terminal, operations), times) in prepared.iter().zip(&mut times) {
            let (mut terminal, began) = (terminal.clone(), Instant::now());
            assert_eq!(feed(&mut terminal, operations), 0, "an Operation was refused");
            times.push(began.elapsed());
        }
    }
    println!("\n| Operation, with its decoding | ns |\n|---|--:|");
    for (case, mut times) in cases.iter().zip(times) {
        times.sort();
        println!("| {} | {} |", case.name, times[times.len() / 2].as_nanos() / OPERATIONS as u128);
    }
}
