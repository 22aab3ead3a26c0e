//! A styled Extend beside a plain one, and search beside alacritty_terminal's.

use std::hint::black_box;
use std::time::Instant;

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::{Column, Point};
use alacritty_terminal::term::search::RegexSearch;
use benchmarks::screens::{Alacritty, Contender, Reads};
use benchmarks::{HeapTerminal, at_most, feed, is_wanted, race, summarize};
use glasstty::protocol::Message;
use glasstty::screen::Size;
use glasstty::terminal::{Search, Terminal, TextPosition};

const SIZE: Size = Size::new(40, 120);
const EXTENDS: usize = 4000;
const ROWS: usize = 100_000;
const TYPES: [&str; 3] = ["text/plain", "text/styled", "text/lines"];

fn main() {
    if is_wanted("extend") {
        extends();
    }
    if is_wanted("search") {
        searches();
    }
}

fn frames(kind: &str, ids: &str, body: &str) -> Vec<u8> {
    let mut json = format!(r#"{{"version":1,"kind":"{kind}",{ids},"body":{body}}}"#).into_bytes();
    let mut buffer = vec![0; 512 + 2 * json.len()];
    let len = Message::decode(&mut json).unwrap().encode(1, &mut buffer).unwrap();
    buffer[..len].to_vec()
}

/// Every other piece has a style.
fn data(content_type: &str, text: &str, number: usize) -> String {
    let style = ["", r#","style":{"bold":true,"foreground":{"palette":6}}"#][number % 2];
    match content_type {
        "text/plain" => format!(r#""{text}""#),
        "text/styled" => format!(r#"[{{"text":"{text}"{style}}}]"#),
        _ => format!(r#"[{{"spans":[{{"text":"{text}"{style}}}]}}]"#),
    }
}

/// A terminal with one paragraph of this many bytes, and the Extends to time on it.
fn prepare(content_type: &str, block_bytes: usize) -> (HeapTerminal, Vec<u8>) {
    let operation = |kind: &str, number: usize, members: String| {
        let ids = format!(r#""operation_id":"{number}","context_id":"context-1""#);
        frames(kind, &ids, &format!(r#"{{"block_id":"a",{members}}}"#))
    };
    let extend = |number: usize| {
        let fragment = data(content_type, "a word ", number);
        operation(
            "block.extend",
            number,
            format!(r#""base_operation_id":"{}","fragment":{fragment}"#, number - 1),
        )
    };
    let content =
        format!(r#"{{"type":"{content_type}","data":{}}}"#, data(content_type, "First ", 0));
    let (mut terminal, before) = (Terminal::on_heap(SIZE, ROWS), block_bytes / 7);
    feed(&mut terminal, &frames("context.open", r#""request_id":"r""#, "{}"));
    feed(
        &mut terminal,
        &operation("block.append", 0, format!(r#""lifecycle":"mutable","content":{content}"#)),
    );
    (1..before).for_each(|number| assert_eq!(feed(&mut terminal, &extend(number)), 0));
    (terminal, (before..before + EXTENDS).flat_map(extend).collect())
}

fn extends() {
    println!(
        "\n| Extend by a word, with its decoding (ns) | plain | styled | ÷ plain | lines | ÷ plain |\n|---|--:|--:|--:|--:|--:|"
    );
    let mut highest = 0_f64;
    for (name, block_bytes) in [("1 KB", 1000), ("100 KB", 100_000), ("4 MB", 4_000_000)] {
        let prepared = TYPES.map(|content_type| prepare(content_type, block_bytes));
        let mut times = [(); 3].map(|()| Vec::new());
        for _ in 0..21 {
            for ((terminal, extends), times) in prepared.iter().zip(&mut times) {
                let (mut terminal, (first, rest)) =
                    (terminal.clone(), extends.split_at(extends.len() / 8));
                // A copy has no spare room, so it first has to grow.
                feed(&mut terminal, first);
                let began = Instant::now();
                assert_eq!(feed(&mut terminal, rest), 0, "an Extend was refused");
                times.push(began.elapsed());
            }
        }
        let [plain, styled, lines] = times.map(|mut times| {
            times.sort();
            times[times.len() / 2].as_nanos() as f64 / (EXTENDS * 7 / 8) as f64
        });
        println!(
            "| Block of {name} | {plain:.0} | {styled:.0} | {:.2} | {lines:.0} | {:.2} |",
            styled / plain,
            lines / plain
        );
        highest = highest.max(styled.max(lines) / plain);
    }
    at_most("\nstyled or lines ÷ plain, highest", highest, 2.0);
}

/// Neither finds the text, so both read every row.
fn searches() {
    println!(
        "\n| Search of 100,000 rows (ms) | alacritty_terminal | forwards | x | in any case | x | backwards | x |\n|---|--:|--:|--:|--:|--:|--:|--:|"
    );
    let (corpus, mut ratios) = (benchmarks::recordings(), Vec::new());
    for recording in &corpus.files {
        let (mut ours, mut theirs) = (Terminal::on_heap(SIZE, ROWS), Alacritty::new(SIZE, ROWS));
        feed(&mut ours, &recording.bytes);
        let rows = ours.scrollbar().len - usize::from(SIZE.rows);
        let bytes = recording.bytes.repeat(ROWS / rows.max(100) + 2);
        if rows < 100 || feed(&mut ours, &bytes) > 0 || ours.scrollbar().len < ROWS {
            continue;
        }
        theirs.feed(&Reads::new(&bytes, "", benchmarks::READ), |_| {});
        let (terminal, text) = (&theirs.terminal, "the Needle");
        let [start, end] = [
            Point::new(terminal.topmost_line(), Column(0)),
            Point::new(terminal.bottommost_line(), terminal.last_column()),
        ];
        let (mut pattern, exact, any_case) = (
            RegexSearch::new(text).unwrap(),
            Search::new(text).unwrap(),
            Search::ignoring_case(text).unwrap(),
        );
        let [peer, times @ ..] = race([
            &mut || {
                assert!(black_box(terminal.regex_search_right(&mut pattern, start, end)).is_none())
            },
            &mut || assert!(black_box(ours.find_next(&exact, TextPosition::START)).is_none()),
            &mut || assert!(black_box(ours.find_next(&any_case, TextPosition::START)).is_none()),
            &mut || assert!(black_box(ours.find_previous(&exact, TextPosition::END)).is_none()),
        ]);
        let cells = times.map(|time| format!("{:.1} | {:.1}", time * 1e3, peer / time));
        println!("| {} | {:.1} | {} |", recording.name, peer * 1e3, cells.join(" | "));
        ratios.extend(times.map(|time| peer / time));
    }
    summarize("\nsearch", &ratios, 1.0, 1.0);
}
