//! The dates and times that go-yaml recognises, and how Go writes them in JSON.

use std::fmt;
use std::ops::RangeInclusive;

#[derive(Default)]
pub struct Timestamp<'a> {
    date: [u32; 3],
    time: [u32; 3],
    /// The digits after the seconds' point.
    fraction: &'a str,
    minutes_east: i32,
}

impl<'a> Timestamp<'a> {
    /// Takes `2001-2-3`, alone or with ` 4:5:6.7`, `T4:5:6.7Z` or `T4:5:6.7+08:00`.
    #[inline]
    pub fn parse(text: &'a str) -> Option<Self> {
        if text.as_bytes().get(4) == Some(&b'-') { Fields(text).timestamp() } else { None }
    }
}

/// The part of the text that is still to be read.
struct Fields<'a>(&'a str);

impl<'a> Fields<'a> {
    fn timestamp(mut self) -> Option<Timestamp<'a>> {
        let year = self.number("", 4..=4, 0..=9999)?;
        let month = self.number("-", 1..=2, 1..=12)?;
        let day = self.number("-", 1..=2, 1..=days_in(month, year))?;
        let mut timestamp = Timestamp { date: [year, month, day], ..Timestamp::default() };
        if self.0.is_empty() {
            return Some(timestamp);
        }
        let has_zone = self.eat(&['T', 't']);
        if !has_zone {
            self.0 = self.0.strip_prefix(' ')?.trim_start_matches(' ');
        }
        timestamp.time = [
            self.number("", 1..=2, 0..=23)?,
            self.number(":", 1..=2, 0..=59)?,
            self.number(":", 1..=2, 0..=59)?,
        ];
        if self.eat(&['.', ',']) {
            let digits = Some(self.digits()).filter(|digits| !digits.is_empty())?;
            timestamp.fraction = digits[..digits.len().min(9)].trim_end_matches('0');
        }
        if has_zone && !self.eat(&['Z']) {
            let (sign, factor) = if self.0.starts_with('-') { ("-", -1) } else { ("+", 1) };
            let minutes =
                self.number(sign, 2..=2, 0..=24)? * 60 + self.number(":", 2..=2, 0..=60)?;
            timestamp.minutes_east = factor * minutes as i32;
        }
        self.0.is_empty().then_some(timestamp)
    }

    fn eat(&mut self, any_of: &[char]) -> bool {
        self.0.strip_prefix(any_of).map(|rest| self.0 = rest).is_some()
    }

    fn digits(&mut self) -> &'a str {
        let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        self.0 = rest;
        digits
    }

    fn number(
        &mut self,
        prefix: &str,
        widths: RangeInclusive<usize>,
        values: RangeInclusive<u32>,
    ) -> Option<u32> {
        self.0 = self.0.strip_prefix(prefix)?;
        let digits = self.digits();
        digits.parse().ok().filter(|value| widths.contains(&digits.len()) && values.contains(value))
    }
}

fn days_in(month: u32, year: u32) -> u32 {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// RFC 3339.
impl fmt::Display for Timestamp<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { date: [year, month, day], time: [hour, minute, second], fraction, .. } = self;
        let point = if fraction.is_empty() { "" } else { "." };
        write!(out, "{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")?;
        write!(out, "{point}{fraction}")?;
        let sign = if self.minutes_east < 0 { '-' } else { '+' };
        match self.minutes_east.abs() {
            0 => write!(out, "Z"),
            minutes => write!(out, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}
