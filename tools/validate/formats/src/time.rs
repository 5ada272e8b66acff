//! The calendar, and times in RFC 3339 as Go reads them.

use crate::duration::fraction_text;

const DAY: i64 = 86_400;

/// A day of the Gregorian calendar. Months and days count from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

impl Date {
    /// The day in UTC that holds a time, given in seconds since 1970.
    pub fn at(seconds: i64) -> Date {
        let days = seconds.div_euclid(DAY);
        let start = |year, month| Date { year, month, day: 1 }.days();
        // Four centuries have 146,097 days, so this is at most one year out.
        let near = 1970 + (days * 400).div_euclid(146_097);
        let year =
            near + 1 - i64::from(start(near + 1, 1) > days) - i64::from(start(near, 1) > days);
        let month = (1..=12).rfind(|&month| start(year, month) <= days).unwrap_or(1);
        Date { year, month, day: days - start(year, month) + 1 }
    }

    /// Days since 1970. A day past the end of its month runs on into the next.
    pub fn days(self) -> i64 {
        // Years that start in March end with their leap day.
        let (year, month) = if self.month > 2 {
            (self.year, self.month - 3)
        } else {
            (self.year - 1, self.month + 9)
        };
        let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
        year * 365 + leap_days + (153 * month + 2) / 5 + self.day - 719_469
    }
}

/// Exactly `length` digits, whose value is at most `most`.
pub(crate) fn number(text: &str, length: usize, most: i64) -> Option<i64> {
    let is_digits = text.len() == length && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|&value| is_digits && value <= most)
}

/// The start of a day such as `2024-02-29`, in seconds since 1970.
pub(crate) fn parse_date(text: &str) -> Option<i64> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let date = Date {
        year: number(year, 4, 9999)?,
        month: number(month, 2, 12)?,
        day: number(day, 2, 31)?,
    };
    Some(date.days() * DAY).filter(|&seconds| Date::at(seconds) == date)
}

/// A time such as `2024-02-29T12:00:00.5+01:00`, as seconds since 1970 and nanoseconds.
pub fn parse_time(text: &str) -> Option<(i64, u32)> {
    let (local, offset) = split_offset(text)?;
    parse_local_time(local).map(|(seconds, nanoseconds)| (seconds - offset, nanoseconds))
}

fn split_offset(text: &str) -> Option<(&str, i64)> {
    if let Some(local) = text.strip_suffix('Z') {
        return Some((local, 0));
    }
    let (local, zone) = text.split_at_checked(text.len().checked_sub(6)?)?;
    let (hours, minutes) = zone.strip_prefix(['+', '-'])?.split_once(':')?;
    // Go allows one more than a clock does.
    let offset = number(hours, 2, 24)? * 3600 + number(minutes, 2, 60)? * 60;
    Some((local, if zone.starts_with('-') { -offset } else { offset }))
}

/// A time with no zone. Go also takes an hour of one digit, and a comma before the fraction.
pub(crate) fn parse_local_time(text: &str) -> Option<(i64, u32)> {
    let (date, clock) = text.split_once('T')?;
    let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
    let (hour, rest) = clock.split_once(':')?;
    let (minute, second) = rest.split_once(':')?;
    if fraction.is_empty() || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits = fraction.bytes().map(|digit| u32::from(digit - b'0')).chain([0; 9]).take(9);
    let hour = number(hour, hour.len().clamp(1, 2), 23)?;
    let seconds =
        parse_date(date)? + hour * 3600 + number(minute, 2, 59)? * 60 + number(second, 2, 59)?;
    Some((seconds, digits.fold(0, |sum, digit| sum * 10 + digit)))
}

/// RFC 3339 in UTC, with as many digits of a fraction as it needs. The server drops the fraction of most fields.
pub fn time_text(seconds: i64, nanoseconds: u32) -> String {
    let Date { year, month, day } = Date::at(seconds);
    let clock = seconds.rem_euclid(DAY);
    let (hour, minute, second) = (clock / 3600, clock / 60 % 60, clock % 60);
    let fraction = fraction_text(nanoseconds.into(), 9);
    format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{fraction}Z")
}
