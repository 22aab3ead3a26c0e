//! A terminal, and an application that sends it Operations.

use glasstty::history::History;
use glasstty::protocol::{
    Content, ContentSupport, ContextId, ContextState, Decoder, Edit, Endpoint, ErrorCode,
    Lifecycle, Message, Operation,
};
use glasstty::scanner::{Flow, Scanner};
use glasstty::screen::{Options, Screen, Size};
use glasstty::storage::CappedVec;
use glasstty::terminal::{HeapTerminal, Terminal, TextPosition};
use serde_json::{Value, json};

use super::endpoint;
use crate::models::content;

/// A terminal with two open Contexts. Blocks whose names start with `x` are in the second.
#[derive(Clone)]
pub struct Rig {
    pub terminal: HeapTerminal,
    pub read_size: usize,
    pub operations: usize,
    /// Each Block's name and content state.
    pub states: std::collections::HashMap<String, String>,
}

impl Rig {
    pub fn new(rows: u16, columns: u16) -> Self {
        Self::with(Size::new(rows, columns), Options::XTERM, 1000, 1 << 24).with_index(true)
    }

    pub fn with(size: Size, options: Options, history_rows: usize, block_bytes: usize) -> Self {
        let screen = Screen::on_heap(size, options.with_query_answers());
        let history = History::new(CappedVec::new(1 << 20), history_rows);
        let terminal = Terminal::with_blocks(
            screen,
            history,
            Endpoint::on_heap(),
            CappedVec::new(block_bytes),
        )
        .with_content_support(ContentSupport::ALL);
        let mut rig =
            Self { terminal, read_size: usize::MAX, operations: 0, states: Default::default() };
        for request_id in ["1", "2"] {
            rig.print(frames(&Message::ContextOpen { request_id }));
        }
        rig
    }

    /// With an index of rows or without one, which must make no difference.
    pub fn with_index(self, has_index: bool) -> Self {
        Self {
            terminal: if has_index { self.terminal.with_index() } else { self.terminal },
            ..self
        }
    }

    /// Returns the replies.
    pub fn print(&mut self, output: impl AsRef<[u8]>) -> Vec<u8> {
        let mut replies = Vec::new();
        for mut read in output.as_ref().chunks(self.read_size) {
            while !read.is_empty() {
                read = &read[self.terminal.feed(read).unwrap()..];
                while let Some(&byte) = self.terminal.replies().first() {
                    replies.push(byte);
                    self.terminal.consume_replies(1);
                }
            }
        }
        replies
    }

    pub fn operate(&mut self, block_id: &str, edit: Edit<'_>) -> Result<(), ErrorCode> {
        self.send(block_id, |operation_id, context| {
            let context_id = &format!("context-{context}");
            frames(&Message::Operation(Operation { operation_id, context_id, block_id, edit }))
        })
    }

    /// The body lacks the Block's id, and any base.
    pub fn operate_json(
        &mut self,
        block_id: &str,
        kind: &str,
        mut body: Value,
    ) -> Result<(), ErrorCode> {
        body["block_id"] = json!(block_id);
        if ["extend", "replace_suffix"].contains(&kind) {
            body["base_operation_id"] =
                json!(self.states.get(block_id).map_or("0", String::as_str));
        }
        self.send(block_id, |id, context| {
            endpoint::frames(
                endpoint::within(context, endpoint::operation(kind, id, body))
                    .to_string()
                    .as_bytes(),
            )
        })
    }

    pub fn append_content(
        &mut self,
        block: &str,
        content: &content::Content,
    ) -> Result<(), ErrorCode> {
        self.operate_json(
            block,
            "append",
            json!({"lifecycle": "mutable", "content": content.json(3)}),
        )
    }

    pub fn update_content(
        &mut self,
        block: &str,
        content: &content::Content,
    ) -> Result<(), ErrorCode> {
        self.operate_json(block, "update", json!({"content": content.json(3)}))
    }

    /// An Extend, or with `retain` a ReplaceSuffix.
    pub fn edit_content(
        &mut self,
        block: &str,
        retain: Option<usize>,
        more: &content::Content,
    ) -> Result<(), ErrorCode> {
        match retain {
            None => self.operate_json(block, "extend", json!({"fragment": more.data(3)})),
            Some(retain) => self.operate_json(
                block,
                "replace_suffix",
                json!({"retain": retain, "replacement": more.data(3)}),
            ),
        }
    }

    /// `frames` gets the Operation's id and its Context's number.
    fn send(
        &mut self,
        block_id: &str,
        frames: impl FnOnce(&str, u64) -> Vec<u8>,
    ) -> Result<(), ErrorCode> {
        self.operations += 1;
        let operation_id = &self.operations.to_string();
        let replies =
            self.print(frames(operation_id, if block_id.starts_with('x') { 2 } else { 1 }));
        let mut result = Ok(());
        let mut decoder = Decoder::new([0; 256]);
        let mut sink = decoder.sink(|reply| {
            let Ok(Message::OperationError { failure, .. }) = reply else { panic!("{reply:?}") };
            result = Err(failure.code);
            Flow::Continue
        });
        Scanner::new().feed(&replies, &mut sink);
        drop(sink);
        result.inspect(|()| _ = self.states.insert(block_id.into(), operation_id.into()))
    }

    pub fn append(&mut self, block: &str, text: &str) -> Result<(), ErrorCode> {
        self.operate(
            block,
            Edit::Append { lifecycle: Lifecycle::Mutable, content: Content::plain(text) },
        )
    }

    pub fn update(&mut self, block: &str, text: &str) -> Result<(), ErrorCode> {
        self.operate(block, Edit::Update { content: Content::plain(text) })
    }

    pub fn extend(&mut self, block: &str, text: &str) -> Result<(), ErrorCode> {
        let base_operation_id = &self.states.get(block).cloned().unwrap_or("0".into());
        self.operate(block, Edit::Extend { base_operation_id, fragment: Content::plain(text) })
    }

    pub fn replace(&mut self, block: &str, retain: usize, text: &str) -> Result<(), ErrorCode> {
        let base_operation_id = &self.states.get(block).cloned().unwrap_or("0".into());
        self.operate(
            block,
            Edit::ReplaceSuffix {
                base_operation_id,
                retain: retain as u64,
                replacement: Content::plain(text),
            },
        )
    }

    pub fn text(&self) -> String {
        self.terminal.text(TextPosition::START, TextPosition::END).to_string()
    }

    pub fn viewport(&self) -> Vec<String> {
        self.terminal.viewport().map(|row| row.to_string()).collect()
    }

    pub fn open_contexts(&self) -> [bool; 2] {
        let state = |name| self.terminal.context_state(ContextId::from_name(name).unwrap());
        ["context-1", "context-2"].map(|name| state(name) == Some(ContextState::Open))
    }
}

pub fn frames(message: &Message<'_>) -> Vec<u8> {
    let text =
        if let Message::Operation(operation) = message { operation.edit.content() } else { None };
    let mut buffer = vec![0; 512 + 9 * text.map_or(0, |text| text.as_plain().unwrap().len())];
    let len = message.encode(1, &mut buffer).unwrap();
    buffer.truncate(len);
    buffer
}
