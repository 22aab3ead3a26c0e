//! Writes the protocol's frames, for JSON that the core would refuse to write too.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

pub fn frames(json: &str) -> String {
    let frame = |(index, piece): (usize, &[u8])| {
        let more = u8::from((index + 1) * 3072 < json.len());
        format!("\x1b]9002;1;1;{index};{more};{}\x1b\\", STANDARD.encode(piece))
    };
    json.as_bytes().chunks(3072).enumerate().map(frame).collect()
}

pub fn request(kind: &str, id: usize, body: &str) -> String {
    frames(&format!(r#"{{"version":1,"kind":"{kind}","request_id":"r{id}","body":{body}}}"#))
}

/// A stream that opens a Context and edits its Blocks.
pub struct Application {
    pub stream: String,
    pub id_of: fn(usize) -> String,
    operations: usize,
}

impl Application {
    pub fn new() -> Self {
        Self { stream: request("context.open", 0, "{}"), id_of: |n| n.to_string(), operations: 0 }
    }

    pub fn append(&mut self, block: usize, text: &str) {
        self.append_as(block, "text/plain", text.into());
    }

    pub fn append_as(&mut self, block: usize, content_type: &str, data: Value) {
        let content = json!({"type": content_type, "data": data});
        self.send("append", block, json!({"lifecycle": "mutable", "content": content}));
    }

    pub fn update(&mut self, block: usize, text: &str) {
        self.send("update", block, json!({"content": {"type": "text/plain", "data": text}}));
    }

    /// Like the next, for the Block of the Operation before.
    pub fn extend(&mut self, block: usize, data: impl Into<Value>) {
        let body = json!({"base_operation_id": self.last_id(), "fragment": data.into()});
        self.send("extend", block, body);
    }

    pub fn replace_suffix(&mut self, block: usize, retain: usize, data: impl Into<Value>) {
        let body = json!({"base_operation_id": self.last_id(), "retain": retain, "replacement": data.into()});
        self.send("replace_suffix", block, body);
    }

    fn last_id(&self) -> String {
        (self.id_of)(self.operations)
    }

    fn send(&mut self, kind: &str, block: usize, mut body: Value) {
        self.operations += 1;
        body["block_id"] = block.to_string().into();
        let (kind, id) = (format!("block.{kind}"), self.last_id());
        let message = json!({"version": 1, "kind": kind, "operation_id": id, "context_id": "context-1", "body": body});
        self.stream += &frames(&message.to_string());
    }
}
