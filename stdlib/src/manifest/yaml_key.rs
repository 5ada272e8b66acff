//! Which keys `quote_keys=false` leaves bare. go-jsonnet quotes whatever Go can read as a float, so
//! that syntax is spelled out here.

const WORDS: [&str; 18] = [
    "y",
    "n",
    "yes",
    "no",
    "on",
    "off",
    "true",
    "false",
    "null",
    "nan",
    ".nan",
    "inf",
    "-inf",
    ".inf",
    "-.inf",
    "infinity",
    "-infinity",
    "---",
];

pub fn is_safe_bare(key: &str) -> bool {
    // Most keys are plain words, and few start as one of `WORDS` does.
    if key.bytes().all(|byte| byte.is_ascii_alphabetic()) && !key.is_empty() {
        let could_be_word =
            matches!(key.as_bytes()[0] | 0x20, b'y' | b'n' | b'o' | b't' | b'f' | b'i');
        return !(could_be_word && is_word(key));
    }
    let is_allowed =
        |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'/' | b'.');
    let starts_hex =
        |at: &[u8]| at.starts_with(b"0x") && (at[2].is_ascii_hexdigit() || at[2] == b'_');
    let Some(first) = key.bytes().next() else {
        return false;
    };
    key.bytes().all(is_allowed)
        && !is_word(key)
        && !key.as_bytes().windows(3).any(starts_hex)
        && (first.is_ascii_alphabetic() || !is_numeric(key))
}

fn is_word(key: &str) -> bool {
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(key))
}

fn is_numeric(key: &str) -> bool {
    let is_date =
        key.split('-').count() == 3 && key.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'-'));
    let magnitude = key.strip_prefix('-').unwrap_or(key);
    if is_date || magnitude.is_empty() {
        return true;
    }
    match magnitude.split_at_checked(2) {
        Some(("0b", bits)) => {
            !bits.is_empty() && bits.bytes().all(|byte| matches!(byte, b'0' | b'1' | b'_'))
        }
        // An underscore may follow the prefix as if that were a digit.
        Some(("0X", digits)) => without_separators(&format!("0{digits}"), 16)
            .and_then(|digits| hexadecimal_float(&digits[1..]))
            .is_some_and(f64::is_finite),
        _ => without_separators(magnitude, 10)
            .filter(|digits| !digits.starts_with('-'))
            .is_some_and(|digits| digits.parse().is_ok_and(f64::is_finite)),
    }
}

/// `None` unless each underscore is between two digits.
fn without_separators(text: &str, radix: u32) -> Option<String> {
    let is_digit = |character: char| character.is_digit(radix);
    let separates =
        |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    text.match_indices('_').all(separates).then(|| text.replace('_', ""))
}

/// The rough value of a text such as `1.8p3`: only whether it overflows matters.
fn hexadecimal_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let is_decimal =
        exponent.strip_prefix('-').unwrap_or(exponent).bytes().all(|byte| byte.is_ascii_digit());
    if !is_decimal || whole.len() + fraction.len() == 0 {
        return None;
    }
    let mut digits = whole.chars().chain(fraction.chars());
    let value =
        digits.try_fold(0.0, |value, digit| Some(value * 16.0 + f64::from(digit.to_digit(16)?)))?;
    let scale = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
    Some(libm::ldexp(value, scale as i32))
}
