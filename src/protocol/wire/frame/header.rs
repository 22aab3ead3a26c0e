//! The grammar of what precedes a frame's payload.

use nom::bytes::streaming::{tag, take_while1};
use nom::combinator::map_opt;
use nom::sequence::terminated;
use nom::{IResult, Parser};

use super::{MAX_FRAME_ID, MAX_INDEX, OSC_NUMBER, VERSION};
use crate::util::decimal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) frame_id: u32,
    pub(super) index: u16,
    pub(super) more: bool,
}

/// Reads a header from the start of an OSC's content, or says that it needs more bytes.
pub(super) fn header(content: &[u8]) -> IResult<&[u8], Header, ()> {
    let (rest, _) = (tag(OSC_NUMBER), separator, tag(VERSION), separator).parse(content)?;
    let (rest, frame_id) = field(rest, 1, MAX_FRAME_ID)?;
    let (rest, index) = field(rest, 0, MAX_INDEX.into())?;
    let (rest, more) = field(rest, 0, 1)?;
    let header = Header { frame_id, index: index as u16, more: more == 1 };
    Ok((rest, header))
}

/// Whether an OSC that starts, or ends, like this has the protocol's number.
pub(super) fn is_frame(content: &[u8]) -> bool {
    matches!(content.strip_prefix(OSC_NUMBER), Some([] | [b';', ..]))
}

fn field(input: &[u8], lowest: u32, highest: u32) -> IResult<&[u8], u32, ()> {
    let digits = terminated(take_while1(|byte: u8| byte.is_ascii_digit()), separator);
    let in_range = |digits| {
        let number = u32::try_from(decimal::parse(digits)?).ok()?;
        (lowest..=highest).contains(&number).then_some(number)
    };
    map_opt(digits, in_range).parse(input)
}

fn separator(input: &[u8]) -> IResult<&[u8], &[u8], ()> {
    tag(&b";"[..]).parse(input)
}
