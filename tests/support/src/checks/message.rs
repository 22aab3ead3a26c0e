//! A Message's way to frames and back.

use glasstty::protocol::{
    Content, ContentTypes, Decoder, Edit, EncodeError, ErrorCode, Failure, Lifecycle, Message,
    Operation,
};
use glasstty::scanner::{Flow, Scanner};

use crate::oracles;

const CODES: [ErrorCode; 4] = [
    ErrorCode::RequestIdConflict,
    ErrorCode::InvalidMessage,
    ErrorCode::ResourceExhausted,
    ErrorCode::BlockSealed,
];

/// The first bytes choose the kind, a number, how often the text is repeated, and the reads. The
/// rest is five strings between bars.
pub fn message(data: &[u8]) {
    let Some((&[kind, number, repeats, read], strings)) = data.split_first_chunk() else { return };
    let strings = String::from_utf8_lossy(strings);
    let mut strings = strings.splitn(5, '|');
    let [id, context_id, block_id, base, text] =
        [(); 5].map(|()| strings.next().unwrap_or_default());
    let text = text.repeat(usize::from(repeats).min(16_000 / (1 + text.len())).max(1));
    let message = build(kind, number, [id, context_id, block_id, base, &text]);

    let mut frames = vec![0; 1024 + 30 * data.len() + 9 * text.len()];
    let frame_id = 1 + (u32::from(number) << 23);
    let len = match message.encode(frame_id, &mut frames) {
        Ok(len) => len,
        Err(error) => {
            return assert_eq!((error, is_valid(&message)), (EncodeError::InvalidMessage, false));
        }
    };
    assert!(is_valid(&message));
    let mut exact = vec![0; len];
    assert_eq!(message.encode(frame_id, &mut exact[..len - 1]), Err(EncodeError::BufferFull));
    assert_eq!(message.encode(frame_id, &mut exact), Ok(len));
    assert_eq!(exact, frames[..len]);

    let [Some(json)] = &oracles::frames::assemble(&exact)[..] else { panic!("not one Message") };
    assert!(oracles::json::check(json));
    let (mut scanner, mut decoder, mut found) = (Scanner::new(), Decoder::new(&mut frames[..]), 0);
    let mut sink = decoder.sink(|decoded| {
        assert_eq!(decoded, Ok(message));
        found += 1;
        Flow::Continue
    });
    oracles::events::reads(&exact, &[read.into()])
        .for_each(|read| _ = scanner.feed(read, &mut sink));
    drop(sink);
    assert_eq!(found, 1);
}

fn build(
    kind: u8,
    number: u8,
    [id, context_id, block_id, base_operation_id, text]: [&str; 5],
) -> Message<'_> {
    let (request_id, content, is_odd) = (id, Content::plain(text), number % 2 == 1);
    let failure = Failure {
        code: CODES[usize::from(number / 2 % 4)],
        message: (number & 8 != 0).then_some(text),
    };
    let outcome = if is_odd { Err(failure) } else { Ok(()) };
    let operation =
        |edit| Message::Operation(Operation { operation_id: id, context_id, block_id, edit });
    match kind % 12 {
        0 => Message::CapabilityQuery { request_id },
        1 => Message::ContextOpen { request_id },
        2 => Message::ContextClose { request_id, context_id },
        3 => {
            let outcome = outcome.map(|()| (number & 2 != 0).then_some(ContentTypes::NONE));
            Message::CapabilityResponse { request_id, outcome }
        }
        4 => Message::ContextOpenResponse { request_id, outcome: outcome.map(|()| context_id) },
        5 => Message::ContextCloseResponse { request_id, context_id, outcome },
        6 => Message::OperationError { operation_id: id, context_id, failure },
        7 => operation(Edit::Append {
            lifecycle: if is_odd { Lifecycle::Sealed } else { Lifecycle::Mutable },
            content,
        }),
        8 => operation(Edit::Update { content }),
        9 => operation(Edit::Extend { base_operation_id, fragment: content }),
        10 => {
            let retain = (1 << (number / 2 % 64)) - u64::from(is_odd);
            operation(Edit::ReplaceSuffix { base_operation_id, retain, replacement: content })
        }
        _ => operation(Edit::Seal),
    }
}

/// The rules of the schemas that the types do not express.
fn is_valid(message: &Message<'_>) -> bool {
    let spelt = format!("{message:?}");
    let has_code = |code| match message {
        Message::OperationError { failure, .. }
        | Message::CapabilityResponse { outcome: Err(failure), .. }
        | Message::ContextOpenResponse { outcome: Err(failure), .. }
        | Message::ContextCloseResponse { outcome: Err(failure), .. } => failure.code == code,
        _ => false,
    };
    // Debug escapes the quotes inside a string, so only an empty id looks like this.
    !spelt.contains(r#"_id: """#)
        && match message {
            Message::Operation(Operation { edit: Edit::Extend { fragment, .. }, .. }) => {
                fragment.as_plain() != Some("")
            }
            Message::Operation(Operation { edit: Edit::ReplaceSuffix { retain, .. }, .. }) => {
                *retain < 1 << 53
            }
            Message::ContextOpenResponse { outcome: Ok(id), .. } => !id.is_empty(),
            Message::OperationError { .. } => !has_code(ErrorCode::RequestIdConflict),
            _ => !has_code(ErrorCode::BlockSealed),
        }
}
