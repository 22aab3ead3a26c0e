//! Rules of the session that the vectors leave out.

use glasstty::protocol::{
    Buffers, Content, Diagnostic, Edit, Endpoint, Lifecycle, Limits, Message, Operation,
};
use glasstty::scanner::Scanner;
use serde_json::json;

use support::rigs::endpoint::*;

#[test]
fn content_of_another_type_is_unsupported_and_comes_after_the_blocks_own_errors() {
    let mut host = Host::roomy();
    let styled = |id, block| {
        let content = json!({"type": "text/styled", "data": [{"text": "x", "block_id": null}]});
        operation("update", id, json!({"block_id": block, "content": content}))
    };
    assert_eq!(host.send(styled("2", "a")), "unsupported_content_type");
    assert_eq!(host.send(styled("2", "a")), "operation_id_reused");
    assert_eq!(host.send(styled("3", "b")), "block_not_found");
    assert_eq!(host.send(extend("4", "a", "1", "!")), "");
    assert_eq!(host.send(seal("5", "a")), "");
    assert_eq!(host.send(styled("6", "a")), "block_sealed");
    assert_eq!(host.diagnostics(), []);

    for (id, content, code) in [
        ("7", json!({"type": "Text/Plain", "data": "x"}), "unsupported_content_type"),
        ("8", json!({"type": "x", "data": false}), "unsupported_content_type"),
        ("9", json!({"type": "x", "data": null}), "invalid_message"),
        ("10", json!({"type": "", "data": "x"}), "invalid_message"),
        ("11", json!({"type": "x", "data": 1, "more": 1}), "invalid_message"),
        ("12", json!({"type": "text/plain", "data": ["x"]}), "invalid_message"),
    ] {
        let body = json!({"block_id": "b", "lifecycle": "sealed", "content": content});
        assert_eq!(host.send(operation("append", id, body)), code, "{content}");
    }
    assert_eq!(host.send(append("13", "b", "the id is still free")), "");
}

#[test]
fn a_retry_is_known_by_its_json_value() {
    let retry = |first: &str, second: &str| {
        let request = |body| {
            format!(r#"{{"version":1,"kind":"context.open","request_id":"r","body":{body}}}"#)
        };
        let mut host = Host::roomy();
        assert_eq!(host.send(request(first)), "invalid_message");
        host.send(request(second))
    };
    for (first, second) in [
        ("[100, 0, 0.5]", "[1e2, -0.0e7, 50E-2]"),
        (r#"{"a":{"b":1,"c":"é🦀"}}"#, r#"{"\u0061":{"c":"\u00e9\ud83e\udd80","b":1}}"#),
    ] {
        assert_eq!(retry(first, second), "invalid_message", "{first} and {second}");
    }
    for (first, second) in [
        ("[1]", "[-1]"),
        ("[1]", "[10]"),
        ("[1]", r#"["1"]"#),
        ("[9007199254740992]", "[9007199254740993]"),
        ("[[1],2]", "[[1,2]]"),
        ("[[],[1]]", "[[1],[]]"),
        ("[true]", "[false]"),
        (r#"{"a":{"b":1},"c":{}}"#, r#"{"a":{},"c":{"b":1}}"#),
    ] {
        assert_eq!(retry(first, second), "request_id_conflict", "{first} and {second}");
    }
}

#[test]
fn a_decoded_message_counts_like_its_frames() {
    let mut host = Host::roomy();
    let mut handle = |message| {
        host.endpoint.handle(&message, &mut host.adapter).unwrap();
        let replies = messages(host.endpoint.replies());
        host.endpoint.consume_replies(usize::MAX);
        replies
    };
    let extend = |operation_id, text| {
        let edit = Edit::Extend { base_operation_id: "1", fragment: Content::plain(text) };
        Message::Operation(Operation { operation_id, context_id: "context-1", block_id: "a", edit })
    };
    assert_eq!(handle(Message::ContextOpen { request_id: "open" })[0]["context_id"], "context-1");
    assert_eq!(handle(extend("2", ""))[0]["body"]["code"], "invalid_message");
    assert!(handle(extend("", "?")).is_empty());
    assert!(handle(extend("3", "!")).is_empty());
    assert_eq!(host.text(), "hello!");
    assert_eq!(host.diagnostics(), [Diagnostic::InvalidMessage, Diagnostic::MissingId]);
}

#[test]
fn a_million_operations_over_many_contexts_run_in_4_kib() {
    let mut endpoint = Endpoint::new(
        Buffers { message: [0; 512], session: [0; 4096], replies: [0; 512] },
        Limits::FIRMWARE,
    );
    let (mut scanner, mut buffer) = (Scanner::new(), [0; 512]);
    let mut send = |message: Message<'_>| {
        let len = message.encode(1, &mut buffer).unwrap();
        assert_eq!(scanner.feed(&buffer[..len], &mut endpoint.sink(&mut ()).unwrap()), len);
        let replies = messages(endpoint.replies());
        endpoint.consume_replies(usize::MAX);
        replies.first().map(|reply| reply["body"].clone())
    };
    let (mut operations, text) = (0, Content::plain("x"));
    // Four Contexts are open at a time, and each gets 1,000 Operations on 250 Blocks.
    for first in (1..=1000).step_by(4) {
        let names = [0, 1, 2, 3].map(|offset| format!("context-{}", first + offset));
        for name in &names {
            assert_eq!(
                send(Message::ContextOpen { request_id: name }),
                Some(json!({"outcome": "opened"}))
            );
        }
        for step in 0..1000 {
            let [id, base] = [step + 1, step].map(|number| format!("op-{number}"));
            let (base_operation_id, block_id) = (&*base, &*format!("block-{}", step / 4));
            let edit = match step % 4 {
                0 => Edit::Append { lifecycle: Lifecycle::Mutable, content: text },
                1 => Edit::Extend { base_operation_id, fragment: text },
                2 => Edit::ReplaceSuffix { base_operation_id, retain: 1, replacement: text },
                _ => Edit::Seal,
            };
            for context_id in &names {
                let operation = Operation { operation_id: &id, context_id, block_id, edit };
                assert_eq!(send(Message::Operation(operation)), None);
                operations += 1;
            }
        }
        for context_id in &names {
            let again =
                Operation { operation_id: "op-500", context_id, block_id: "b", edit: Edit::Seal };
            assert_eq!(
                send(Message::Operation(again)),
                Some(json!({"code": "operation_id_reused"}))
            );
            let close =
                Message::ContextClose { request_id: &format!("end {context_id}"), context_id };
            assert_eq!(send(close), Some(json!({"outcome": "closed"})));
        }
    }
    assert_eq!(operations, 1_000_000);
}
