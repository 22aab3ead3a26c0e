//! What happens when each kind of storage runs out. The connection always stays alive.

use glasstty::protocol::{
    AdapterError, ContextId, ContextState, Diagnostic, Limits, MAX_MESSAGE_BYTES,
};

use support::rigs::endpoint::*;

const SMALL: Limits = Limits::FIRMWARE;

/// An Extend whose envelope comes first, as the protocol writes it.
fn ordered_extend(id: &str, context: u64, fragment: &str) -> String {
    let body = format!(r#"{{"block_id":"a","base_operation_id":"1","fragment":"{fragment}"}}"#);
    format!(
        r#"{{"version":1,"kind":"block.extend","operation_id":"{id}","context_id":"context-{context}","body":{body}}}"#
    )
}

#[test]
fn a_message_beyond_the_buffer_is_answered_if_its_envelope_fitted() {
    // The buffer ends at every place in a character and in an escape.
    for message in 200..216 {
        let mut host = Host::with_block(Sizes { message, ..ROOMY }, SMALL);
        let long = r"🦀\ud83e\udd80".repeat(500);
        assert_eq!(host.send(ordered_extend("2", 1, &long)), "resource_exhausted");
        assert_eq!(host.send(ordered_extend("2", 1, "!")), "operation_id_reused");
        assert_eq!(host.send(ordered_extend("3", 9, &long)), "context_not_open");
        assert_eq!(
            host.send(format!("{}{}", open("padded"), " ".repeat(300))),
            "resource_exhausted"
        );
        assert_eq!(host.send(ordered_extend("3", 1, "!")), "");
        assert_eq!((host.text(), host.diagnostics()), ("hello!".into(), vec![]));
    }
}

#[test]
fn a_message_beyond_the_buffer_is_a_diagnostic_if_its_envelope_did_not_fit() {
    let mut host = Host::with_block(Sizes { message: 200, ..ROOMY }, SMALL);
    // These members are in alphabetical order, so the body comes first.
    assert_eq!(host.send(extend("2", "a", "1", &"x".repeat(200))), "");
    let cut_in_version =
        format!(r#"{:188}"version":12}}"#, r#"{"kind":"context.open","request_id":"r","#);
    assert_eq!(host.send(format!(" {cut_in_version}")), "");
    assert_eq!(host.diagnostics(), [Diagnostic::MessageBufferFull; 2]);
    assert_eq!(host.send(extend("2", "a", "1", "!")), "");
    assert_eq!(host.text(), "hello!");
}

#[test]
fn a_message_may_fill_the_buffer_exactly_up_to_one_mebibyte() {
    let overhead = ordered_extend("2", 1, "").len();
    for size in [200, 3072, MAX_MESSAGE_BYTES] {
        let mut host = Host::with_block(Sizes { message: size, store: 2 << 20, ..ROOMY }, SMALL);
        let fragment = "x".repeat(size - overhead);
        let too_long = host.send(ordered_extend("2", 1, &format!("{fragment}x")));
        if size == MAX_MESSAGE_BYTES {
            assert_eq!((&*too_long, host.diagnostics()), ("", vec![Diagnostic::MessageTooLarge]));
        } else {
            assert_eq!(too_long, "resource_exhausted");
        }
        assert_eq!(host.send(ordered_extend("3", 1, &fragment)), "");
        assert_eq!(host.text(), format!("hello{fragment}"));
    }
}

#[test]
fn full_content_storage_refuses_and_what_an_edit_frees_counts_as_room() {
    let mut host = Host::with_block(Sizes { store: 1024, ..ROOMY }, SMALL);
    assert_eq!(host.send(extend("2", "a", "1", &"x".repeat(1000))), "resource_exhausted");
    assert_eq!(host.text(), "hello");
    assert_eq!(host.send(update("3", "a", &"y".repeat(575))), "");
    let before = host.contexts();
    assert_eq!(host.send(append("4", "b", "")), "resource_exhausted");
    assert_eq!(host.send(open("second")), "resource_exhausted");
    assert_eq!(host.contexts(), before);
    assert_eq!(host.send(update("5", "a", &"z".repeat(575))), "");
    assert_eq!(host.send(replace_suffix("6", "a", "5", 500, "!")), "");
    assert_eq!(host.text(), "z".repeat(500) + "!");
}

#[test]
fn full_block_records_refuse_an_append_until_a_seal_frees_one() {
    let mut limits = SMALL;
    limits.open_contexts = 1;
    let mut host = Host::new(Sizes { session: limits.session_bytes(2), ..ROOMY }, limits);
    host.send(open("open"));
    assert_eq!(host.send(append("op-1", "block-1", "")), "");
    assert_eq!(host.send(append("op-2", "block-2", "")), "");
    let before = host.contexts();
    assert_eq!(host.send(append("op-3", "block-3", "")), "resource_exhausted");
    assert_eq!(host.contexts(), before);
    assert_eq!(host.send(extend("op-4", "block-1", "op-1", "still works")), "");
    assert_eq!(host.send(seal("op-5", "block-1")), "");
    assert_eq!(host.send(append("op-6", "block-3", "")), "");
}

fn states(host: &Host) -> Vec<String> {
    host.adapter.0.contexts().map(|context| context.state().to_string()).collect()
}

#[test]
fn only_a_full_table_gives_up_a_context_and_that_is_the_idlest() {
    let mut host = Host::with_block(ROOMY, SMALL);
    for number in 2..=4 {
        assert_eq!(host.send(open(&number.to_string())), format!("context-{number}"));
    }
    assert_eq!(host.send(extend("2", "a", "1", "!")), "");
    host.adapter.1.refuse_next = Some(AdapterError::ResourceExhausted);
    assert_eq!(host.send(open("refused")), "resource_exhausted");
    assert_eq!(host.send(open("4")), "context-4", "a retry needs no room");
    assert_eq!(states(&host), ["open"; 4]);

    assert_eq!(host.send(open("fifth")), "context-5");
    assert_eq!(states(&host), ["open", "invalidated", "open", "open", "open"]);
    assert_eq!(host.send(within(2, append("1", "a", ""))), "context_not_open");
    assert_eq!(host.send(close("close", 4)), "closed");
    assert_eq!(host.send(open("sixth")), "context-6");
    assert_eq!(states(&host), ["open", "invalidated", "open", "closed", "open", "open"]);
}

#[test]
fn the_records_of_a_killed_application_make_room_for_a_live_one() {
    // It has filled the storage with mutable Blocks, or with ids that are no counters.
    for fills_with_blocks in [true, false] {
        let mut host = Host::new(Sizes { session: SMALL.session_bytes(4), ..ROOMY }, SMALL);
        for request in ["unused", "killed", "live"] {
            host.send(open(request));
        }
        assert_eq!(host.send(within(2, append("1", "1", "kept"))), "");
        let mut replies = (2..100).map(|n| {
            let operation = match fills_with_blocks {
                true => append(&n.to_string(), &n.to_string(), ""),
                false => update(&format!("{n}x"), "1", "kept"),
            };
            host.send(within(2, operation))
        });
        assert!(replies.any(|reply| reply == "resource_exhausted"));
        assert_eq!(states(&host), ["open"; 3], "a Context that holds nothing is left alone");

        for id in ["1", "2", "3", "4"] {
            assert_eq!(host.send(within(3, append(id, id, "new"))), "");
        }
        assert_eq!(states(&host), ["open", "invalidated", "open"]);
        assert_eq!(host.contexts()[1]["blocks"][0]["content"]["data"], "kept");
        assert_eq!(host.send(within(3, extend("5", "1", "1", "!"))), "");
    }
}

#[test]
fn a_full_operation_id_set_ends_its_contexts_work_and_closing_frees_it() {
    let mut host = Host::with_block(Sizes { session: SMALL.session_bytes(1), ..ROOMY }, SMALL);
    let fill = |host: &mut Host, context| {
        let mut replies =
            (0..100).map(|n| host.send(within(context, update(&format!("{n}x"), "a", "kept"))));
        replies.position(|reply| reply == "resource_exhausted").unwrap()
    };
    let first_time = fill(&mut host, 1);
    assert!(first_time > 0);
    // The first of these would need no room, and the second is a repeat.
    for later in [update("2", "a", "lost"), seal("1", "a"), extend("3", "a", "1", "")] {
        assert_eq!(host.send(later), "resource_exhausted");
    }
    assert_eq!(host.text(), "kept");
    assert_eq!(host.send(close("close", 1)), "closed");
    assert_eq!(host.send(open("second")), "context-2");
    assert_eq!(host.send(within(2, append("1", "a", ""))), "");
    assert_eq!(fill(&mut host, 2), first_time);
}

#[test]
fn the_oldest_replay_record_goes_unless_its_context_is_open() {
    for limits in [SMALL, Limits::HOST] {
        let mut host = Host::with_block(ROOMY, limits);
        for id in 0..=limits.replay_records {
            host.send(query(&id.to_string()));
        }
        assert_eq!(host.send(open("open")), "context-1");
        assert_eq!(host.send(open("1")), "request_id_conflict");
        assert_eq!(host.send(open("0")), "context-2");
        assert_eq!(host.send(close("close", 1)), "closed");
        assert_eq!(host.send(open("open")), "context-3");
    }
}

#[test]
fn the_oldest_invalidated_context_comes_to_read_as_closed() {
    let mut host = Host::new(ROOMY, SMALL);
    let ids = [1, 2, 3, 4, 5].map(|request| {
        let id = ContextId::from_name(&host.send(open(&request.to_string()))).unwrap();
        assert_eq!(host.endpoint.invalidate(id, &mut host.adapter), Ok(true));
        id
    });
    assert_eq!(host.endpoint.context_state(ids[0]), Some(ContextState::Closed));
    assert_eq!(host.endpoint.context_state(ids[1]), Some(ContextState::Invalidated));
    assert_eq!(host.send(close("a", 1)), "closed");
    assert_eq!(host.send(close("b", 2)), "context_not_open");
}

#[test]
fn an_id_above_the_limit_gets_a_diagnostic_and_no_reply() {
    let mut host = Host::roomy();
    let (longest, long) = ("é".repeat(128), "é".repeat(128) + "x");
    let mut far = seal("2", "a");
    far["context_id"] = long.as_str().into();
    for message in
        [query(&long), seal(&long, "a"), seal("2", &long), extend("2", "a", &long, "!"), far]
    {
        assert_eq!(
            (host.send(message), host.diagnostics()),
            (String::new(), vec![Diagnostic::IdTooLong])
        );
    }
    assert_eq!(host.send(append(&longest, &longest, "")), "");
    assert_eq!(host.send(extend("2", &longest, &longest, "!")), "");
    assert_eq!(host.contexts()[0]["blocks"][1]["content"]["data"], "!");
}

#[test]
fn storage_too_small_for_the_limits_says_so() {
    let mut host = Host::new(Sizes { session: 100, ..ROOMY }, SMALL);
    assert_eq!(host.send(open("open")), "resource_exhausted");
    assert_eq!(host.diagnostics(), [Diagnostic::SessionStorageTooSmall]);
    host.finish();

    let mut host = Host::new(Sizes { message: 0, session: 0, replies: 0, store: 0 }, SMALL);
    assert_eq!(
        (host.send(open("open")), host.diagnostics()),
        (String::new(), vec![Diagnostic::MessageBufferFull])
    );
}
