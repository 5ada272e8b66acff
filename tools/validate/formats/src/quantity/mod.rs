//! Amounts of a resource, such as `500m` and `1.5Gi`.

mod decimal;
mod text;

use std::cmp::Ordering;
use std::ops::{Add, Sub};

use decimal::Decimal;
use text::{Notation, Spelling};

/// Compares by value, and displays as the server writes it.
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    amount: Decimal,
    notation: Notation,
    /// Whether the server would hold it in 64 bits and a scale. It calls no other quantity an integer.
    is_compact: bool,
    /// The server keeps a text that looks canonical to it, even if it is not, as with `+1` and `1.500`.
    spelling: Option<Spelling>,
}

impl Quantity {
    /// -1, 0 or 1.
    pub fn sign(&self) -> i64 {
        self.amount.digits.signum() as i64
    }

    /// The integer that CEL's `asInteger` gives. As on the server, `1000m` and `1.5Gi` have none.
    pub fn as_integer(&self) -> Option<i64> {
        if self.is_compact && self.amount.exponent >= 0 { self.exact_integer() } else { None }
    }

    /// The value, if it is a whole number of 64 bits, however it was written.
    pub fn exact_integer(&self) -> Option<i64> {
        self.amount.to_integer()?.try_into().ok()
    }

    pub fn as_float(&self) -> f64 {
        let Decimal { digits, exponent } = self.amount;
        let power = 10f64.powi(exponent.abs().min(400) as i32);
        digits as f64 * if exponent < 0 { 1.0 / power } else { power }
    }

    /// Rounds away from zero to a multiple of `1m`, as the server does to lists of resources.
    pub fn rounded_up_to_milli(self) -> Self {
        if self.amount.exponent >= -3 {
            return self;
        }
        Quantity { amount: self.amount.with_exponent(-3), spelling: None, ..self }
    }
}

impl From<i64> for Quantity {
    fn from(integer: i64) -> Self {
        let amount = Decimal::whole(integer.into());
        Quantity { amount, notation: Notation::Decimal, is_compact: true, spelling: None }
    }
}

impl Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let amount = self.amount.plus(other.amount);
        let notation = if self.sign() == 0 { other.notation } else { self.notation };
        let is_compact =
            self.is_compact && other.is_compact && i64::try_from(amount.digits).is_ok();
        Quantity { amount, notation, is_compact, spelling: None }
    }
}

impl Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(Quantity { amount: other.amount.negated(), ..other })
    }
}

impl Ord for Quantity {
    fn cmp(&self, other: &Self) -> Ordering {
        self.amount.compare(other.amount)
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Quantity {}
