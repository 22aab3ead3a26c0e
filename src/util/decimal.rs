//! Canonical decimals: digits only, and no leading zero.
//!
//! A Cortex-M0 has no division and no wide multiplication, and `core::fmt` costs it kilobytes, so
//! both directions are written out here.

/// The longest `u64`.
pub(crate) const MAX_DIGITS: usize = 20;

/// The value of a canonical decimal, if it fits.
pub(crate) fn parse(digits: &[u8]) -> Option<u64> {
    if matches!(digits, [] | [b'0', _, ..]) {
        return None;
    }
    digits.iter().try_fold(0, |number, &digit| push_digit(number, digit))
}

/// `number` with one more digit after it, if that is a digit and the result fits.
pub(crate) fn push_digit(number: u64, digit: u8) -> Option<u64> {
    if number > u64::MAX / 10 || !digit.is_ascii_digit() {
        return None;
    }
    (number * 10).checked_add(u64::from(digit - b'0'))
}

/// Writes `number` at the end of `room`, and returns the digits.
pub(crate) fn format(number: u64, room: &mut [u8]) -> &str {
    str::from_utf8(format_bytes(number, room)).unwrap_or_default()
}

/// [`format()`] for a caller that needs no `str`, and so need not link the check of UTF-8.
pub(crate) fn format_bytes(mut number: u64, room: &mut [u8]) -> &[u8] {
    let mut start = room.len();
    for digit in room.iter_mut().rev() {
        let (quotient, remainder) = divide_by_ten(number);
        number = quotient;
        *digit = b'0' + remainder;
        start -= 1;
        if number == 0 {
            break;
        }
    }
    &room[start..]
}

fn divide_by_ten(mut number: u64) -> (u64, u8) {
    if !crate::BARE_METAL {
        return (number / 10, (number % 10) as u8);
    }
    // Long division, with the quotient shifted in as the dividend is shifted out.
    let mut remainder = 0;
    for _ in 0..u64::BITS {
        remainder = remainder << 1 | (number >> 63) as u8;
        number <<= 1;
        if remainder >= 10 {
            remainder -= 10;
            number |= 1;
        }
    }
    (number, remainder)
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn both_directions_agree_with_the_standard_library() {
        let around_powers = (0..20).flat_map(|n| [10_u64.pow(n) - 1, 10_u64.pow(n)]);
        for number in around_powers.chain([1_203_004, u64::MAX]) {
            assert_eq!(format(number, &mut [0; MAX_DIGITS]), number.to_string());
            assert_eq!(parse(number.to_string().as_bytes()), Some(number));
        }
    }

    #[test]
    fn other_spellings_are_refused() {
        for text in ["", "00", "01", "+1", "-1", " 1", "1 ", "1e1", "18446744073709551616"] {
            assert_eq!(parse(text.as_bytes()), None, "{text:?}");
        }
    }
}
