//! With fixed storage the core allocates nothing.

use std::fmt::Write;
use std::hint::black_box;

use glasstty::blinks::{Blink, Blinks, memory_words};
use glasstty::detect::{Detector, Rules};
use glasstty::events::Events;
use glasstty::history::History;
use glasstty::metrics::{Metrics, Thresholds};
use glasstty::protocol::{Buffers, Endpoint, Limits, Store};
use glasstty::scanner::{Flow, Scanner};
use glasstty::screen::{Cell, Options, Screen, Size};
use glasstty::terminal::{Terminal, TextPosition};

fn inputs() -> Vec<Vec<u8>> {
    let vectors = ["metrics", "protocol", "screen", "xterm"].into_iter().flat_map(support::vectors);
    vectors.map(|(_, input)| input).chain(support::corpus()).collect()
}

#[test]
fn the_corpus_and_the_vectors_run_without_one_allocation() {
    let control = allocation_counter::measure(|| drop(black_box(Box::new(0))));
    assert_eq!(control.count_total, 1, "the counter works");

    let inputs = inputs();
    let mut memory = [(); 5].map(|()| vec![0; 1 << 19]);
    let (mut replied, mut stored, mut violations) = (0, 0, 0);
    let mut thresholds = Thresholds::new();
    thresholds.max_full_screen_clears = Some(0);

    let counted = allocation_counter::measure(|| {
        for (input, read_size) in inputs.iter().flat_map(|input| [(input, 4096), (input, 7)]) {
            let [markers, message, session, replies, content] =
                memory.each_mut().map(Vec::as_mut_slice);
            let (mut scanner, mut metrics) = (Scanner::new(), Metrics::new(markers));
            let mut endpoint =
                Endpoint::new(Buffers { message, session, replies }, Limits::HOST).with_support();
            let mut store = Store::new(content);
            let mut sinks = (&mut metrics, endpoint.sink(&mut store).unwrap());
            for read in input.chunks(read_size) {
                assert_eq!(scanner.feed(read, &mut sinks), read.len());
            }
            scanner.finish(&mut sinks);
            drop(sinks);
            replied += endpoint.replies().len();
            let blocks = store.contexts().flat_map(|context| context.blocks());
            stored += blocks.flat_map(|block| block.text().unwrap().pieces()).count();
            violations += thresholds.check(&metrics.report(), None).count();
        }
    });
    assert!(replied > 0 && stored > 0 && violations > 0);
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_screen_is_fed_resized_read_and_dumped_without_one_allocation() {
    const SIZE: Size = Size::new(24, 80);
    let mut cells = vec![Cell::BLANK; Options::XTERM.cells(SIZE)];
    let (mut inputs, mut bytes, mut glyphs) = (inputs(), vec![0; 1 << 16], 0);
    inputs
        .push("\x1b[?2027h\x1b]8;;x:\x07\x1b[58;5;1m👩\u{200D}💻\x1b]4;1;#123\x07\x1b[22t".into());
    let (mut events, mut dump) = (Events::new([0; 64]), String::with_capacity(1 << 20));
    let counted = allocation_counter::measure(|| {
        for input in &inputs {
            let (mut screen, mut history) = (
                Screen::try_new(&mut cells[..], SIZE, Options::XTERM).unwrap(),
                History::new(&mut bytes[..], 500),
            );
            let (mut blinks, receive) = (Blinks::new([0; memory_words(SIZE)]), &mut |_: &Blink| {});
            let mut watch = blinks.watch(&screen, input, receive).unwrap();
            Scanner::new().feed(input, &mut screen.sink_with(&mut history, &mut watch).unwrap());
            Scanner::new().feed(input, &mut events.sink(|_| Flow::Continue));
            screen.resize(Size::new(40, 33), &mut history).unwrap();
            dump.clear();
            write!(dump, "{}", history.dump_with(&screen)).unwrap();
            glyphs += screen.rows().flat_map(|row| row.glyphs()).count();
            glyphs +=
                history.lines().flat_map(|line| line.runs().flat_map(|run| run.glyphs())).count();
        }
    });
    assert!(glyphs > inputs.len() * 40 * 30);
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_terminal_is_fed_resized_scrolled_and_read_without_one_allocation() {
    const SIZE: Size = Size::new(4, 20);
    let mut cells = vec![Cell::BLANK; support::rigs::screen::PLAIN.cells(SIZE)];
    let (inputs, mut memory, mut glyphs) = (inputs(), [(); 5].map(|()| vec![0; 4096]), 0);
    let mut text = String::with_capacity(1 << 16);
    let counted = allocation_counter::measure(|| {
        for mut input in inputs.iter().map(Vec::as_slice) {
            let [history, message, session, replies, blocks] =
                memory.each_mut().map(Vec::as_mut_slice);
            let screen =
                Screen::try_new(&mut cells[..], SIZE, support::rigs::screen::PLAIN).unwrap();
            let endpoint = Endpoint::new(Buffers { message, session, replies }, Limits::FIRMWARE);
            let mut terminal =
                Terminal::with_blocks(screen, History::new(history, 50), endpoint, blocks);
            let mut detector = Detector::new(Rules::HEURISTIC);
            while !input.is_empty() {
                input = &input[terminal.feed_with(input, &mut detector).unwrap()..];
                terminal.consume_replies(usize::MAX);
            }
            terminal.resize(Size::new(3, 9)).unwrap();
            terminal.scroll(-2);
            glyphs += terminal.viewport().flat_map(|row| row.glyphs()).count();
            text.clear();
            write!(text, "{}", terminal.text(TextPosition::START, TextPosition::END)).unwrap();
        }
    });
    assert!(glyphs > inputs.len() * 3 * 8);
    assert_eq!(counted.count_total, 0);
}
