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
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn push_digit(number: u64, digit: u8) -> Option<u64> {
    if number > u64::MAX / 10 || !digit.is_ascii_digit() {
        return None;
    }
    (number * 10).checked_add(u64::from(digit - b'0'))
}

pub(crate) fn format(mut number: u64) -> heapless::String<MAX_DIGITS> {
    const POWERS: [u64; MAX_DIGITS] = {
        let mut powers = [1; MAX_DIGITS];
        let mut index = MAX_DIGITS - 1;
        while index > 0 {
            powers[index - 1] = powers[index] * 10;
            index -= 1;
        }
        powers
    };
    let mut digits = heapless::String::new();
    for &power in &POWERS {
        let mut digit = b'0';
        while number >= power {
            number -= power;
            digit += 1;
        }
        if digit != b'0' || !digits.is_empty() || power == 1 {
            let _always_fits = digits.push(char::from(digit & 0x7F));
        }
    }
    digits
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn both_directions_agree_with_the_standard_library() {
        let around_powers = (0..20).flat_map(|n| [10_u64.pow(n) - 1, 10_u64.pow(n)]);
        for number in around_powers.chain([1_203_004, u64::MAX]) {
            assert_eq!(format(number).as_str(), number.to_string());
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
