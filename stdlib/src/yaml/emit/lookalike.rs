//! Strings that go-yaml quotes because they would read as another type.

#[inline]
pub fn is_other_type(text: &str) -> bool {
    match text.as_bytes() {
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => {
            is_number(text) || is_base_60(text) || timestamp(text).is_some()
        }
        [_, _, _, _, _, _, ..] => false,
        b"" | b"~" | b"null" | b"Null" | b"NULL" => true,
        b"y" | b"Y" | b"yes" | b"Yes" | b"YES" | b"n" | b"N" | b"no" | b"No" | b"NO" => true,
        b"true" | b"True" | b"TRUE" | b"false" | b"False" | b"FALSE" => true,
        b"on" | b"On" | b"ON" | b"off" | b"Off" | b"OFF" => true,
        _ => false,
    }
}

/// Such as `0o-7`, which only v3 takes for a number.
pub fn is_signed_octal(text: &str) -> bool {
    text.starts_with('0')
        && (text.replace('_', "").strip_prefix("0o"))
            .is_some_and(|rest| i64::from_str_radix(rest, 8).is_ok())
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

fn is_number(text: &str) -> bool {
    if matches!(unsigned(text), ".inf" | ".Inf" | ".INF")
        || matches!(text, ".nan" | ".NaN" | ".NAN")
    {
        return true;
    }
    if !text.contains('_') {
        return is_bare_number(text);
    }
    // Underscores may go anywhere, except that after a leading point they separate digits.
    let separates = |(at, _): (usize, &str)| {
        text[..at].ends_with(|c: char| c.is_ascii_digit())
            && text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
    };
    (!text.starts_with('.') || text.match_indices('_').all(separates))
        && is_bare_number(&text.replace('_', ""))
}

/// What overflows is a string to go-yaml.
fn is_bare_number(text: &str) -> bool {
    let magnitude = unsigned(text);
    let has_sign = magnitude.len() < text.len();
    let radix = match magnitude.as_bytes() {
        [b'0', b'b', b'+' | b'-', ..] if !has_sign => {
            return i64::from_str_radix(&text[2..], 2).is_ok();
        }
        [b'0', b'x' | b'X' | b'o' | b'O' | b'b' | b'B', b'+', ..] => return false,
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return text.parse().is_ok_and(f64::is_finite),
    };
    let largest = match text.as_bytes()[0] {
        b'+' => i64::MAX.unsigned_abs(),
        b'-' => i64::MIN.unsigned_abs(),
        _ => u64::MAX,
    };
    u64::from_str_radix(&magnitude[2..], radix).is_ok_and(|value| value <= largest)
}

/// Such as `12:30` or `1:02:03.5`.
fn is_base_60(text: &str) -> bool {
    let text = unsigned(text);
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let sixtieth =
        |part: &str| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    whole.split_once(':').is_some_and(|(first, rest)| {
        first.starts_with(|c: char| c.is_ascii_digit())
            && digits(first)
            && digits(fraction)
            && rest.split(':').all(sixtieth)
    })
}

/// A real date, alone, or with a time after a space, or with a time and a zone after a `T`.
fn timestamp(mut text: &str) -> Option<()> {
    let rest = &mut text;
    let year = field(rest, "", 4..=4, 9999)?;
    let month = field(rest, "-", 1..=2, 12)?;
    let days = match month {
        0 => return None,
        2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    field(rest, "-", 1..=2, days).filter(|&day| day > 0)?;
    if rest.is_empty() {
        return Some(());
    }
    let zoned = rest.starts_with(['T', 't']);
    *rest = if zoned { &rest[1..] } else { rest.strip_prefix(' ')?.trim_start_matches(' ') };
    field(rest, "", 1..=2, 23)?;
    field(rest, ":", 1..=2, 59)?;
    field(rest, ":", 1..=2, 59)?;
    if let [b'.' | b',', b'0'..=b'9', ..] = rest.as_bytes() {
        *rest = rest[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    }
    if zoned && *rest == "Z" {
        return Some(());
    }
    if zoned {
        *rest = rest.strip_prefix(['+', '-'])?;
        field(rest, "", 2..=2, 24)?;
        field(rest, ":", 2..=2, 60)?;
    }
    rest.is_empty().then_some(())
}

/// Takes `separator` and a number off the front of `rest`.
fn field(
    rest: &mut &str,
    separator: &str,
    width: std::ops::RangeInclusive<usize>,
    largest: u32,
) -> Option<u32> {
    let text = rest.strip_prefix(separator)?;
    let digits;
    (digits, *rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    digits.parse().ok().filter(|&value| width.contains(&digits.len()) && value <= largest)
}
