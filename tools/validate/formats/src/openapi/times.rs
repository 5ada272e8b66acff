//! Dates, times and durations in a custom resource, which are looser than Go's.

use crate::duration::SECOND;
use crate::parse_duration;
use crate::time::{number, parse_date, parse_local_time, parse_time};

/// Midnight in UTC, as seconds since 1970 and nanoseconds.
pub fn date(text: &str) -> Option<(i64, u32)> {
    Some((parse_date(text)?, 0))
}

/// The time that a rule sees. A few texts pass the format's check and still have none, such as those in lowercase.
pub fn date_time(text: &str) -> Option<(i64, u32)> {
    if text.is_empty() { Some((0, 0)) } else { parse_time(text).or_else(|| parse_local_time(text)) }
}

pub(super) fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['t', 'T']);
    parts.next().and_then(parse_date).is_some()
        && parts.next().is_some_and(|clock| check_clock(clock).is_some())
}

fn check_clock(text: &str) -> Option<()> {
    let pairs = |text: &str, limits: &[i64]| {
        text.split(':').count() == limits.len()
            && text.split(':').zip(limits).all(|(part, &most)| number(part, 2, most).is_some())
    };
    let (clock, rest) = text.split_at_checked(8)?;
    let fraction = rest.strip_suffix(['z', 'Z']).or_else(|| {
        let (fraction, zone) = rest.split_at_checked(rest.len().checked_sub(6)?)?;
        pairs(zone.strip_prefix(['+', '-'])?, &[99, 99]).then_some(fraction)
    })?;
    // Any character can stand for the decimal point.
    let digits = fraction.strip_prefix(|point| point != '\n').unwrap_or("");
    let is_fraction = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    (pairs(clock, &[23, 59, 59]) && (fraction.is_empty() || is_fraction)).then_some(())
}

/// In nanoseconds. Beside Go's form, this adds up any counts of known units that it finds, as in `1 week, 2 days`.
pub fn duration(text: &str) -> Option<i64> {
    if let Some(nanoseconds) = parse_duration(text) {
        return Some(nanoseconds);
    }
    let is_letter = |character: char| character.is_ascii_alphabetic() || character == '\u{b5}';
    let (mut rest, mut total) = (text, None::<i64>);
    while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
        let (count, after) = split_while(&rest[start..], |character| character.is_ascii_digit());
        let (word, after) = split_while(after.trim_ascii_start(), is_letter);
        rest = after;
        if !word.is_empty() {
            let count: i64 = count.parse().ok()?;
            if let Some(unit) = unit(&word.to_ascii_lowercase()) {
                total = Some(total.unwrap_or(0).wrapping_add(count.wrapping_mul(unit as i64)));
            }
        }
    }
    total
}

fn split_while(text: &str, keeps: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !keeps(character)).unwrap_or(text.len()))
}

fn unit(word: &str) -> Option<u64> {
    const UNITS: [(&[&str], &str, u64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "\u{b5}s"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", 60 * SECOND),
        (&["h", "hr"], "hour", 3_600 * SECOND),
        (&["d"], "day", 86_400 * SECOND),
        (&["w", "wk"], "week", 604_800 * SECOND),
    ];
    UNITS
        .iter()
        .find(|(symbols, stem, _)| symbols.contains(&word) || word.starts_with(stem))
        .map(|&(.., size)| size)
}
