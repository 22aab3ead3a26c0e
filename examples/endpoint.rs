//! A terminal's side of the Block protocol in fixed memory, sharing one pass with the metrics.
//!
//! `cargo run --example endpoint`

use std::error::Error;

use glasstty::metrics::Metrics;
use glasstty::protocol::{
    Buffers, Content, Edit, Endpoint, Lifecycle, Limits, Message, Operation, Store,
};
use glasstty::scanner::Scanner;

const LIMITS: Limits = Limits::FIRMWARE;

fn main() -> Result<(), Box<dyn Error>> {
    let mut scanner = Scanner::new();
    let mut metrics = Metrics::new([]);
    let mut endpoint = Endpoint::new(
        Buffers { message: [0; 1024], session: [0; LIMITS.session_bytes(4)], replies: [0; 320] },
        LIMITS,
    );
    let mut store = Store::new([0; 2048]);

    for mut read in application_output()?.chunks(64) {
        while !read.is_empty() {
            let consumed = scanner.feed(read, &mut (&mut metrics, endpoint.sink(&mut store)?));
            read = &read[consumed..];
            // A terminal writes these bytes to the application's input.
            let replies = endpoint.replies();
            if !replies.is_empty() {
                println!("reply: {}", replies.escape_ascii());
                endpoint.consume_replies(replies.len());
            }
        }
    }
    scanner.finish(&mut (&mut metrics, endpoint.sink(&mut store)?));

    for block in store.contexts().flat_map(|context| context.blocks()) {
        let text = block.text().ok_or("the Block is not plain text")?;
        println!("Block {} ({}): {text}", block.id(), block.lifecycle());
    }
    println!("{} bytes, {} frames", metrics.report().bytes, metrics.report().sequences.osc);
    Ok(())
}

/// What an application prints to append a Block, and to revise it after other output.
fn application_output() -> Result<Vec<u8>, Box<dyn Error>> {
    let operation = |operation_id, edit| {
        Message::Operation(Operation {
            operation_id,
            context_id: "context-1",
            block_id: "status",
            edit,
        })
    };
    let (content, replacement) = (Content::plain("Build: running"), Content::plain("passed"));
    let messages = [
        Message::ContextOpen { request_id: "demo-1" },
        operation("1", Edit::Append { lifecycle: Lifecycle::Mutable, content }),
        operation("2", Edit::ReplaceSuffix { base_operation_id: "1", retain: 7, replacement }),
    ];
    let (mut output, mut frames) = (Vec::new(), [0; 512]);
    for (frame_id, message) in (1..).zip(messages) {
        let len = message.encode(frame_id, &mut frames)?;
        output.extend_from_slice(&frames[..len]);
        output.extend_from_slice(b"ordinary output\r\n");
    }
    Ok(output)
}
