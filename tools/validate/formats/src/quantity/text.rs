//! Reading and writing quantities.

use std::fmt;

use super::{Decimal, Quantity};

const NANO: i64 = -9;
/// By powers of 1,000, from nano.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// By powers of 1,024.
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Notation {
    Decimal,
    Binary,
    Exponent,
}

/// A short text, held inline so that a quantity can be copied.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spelling {
    bytes: [u8; 28],
    length: u8,
}

impl Spelling {
    fn of(text: &str) -> Option<Self> {
        let mut bytes = [0; 28];
        bytes.get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        Some(Spelling { bytes, length: text.len() as u8 })
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The power is of 1,024 in binary notation, and otherwise of ten.
fn read_suffix(suffix: &str) -> Option<(Notation, i64)> {
    if let Some(position) = DECIMAL_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some((Notation::Decimal, NANO + 3 * position as i64));
    }
    if let Some(position) = BINARY_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some((Notation::Binary, position as i64));
    }
    // The server keeps the low 32 bits of an exponent.
    let exponent = suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32;
    Some((Notation::Exponent, exponent.into()))
}

/// Multiplies on paper, since the product can have more digits than any integer type.
fn times_power_of_1024(
    digits: impl DoubleEndedIterator<Item = u8>,
    power: i64,
) -> impl Iterator<Item = u8> {
    let mut carry = 0u128;
    let padded = digits.rev().chain([0; 19]);
    let product: Vec<u8> = padded
        .map(|digit| {
            let column = (u128::from(digit) << (10 * power)) + carry;
            carry = column / 10;
            (column % 10) as u8
        })
        .collect();
    product.into_iter().rev()
}

impl Quantity {
    /// Allows no spaces. The server trims them from a field, but not in CEL.
    pub fn parse(text: &str) -> Result<Quantity, &'static str> {
        if text.is_empty() {
            return Err("a quantity cannot be empty");
        }
        let (written_whole, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (notation, power) = read_suffix(suffix)
            .ok_or("a quantity is a number with an optional suffix, such as 500m, 2Gi or 1e3")?;
        let whole = written_whole.trim_start_matches('0');
        let digits = whole.bytes().chain(fraction.bytes()).map(|digit| digit - b'0');
        let places = fraction.len() as i64;
        let whole_length = whole.len().max(1) as i64;

        let (mut amount, is_compact, looks_canonical);
        if notation == Notation::Binary {
            is_compact = places == 0 && whole_length + 3 * power <= 14;
            if is_compact {
                let count = Decimal::from_digits(digits, 0).digits;
                (amount, looks_canonical) = (Decimal::whole(count << (10 * power)), count % 8 != 0);
            } else {
                (amount, looks_canonical) =
                    (Decimal::from_digits(times_power_of_1024(digits, power), -places), false);
            }
        } else {
            amount = Decimal::from_digits(digits, power - places);
            is_compact = whole_length + places <= 18 && amount.exponent >= NANO;
            looks_canonical = is_compact
                && amount.exponent % 3 == 0
                && amount.digits % 1000 != 0
                && !whole.is_empty();
        }
        if !is_compact {
            if written_whole.is_empty() && fraction.is_empty() {
                return Err("a quantity starts with a number");
            }
            amount = within_limits(amount, notation);
        }
        let is_fraction =
            amount.digits != 0 && !is_compact && amount.compare(Decimal::whole(1)).is_lt();
        Ok(Quantity {
            amount: if text.starts_with('-') { amount.negated() } else { amount },
            notation: if is_fraction && notation == Notation::Binary {
                Notation::Decimal
            } else {
                notation
            },
            is_compact,
            spelling: if looks_canonical { Spelling::of(text) } else { None },
        })
    }
}

/// Nothing is finer than nano, and a binary quantity stops at the largest integer.
fn within_limits(amount: Decimal, notation: Notation) -> Decimal {
    let largest = Decimal::whole(i64::MAX.into());
    if notation == Notation::Binary && amount.compare(largest).is_gt() {
        largest
    } else if amount.digits != 0 && amount.compare(Decimal { digits: 1, exponent: 26 }).is_lt() {
        amount.with_exponent(NANO)
    } else {
        amount
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if let Some(Spelling { bytes, length }) = &self.spelling {
            return out.write_str(&String::from_utf8_lossy(&bytes[..usize::from(*length)]));
        }
        if self.amount.digits == 0 {
            return out.write_str("0");
        }
        if self.notation == Notation::Binary
            && let Some(integer) = self.amount.to_integer().filter(|integer| integer.abs() >= 1024)
        {
            let power = integer.trailing_zeros() as usize / 10;
            return write!(
                out,
                "{}{}",
                integer >> (10 * power),
                BINARY_SUFFIXES.get(power).unwrap_or(&"")
            );
        }
        let shortest = self.amount.without_trailing_zeros();
        let Decimal { digits, exponent } =
            shortest.with_exponent(shortest.exponent.div_euclid(3) * 3);
        if self.notation == Notation::Exponent && exponent != 0 {
            return write!(out, "{digits}e{exponent}");
        }
        // Past exa the server has no suffix, and writes none.
        write!(
            out,
            "{digits}{}",
            DECIMAL_SUFFIXES.get(((exponent - NANO) / 3) as usize).unwrap_or(&"")
        )
    }
}
