//! The `format`s of strings that the server enforces on custom resources.

mod codes;
mod email;
mod hosts;
mod times;

pub use times::{date, date_time, duration};

use crate::Url;
use crate::ip::{self, Cidr};

/// The test of a format, or `None` if the server ignores it. Dashes in its name do not count.
pub fn check(format: &str) -> Option<fn(&str) -> bool> {
    Some(match format.replace('-', "").as_str() {
        "bsonobjectid" => |text| codes::is_hex(text, 24),
        "byte" => codes::is_base64,
        "cidr" => |text| Cidr::parse_lenient(text).is_some(),
        "creditcard" => codes::is_credit_card,
        "date" => |text| date(text).is_some(),
        "datetime" => times::is_date_time,
        "duration" => |text| duration(text).is_some(),
        "email" => email::is_address,
        "hexcolor" => codes::is_hex_color,
        "hostname" => hosts::is_hostname,
        "ipv4" => |text| text.contains('.') && ip::parse_lenient(text).is_some(),
        "ipv6" => |text| text.contains(':') && ip::parse(text).is_some(),
        "isbn" => |text| codes::is_isbn10(text) || codes::is_isbn13(text),
        "isbn10" => codes::is_isbn10,
        "isbn13" => codes::is_isbn13,
        "mac" => hosts::is_mac,
        "password" => |_| true,
        "rgbcolor" => codes::is_rgb_color,
        "ssn" => codes::is_social_security_number,
        "uri" => Url::is_valid,
        "uuid" => |text| codes::is_uuid(text, None),
        "uuid3" => |text| codes::is_uuid(text, Some('3')),
        "uuid4" => |text| codes::is_uuid(text, Some('4')),
        "uuid5" => |text| codes::is_uuid(text, Some('5')),
        _ => return None,
    })
}
