//! The client, against an endpoint in memory.

use std::time::Duration;

use glasstty::protocol::{
    Adapter, AdapterError, BlockHandle, BlockRecord, Change, Client, ClientError, ClientEvent,
    ContentTypes, ContextHandle, ContextId, Edit, Endpoint, ErrorCode, Message, Store,
};
use glasstty::scanner::Scanner;
use glasstty::screen::Size;
use glasstty::storage::CappedVec;
use glasstty::terminal::Terminal;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::terminal::frames;

const SECOND: Duration = Duration::from_secs(1);

struct Link {
    client: Client<CappedVec, [BlockRecord; 3]>,
    endpoint: Endpoint<CappedVec>,
    adapter: (Store<CappedVec>, Gate),
    /// The replies that the client has yet to read.
    in_flight: Vec<u8>,
}

/// Refuses on demand, and notes the kind of each edit.
#[derive(Default)]
struct Gate(bool, Vec<&'static str>);

impl Adapter for Gate {
    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        self.1.push(match change.operation().edit {
            Edit::Append { .. } => "append",
            Edit::Update { .. } => "update",
            Edit::Extend { .. } => "extend",
            Edit::ReplaceSuffix { .. } => "replace",
            _ => "seal",
        });
        if self.0 { Err(AdapterError::ResourceExhausted) } else { Ok(()) }
    }
}

fn client(buffer: usize) -> Client<CappedVec, [BlockRecord; 3]> {
    Client::new(CappedVec::new(buffer), CappedVec::new(256), [BlockRecord::UNUSED; 3])
}

/// Keys as they came, and other events in angle brackets.
fn feed(client: &mut Client<CappedVec, [BlockRecord; 3]>, input: &[u8], now: Duration) -> String {
    let mut seen = String::new();
    client.feed(input, now, |event| match event {
        ClientEvent::Keys(keys) => seen += &String::from_utf8_lossy(keys),
        _ => seen += &format!("<{}>", format!("{event:?}").split(['(', ' ']).next().unwrap()),
    });
    seen
}

impl Link {
    fn new(buffer: usize) -> (Self, ContextHandle) {
        let adapter = (Store::new(CappedVec::new(1 << 24)), Gate::default());
        let mut link = Self {
            client: client(buffer),
            endpoint: Endpoint::on_heap().with_support(),
            adapter,
            in_flight: Vec::new(),
        };
        let context = link.start("a-");
        (link, context)
    }

    fn start(&mut self, prefix: &str) -> ContextHandle {
        self.client.negotiate(prefix, SECOND).unwrap();
        assert_eq!(self.exchange(), "<Supported>");
        let context = self.client.open().unwrap();
        assert_eq!(self.exchange(), "<Opened>");
        context
    }

    fn send(&mut self, is_lost: bool) {
        let output = if is_lost { &[] } else { self.client.output() };
        assert_eq!(
            Scanner::new().feed(output, &mut self.endpoint.sink(&mut self.adapter).unwrap()),
            output.len()
        );
        self.client.consume_output(usize::MAX);
        self.in_flight.extend(self.endpoint.replies());
        self.endpoint.consume_replies(usize::MAX);
    }

    fn exchange(&mut self) -> String {
        self.send(false);
        std::mem::take(&mut self.in_flight)
            .chunks(7)
            .map(|read| feed(&mut self.client, read, Duration::ZERO))
            .collect()
    }

    fn set_text(&mut self, block: BlockHandle, old: &str, new: &str, mut is_lost: bool) {
        let mut sent = self.client.set_text(block, old, new).unwrap();
        loop {
            self.send(std::mem::take(&mut is_lost));
            if sent == new.len() {
                return;
            }
            sent += self.client.extend(block, &new[sent..]).unwrap();
        }
    }

    fn texts(&self) -> Vec<String> {
        let blocks = self.adapter.0.contexts().flat_map(|context| context.blocks());
        let mut texts = Vec::from_iter(
            blocks.map(|block| (block.id().to_string(), block.text().unwrap().to_string())),
        );
        texts.sort();
        texts.into_iter().map(|(_, text)| text).collect()
    }
}

proptest! {
    #![proptest_config(support::seeded(500))]

    #[test]
    fn both_ends_agree_after_refusals_tiny_buffers_and_lost_frames(
        buffer in select(&[270, 320, 1 << 20][..]),
        has_faults: bool,
        edits in prop::collection::vec(
            (0..3_usize, any::<Index>(), prop::collection::vec(select(&["a", "é", "🦀", "\"\n", "\0", "a longer piece of text"][..]), 0..20), 0..8_u8),
            1..25,
        ),
    ) {
        let (mut link, context) = Link::new(buffer);
        let mut texts = vec![String::new(); 3];
        let blocks = [0, 1, 2].map(|index| {
            let fault = if has_faults { edits[index % edits.len()].3 } else { 7 };
            link.adapter.1.0 = fault == 0;
            let block = link.client.append(context, "").unwrap().0;
            link.send(fault == 1);
            block
        });
        for (index, keep, pieces, fault) in edits {
            let old = std::mem::take(&mut texts[index]);
            texts[index] = old.chars().take(keep.index(2 * old.chars().count() + 1)).collect::<String>() + &pieces.concat();
            link.adapter.1.0 = has_faults && fault == 0;
            link.set_text(blocks[index], &old, &texts[index], has_faults && fault == 1);
            // Errors come late.
            if fault > 4 {
                link.exchange();
            }
            prop_assert!(has_faults || link.texts() == texts);
        }
        // One edit finds a fault out, and the next ones mend it.
        link.adapter.1.0 = false;
        for _ in 0..4 {
            for (block, text) in blocks.iter().zip(&mut texts) {
                let old = text.clone();
                text.push('.');
                link.set_text(*block, &old, text, false);
                link.exchange();
            }
        }
        prop_assert_eq!(link.texts(), texts);
        prop_assert!(!blocks.iter().any(|block| link.client.is_out_of_step(*block)));
    }
}

#[test]
fn set_text_picks_the_cheapest_operation_and_an_update_after_an_error() {
    let (mut link, context) = Link::new(4096);
    let long = "a beginning that is worth keeping é";
    let texts = [
        "short",
        "shorter",
        "shorter",
        "shot",
        long,
        &long.replace('é', "è"),
        "refused",
        "refused!",
    ];
    let block = link.client.append(context, texts[0]).unwrap().0;
    for pair in texts.windows(2) {
        link.adapter.1.0 = pair[1] == "refused";
        link.set_text(block, pair[0], pair[1], false);
        assert_eq!(link.exchange(), if pair[1] == "refused" { "<Failed>" } else { "" });
        assert_eq!(link.client.extend(block, "").is_err(), pair[1] == "refused");
    }
    link.client.seal(block).unwrap();
    link.client.sync().unwrap();
    assert_eq!(link.exchange(), "<Synced>");
    assert_eq!(
        link.adapter.1.1,
        ["append", "extend", "update", "update", "replace", "update", "update", "seal"]
    );
    assert_eq!(
        (link.texts(), link.client.update(block, "x")),
        (vec!["refused!".into()], Err(ClientError::BlockSealed))
    );
}

#[test]
fn a_sync_finds_a_lost_last_frame_in_time_to_mend_it() {
    // The Append, the Extend or the sync's own check is lost, or nothing is.
    for lost in [Some("append"), Some("extend"), Some("check"), None] {
        let (mut link, context) = Link::new(320);
        let block = link.client.append(context, "Hello").unwrap().0;
        link.send(lost == Some("append"));
        let text = if lost == Some("append") { "Hello" } else { "Hello, world" };
        link.set_text(block, "Hello", text, lost == Some("extend"));
        assert_eq!(link.client.sync(), Err(ClientError::OutputFull));
        link.send(lost == Some("check"));
        link.client.sync().unwrap();
        assert_eq!(link.exchange(), if lost.is_some() { "<Failed><Synced>" } else { "<Synced>" });
        assert_eq!(link.client.is_out_of_step(block), lost.is_some());
        assert_eq!(link.client.is_confirmed(block), lost.is_none());

        link.set_text(block, text, text, false);
        if link.client.seal(block) == Err(ClientError::OutputFull) {
            link.send(false);
            link.client.seal(block).unwrap();
        }
        assert_eq!(link.exchange(), "");
        assert_eq!(link.texts(), [text]);
        assert_eq!(link.adapter.1.1.last(), Some(&"seal"));
    }
}

#[test]
fn seal_and_close_report_a_lost_last_frame_and_nothing_else() {
    for (seals, is_lost, expected) in [
        (true, true, "<Failed>"),
        (true, false, ""),
        (false, true, "<Failed><Closed>"),
        (false, false, "<Closed>"),
    ] {
        let (mut link, context) = Link::new(4096);
        let block = link.client.append(context, "Hello").unwrap().0;
        link.send(false);
        link.set_text(block, "Hello", "Hello, world", is_lost);
        if seals { link.client.seal(block) } else { link.client.close(context) }.unwrap();
        assert_eq!(link.exchange(), expected);
        assert_eq!(link.texts(), [if is_lost { "Hello" } else { "Hello, world" }]);
    }
}

#[test]
fn each_sync_confirms_sixteen_more_blocks() {
    let (mut client, mut terminal) = (Client::on_heap(), Terminal::on_heap(Size::default(), 100));
    let mut exchange = |client: &mut Client<_, _>| {
        assert_eq!(terminal.feed(client.output()), Ok(client.output().len()));
        client.consume_output(usize::MAX);
        assert!(terminal.replies().len() < 4096);
        client.feed(terminal.replies(), Duration::ZERO, |event| {
            assert!(!matches!(event, ClientEvent::Failed { .. }));
        });
        terminal.consume_replies(usize::MAX);
    };
    client.negotiate("a-", SECOND).unwrap();
    exchange(&mut client);
    let context = client.open().unwrap();
    exchange(&mut client);
    let blocks = [(); 40].map(|()| client.append(context, "text").unwrap().0);
    for expected in [16, 32, 40] {
        client.sync().unwrap();
        exchange(&mut client);
        assert_eq!(blocks.iter().filter(|&&block| client.is_confirmed(block)).count(), expected);
    }
}

#[test]
fn text_beyond_the_largest_message_goes_in_pieces() {
    let (mut link, context) = Link::new(4 << 20);
    let (block, text) = (link.client.append(context, "").unwrap().0, "界\n".repeat(600_000));
    link.send(false);
    link.set_text(block, "", &text, false);
    assert!(link.texts() == [text] && link.adapter.1.1.len() > 3);
}

#[test]
fn nothing_is_sent_without_a_timely_and_matching_yes() {
    let answer = |request_id, outcome| frames(&Message::CapabilityResponse { request_id, outcome });
    let yes = Ok(Some(ContentTypes::NONE));
    for (input, now, expected) in [
        (answer("a-1", yes), SECOND / 2, "<Supported>"),
        (answer("a-1", yes), SECOND, "<Unsupported>"),
        (answer("a-1", Ok(None)), SECOND / 2, "<Unsupported>"),
        (answer("a-1", Err(ErrorCode::InternalError.into())), SECOND / 2, "<Unsupported>"),
        (answer("b-1", yes), SECOND / 2, ""),
        (Vec::new(), SECOND, "<Unsupported>"),
    ] {
        let mut client = client(320);
        client.negotiate("a-", SECOND).unwrap();
        client.consume_output(usize::MAX);
        assert_eq!(
            (client.open(), client.deadline()),
            (Err(ClientError::Unsupported), Some(SECOND))
        );
        assert_eq!(feed(&mut client, &input, now), expected);
        assert_eq!(client.open().is_ok(), expected == "<Supported>");
    }
}

#[test]
fn keys_pass_as_they_came_and_escape_is_not_held_for_ever() {
    let reply = frames(&Message::CapabilityResponse { request_id: "a-1", outcome: Ok(None) });
    let keys = "é\x1b[A\x1b\x1b]x\x1b]11;rgb\x07\x1b";
    for read_size in support::READ_SIZES {
        let mut client = client(320);
        client.negotiate("a-", 9 * SECOND).unwrap();
        let input =
            [&keys.as_bytes()[2..], &reply, &reply[..20], b"\x1b[B", &reply[..20], b"\r\x1b"]
                .concat();
        let seen =
            String::from_iter(input.chunks(read_size).map(|read| feed(&mut client, read, SECOND)));
        assert_eq!(seen, format!("{}<Unsupported><Unreadable>\x1b[B<Unreadable>\r", &keys[2..]));
        let deadline = client.deadline().unwrap();
        assert!(deadline < SECOND * 11 / 10);
        assert_eq!([SECOND, deadline].map(|now| feed(&mut client, b"", now)), ["", "\x1b"]);
        assert_eq!(
            [&reply[..20], b"", b"k"].map(|input| feed(
                &mut client,
                input,
                if input.is_empty() { 9 * SECOND } else { SECOND }
            )),
            ["", "<Unreadable>", "k"]
        );
    }
}

#[test]
fn programs_in_turn_get_contexts_of_their_own_and_limits_are_errors() {
    let (mut link, first) = Link::new(320);
    let block = link.client.append(first, &"x".repeat(1000)).unwrap().0;
    assert_eq!(link.client.extend(block, "x"), Err(ClientError::OutputFull));
    link.send(false);
    assert_eq!(link.client.close(first), Err(ClientError::OutputFull));
    link.send(false);
    link.client.close(first).unwrap();
    assert_eq!(
        (&*link.exchange(), link.client.append(first, "")),
        ("<Closed>", Err(ClientError::ContextNotOpen))
    );

    link.client = client(4096);
    let second = link.start("b-");
    let results = [(); 4].map(|()| link.client.append(second, "new").map(drop));
    assert_eq!(
        (results[2], results[3], &*link.exchange()),
        (Ok(()), Err(ClientError::Exhausted), "")
    );
    assert_eq!(
        [(); 4].map(|()| link.client.open().err())[2..],
        [None, Some(ClientError::Exhausted)]
    );
    link.exchange();

    link.client = client(4096);
    let third = link.start("c-");
    let block = link.client.append(third, "").unwrap().0;
    assert!(link.endpoint.invalidate(ContextId::from_name("context-6").unwrap(), &mut ()).unwrap());
    assert_eq!(
        (&*link.exchange(), link.client.update(block, "x")),
        ("<Lost><Failed>", Err(ClientError::BlockSealed))
    );
    assert_eq!(client(50).negotiate("a-", SECOND), Err(ClientError::BufferTooSmall));
    assert_eq!(client(320).negotiate(&"a".repeat(49), SECOND), Err(ClientError::PrefixTooLong));
}
