//! Durations as Go writes them, such as `1h30m` and `1.5s`.

pub(crate) const SECOND: u64 = 1_000_000_000;

/// In nanoseconds.
pub fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut total = 0u64;
    loop {
        let (number, after) = rest.split_at(rest.find(|character| !is_numeric(character))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        total = total.checked_add(nanoseconds(number, unit)?)?;
        rest = after;
        if rest.is_empty() {
            return if text.starts_with('-') {
                0i64.checked_sub_unsigned(total)
            } else {
                total.try_into().ok()
            };
        }
    }
}

fn nanoseconds(number: &str, unit: &str) -> Option<u64> {
    let unit = match unit {
        "ns" => 1,
        "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
        "ms" => 1_000_000,
        "s" => SECOND,
        "m" => 60 * SECOND,
        "h" => 3600 * SECOND,
        _ => return None,
    };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if whole.len() + fraction.len() == 0 || fraction.contains('.') {
        return None;
    }
    let value = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok() };
    let fraction = &fraction[..fraction.len().min(18)];
    let part = value(fraction)? as f64 * (unit as f64 / 10f64.powi(fraction.len() as i32));
    value(whole)?.checked_mul(unit)?.checked_add(part as u64)
}

/// The text that the server writes for a duration in nanoseconds, such as `1h0m0s`.
pub fn duration_text(nanoseconds: i64) -> String {
    let sign = if nanoseconds < 0 { "-" } else { "" };
    let size = nanoseconds.unsigned_abs();
    let (minutes, rest) = (size / (60 * SECOND), size % (60 * SECOND));
    let (unit, places) = match size {
        1..1_000 => ("ns", 0),
        1_000..1_000_000 => ("\u{b5}s", 3),
        1_000_000..SECOND => ("ms", 6),
        _ => ("s", 9),
    };
    let larger = match minutes {
        0 => String::new(),
        1..60 => format!("{minutes}m"),
        _ => format!("{}h{}m", minutes / 60, minutes % 60),
    };
    let scale = 10u64.pow(places);
    format!("{sign}{larger}{}{}{unit}", rest / scale, fraction_text(rest % scale, places as usize))
}

/// A point and the digits without trailing zeros, or nothing for zero.
pub(crate) fn fraction_text(fraction: u64, places: usize) -> String {
    format!(".{fraction:0places$}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
