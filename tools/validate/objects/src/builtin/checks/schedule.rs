//! A CronJob's schedule and time zone.

use jitsonnet_formats::parse_duration;

use super::text::{Verdict, ensure, is_made_of};

const SHORTHANDS: &[&str] =
    &["@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"];
const MONTHS: &[&str] =
    &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const WEEKDAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];

struct Column {
    least: i64,
    most: i64,
    /// Of the numbers from the least on.
    names: &'static [&'static str],
    fault: &'static str,
}

const COLUMNS: [Column; 5] = [
    Column { least: 0, most: 59, names: &[], fault: "needs minutes from 0 to 59" },
    Column { least: 0, most: 23, names: &[], fault: "needs hours from 0 to 23" },
    Column { least: 1, most: 31, names: &[], fault: "needs days from 1 to 31" },
    Column { least: 1, most: 12, names: MONTHS, fault: "needs months from 1 to 12" },
    Column { least: 0, most: 6, names: WEEKDAYS, fault: "needs weekdays from 0 to 6" },
];

impl Column {
    fn number(&self, text: &str) -> Option<i64> {
        let named = self.names.iter().position(|name| name.eq_ignore_ascii_case(text));
        let number = named.map(|index| self.least + index as i64).or_else(|| text.parse().ok());
        number.filter(|number| (self.least..=self.most).contains(number))
    }

    /// Such as `5`, `mon-fri` or `*/10`.
    fn accepts(&self, term: &str) -> bool {
        let (range, step) = term.split_once('/').unwrap_or((term, "1"));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let is_range = matches!(first, "*" | "?")
            || self.number(first).zip(self.number(last)).is_some_and(|(first, last)| first <= last);
        is_range && step.parse::<i64>().is_ok_and(|step| step > 0)
    }
}

pub fn cron(schedule: &str) -> Verdict {
    ensure(!schedule.contains("TZ"), "must leave the time zone to timeZone")?;
    if let Some(interval) = schedule.strip_prefix("@every ") {
        return ensure(parse_duration(interval).is_some(), "needs a duration, such as 1h30m");
    }
    if schedule.starts_with('@') {
        return ensure(SHORTHANDS.contains(&schedule), "is no known shorthand, such as @daily");
    }
    let columns = schedule.split_whitespace();
    ensure(
        columns.clone().count() == 5,
        "needs five fields: minute, hour, day, month and weekday",
    )?;
    columns.zip(&COLUMNS).try_for_each(|(text, column)| {
        ensure(text.split(',').all(|term| term.is_empty() || column.accepts(term)), column.fault)
    })
}

const REGIONS: &str = "Africa America Antarctica Arctic Asia Atlantic Australia Brazil Canada \
    Chile Etc Europe Indian Mexico Pacific US posix right";
const ZONES_WITHOUT_REGION: &str = "CET CST6CDT Cuba EET EST EST5EDT Egypt Eire Factory GB GB-Eire \
    GMT GMT+0 GMT-0 GMT0 Greenwich HST Hongkong Iceland Iran Israel Jamaica Japan Kwajalein Libya \
    MET MST MST7MDT NZ NZ-CHAT Navajo PRC PST8PDT Poland Portugal ROC ROK Singapore Turkey UCT UTC \
    Universal W-SU WET Zulu";

/// The cities of a region change with the server's database, so any is taken.
pub fn time_zone(zone: &str) -> Verdict {
    let is_listed = |list: &str, name| list.split(' ').any(|known| known == name);
    let is_known = match zone.split_once('/') {
        Some((region, city)) => {
            let is_capitalised = city.starts_with(|first: char| first.is_ascii_uppercase());
            is_listed(REGIONS, region) && is_capitalised && is_made_of(city, b"/_+-")
        }
        None => is_listed(ZONES_WITHOUT_REGION, zone),
    };
    ensure(is_known, "is not a time zone, such as Europe/Paris or Etc/UTC")
}
