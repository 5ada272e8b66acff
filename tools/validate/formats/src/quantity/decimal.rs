//! Decimal numbers of 36 significant digits, with any exponent.

use std::cmp::Ordering;

/// Leaves room in an `i128` for a sum, or for the two zeros that make an exponent a multiple of three.
const MOST_DIGITS: u32 = 36;

/// `digits` × 10^`exponent`. Equal numbers may differ in both.
#[derive(Clone, Copy, Debug)]
pub(super) struct Decimal {
    pub digits: i128,
    pub exponent: i64,
}

impl Decimal {
    pub fn whole(digits: i128) -> Self {
        Decimal { digits, exponent: 0 }
    }

    /// `digits` are decimal digits, most significant first. Those that do not fit round the number up.
    pub fn from_digits(digits: impl Iterator<Item = u8>, exponent: i64) -> Self {
        let mut number = Decimal { digits: 0, exponent };
        let mut is_inexact = false;
        for digit in digits {
            if number.length() < MOST_DIGITS {
                number.digits = number.digits * 10 + i128::from(digit);
            } else {
                number.exponent += 1;
                is_inexact |= digit != 0;
            }
        }
        number.digits += i128::from(is_inexact);
        number
    }

    fn length(self) -> u32 {
        self.digits.unsigned_abs().checked_ilog10().map_or(0, |log| log + 1)
    }

    /// The least power of ten that is more than the number's size.
    fn magnitude(self) -> i64 {
        self.exponent + i64::from(self.length())
    }

    /// Rounds away from zero. The digits must fit at the new exponent.
    pub fn with_exponent(self, exponent: i64) -> Self {
        let factor = u32::try_from(self.exponent.abs_diff(exponent))
            .ok()
            .and_then(|shift| 10i128.checked_pow(shift));
        let digits = match factor {
            None => self.digits.signum(),
            Some(factor) if exponent <= self.exponent => self.digits * factor,
            Some(factor) => self.digits / factor + (self.digits % factor).signum(),
        };
        Decimal { digits, exponent }
    }

    pub fn without_trailing_zeros(mut self) -> Self {
        while self.digits != 0 && self.digits % 10 == 0 {
            self = Decimal { digits: self.digits / 10, exponent: self.exponent + 1 };
        }
        self
    }

    pub fn to_integer(self) -> Option<i128> {
        let Decimal { digits, exponent } = self.without_trailing_zeros();
        if digits == 0 {
            Some(0)
        } else {
            digits.checked_mul(10i128.checked_pow(exponent.try_into().ok()?)?)
        }
    }

    pub fn negated(self) -> Self {
        Decimal { digits: -self.digits, ..self }
    }

    pub fn plus(self, other: Self) -> Self {
        match (self.digits, other.digits) {
            (_, 0) => self,
            (0, _) => other,
            _ => {
                let least = self.magnitude().max(other.magnitude()) - i64::from(MOST_DIGITS);
                let exponent = self.exponent.min(other.exponent).max(least);
                let digits =
                    self.with_exponent(exponent).digits + other.with_exponent(exponent).digits;
                Decimal { digits, exponent }
            }
        }
    }

    pub fn compare(self, other: Self) -> Ordering {
        if self.exponent == other.exponent || self.digits.signum() * other.digits.signum() <= 0 {
            return self.digits.cmp(&other.digits);
        }
        match self.magnitude().cmp(&other.magnitude()) {
            Ordering::Equal => {
                let exponent = self.exponent.min(other.exponent);
                self.with_exponent(exponent).digits.cmp(&other.with_exponent(exponent).digits)
            }
            order if self.digits < 0 => order.reverse(),
            order => order,
        }
    }
}
