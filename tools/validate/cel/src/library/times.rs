//! The parts of timestamps and durations.

use std::cell::RefCell;
use std::path::Path;

use jitsonnet_formats::Date;
use rustc_hash::FxHashMap;
use tz::TimeZone;

use super::{Function, cost};
use crate::runtime::{Cause, Context, Outcome};
use crate::value::Value::{self, Duration, Int, String, Timestamp};

/// The first second of the year 1, and the last of 9999.
pub const EARLIEST: i64 = -62_135_596_800;
const LATEST: i64 = 253_402_300_799;
const SECOND: i64 = 1_000_000_000;
const DAY: i64 = 86_400;
const ZONE_FOLDERS: [&str; 3] = ["/usr/share/zoneinfo", "/usr/share/lib/zoneinfo", "/etc/zoneinfo"];
const EFFORT_OF_FAILED_READ: u64 = 1_000;

thread_local! {
    static ZONES: RefCell<FxHashMap<Box<str>, TimeZone>> = RefCell::default();
}

/// A part of the date, from the seconds since 1970 by the clocks of a zone.
macro_rules! of_date {
    ($part:expr) => {
        function!("timestamp.() -> int; timestamp.(string) -> int", cost::unit, |cx|
            [Timestamp { seconds, .. }, ref zone @ ..] => Ok(Int($part(Date::at(seconds + offset(cx, zone, seconds)?))))
        )
    };
}

/// A reading of the clock that starts again at `$count`, or a whole duration in the same unit.
macro_rules! of_clock {
    ($unit:expr, $count:expr) => {
        function!("timestamp.() -> int; timestamp.(string) -> int; duration.() -> int", cost::unit, |cx|
            [Duration(length)] => Ok(Int(length / $unit)),
            [Timestamp { seconds, nanoseconds }, ref zone @ ..] => {
                let since_midnight = (seconds + offset(cx, zone, seconds)?).rem_euclid(DAY);
                Ok(Int((since_midnight * SECOND + i64::from(nanoseconds)) / $unit % $count))
            },
        )
    };
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "getFullYear" => of_date!(|date: Date| date.year),
        "getMonth" => of_date!(|date: Date| date.month - 1),
        "getDate" => of_date!(|date: Date| date.day),
        "getDayOfMonth" => of_date!(|date: Date| date.day - 1),
        "getDayOfYear" => {
            of_date!(|date: Date| date.days() - Date { month: 1, day: 1, ..date }.days())
        }
        // 1970 began on a Thursday.
        "getDayOfWeek" => of_date!(|date: Date| (date.days() + 4).rem_euclid(7)),
        "getHours" => of_clock!(3600 * SECOND, 24),
        "getMinutes" => of_clock!(60 * SECOND, 60),
        "getSeconds" => of_clock!(SECOND, 60),
        "getMilliseconds" => of_clock!(SECOND / 1000, 1000),
        _ => return None,
    })
}

/// Nanoseconds since 1970.
pub fn instant(seconds: i64, nanoseconds: u32) -> i128 {
    i128::from(seconds) * i128::from(SECOND) + i128::from(nanoseconds)
}

pub fn timestamp<'a>(instant: i128) -> Outcome<'a> {
    match i64::try_from(instant.div_euclid(SECOND.into())) {
        Ok(seconds @ EARLIEST..=LATEST) => {
            Ok(Timestamp { seconds, nanoseconds: instant.rem_euclid(SECOND.into()) as u32 })
        }
        _ => Err(&Cause::Error("a timestamp must be in the years 1 to 9999")),
    }
}

/// How many seconds a zone's clocks are ahead of UTC at a time.
fn offset<'a>(cx: &mut Context<'a>, zone: &[Value], seconds: i64) -> Outcome<'a, i64> {
    let offset = match *zone {
        [] | [String("" | "UTC" | "Local")] => Some(0),
        [String(zone)] if zone.contains(':') => fixed_offset(zone),
        [String(zone)] => named_offset(zone, seconds),
        _ => return Err(&Cause::WrongTypes),
    };
    if offset.is_none() {
        cx.exert(EFFORT_OF_FAILED_READ)?;
    }
    offset.ok_or(&Cause::Error(
        "a time zone must be an offset such as \"+01:00\", or a name in this system's zoneinfo",
    ))
}

fn fixed_offset(zone: &str) -> Option<i64> {
    let (hours, minutes) = zone.split_once(':')?;
    let (hours, minutes) =
        (i64::from(hours.parse::<i16>().ok()?), i64::from(minutes.parse::<i16>().ok()?));
    Some(hours * 3600 + if zone.starts_with('-') { -minutes } else { minutes } * 60)
}

fn named_offset(zone: &str, seconds: i64) -> Option<i64> {
    ZONES.with_borrow_mut(|zones| {
        if !zones.contains_key(zone) {
            zones.insert(zone.into(), read_zone(zone)?);
        }
        Some(zones[zone].find_local_time_type(seconds).ok()?.ut_offset().into())
    })
}

fn read_zone(name: &str) -> Option<TimeZone> {
    // The name comes from a policy, and must not lead out of the folder.
    if name.contains('.') || name.split('/').any(str::is_empty) {
        return None;
    }
    let bytes =
        ZONE_FOLDERS.iter().find_map(|folder| std::fs::read(Path::new(folder).join(name)).ok())?;
    TimeZone::from_tz_data(&bytes).ok()
}
