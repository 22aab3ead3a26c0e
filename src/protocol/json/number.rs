//! JSON numbers: the token, and its exact value. No floating point is involved.

use nom::bytes::streaming::take_while1;
use nom::combinator::verify;
use nom::{IResult, Parser};

use crate::decimal;

/// A number as it was written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number<'a> {
    negative: bool,
    whole: &'a [u8],
    fraction: &'a [u8],
    exponent_negative: bool,
    exponent: &'a [u8],
}

impl Number<'_> {
    /// The one spelling of the value: its sign, its digits with no zero at either end, and the
    /// power of ten to multiply them by. Zero has no sign, no digits and the power 0.
    pub(super) fn canonical(&self) -> (bool, impl Iterator<Item = u8>, i64) {
        let digits = || self.whole.iter().chain(self.fraction).copied();
        let (mut first, mut end) = (0, 0);
        for (index, digit) in digits().enumerate() {
            if digit != b'0' {
                first = if end == 0 { index } else { first };
                end = index + 1;
            }
        }
        // Far beyond any count of digits that could bring the value back into range.
        const HUGE: u64 = 1 << 62;
        let written =
            self.exponent.iter().try_fold(0, |sum, &digit| decimal::push_digit(sum, digit));
        let written = written.map_or(HUGE, |exponent| exponent.min(HUGE)) as i64;
        let exponent = if self.exponent_negative { -written } else { written };
        let power = exponent + self.whole.len() as i64 - end as i64;
        let significant =
            digits().enumerate().filter(move |(index, _)| (first..end).contains(index));
        let significant = significant.map(|(_, digit)| digit);
        (self.negative && end > 0, significant, if end > 0 { power } else { 0 })
    }
}

/// Reads a number, which something else must follow.
#[inline]
pub(super) fn number(input: &[u8]) -> IResult<&[u8], Number<'_>, ()> {
    let unsigned = input.strip_prefix(b"-");
    let no_leading_zero = |digits: &[u8]| !matches!(digits, [b'0', _, ..]);
    let (mut rest, whole) = verify(digits, no_leading_zero).parse(unsigned.unwrap_or(input))?;
    let mut number = Number {
        negative: unsigned.is_some(),
        whole,
        fraction: &[],
        exponent_negative: false,
        exponent: &[],
    };
    if let [b'.', after @ ..] = rest {
        (rest, number.fraction) = digits(after)?;
    }
    if let [b'e' | b'E', after @ ..] = rest {
        number.exponent_negative = after.starts_with(b"-");
        let signed = matches!(after, [b'+' | b'-', ..]);
        (rest, number.exponent) = digits(&after[usize::from(signed)..])?;
    }
    Ok((rest, number))
}

/// The value of the number that `json` starts with, if it is a whole one that fits: `1.0`, `1e0`
/// and `-0` all are.
#[inline]
pub(in crate::protocol) fn integer(json: &[u8]) -> Option<u64> {
    if let [digit @ b'0'..=b'9', b',' | b'}', ..] = json {
        return Some(u64::from(digit - b'0'));
    }
    let number = number(json).ok()?.1;
    let (false, mut digits, power @ 0..) = number.canonical() else {
        return None;
    };
    let value = digits.try_fold(0, decimal::push_digit)?;
    (0..power).try_fold(value, |value, _| decimal::push_digit(value, b'0'))
}

#[inline]
fn digits(input: &[u8]) -> IResult<&[u8], &[u8], ()> {
    take_while1(|byte: u8| byte.is_ascii_digit()).parse(input)
}
