//! Identifiers, colours and encodings.

pub(super) fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Padded, and not empty.
pub(super) fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches('=');
    !text.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - data.len() <= 2
        && data.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+' || byte == b'/')
}

/// Each dash may be left out.
pub(super) fn is_uuid(text: &str, version: Option<char>) -> bool {
    let mut rest = text;
    for (position, length) in [8, 4, 4, 4, 12].into_iter().enumerate() {
        if position > 0 {
            rest = rest.strip_prefix('-').unwrap_or(rest);
        }
        let Some((group, after)) = rest.split_at_checked(length) else { return false };
        let starts_well = match (position, version) {
            (2, Some(version)) => group.starts_with(version),
            (3, Some('4' | '5')) => group.starts_with(['8', '9', 'a', 'b', 'A', 'B']),
            _ => true,
        };
        if !starts_well || !is_hex(group, length) {
            return false;
        }
        rest = after;
    }
    rest.is_empty()
}

pub(super) fn is_hex_color(text: &str) -> bool {
    let digits = text.strip_prefix('#').unwrap_or(text);
    is_hex(digits, 3) || is_hex(digits, 6)
}

pub(super) fn is_rgb_color(text: &str) -> bool {
    let is_channel =
        |channel: &str| channel.parse::<u8>().is_ok_and(|value| value.to_string() == channel);
    let channels = text.strip_prefix("rgb(").and_then(|rest| rest.strip_suffix(')')).unwrap_or("");
    channels.split(',').count() == 3 && channels.split(',').map(str::trim_ascii).all(is_channel)
}

pub(super) fn is_social_security_number(text: &str) -> bool {
    text.split(['-', ' ']).map(str::len).eq([3, 2, 4]) && text.split(['-', ' ']).all(is_digits)
}

/// The sum of an ISBN's digits, each times the weight of its position. A tenth and last digit may be `X`.
fn isbn_sum(text: &str, length: usize, weight: fn(usize) -> usize) -> Option<usize> {
    let digits = text.bytes().filter(|byte| *byte != b'-' && !byte.is_ascii_whitespace());
    let term = |(position, digit)| match digit {
        b'0'..=b'9' => Some(usize::from(digit - b'0') * weight(position)),
        b'X' if (position, length) == (9, 10) => Some(10 * weight(position)),
        _ => None,
    };
    if digits.clone().count() == length { digits.enumerate().map(term).sum() } else { None }
}

pub(super) fn is_isbn10(text: &str) -> bool {
    isbn_sum(text, 10, |position| position + 1).is_some_and(|sum| sum % 11 == 0)
}

pub(super) fn is_isbn13(text: &str) -> bool {
    isbn_sum(text, 13, |position| 1 + position % 2 * 2).is_some_and(|sum| sum % 10 == 0)
}

/// The digits must have a known issuer's prefix and length, and pass Luhn's check. Other characters are ignored.
pub(super) fn is_credit_card(text: &str) -> bool {
    let digits: Vec<u32> = text.chars().filter_map(|character| character.to_digit(10)).collect();
    let prefix = digits.iter().take(4).fold(0, |prefix, digit| prefix * 10 + digit);
    let is_issued = matches!(
        (digits.len(), prefix),
        (13, 4000..5000)
            | (14, 3000..3060 | 3600..3700 | 3800..3900)
            | (15, 1800 | 2131 | 3400..3500 | 3700..3800)
            | (16, 3500..3600 | 4000..5000 | 5100..5600 | 6011 | 6500..6600)
    );
    let term = |(position, digit): (usize, &u32)| {
        if position % 2 == 0 { *digit } else { digit * 2 % 10 + digit / 5 }
    };
    is_issued && digits.iter().rev().enumerate().map(term).sum::<u32>() % 10 == 0
}
