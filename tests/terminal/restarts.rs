//! Applications that are killed or restart, on a terminal with the storage of a microcontroller.

use std::time::Duration;

use glasstty::history::History;
use glasstty::protocol::{
    BlockHandle, BlockRecord, Buffers, Client, ClientEvent, ContextHandle, Endpoint, ErrorCode,
    Limits, Message,
};
use glasstty::screen::{Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::Terminal;

use crate::terminal::{Rig, frames};

fn firmware() -> Rig {
    let limits = Limits::FIRMWARE;
    let [message, session, replies, history, blocks] =
        [1024, limits.session_bytes(4), 400, 4096, 8192].map(CappedVec::new);
    let terminal = Terminal::with_blocks(
        Screen::on_heap(Size::new(4, 20), Options::FIRMWARE.with_query_answers()),
        History::new(history, usize::MAX),
        Endpoint::new(Buffers { message, session, replies }, limits),
        blocks,
    );
    Rig { terminal, ..Rig::new(1, 1) }
}

struct Application {
    client: Client<[u8; 1024], [BlockRecord; 4]>,
    context: ContextHandle,
}

/// What a client has been told.
#[derive(Debug, Default, PartialEq)]
struct Faults {
    lost: Vec<BlockHandle>,
    codes: Vec<ErrorCode>,
}

fn exchange(client: &mut Client<[u8; 1024], [BlockRecord; 4]>, rig: &mut Rig) -> Faults {
    let replies = rig.print(client.output());
    client.consume_output(usize::MAX);
    let mut faults = Faults::default();
    client.feed(&replies, Duration::ZERO, |event| match event {
        ClientEvent::Lost(block) => faults.lost.push(block),
        ClientEvent::Failed { code, .. } => faults.codes.push(code),
        _ => {}
    });
    faults
}

impl Application {
    fn start(rig: &mut Rig, prefix: &str) -> Self {
        let mut client = Client::new([0; 1024], [0; 1024], [BlockRecord::UNUSED; 4]);
        client.negotiate(prefix, Duration::MAX).unwrap();
        exchange(&mut client, rig);
        let context = client.open().unwrap();
        assert_eq!(exchange(&mut client, rig), Faults::default());
        Self { client, context }
    }

    fn show(&mut self, rig: &mut Rig, text: &str) -> BlockHandle {
        let (block, _) = self.client.append(self.context, text).unwrap();
        assert_eq!(exchange(&mut self.client, rig), Faults::default());
        block
    }
}

#[test]
fn any_number_of_runs_show_their_text_whether_they_close_and_whatever_their_prefix() {
    for (closes, repeats_prefix) in [(false, false), (false, true), (true, false), (true, true)] {
        let (mut rig, mut expected) = (firmware(), Vec::new());
        for run in 0..12 {
            let prefix = if repeats_prefix { "boot-".into() } else { format!("{run}-") };
            let mut application = Application::start(&mut rig, &prefix);
            for line in 0..3 {
                let text = format!("run {run}, line {line}");
                application.show(&mut rig, &text);
                expected.push(text);
            }
            if closes {
                application.client.close(application.context).unwrap();
                assert_eq!(exchange(&mut application.client, &mut rig), Faults::default());
            }
        }
        assert_eq!(rig.text(), expected.join("\n"));
    }
}

#[test]
fn a_busy_client_keeps_its_context_and_an_idle_one_learns_which_text_was_lost() {
    let mut rig = firmware();
    let mut busy = Application::start(&mut rig, "busy-");
    let mut idle = Application::start(&mut rig, "idle-");
    let [_unchanged, changed] = ["one", "two"].map(|text| idle.show(&mut rig, text));
    let count = busy.show(&mut rig, "");
    for run in 0..5 {
        Application::start(&mut rig, &format!("{run}-"));
        busy.client.extend(count, "+").unwrap();
        assert_eq!(exchange(&mut busy.client, &mut rig), Faults::default());
    }
    idle.client.extend(changed, " more").unwrap();
    let (added, _) = idle.client.append(idle.context, "three").unwrap();
    assert_eq!(
        exchange(&mut idle.client, &mut rig),
        Faults { lost: vec![changed, added], codes: vec![ErrorCode::ContextNotOpen] }
    );
    assert_eq!(rig.text(), "one\ntwo\n+++++");

    idle.context = idle.client.open().unwrap();
    exchange(&mut idle.client, &mut rig);
    idle.show(&mut rig, "three");
    assert_eq!(rig.text(), "one\ntwo\n+++++\nthree");
}

#[test]
fn a_reset_ends_contexts_without_blocks_but_not_one_that_opens_in_the_same_read() {
    let mut rig = Rig::new(4, 10);
    rig.print("\x1b[!p\x1b[2J\x1b[3J");
    assert_eq!(rig.open_contexts(), [true; 2]);
    rig.print("\x1bc");
    assert_eq!(rig.open_contexts(), [false; 2]);

    let mut rig = firmware();
    let open = frames(&Message::ContextOpen { request_id: "r" });
    rig.print([&open[..], b"\x1bc", &open].concat());
    assert_eq!(rig.open_contexts(), [false, true]);
}
