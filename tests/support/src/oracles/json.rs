//! Strict JSON and the schemas on top of serde_json, beside the core's reader.

use std::fmt;

use glasstty::protocol::{self, ContentSupport, Diagnostic, Message};
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use crate::rigs::endpoint::{Host, Sizes};

/// Asserts that the reader accepts exactly what it should, and that a Message keeps its value.
/// Returns whether `json` is a valid Message.
pub fn check(json: &[u8]) -> bool {
    use Diagnostic::{DuplicateMember, InvalidJson, InvalidUtf8, JsonTooDeep, JsonTooWide};
    let mut scratch = json.to_vec();
    let decoded = Message::decode(&mut scratch);
    let value = match strict(json) {
        // JSON sets no limit on numbers, but serde_json does.
        Err(error) if error.to_string().starts_with("number out of range") => return false,
        value => value.ok().filter(Value::is_object),
    };
    let refused = matches!(
        decoded,
        Err(InvalidUtf8 | InvalidJson | DuplicateMember | JsonTooDeep | JsonTooWide)
    );
    assert_eq!(refused, value.is_none(), "{decoded:?} for {}", json.escape_ascii());
    // serde_json rounds fractions and exponents, so it cannot say which of those are whole.
    let is_exact = |value: &Value| !value["version"].is_f64() && !value["body"]["retain"].is_f64();
    if let Some(value) = value.filter(is_exact) {
        assert_eq!(decoded.is_ok(), is_message(&value), "{decoded:?} for {value}");
        if let Ok(message) = decoded {
            let mut written = vec![0; json.len()];
            let len = message.encode_json(&mut written).unwrap();
            assert_eq!(strict(&written[..len]).unwrap(), value);
            // A longer id gets no reply at all.
            let fits = |id: &&str| value[id].as_str().is_some_and(|id| id.len() <= 64);
            if let (Message::Operation(_), ..=1000) = (message, json.len())
                && ["operation_id", "context_id"].iter().all(fits)
            {
                let host = Host::new(
                    Sizes { message: 1024, session: 4096, replies: 4096, store: 0 },
                    protocol::Limits::FIRMWARE,
                );
                let reply = host.with_content_support(ContentSupport::ALL).send(&value);
                assert_eq!(
                    reply != "invalid_message",
                    has_schema_of_its_type(&value["body"]),
                    "{value}"
                );
            }
        }
    }
    decoded.is_ok()
}

fn strict(json: &[u8]) -> serde_json::Result<Value> {
    Limits { depth: 0, names: 0 }.deserialize(&mut serde_json::Deserializer::from_slice(json))?;
    serde_json::from_slice(json)
}

/// Refuses duplicate names, and passing the limits; the fields count what is open around a value.
#[derive(Clone, Copy)]
struct Limits {
    depth: usize,
    names: usize,
}

impl Limits {
    fn inside<E: Error>(self, names: usize) -> Result<Self, E> {
        let inner = Self { depth: self.depth + 1, names: self.names + names };
        if inner.depth > 32 || inner.names > 128 {
            Err(E::custom("past a limit"))
        } else {
            Ok(inner)
        }
    }
}

impl<'de> DeserializeSeed<'de> for Limits {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! accept {
    ($($method:ident($($type:ty)?))*) => {
        $(fn $method<E>(self $(, _: $type)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> Visitor<'de> for Limits {
    type Value = ();

    accept!(visit_unit() visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_f64(f64) visit_str(&str));

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut elements: A) -> Result<(), A::Error> {
        while elements.next_element_seed(self.inside(0)?)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        self.inside(0)?;
        let mut names = std::collections::HashSet::<String>::new();
        while let Some(name) = members.next_key()? {
            if !names.insert(name) {
                return Err(Error::custom("duplicate name"));
            }
            members.next_value_seed(self.inside(names.len())?)?;
        }
        Ok(())
    }
}

const SHARED_CODES: &str = "invalid_message context_not_open resource_exhausted internal_error";
const OPERATION_CODES: &str = "operation_id_reused block_id_reused block_not_found block_sealed \
    unsupported_content_type invalid_content content_state_mismatch invalid_content_boundary";

fn is_message(message: &Value) -> bool {
    let body = &message["body"];
    let failed = has(body, "outcome error")
        && body["outcome"] == "error"
        && is_failure(&body["error"], "request_id_conflict");
    let is = |outcome: &str| has(body, "outcome") && body["outcome"] == outcome;
    let (request, close, operation) =
        ("request_id", "request_id context_id", "operation_id context_id");
    let (ids, body_is_valid) = match message["kind"].as_str().unwrap_or("") {
        "capability.query" | "context.open" => (request, has(body, "")),
        "context.close" => (close, has(body, "")),
        "capability.response" => (request, failed || is("unsupported") || is_supported(body)),
        "context.open.response" if failed => (request, true),
        "context.open.response" => (close, is("opened")),
        "context.close.response" => (close, failed || is("closed")),
        "protocol.error" => (operation, is_failure(body, OPERATION_CODES)),
        kind => (operation, is_id(&body["block_id"]) && is_edit(kind, body)),
    };
    body_is_valid
        && message["version"] == 1
        && has(message, &format!("version kind body {ids}"))
        && ids.split(' ').all(|id| is_id(&message[id]))
}

fn is_edit(kind: &str, body: &Value) -> bool {
    let content = &body["content"];
    let has_content = has(content, "type data")
        && is_id(&content["type"])
        && (content["data"].is_string()
            || (content["type"] != "text/plain" && !content["data"].is_null()));
    let is_part =
        |part: &Value| part.is_string() || is_list_of(part, is_span) || is_list_of(part, is_line);
    let has_base = is_id(&body["base_operation_id"]);
    match kind {
        "block.append" => {
            let lifecycle = body["lifecycle"] == "mutable" || body["lifecycle"] == "sealed";
            has(body, "block_id lifecycle content") && lifecycle && has_content
        }
        "block.update" => has(body, "block_id content") && has_content,
        "block.extend" => {
            let is_empty =
                body["fragment"] == "" || body["fragment"].as_array().is_some_and(Vec::is_empty);
            has(body, "block_id base_operation_id fragment")
                && has_base
                && is_part(&body["fragment"])
                && !is_empty
        }
        "block.replace_suffix" => {
            has(body, "block_id base_operation_id retain replacement")
                && has_base
                && body["retain"].as_u64().is_some_and(|retain| retain < 1 << 53)
                && is_part(&body["replacement"])
        }
        _ => kind == "block.seal" && has(body, "block_id"),
    }
}

/// The reader leaves this to an endpoint that lists optional types.
fn has_schema_of_its_type(body: &Value) -> bool {
    match body["content"]["type"].as_str() {
        Some("text/styled") => is_list_of(&body["content"]["data"], is_span),
        Some("text/lines") => is_list_of(&body["content"]["data"], is_line),
        _ => true,
    }
}

fn is_list_of(list: &Value, is_item: fn(&Value) -> bool) -> bool {
    list.as_array().is_some_and(|items| items.iter().all(is_item))
}

fn is_span(span: &Value) -> bool {
    span["text"].is_string()
        && (has(span, "text") || (has(span, "text style") && span["style"].is_object()))
}

fn is_line(line: &Value) -> bool {
    let is_member = |(name, value): (&String, &Value)| match name.as_str() {
        "spans" | "continuation" => is_list_of(value, is_span),
        "wrap" => value.is_string(),
        _ => name == "fill" && value.is_boolean(),
    };
    line.as_object()
        .is_some_and(|members| members.contains_key("spans") && members.iter().all(is_member))
}

fn is_supported(body: &Value) -> bool {
    let is_list = |types: &Vec<Value>| {
        let is_unique = |name| types.iter().filter(|&other| other == name).count() == 1;
        types.len() <= 128
            && types.iter().all(|name| is_id(name) && name != "text/plain" && is_unique(name))
    };
    has(body, "outcome optional_content_types")
        && body["outcome"] == "supported"
        && body["optional_content_types"].as_array().is_some_and(is_list)
}

fn is_failure(failure: &Value, own_codes: &str) -> bool {
    (has(failure, "code") || (has(failure, "code message") && failure["message"].is_string()))
        && SHARED_CODES.split(' ').chain(own_codes.split(' ')).any(|code| failure["code"] == code)
}

/// Whether `value` is an object with exactly these members.
fn has(value: &Value, names: &str) -> bool {
    let mut names = names.split_whitespace();
    value.as_object().is_some_and(|object| {
        object.len() == names.clone().count() && names.all(|name| object.contains_key(name))
    })
}

fn is_id(value: &Value) -> bool {
    value.as_str().is_some_and(|id| !id.is_empty())
}
