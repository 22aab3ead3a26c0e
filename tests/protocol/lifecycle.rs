//! The endpoint and its host: the adapter, invalidation, the ways to end, and back-pressure.

use glasstty::metrics::Metrics;
use glasstty::protocol::{
    AdapterError, ContextId, ContextState, Diagnostic, EndpointError, Limits, Message,
};

use support::rigs::endpoint::*;

fn context(number: u64) -> ContextId {
    ContextId::from_name(&format!("context-{number}")).unwrap()
}

#[test]
fn the_adapter_sees_valid_operations_in_order_and_no_others() {
    let mut host = Host::roomy();
    assert_eq!(host.send(extend("2", "a", "stale", "!")), "content_state_mismatch");
    assert_eq!(host.send(append("3", "b", "")), "");
    assert_eq!(host.send(seal("4", "a")), "");
    for _retry in 0..2 {
        assert_eq!(host.send(close("close", 1)), "closed");
    }
    let expected = ["prepare 3", "accept 3 on 2", "prepare 4", "accept 4 on 1", "context-1 closed"];
    assert_eq!(host.adapter.1.calls, expected);
}

#[test]
fn a_refusal_uses_up_the_operation_id_and_changes_nothing_else() {
    let mut host = Host::roomy();
    for refused in [extend("2", "a", "1", "lost"), append("3", "b", "lost"), seal("4", "a")] {
        host.adapter.1.refuse_next = Some(AdapterError::ResourceExhausted);
        assert_eq!(host.send(&refused), "resource_exhausted");
        assert_eq!(host.send(&refused), "operation_id_reused");
    }
    assert_eq!(host.adapter.1.calls, ["prepare 2", "prepare 3", "prepare 4"]);
    assert_eq!(host.send(replace_suffix("5", "a", "1", 5, "")), "invalid_content_boundary");
    assert_eq!(host.send(extend("6", "a", "1", "!")), "");
    assert_eq!(host.send(append("7", "b", "")), "");
    assert_eq!((host.text(), host.diagnostics()), ("hello!".into(), vec![]));
}

#[test]
fn a_failure_to_prepare_is_an_internal_error_and_the_next_message_is_processed() {
    let mut host = Host::roomy();
    for failing in [update("2", "a", "lost"), open("second")] {
        host.adapter.1.refuse_next = Some(AdapterError::Failed);
        assert_eq!(host.send(failing), "internal_error");
        assert_eq!(host.diagnostics(), [Diagnostic::AdapterFailed]);
    }
    assert_eq!(host.send(extend("3", "a", "1", "!")), "");
    assert_eq!(host.send(open("third")), "context-2");
    assert_eq!(host.text(), "hello!");
}

fn assert_ended(host: &mut Host, error: EndpointError) {
    let (endpoint, adapter) = (&mut host.endpoint, &mut host.adapter);
    assert_eq!(endpoint.sink(adapter).err(), Some(error));
    assert_eq!(endpoint.handle(&Message::ContextOpen { request_id: "late" }, adapter), Err(error));
    assert_eq!(endpoint.invalidate(context(1), adapter), Err(error));
}

#[test]
fn a_failure_to_accept_stops_the_endpoint_and_seals_nothing() {
    let mut host = Host::roomy();
    host.adapter.1.fail_accept = true;
    let [first, second] =
        [extend("2", "a", "1", "!"), open("more")].map(|json| frames(json.to_string().as_bytes()));
    let mut sink = host.endpoint.sink(&mut host.adapter).unwrap();
    assert_eq!(host.scanner.feed(&[&first[..], &second].concat(), &mut sink), first.len());
    // Even a caller that keeps the sink and ignores the pause changes nothing more.
    host.scanner.feed(&second, &mut sink);
    host.scanner.finish(&mut sink);
    drop(sink);

    assert_ended(&mut host, EndpointError::Stopped);
    assert_eq!(host.diagnostics(), [Diagnostic::AcceptFailed]);
    assert_eq!(host.adapter.1.calls, ["prepare 2", "accept 2 on 1"]);
    assert_eq!(host.endpoint.replies(), b"");
    assert_eq!(host.endpoint.context_state(context(1)), Some(ContextState::Open));
    assert_eq!(host.contexts()[0]["blocks"][0]["lifecycle"], "mutable");
    assert_eq!(host.text(), "hello!");
}

#[test]
fn an_abort_stops_the_endpoint_and_leaves_its_state_readable() {
    let mut host = Host::roomy();
    host.endpoint.abort();
    assert_ended(&mut host, EndpointError::Stopped);
    assert_eq!(host.endpoint.context_state(context(1)), Some(ContextState::Open));
    assert_eq!(host.endpoint.context_state(context(2)), None);
}

#[test]
fn the_end_of_input_closes_every_context_and_refuses_more() {
    let mut host = Host::roomy();
    host.send(open("second"));
    host.feed(b"\x1b]9002;1;1;0;0;e3");
    host.finish();
    assert_ended(&mut host, EndpointError::Finished);
    assert_eq!(host.diagnostics(), [Diagnostic::Unfinished]);
    assert_eq!(host.adapter.1.calls, ["context-2 open", "context-1 closed", "context-2 closed"]);
}

#[test]
fn invalidation_is_silent_and_permanent_and_frees_the_slot_and_the_ids() {
    let mut limits = Limits::FIRMWARE;
    limits.open_contexts = 1;
    let mut host = Host::with_block(Sizes { session: limits.session_bytes(1), ..ROOMY }, limits);
    assert_eq!(host.endpoint.invalidate(context(1), &mut host.adapter), Ok(true));
    assert_eq!(host.endpoint.invalidate(context(1), &mut host.adapter), Ok(false));
    assert_eq!(host.endpoint.replies(), b"");
    assert_eq!(host.adapter.1.calls, ["context-1 invalidated"]);
    assert_eq!(host.send(extend("2", "a", "1", "!")), "context_not_open");
    assert_eq!(host.send(close("close", 1)), "context_not_open");

    assert_eq!(host.send(open("second")), "context-2");
    assert_eq!(host.send(within(2, append("op-1", "block-1", ""))), "");
    host.finish();
    assert_eq!(host.contexts()[0]["state"], "invalidated");
    assert_eq!(host.contexts()[0]["blocks"][0]["lifecycle"], "mutable");
}

#[test]
fn only_a_full_reset_ends_every_context() {
    let mut host = Host::roomy();
    host.send(open("second"));
    host.feed(b"\x1b[!p\x1b[c\x1b(c\x1b[2J");
    assert_eq!(host.adapter.1.calls, ["context-2 open"]);
    assert_eq!(host.feed(b"\x1bc"), b"");
    assert_eq!(host.adapter.1.calls[1..], ["context-1 invalidated", "context-2 invalidated"]);
    assert_eq!(host.send(open("second")), "context-3");
}

#[test]
fn a_repeated_opening_is_a_retry_unless_the_application_has_started_again() {
    let mut host = Host::roomy();
    host.endpoint = host.endpoint.with_support();
    assert_eq!(host.send(query("sync")), "supported");
    assert_eq!(host.send(open("open")), "context-1");
    host.frame_id = 0;
    assert_eq!(host.send(open("open")), "context-1", "an application starts with a query");

    host.frame_id = 0;
    assert_eq!(host.send(query("sync")), "supported");
    for _retry in 0..2 {
        assert_eq!(host.send(open("open")), "context-2");
    }
    assert_eq!(host.send(extend("2", "a", "1", "!")), "", "it may be another application");
}

fn twenty_opens() -> Vec<u8> {
    (0..20).flat_map(|id| frames(open(&id.to_string()).to_string().as_bytes())).collect()
}

#[test]
fn a_full_reply_buffer_pauses_and_partial_writes_lose_nothing() {
    let input = twenty_opens();
    let expected = Host::new(ROOMY, Limits::HOST).feed(&input);
    let mut limits = Limits::HOST;
    limits.id_bytes = 16;
    for (replies, write_size) in [(230, 1), (1000, 7), (1000, 500)] {
        let mut host = Host::new(Sizes { replies, ..ROOMY }, limits);
        let (mut rest, mut sent, mut refusals) = (&input[..], Vec::<u8>::new(), 0);
        let mut metrics = Metrics::new([]);
        while !rest.is_empty() || !host.endpoint.replies().is_empty() {
            match host.endpoint.sink(&mut host.adapter) {
                Ok(sink) => rest = &rest[host.scanner.feed(rest, &mut (sink, &mut metrics))..],
                Err(error) => refusals += usize::from(error == EndpointError::RepliesFull),
            }
            let written = &host.endpoint.replies()[..write_size.min(host.endpoint.replies().len())];
            sent.extend(written);
            host.endpoint.consume_replies(written.len());
        }
        assert_eq!(sent, expected);
        assert!(refusals > 0 || write_size == 500);
        assert_eq!((metrics.report().sequences.osc, host.diagnostics()), (20, vec![]));
    }
}

#[test]
fn nothing_changes_unless_its_reply_can_be_kept() {
    let mut host = Host::new(Sizes { replies: 600, ..ROOMY }, Limits::HOST);
    let input = twenty_opens();
    let (mut rest, mut sink) = (&input[..], host.endpoint.sink(&mut host.adapter).unwrap());
    while !rest.is_empty() {
        rest = &rest[host.scanner.feed(rest, &mut sink)..];
    }
    drop(sink);
    let answered = messages(host.endpoint.replies()).len();
    assert_eq!((answered, host.adapter.0.contexts().count()), (3, 3));
    assert_eq!(host.diagnostics(), [Diagnostic::ReplyBufferFull; 17]);
}

#[test]
fn the_longest_reply_takes_two_frames() {
    let id = "\u{1}".repeat(256);
    let mut message = seal(&id, "a");
    message["context_id"] = id.as_str().into();
    let sent = Host::roomy().feed(&frames(message.to_string().as_bytes()));
    assert!(sent.starts_with(b"\x1b]9002;1;2;0;1;"));
    assert_eq!(messages(&sent)[0]["operation_id"], id);
}
