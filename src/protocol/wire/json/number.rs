//! JSON numbers: the token, and its exact value. No floating point is involved.

use nom::bytes::streaming::take_while1;
use nom::combinator::verify;
use nom::{IResult, Parser};

use crate::util::decimal;

/// Far beyond any count of digits in a Message that could bring a value back into range.
const HUGE_EXPONENT: i32 = 100_000_000;

/// A number in the one spelling that its value has. Zero has no sign, no digits and the power 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number<'a> {
    pub(super) negative: bool,
    /// No zero at either end. A decimal point among them means nothing.
    digits: &'a [u8],
    /// The power of ten to multiply the digits by.
    pub(super) power: i32,
}

impl Number<'_> {
    pub(super) fn digits(&self) -> impl Iterator<Item = u8> {
        self.digits.iter().copied().filter(u8::is_ascii_digit)
    }
}

/// Reads a number, which something else must follow.
pub(super) fn number(input: &[u8]) -> IResult<&[u8], Number<'_>, ()> {
    let unsigned = input.strip_prefix(b"-").unwrap_or(input);
    let no_leading_zero = |digits: &[u8]| !matches!(digits, [b'0', _, ..]);
    let (mut rest, _) = verify(digit_run, no_leading_zero).parse(unsigned)?;
    let mut power = 0;
    if let [b'.', after @ ..] = rest {
        let (after, fraction) = digit_run(after)?;
        rest = after;
        power = -(fraction.len() as i32);
    }
    let mut digits = &unsigned[..unsigned.len() - rest.len()];
    if let [b'e' | b'E', after @ ..] = rest {
        let signed = matches!(after, [b'+' | b'-', ..]);
        let (after_digits, written) = digit_run(&after[usize::from(signed)..])?;
        rest = after_digits;
        let push = |sum: i32, digit: &u8| (sum * 10 + i32::from(digit - b'0')).min(HUGE_EXPONENT);
        let exponent = written.iter().fold(0, push);
        power += if after.starts_with(b"-") { -exponent } else { exponent };
    }
    while let [b'0' | b'.', after @ ..] = digits {
        digits = after;
    }
    while let [before @ .., last @ (b'0' | b'.')] = digits {
        power += i32::from(*last == b'0');
        digits = before;
    }
    let negative = unsigned.len() < input.len() && !digits.is_empty();
    Ok((rest, Number { negative, digits, power: if digits.is_empty() { 0 } else { power } }))
}

/// The value of the number that `json` starts with, if it is a whole one that fits: `1.0`, `1e0`
/// and `-0` all are.
pub(crate) fn integer(json: &[u8]) -> Option<u64> {
    // Every Message has a version, and it is nearly always spelt like this.
    if json.starts_with(b"1,") {
        return Some(1);
    }
    let number = number(json).ok()?.1;
    if number.negative || number.power < 0 {
        return None;
    }
    let value = number.digits().try_fold(0, decimal::push_digit)?;
    (0..number.power).try_fold(value, |value, _| decimal::push_digit(value, b'0'))
}

fn digit_run(input: &[u8]) -> IResult<&[u8], &[u8], ()> {
    take_while1(|byte: u8| byte.is_ascii_digit()).parse(input)
}
