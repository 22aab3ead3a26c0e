//! The endpoint beside the same job done with common crates, and how its cost grows.

use std::borrow::Cow;
use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use benchmarks::{READ, at_least, at_most, race};
use glasstty::protocol::{
    Adapter, AdapterError, Change, Content, Edit, Endpoint, Lifecycle, Message, Operation, Store,
};
use glasstty::scanner::Scanner;
use glasstty::storage::CappedVec;

/// Gives the id of Operation `n`.
type Ids = fn(usize) -> String;

const COUNTER: Ids = |n| format!("op-{n}");
const DESCENDING: Ids = |n| format!("op-{}", 9_000_000 - 2 * n);
const UUID: Ids = |n| {
    let bits = (n as u128 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835);
    let hex = format!("{:032x}", bits ^ bits >> 67);
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-")
};

fn main() {
    beside_common_crates();
    growth();
    replace_suffix();
}

fn beside_common_crates() {
    const COUNT: usize = 20_000;
    let stream = extends(COUNTER, COUNT);
    assert_eq!(run_endpoint(&stream), run_common_crates(&stream));
    let [theirs, ours, stored] = race([
        &mut || assert_eq!(run_common_crates(&stream).operations, COUNT),
        &mut || assert_eq!(run_endpoint(&stream).operations, COUNT),
        &mut || feed(&mut Endpoint::on_heap(), &stream, &mut Store::new(CappedVec::new(1 << 30))),
    ])
    .map(|seconds| seconds * 1e9 / COUNT as f64);
    println!(
        "\nEndpoint, {COUNT} small Extends of {} bytes each, in {READ}-byte reads\n",
        stream.len() / COUNT
    );
    println!("| | ns an Operation |\n|---|--:|");
    println!("| vte + base64 + serde_json + a hash set | {theirs:.0} |");
    println!("| endpoint | {ours:.0} |\n| endpoint, keeping the text in a store | {stored:.0} |\n");
    at_least("endpoint over the common crates", theirs / ours, 2.0);
}

fn growth() {
    const COUNTS: [usize; 3] = [10_000, 100_000, 1_000_000];
    println!(
        "\n| Ids | ns an Operation at 10,000 | at 100,000 | at 1,000,000 |\n|---|--:|--:|--:|"
    );
    let kinds = [
        ("counter", COUNTER, 12.0),
        ("UUID", UUID, 15.0),
        ("descending with gaps", DESCENDING, 15.0),
    ];
    let results = kinds.map(|(name, ids, target)| {
        let [small, medium, large] = COUNTS.map(|count| extends(ids, count));
        // Every contender does a million Operations, so that all meet the same noise.
        let run = |stream: &[u8], count| {
            for _ in 0..COUNTS[2] / count {
                assert_eq!(run_endpoint(stream).operations, count);
            }
        };
        let [a, b, c] =
            race([&mut || run(&small, COUNTS[0]), &mut || run(&medium, COUNTS[1]), &mut || {
                run(&large, COUNTS[2])
            }])
            .map(|seconds| seconds * 1e9 / COUNTS[2] as f64);
        println!("| {name} | {a:.0} | {b:.0} | {c:.0} |");
        (name, [10.0 * b / a, 10.0 * c / b], target)
    });
    println!();
    for (name, [first, second], target) in results {
        at_most(&format!("{name} ids, 100,000 over 10,000"), first, target);
        at_most(&format!("{name} ids, 1,000,000 over 100,000"), second, target);
    }
}

fn replace_suffix() {
    const COUNT: usize = 20_000;
    let run_on = |len: usize| {
        let replacement = Content::plain("é");
        let stream = stream(COUNTER, COUNT, &"é".repeat(len / 2), |_, base_operation_id| {
            Edit::ReplaceSuffix { base_operation_id, retain: len as u64 / 2 - 1, replacement }
        });
        // The time includes the Append, which makes the large Block look a little worse.
        move || feed(&mut Endpoint::on_heap(), &stream, &mut Store::new(CappedVec::new(1 << 30)))
    };
    let [small, large] = race([&mut run_on(1000), &mut run_on(1_000_000)])
        .map(|seconds| seconds * 1e9 / COUNT as f64);
    println!(
        "\nA one-character ReplaceSuffix, with a store: {small:.0} ns on 1 KB, {large:.0} ns on 1 MB"
    );
    at_most("1,000 times the Block", large / small, 2.0);
}

fn extends(ids: Ids, count: usize) -> Vec<u8> {
    let words = [
        "The ", "quick ", "brown ", "fox", ", ", "naïve ", "as ever", ".\n", "It ", "jumps ",
        "again ",
    ];
    stream(ids, count, "", |n, base_operation_id| Edit::Extend {
        base_operation_id,
        fragment: Content::plain(words[n % words.len()]),
    })
}

/// Opens a Context, appends a Block and edits it: `count` Operations in all.
fn stream(
    ids: Ids,
    count: usize,
    first_text: &str,
    edit: impl Fn(usize, &str) -> Edit<'_>,
) -> Vec<u8> {
    let (mut stream, mut buffer) = (Vec::new(), vec![0; 2 << 20]);
    let mut send = |n: usize, message: Message<'_>| {
        let len = message.encode(n as u32 + 1, &mut buffer).unwrap();
        stream.extend_from_slice(&buffer[..len]);
    };
    send(0, Message::ContextOpen { request_id: "open" });
    for n in 1..=count {
        let base = ids(n - 1);
        let edit = match n {
            1 => {
                Edit::Append { lifecycle: Lifecycle::Mutable, content: Content::plain(first_text) }
            }
            _ => edit(n, &base),
        };
        let operation =
            Operation { operation_id: &ids(n), context_id: "context-1", block_id: "answer", edit };
        send(n, Message::Operation(operation));
    }
    stream
}

/// What both sides must find.
#[derive(Debug, Default, PartialEq)]
struct Totals {
    operations: usize,
    text_bytes: usize,
}

impl Adapter for Totals {
    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        let text = change.operation().edit.content().and_then(|content| content.as_plain());
        self.operations += 1;
        self.text_bytes += text.map_or(0, str::len);
        Ok(())
    }
}

#[inline(never)]
fn run_endpoint(stream: &[u8]) -> Totals {
    let mut totals = Totals::default();
    feed(&mut Endpoint::on_heap(), stream, &mut totals);
    totals
}

fn feed(endpoint: &mut Endpoint<CappedVec>, stream: &[u8], adapter: &mut dyn Adapter) {
    let mut scanner = Scanner::new();
    for read in stream.chunks(READ) {
        assert_eq!(scanner.feed(read, &mut endpoint.sink(adapter).unwrap()), read.len());
    }
    let frames = endpoint.replies().iter().filter(|&&byte| byte == b']').count();
    assert_eq!(frames, 1, "only the Context's opening is answered");
}

/// The obvious endpoint, written with care: borrowed strings and one reused buffer. It checks less
/// than the real one: no frame header, no schema, no content state.
#[derive(Default)]
struct CommonCrates {
    json: Vec<u8>,
    seen: HashSet<String>,
    totals: Totals,
}

#[derive(serde::Deserialize)]
struct Envelope<'a> {
    version: u8,
    kind: &'a str,
    operation_id: Option<&'a str>,
    context_id: Option<&'a str>,
    #[serde(borrow)]
    body: Body<'a>,
}

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Body<'a> {
    block_id: &'a str,
    base_operation_id: &'a str,
    #[serde(borrow)]
    fragment: Cow<'a, str>,
}

impl vte::Perform for CommonCrates {
    fn osc_dispatch(&mut self, fields: &[&[u8]], _: bool) {
        let [b"9002", b"1", _, _, _, payload] = fields else { return };
        self.json.clear();
        STANDARD.decode_vec(payload, &mut self.json).unwrap();
        let message: Envelope<'_> = serde_json::from_slice(&self.json).unwrap();
        let Body { block_id, base_operation_id, fragment } = &message.body;
        std::hint::black_box((
            message.version,
            message.kind,
            message.context_id,
            block_id,
            base_operation_id,
        ));
        if message.operation_id.is_some_and(|id| self.seen.insert(id.to_owned())) {
            self.totals.operations += 1;
            self.totals.text_bytes += fragment.len();
        }
    }
}

#[inline(never)]
fn run_common_crates(stream: &[u8]) -> Totals {
    let (mut parser, mut endpoint) = (vte::Parser::new(), CommonCrates::default());
    for read in stream.chunks(READ) {
        parser.advance(&mut endpoint, read);
    }
    endpoint.totals
}
