//! A naive session that the endpoint and the store must agree with.

use std::collections::HashSet;

use glasstty::protocol::{ContentSupport, ContextId, ContextState, Limits};
use serde_json::{Value, json};

use super::content::Content;
use crate::rigs::endpoint::*;

struct Block {
    id: String,
    sealed: bool,
    content: Content,
    state: String,
}

struct Context {
    state: ContextState,
    /// The step that opened it, or last sent it an Operation.
    last_used: usize,
    operation_ids: HashSet<String>,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: u8,
    pub context: usize,
    pub id: String,
    pub block: String,
    pub stale: bool,
    pub retain: usize,
    /// Below 3 it is the content's type. Otherwise a Block keeps its own.
    pub content_kind: usize,
    pub text: String,
}

/// `tight` is the mutable Blocks that the session has room for, and the bytes of the store.
pub fn check(steps: Vec<Step>, tight: Option<(usize, usize)>) {
    let mut limits = Limits::FIRMWARE;
    limits.open_contexts = if tight.is_some() { 3 } else { 100 };
    limits.invalidated_contexts = 100;
    let sizes = tight.map_or(ROOMY, |(blocks, store)| Sizes {
        session: limits.session_bytes(blocks),
        store,
        ..ROOMY
    });
    let (mut host, mut contexts) =
        (Host::new(sizes, limits).with_content_support(ContentSupport::ALL), Vec::<Context>::new());
    for (request, step) in steps.into_iter().enumerate() {
        let index = contexts.len().saturating_sub(1 + step.context);
        if contexts.is_empty() || step.kind == 39 {
            if host.send(open(&request.to_string())) != "resource_exhausted" {
                let by_age = idlest_first(&contexts);
                if by_age.len() == usize::from(limits.open_contexts) {
                    contexts[by_age[0]].state = ContextState::Invalidated;
                }
                contexts.push(Context {
                    state: ContextState::Open,
                    last_used: request,
                    operation_ids: HashSet::new(),
                    blocks: Vec::new(),
                });
            }
        } else if step.kind == 37 && step.context == 2 {
            host.feed(b"\x1bc");
            for index in idlest_first(&contexts) {
                contexts[index].state = ContextState::Invalidated;
            }
        } else if step.kind == 38 && step.context == 2 {
            let reply = host.send(close(&request.to_string(), index as u64 + 1));
            if contexts[index].state == ContextState::Invalidated {
                assert_eq!(reply, "context_not_open");
            } else {
                assert_eq!(reply, "closed");
                contexts[index].state = ContextState::Closed;
            }
        } else {
            let roomy = tight.is_none();
            operate(&mut host, index as u64 + 1, &mut contexts[index], (request, step), roomy);
            if tight.is_some() {
                follow_given_up(&host, &mut contexts, index);
            }
        }
        if request % 16 == 0 {
            assert_eq!(host.contexts(), snapshot(&contexts));
        }
    }
    assert_eq!(host.contexts(), snapshot(&contexts));
    assert_eq!(host.diagnostics(), []);
}

/// The indices of the open Contexts.
fn idlest_first(contexts: &[Context]) -> Vec<usize> {
    let mut open = Vec::from_iter(
        (0..contexts.len()).filter(|&index| contexts[index].state == ContextState::Open),
    );
    open.sort_by_key(|&index| contexts[index].last_used);
    open
}

/// How many Contexts go to make room for an Operation is the endpoint's choice, but they must be the
/// idlest of the others that have had one.
fn follow_given_up(host: &Host, contexts: &mut [Context], needy: usize) {
    for index in idlest_first(contexts) {
        if index != needy && !contexts[index].operation_ids.is_empty() {
            let id = ContextId::from_name(&format!("context-{}", index + 1)).unwrap();
            if host.endpoint.context_state(id) == Some(ContextState::Open) {
                return;
            }
            contexts[index].state = ContextState::Invalidated;
        }
    }
}

/// Sends one Operation, and follows it in the model unless storage ran out.
fn operate(
    host: &mut Host,
    number: u64,
    context: &mut Context,
    (now, step): (usize, Step),
    roomy: bool,
) {
    let Step { kind, id, block: block_id, retain, text, .. } = step;
    let block = context.blocks.iter_mut().find(|block| block.id == block_id);
    let none = Content::Plain(String::new());
    let (old, state) =
        block.as_ref().map_or((&none, "none"), |block| (&block.content, &block.state));
    let new =
        Content::spell(if step.content_kind < 3 { step.content_kind } else { old.kind() }, &text);
    let (base, len) = (if step.stale { "stale" } else { state }, old.letters().len());
    let (mut message, content) = match kind {
        0..10 => (append(&id, &block_id, ""), Some(new.clone())),
        10..15 => (update(&id, &block_id, ""), Some(new.clone())),
        15..25 if new.is_empty() => return,
        15..25 => (extend(&id, &block_id, base, ""), old.edited(len, &new)),
        25..35 => (replace_suffix(&id, &block_id, base, retain, ""), old.edited(retain, &new)),
        _ => (seal(&id, &block_id), Some(old.clone())),
    };
    for (name, value) in message["body"].as_object_mut().unwrap() {
        match name.as_str() {
            "content" => *value = new.json(3),
            "fragment" | "replacement" => *value = new.data(3),
            _ => {}
        }
    }
    let expected = match (kind, &block) {
        _ if context.state != ContextState::Open => "context_not_open",
        _ if !context.operation_ids.insert(id.clone()) => "operation_id_reused",
        (0..10, Some(_)) => "block_id_reused",
        (10.., None) => "block_not_found",
        (_, Some(block)) if block.sealed => "block_sealed",
        (15..35, _) if step.stale => "content_state_mismatch",
        (25..35, _) if retain >= len => "invalid_content_boundary",
        _ if content.is_none() => "invalid_content",
        _ => "",
    };
    let reply = host.send(within(number, message));
    context.last_used = now;
    if !roomy && reply == "resource_exhausted" {
        return;
    }
    assert_eq!(reply, expected);
    let Some(content) = content else { return };
    let changed = Block { id: block_id, sealed: kind >= 35, content, state: id };
    match (expected, block) {
        ("", Some(block)) => *block = changed,
        ("", None) => context.blocks.push(changed),
        _ => {}
    }
}

fn snapshot(contexts: &[Context]) -> Value {
    let contexts = contexts.iter().zip(1..).map(|(context, number)| {
        let blocks = context.blocks.iter().map(|block| {
            let lifecycle = if block.sealed || context.state == ContextState::Closed { "sealed" } else { "mutable" };
            json!({"id": block.id, "lifecycle": lifecycle, "content": block.content.json(usize::MAX)})
        });
        let state = context.state.to_string();
        json!({"id": format!("context-{number}"), "state": state, "blocks": Value::from_iter(blocks)})
    });
    contexts.collect()
}
