//! A host for the tests, and shorthand for the Messages that an application sends it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glasstty::protocol::{
    Adapter, AdapterError, Buffers, Change, ContentSupport, ContextId, ContextState, Diagnostic,
    Endpoint, Limits, Store,
};
use glasstty::scanner::Scanner;
use glasstty::storage::Storage;
use serde_json::{Value, json};

/// Fixed storage, full of garbage to begin with.
pub struct Fixed(Vec<u8>);

pub fn fixed(len: usize) -> Fixed {
    Fixed(vec![0xA5; len])
}

impl Storage for Fixed {
    fn slice(&self) -> &[u8] {
        &self.0
    }

    fn slice_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

/// An adapter that takes notes, and fails when told to.
#[derive(Default)]
pub struct Log {
    pub calls: Vec<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub refuse_next: Option<AdapterError>,
    pub fail_accept: bool,
}

impl Adapter for Log {
    fn content_support(&self) -> ContentSupport {
        ContentSupport::ALL
    }

    fn prepare_context(&mut self, _: ContextId) -> Result<(), AdapterError> {
        self.refuse_next.take().map_or(Ok(()), Err)
    }

    fn context_changed(&mut self, context: ContextId, state: ContextState) {
        self.calls.push(format!("{context} {state}"));
    }

    fn prepare(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        self.calls.push(format!("prepare {}", change.operation().operation_id));
        self.refuse_next.take().map_or(Ok(()), Err)
    }

    fn accept(&mut self, change: &Change<'_>) -> Result<(), AdapterError> {
        self.calls.push(format!(
            "accept {} on {}",
            change.operation().operation_id,
            change.serial()
        ));
        if self.fail_accept { Err(AdapterError::Failed) } else { Ok(()) }
    }

    fn diagnostic(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}

pub struct Host {
    pub scanner: Scanner,
    pub endpoint: Endpoint<Fixed>,
    pub adapter: (Store<Fixed>, Log),
    /// Of the last Message that [`send`](Self::send) sent. An application that restarts begins at 0 again.
    pub frame_id: u32,
}

/// The bytes of each storage.
pub struct Sizes {
    pub message: usize,
    pub session: usize,
    pub replies: usize,
    pub store: usize,
}

pub const ROOMY: Sizes =
    Sizes { message: 1 << 16, session: 1 << 19, replies: 8192, store: 1 << 17 };

impl Host {
    pub fn new(sizes: Sizes, limits: Limits) -> Self {
        Self {
            scanner: Scanner::new(),
            endpoint: Endpoint::new(
                Buffers {
                    message: fixed(sizes.message),
                    session: fixed(sizes.session),
                    replies: fixed(sizes.replies),
                },
                limits,
            ),
            adapter: (Store::new(fixed(sizes.store)), Log::default()),
            frame_id: 0,
        }
    }

    pub fn with_content_support(mut self, support: ContentSupport) -> Self {
        self.adapter.0 = self.adapter.0.with_content_support(support);
        self
    }

    /// A host with `context-1` open, and in it the mutable Block `a`, "hello", from Operation `1`.
    pub fn with_block(sizes: Sizes, limits: Limits) -> Self {
        let mut host = Self::new(sizes, limits);
        assert_eq!(host.send(open("open")), "context-1");
        assert_eq!(host.send(append("1", "a", "hello")), "");
        host.adapter.1.calls.clear();
        host
    }

    pub fn roomy() -> Self {
        Self::with_block(ROOMY, Limits::HOST)
    }

    /// Feeds all of `input`, and returns the bytes of the replies.
    pub fn feed(&mut self, mut input: &[u8]) -> Vec<u8> {
        let mut sent = Vec::new();
        while !input.is_empty() {
            let consumed =
                self.scanner.feed(input, &mut self.endpoint.sink(&mut self.adapter).unwrap());
            input = &input[consumed..];
            sent.extend(self.endpoint.replies());
            self.endpoint.consume_replies(self.endpoint.replies().len());
        }
        sent
    }

    pub fn finish(&mut self) {
        self.scanner.finish(&mut self.endpoint.sink(&mut self.adapter).unwrap());
    }

    /// Sends JSON, and returns the reply's error code, new Context or outcome; nothing if none came.
    pub fn send(&mut self, json: impl ToString) -> String {
        self.frame_id += 1;
        let replies =
            messages(&self.feed(&frames_with_id(self.frame_id, json.to_string().as_bytes())));
        assert!(replies.len() <= 1);
        let Some(reply) = replies.first() else { return String::new() };
        let body = &reply["body"];
        let opened =
            if body["outcome"] == "opened" { &reply["context_id"] } else { &body["outcome"] };
        [&body["code"], &body["error"]["code"], opened]
            .into_iter()
            .find_map(Value::as_str)
            .unwrap()
            .into()
    }

    pub fn diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.adapter.1.diagnostics)
    }

    /// The store, shaped as in the vectors.
    pub fn contexts(&self) -> Value {
        let contexts = self.adapter.0.contexts().map(|context| {
            let blocks = context.blocks().map(|block| {
                let data: Value = block.json().to_string().parse().unwrap();
                assert_eq!(block.text().map(|text| text.to_string()).as_deref(), data.as_str());
                let content = json!({"type": block.content_type(), "data": data});
                json!({"id": block.id().to_string(), "lifecycle": block.lifecycle().as_str(), "content": content})
            });
            json!({"id": context.id().to_string(), "state": context.state().to_string(), "blocks": Value::from_iter(blocks)})
        });
        contexts.collect()
    }

    /// The text of the first Block.
    pub fn text(&self) -> Value {
        self.contexts()[0]["blocks"][0]["content"]["data"].clone()
    }
}

pub fn frame(id: u32, index: usize, more: bool, piece: &[u8]) -> Vec<u8> {
    format!("\x1b]9002;1;{id};{index};{};{}\x1b\\", u8::from(more), STANDARD.encode(piece)).into()
}

pub fn frames(json: &[u8]) -> Vec<u8> {
    frames_with_id(1, json)
}

fn frames_with_id(id: u32, json: &[u8]) -> Vec<u8> {
    let pieces = json.chunks(3072).enumerate();
    pieces
        .flat_map(|(index, piece)| frame(id, index, (index + 1) * 3072 < json.len(), piece))
        .collect()
}

pub fn messages(frames: &[u8]) -> Vec<Value> {
    let texts = crate::oracles::frames::assemble(frames).into_iter();
    texts.map(|json| serde_json::from_slice(&json.unwrap()).unwrap()).collect()
}

/// Without members that have their default value, and with equal neighbouring spans as one.
pub fn normalized(value: &Value) -> Value {
    match value {
        Value::Object(members) => {
            let defaults = [json!(false), json!("default"), json!({})];
            let is_default = |(name, value): &(String, Value)| match name.as_str() {
                "wrap" => value == "word",
                "continuation" => *value == json!([]),
                "text" | "data" | "id" => false,
                _ => defaults.contains(value),
            };
            let members = members.iter().map(|(name, value)| (name.clone(), normalized(value)));
            Value::Object(members.filter(|member| !is_default(member)).collect())
        }
        Value::Array(items) => {
            let mut merged = Vec::<Value>::new();
            for item in items.iter().map(normalized) {
                match (merged.last_mut(), item["text"].as_str()) {
                    (Some(last), Some(text)) if last["style"] == item["style"] => {
                        last["text"] = json!(last["text"].as_str().unwrap().to_owned() + text)
                    }
                    _ => merged.push(item),
                }
            }
            merged.into()
        }
        Value::Number(number) => json!(number.as_f64().unwrap() as u64),
        _ => value.clone(),
    }
}

pub fn plain(text: &str) -> Value {
    json!({"type": "text/plain", "data": text})
}

pub fn query(id: &str) -> Value {
    json!({"version": 1, "kind": "capability.query", "request_id": id, "body": {}})
}

pub fn open(id: &str) -> Value {
    json!({"version": 1, "kind": "context.open", "request_id": id, "body": {}})
}

pub fn close(id: &str, context: u64) -> Value {
    within(context, json!({"version": 1, "kind": "context.close", "request_id": id, "body": {}}))
}

pub fn within(context: u64, mut message: Value) -> Value {
    message["context_id"] = format!("context-{context}").into();
    message
}

pub fn operation(kind: &str, id: &str, body: Value) -> Value {
    within(
        1,
        json!({"version": 1, "kind": format!("block.{kind}"), "operation_id": id, "body": body}),
    )
}

pub fn append(id: &str, block: &str, text: &str) -> Value {
    operation(
        "append",
        id,
        json!({"block_id": block, "lifecycle": "mutable", "content": plain(text)}),
    )
}

pub fn update(id: &str, block: &str, text: &str) -> Value {
    operation("update", id, json!({"block_id": block, "content": plain(text)}))
}

pub fn extend(id: &str, block: &str, base: &str, text: &str) -> Value {
    operation("extend", id, json!({"block_id": block, "base_operation_id": base, "fragment": text}))
}

pub fn replace_suffix(id: &str, block: &str, base: &str, retain: usize, text: &str) -> Value {
    let body = json!({"block_id": block, "base_operation_id": base, "retain": retain, "replacement": text});
    operation("replace_suffix", id, body)
}

pub fn seal(id: &str, block: &str) -> Value {
    operation("seal", id, json!({"block_id": block}))
}
