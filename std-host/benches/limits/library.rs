//! The limits that are too large for a test or a file. Each trial goes past one, in a process of its own.

use std::ops::RangeInclusive;
use std::time::Duration;

use glasstty::history::History;
use glasstty::protocol::{
    Adapter, Client, ClientError, ClientEvent, Content, Edit, Endpoint, Lifecycle, Message,
    Operation, Store,
};
use glasstty::screen::{Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::Terminal;
use glasstty_host::client::Connection;
use glasstty_host::driver::Driver;
use glasstty_host::pty::Command;

use crate::cases::scrambled;
use crate::frames::Application;

/// The first argument of the program that the last trial starts.
pub const APPLICATION: &str = "--application";

pub struct Trial {
    pub name: &'static str,
    /// Gives how far it got, in `unit`.
    pub run: fn() -> usize,
    pub unit: &'static str,
    pub must_reach: RangeInclusive<usize>,
}

pub const TRIALS: [Trial; 7] = [
    trial("A full screen of the largest size, resized", largest_screen, "rows", 4096..=4096),
    trial("One Block, in storage without a cap", longest_block, "MiB", 2047..=2048),
    // Each takes 96 bytes, and its share of the trie.
    trial("Operation IDs like UUIDs, in 256 MiB", most_ids, "ids", 2_000_000..=(256 << 20) / 96),
    // Links take about a quarter of the storage.
    trial("Text in a store of 1 GiB", fullest_store, "MiB", 700..=768),
    trial("Mutable Blocks of a client", most_client_blocks, "Blocks", 65_536..=65_536),
    trial("Input that a program does not read", unread_input, "MiB", 16..=16),
    trial("Keys that an application does not read", unread_keys, "KiB", 1024..=1024),
];

const fn trial(
    name: &'static str,
    run: fn() -> usize,
    unit: &'static str,
    must_reach: RangeInclusive<usize>,
) -> Trial {
    Trial { name, run, unit, must_reach }
}

fn largest_screen() -> usize {
    let mut terminal = Terminal::on_heap(Size::new(Size::MAX, Size::MAX), 10_000);
    let text = "x".repeat(usize::from(Size::MAX).pow(2));
    assert_eq!(terminal.feed(text.as_bytes()), Ok(text.len()));
    terminal.resize(Size::new(Size::MAX, Size::MAX - 1)).unwrap();
    assert!(terminal.resize(Size::new(Size::MAX + 1, Size::MAX)).is_err());
    terminal.screen().size().rows.into()
}

fn longest_block() -> usize {
    let (screen, history) =
        (Screen::on_heap(Size::default(), Options::XTERM), History::new(CappedVec::new(0), 0));
    let mut terminal =
        Terminal::with_blocks(screen, history, Endpoint::on_heap(), CappedVec::new(usize::MAX));
    let (mut app, piece) = (Application::new(), ("x".repeat(999) + "\n").repeat(500));
    let mut gets_reply = |app: &mut Application| {
        let (stream, mut fed) = (std::mem::take(&mut app.stream), 0);
        while fed < stream.len() {
            fed += terminal.feed(&stream.as_bytes()[fed..]).unwrap();
        }
        let has_reply = !terminal.replies().is_empty();
        terminal.consume_replies(usize::MAX);
        has_reply
    };
    app.append(0, "");
    assert!(gets_reply(&mut app), "the Context opens");
    let pieces = (0..).take_while(|_| {
        app.extend(0, piece.as_str());
        !gets_reply(&mut app)
    });
    (pieces.count() * piece.len()) >> 20
}

/// How many Appends of `text` succeed.
fn appends(adapter: &mut dyn Adapter, text: &str, id_of: fn(usize) -> String) -> usize {
    let mut endpoint = Endpoint::on_heap().with_support();
    endpoint.handle(&Message::ContextOpen { request_id: "r" }, adapter).unwrap();
    endpoint.consume_replies(usize::MAX);
    let accepted = (0..).take_while(|&n| {
        let operation = Operation {
            operation_id: &id_of(n),
            context_id: "context-1",
            block_id: &n.to_string(),
            edit: Edit::Append { lifecycle: Lifecycle::Sealed, content: Content::plain(text) },
        };
        endpoint.handle(&Message::Operation(operation), adapter).unwrap();
        endpoint.replies().is_empty()
    });
    accepted.count()
}

fn most_ids() -> usize {
    appends(&mut (), "", |n| format!("{:036x}", scrambled(n)))
}

fn fullest_store() -> usize {
    let mut store = Store::new(CappedVec::new(1 << 30));
    appends(&mut store, &"x".repeat(1 << 19), |n| n.to_string()) / 2
}

fn most_client_blocks() -> usize {
    let (mut client, mut terminal) = (Client::on_heap(), Terminal::on_heap(Size::default(), 0));
    let mut exchange = |client: &mut Client<_, _>| {
        while !client.output().is_empty() {
            client.consume_output(terminal.feed(client.output()).unwrap());
            client.feed(terminal.replies(), Duration::ZERO, |event| {
                assert!(matches!(event, ClientEvent::Supported | ClientEvent::Opened(_)))
            });
            terminal.consume_replies(usize::MAX);
        }
    };
    client.negotiate("r", Duration::MAX).unwrap();
    exchange(&mut client);
    let context = client.open().unwrap();
    let accepted = (0..).take_while(|_| {
        exchange(&mut client);
        client.append(context, "x").err() != Some(ClientError::Exhausted)
    });
    accepted.count()
}

fn unread_input() -> usize {
    let script = "stty raw -echo; echo ready; exec sleep 60";
    let mut driver = Driver::spawn(Command::new("sh").args(["-c", script])).unwrap();
    driver.wait_for("ready").unwrap();
    let piece = "x".repeat(1 << 20);
    (0..).take_while(|_| driver.send_text(&piece).is_ok()).count()
}

fn unread_keys() -> usize {
    let program = std::env::current_exe().unwrap();
    let mut driver = Driver::spawn(Command::new(program).args([APPLICATION])).unwrap();
    driver.wait_for("ready").unwrap();
    driver.send_text(&"x".repeat(10 << 20)).unwrap();
    assert_eq!(driver.wait_for_exit().unwrap().code(), Some(0));
    driver.screen().to_string().lines().last().unwrap().parse().unwrap()
}

/// The answer to its `sync` waits behind all the keys.
pub fn application() {
    let mut terminal = Connection::open().unwrap().unwrap();
    terminal.append("ready").unwrap();
    terminal.read_keys(Duration::from_secs(10)).unwrap();
    terminal.sync().unwrap();
    let kept = terminal.read_keys(Duration::ZERO).unwrap().len();
    terminal.append(&(kept >> 10).to_string()).unwrap();
    terminal.close().unwrap();
}
