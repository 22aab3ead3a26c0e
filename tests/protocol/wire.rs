//! Frames, strict JSON and the twelve Messages, in both directions.

use glasstty::protocol::{Content, Diagnostic, Edit, EncodeError, Message, Operation};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use support::oracles;
use support::rigs::endpoint::{frame, frames};

/// Every kind and every outcome, as the protocol writes them.
const MESSAGES: &str = include_str!("../vectors/messages.jsonl");

fn decode(json: &str) -> Result<(), Diagnostic> {
    Message::decode(&mut json.as_bytes().to_vec()).map(drop)
}

fn update(text: &str) -> Message<'_> {
    let edit = Edit::Update { content: Content::plain(text) };
    Message::Operation(Operation { operation_id: "1", context_id: "c", block_id: "a", edit })
}

#[test]
fn every_message_is_read_and_written_back_byte_for_byte() {
    let mut kinds = std::collections::HashSet::new();
    for json in MESSAGES.lines() {
        assert!(oracles::json::check(json.as_bytes()), "{json}");
        kinds.insert(json.split('"').nth(5).unwrap());
        let (mut scratch, mut buffer) = (json.as_bytes().to_vec(), [0; 512]);
        let len = Message::decode(&mut scratch).unwrap().encode(1, &mut buffer).unwrap();
        assert_eq!(buffer[..len], frames(json.as_bytes()), "{json}");
    }
    assert_eq!(kinds.len(), 12);
}

#[test]
fn content_types_are_compared_by_their_names() {
    let response = |types| {
        let body = format!(r#"{{"outcome":"supported","optional_content_types":{types}}}"#);
        format!(r#"{{"version":1,"kind":"capability.response","request_id":"r","body":{body}}}"#)
    };
    let [mut a, mut b, mut c] = [r#"["a/b","c"]"#, r#"[ "a\/b", "c" ]"#, r#"["a/b"]"#]
        .map(|types| response(types).into_bytes());
    let [a, b, c] = [&mut a, &mut b, &mut c].map(|json| Message::decode(json).unwrap());
    assert_eq!([a == b, a == c, c == a], [true, false, false]);
    let Message::CapabilityResponse { outcome: Ok(Some(types)), .. } = b else { panic!("{b:?}") };
    assert!(types.contains("a/b") && !types.contains("a"));
    assert_eq!(decode(&response(r#"["a","\u0061"]"#)), Err(Diagnostic::InvalidMessage));
}

#[test]
fn frames_need_no_more_buffer_than_their_size() {
    let mut buffer = vec![0; 20_000];
    for len in (0..4).chain(2930..2950).chain([6010, 9000]) {
        let text = "x".repeat(len);
        let json_len = update(&text).encode_json(&mut buffer).unwrap();
        let expected = frames(&buffer[..json_len]);
        let exact = &mut buffer[..expected.len()];
        assert_eq!(update(&text).encode(1, exact), Ok(expected.len()));
        assert_eq!(*exact, expected);
        assert_eq!(update(&text).encode(1, &mut exact[1..]), Err(EncodeError::BufferFull));
    }
}

#[test]
fn what_the_peer_would_refuse_is_not_written() {
    let mut buffer = vec![0; 2 << 20];
    assert_eq!(
        Message::ContextOpen { request_id: "" }.encode(1, &mut buffer),
        Err(EncodeError::InvalidMessage)
    );
    assert_eq!(update("").encode(0, &mut buffer), Err(EncodeError::InvalidFrameId));
    assert_eq!(update("").encode(1 << 31, &mut buffer), Err(EncodeError::InvalidFrameId));
    assert_eq!(
        update(&"x".repeat(1 << 20)).encode(1, &mut buffer),
        Err(EncodeError::MessageTooLarge)
    );
}

#[test]
fn json_is_limited_to_32_levels_and_128_open_names() {
    let nested =
        |levels: usize| format!(r#"{{"a":{}{}}}"#, "[".repeat(levels - 1), "]".repeat(levels - 1));
    assert_eq!(decode(&nested(32)), Err(Diagnostic::UnknownVersion));
    assert_eq!(decode(&nested(33)), Err(Diagnostic::JsonTooDeep));
    assert_eq!(decode(&nested(400_000)), Err(Diagnostic::JsonTooDeep));

    let object = |names: usize| {
        format!("{{{}}}", Vec::from_iter((0..names).map(|n| format!(r#""{n}":0"#))).join(","))
    };
    let siblings = |names| format!(r#"{{"a":{0},"b":{0}}}"#, object(names));
    assert_eq!(decode(&siblings(126)), Err(Diagnostic::UnknownVersion));
    assert_eq!(decode(&siblings(127)), Err(Diagnostic::JsonTooWide));
}

#[test]
fn numbers_are_whole_by_their_exact_value() {
    let template = MESSAGES.lines().find(|json| json.contains("9007199254740991")).unwrap();
    let retain = |number: &str| {
        let mut json = template.replace("9007199254740991", number).into_bytes();
        match Message::decode(&mut json) {
            Ok(Message::Operation(Operation {
                edit: Edit::ReplaceSuffix { retain, .. }, ..
            })) => Some(retain),
            Err(Diagnostic::InvalidMessage) => None,
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(retain("90071992547409910e-1"), Some((1 << 53) - 1));
    assert_eq!(retain(&format!("0.{}12e402", "0".repeat(400))), Some(12));
    assert_eq!(retain("-0e99999999999999999999999"), Some(0));
    for number in
        ["9007199254740992", "1.00000000000000000001", "1e999999999999999999999", "1e-999", "1e20"]
    {
        assert_eq!(retain(number), None, "{number}");
    }
}

/// Overwrites `len` bytes somewhere with a piece of syntax.
fn damage(mut bytes: Vec<u8>, edits: Vec<(Index, usize, &[u8])>) -> Vec<u8> {
    for (place, len, piece) in edits {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + len), piece.iter().copied());
    }
    bytes
}

fn edits(pieces: &'static [u8]) -> impl Strategy<Value = Vec<(Index, usize, &'static [u8])>> {
    let pieces: Vec<&[u8]> = pieces.split(|&byte| byte == b'|').collect();
    prop::collection::vec((any::<Index>(), 0_usize..3, select(pieces)), 0..3)
}

fn json_value() -> impl Strategy<Value = String> {
    let scalar = r#"null|true|-?(0|[1-9][0-9]?)(\.[0-9])?(e[+-]?[0-9])?|"(|a|error|sealed|internal_error|text/plain|\\n|\\u0061)""#;
    let name =
        select(vec!["a", r"\u0061", "b", "type", "data", "code", "message", "outcome", "body"]);
    scalar.prop_recursive(3, 12, 3, move |inner| {
        let member =
            (name.clone(), inner.clone()).prop_map(|(name, value)| format!(r#""{name}": {value}"#));
        prop_oneof![
            prop::collection::vec(inner, 0..3).prop_map(|items| format!("[{}]", items.join(","))),
            prop::collection::vec(member, 0..3)
                .prop_map(|items| format!("{{{}}}", items.join(","))),
        ]
    })
}

/// Frames of one to three pieces, each of which may be dropped, repeated or given another id.
fn shuffled_frames() -> impl Strategy<Value = Vec<u8>> {
    let padding = prop_oneof![0_usize..4, 2900_usize..3100, 6000_usize..6200];
    let fates = prop::collection::vec(0_u8..16, 3);
    (select(Vec::from_iter(MESSAGES.lines())), padding, fates).prop_map(|(json, padding, fates)| {
        let json = " ".repeat(padding) + json;
        let pieces = json.as_bytes().chunks(3072).enumerate().zip(fates);
        let framed = pieces.flat_map(|((index, piece), fate)| {
            let framed =
                frame(if fate == 3 { 8 } else { 7 }, index, (index + 1) * 3072 < json.len(), piece);
            framed.repeat(if fate < 3 { fate.into() } else { 1 })
        });
        framed.collect()
    })
}

proptest! {
    #![proptest_config(support::seeded(4000))]

    #[test]
    fn damaged_json_is_judged_as_serde_json_judges_it(
        json in select(Vec::from_iter(MESSAGES.lines())),
        edits in edits(b"| |\t|\x0C|\"|\\|\\u0041|\\ud83e|\\udd80|\\x|\xC3|\xC3\xA9|\x00|,|:|{|}|[|]|0|.|e|-|\"kind\":1,|\xEF\xBB\xBF"),
    ) {
        oracles::json::check(&damage(json.into(), edits));
    }

    #[test]
    fn any_value_in_any_member_is_judged_by_the_schema(
        json in select(Vec::from_iter(MESSAGES.lines())),
        place: Index,
        value in json_value(),
        rename_old in prop::bool::weighted(0.2),
    ) {
        let start = place.get(&Vec::from_iter(json.match_indices("\":"))).0 + 2;
        let mut old = serde_json::Deserializer::from_str(&json[start..]).into_iter::<serde::de::IgnoredAny>();
        old.next();
        let rest = if rename_old { format!(r#","b":{}"#, &json[start..]) } else { json[start + old.byte_offset()..].into() };
        oracles::json::check(format!("{}{value}{rest}", &json[..start]).as_bytes());
    }
}

proptest! {
    #![proptest_config(support::seeded(600))]

    #[test]
    fn damaged_frames_in_any_reads_agree_with_a_naive_assembler(
        messages in prop::collection::vec(shuffled_frames(), 1..4),
        edits in edits(b"|=|==|A|;|0|\n|\x07|\x18|\x1b|\x1b\\|\x1b]9002|\x1b]0;t\x07|\x1b[m"),
        sizes in prop::collection::vec(prop_oneof![1_usize..30, 1_usize..9000], 1..4),
        buffer_len in prop_oneof![Just(8192), 0_usize..300, 3000_usize..3300],
    ) {
        oracles::frames::check(&damage(messages.concat(), edits), &sizes, buffer_len);
    }
}

#[test]
fn a_duplicate_is_found_wherever_it_stands_among_names_that_look_alike() {
    let names = Vec::from_iter((0..40).map(|n| format!("a{:02}z", n * 17 % 40)));
    let members = String::from_iter(names.iter().map(|name| format!(r#""{name}":0,"{name}-":0,"#)));
    for last in names.iter().map(String::as_str).chain(["a99z"]) {
        let mut json = format!(r#"{{{members}"\u0061{}":0}}"#, &last[1..]).into_bytes();
        let is_duplicate = Message::decode(&mut json) == Err(Diagnostic::DuplicateMember);
        assert_eq!(is_duplicate, last != "a99z", "{last}");
    }
}
