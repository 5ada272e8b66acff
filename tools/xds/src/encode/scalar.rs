//! Numbers, booleans, enums and bytes, with the leniency of Envoy's own reader.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use jitsonnet_runtime::{Value, View, closest_name};
use prost::encoding::{WireType, encode_varint};
use prost_reflect::{EnumDescriptor, Kind};

use super::fault::{Encoded, Stop};

/// Above this, a Jsonnet number may not be the whole number that was written.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

/// A value that needs no length on the wire.
#[derive(Clone, Copy)]
pub struct Word {
    pub wire_type: WireType,
    pub bits: u64,
}

impl Word {
    pub fn varint(bits: u64) -> Word {
        Word { wire_type: WireType::Varint, bits }
    }

    pub fn double(number: f64) -> Word {
        Word { wire_type: WireType::SixtyFourBit, bits: number.to_bits() }
    }

    pub fn write(self, out: &mut Vec<u8>) {
        match self.wire_type {
            WireType::SixtyFourBit => out.extend(self.bits.to_le_bytes()),
            WireType::ThirtyTwoBit => out.extend((self.bits as u32).to_le_bytes()),
            _ => encode_varint(self.bits, out),
        }
    }
}

pub fn word(kind: &Kind, value: Value) -> Encoded<Word> {
    let range = match kind {
        Kind::Bool => return boolean(value).map(|boolean| Word::varint(boolean.into())),
        Kind::Double => return real(value).map(Word::double),
        Kind::Float => return float(value),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => (i32::MIN.into(), i32::MAX.into()),
        Kind::Uint32 | Kind::Fixed32 => (0, u32::MAX.into()),
        Kind::Uint64 | Kind::Fixed64 => (0, u64::MAX.into()),
        _ => (i64::MIN.into(), i64::MAX.into()),
    };
    let number = integer(value, range)?;
    let bits = number as u64;
    Ok(match kind {
        Kind::Sint32 | Kind::Sint64 => Word::varint(((number << 1) ^ (number >> 127)) as u64),
        Kind::Fixed32 | Kind::Sfixed32 => Word { wire_type: WireType::ThirtyTwoBit, bits },
        Kind::Fixed64 | Kind::Sfixed64 => Word { wire_type: WireType::SixtyFourBit, bits },
        _ => Word::varint(bits),
    })
}

fn boolean(value: Value) -> Encoded<bool> {
    let text = || value.as_string()?.parse().ok();
    value.as_boolean().or_else(text).ok_or_else(|| Stop::expected("true or false", value))
}

fn real(value: Value) -> Encoded<f64> {
    let text = || value.as_string()?.parse().ok();
    value.as_number().or_else(text).ok_or_else(|| Stop::expected("a number", value))
}

fn float(value: Value) -> Encoded<Word> {
    let number = real(value)?;
    if number.is_finite() && (number as f32).is_infinite() {
        return Err(Stop::invalid("a number that fits 32 bits"));
    }
    Ok(Word { wire_type: WireType::ThirtyTwoBit, bits: (number as f32).to_bits().into() })
}

fn integer(value: Value, (least, most): (i128, i128)) -> Encoded<i128> {
    let number = match value.view() {
        View::Number(number) if number.abs() > LARGEST_EXACT && most > u32::MAX.into() => {
            return Err(Stop::invalid("a string, since a number of this size is not exact"));
        }
        View::Number(number) => (number as i64 as f64 == number).then_some((number as i64).into()),
        View::String(text) => text.parse().ok(),
        _ => return Err(Stop::expected("a whole number", value)),
    };
    (number.filter(|number| (least..=most).contains(number)))
        .ok_or_else(|| Stop::invalid(&format!("a whole number from {least} to {most}")))
}

pub fn enumerated(values: &EnumDescriptor, value: Value) -> Encoded<Word> {
    let found = match value.view() {
        View::String(name) => (values.get_value_by_name(&name))
            .or_else(|| values.values().find(|known| known.name().eq_ignore_ascii_case(&name)))
            .or_else(|| values.get_value(name.parse().ok()?)),
        View::Number(_) => values.get_value(word(&Kind::Int32, value)?.bits as i32),
        View::Null if values.full_name() == "google.protobuf.NullValue" => values.get_value(0),
        _ => None,
    };
    found.map(|found| Word::varint(found.number() as u64)).ok_or_else(|| {
        let known: Vec<_> = values.values().map(|known| known.name().to_owned()).collect();
        let given = value.as_string().map(|name| name.to_uppercase());
        let help = given.and_then(|name| closest_name(&name, known.iter().map(String::as_str)));
        Stop::at_value(format!("expected one of {}", known.join(", ")), help)
    })
}

pub fn bytes(text: &str) -> Encoded<Vec<u8>> {
    let unpadded = text.trim_end_matches('=');
    (STANDARD_NO_PAD.decode(unpadded).or_else(|_| URL_SAFE_NO_PAD.decode(unpadded)))
        .map_err(|_| Stop::invalid("base64, such as std.base64 gives"))
}

/// Gives seconds and nanoseconds, each with the sign of the whole.
pub fn duration(text: &str) -> Option<(i64, i32)> {
    const MOST_SECONDS: i64 = 315_576_000_000;
    let number = text.strip_suffix('s')?;
    let (sign, number) = number.strip_prefix('-').map_or((1, number), |rest| (-1, rest));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    if !is_digits(whole) || !is_digits(fraction) || fraction.len() > 9 {
        return None;
    }
    let seconds = whole.parse::<i64>().ok().filter(|&seconds| seconds <= MOST_SECONDS)?;
    let nanos = fraction.parse::<i32>().ok()? * 10i32.pow(9 - fraction.len() as u32);
    Some((i64::from(sign) * seconds, sign * nanos))
}
