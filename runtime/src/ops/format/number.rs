//! The numeric conversions of a format string.
//!
//! go-jsonnet computes digits with floating-point arithmetic, and its rounding errors reach the
//! output: `'%e' % 1000` is `10.000000e+02`. The arithmetic here rounds at the same points.

use crate::eval::{Eval, Frame};
use crate::number::{self, floor, power};
use crate::text::template::Flags;

pub(super) struct NumberWriter<'v, 'a> {
    pub cx: &'a Frame<'v>,
    pub out: &'a mut String,
    pub flags: Flags,
}

#[inline(always)]
pub(super) fn pad(cx: &Frame, out: &mut String, at: usize, count: f64, fill: &str) -> Eval<()> {
    if count > 0.0 {
        let count = number::natural(count).unwrap_or_else(|| libm::ceil(count) as u64) as usize;
        cx.check_string_length(out.len().saturating_add(count))?;
        match fill.get(..count) {
            Some(padding) if at == out.len() => out.push_str(padding),
            Some(padding) => out.insert_str(at, padding),
            None => out.insert_str(at, &fill[..1].repeat(count)),
        }
    }
    Ok(())
}

const ZEROS: &str = "00000000000000000000000000000000";

fn write_digits(out: &mut String, magnitude: f64, radix: u32) {
    match (number::natural(magnitude), radix) {
        (Some(integer), 10) => return out.push_str(itoa::Buffer::new().format(integer)),
        (Some(integer), _) => {
            let bits = radix.ilog2();
            let digit =
                |place| char::from_digit((integer >> (place * bits)) as u32 & (radix - 1), radix);
            return out.extend((0..=(integer | 1).ilog2() / bits).rev().filter_map(digit));
        }
        (None, _) => {}
    }
    let quotient = floor(magnitude / f64::from(radix));
    if quotient != 0.0 {
        write_digits(out, quotient, radix);
    }
    let digit = last_digit(magnitude, radix);
    match char::from_digit(digit as u32, radix).filter(|_| f64::from(digit as u32) == digit) {
        Some(digit) => out.push(digit),
        // A negative precision leaves a fraction where a digit should be.
        None => number::write(out, digit),
    }
}

/// The remainder by 8, 10 or 16. Long division would take a step for every few bits of a huge number.
fn last_digit(magnitude: f64, radix: u32) -> f64 {
    match number::decompose(magnitude) {
        // The last digits of the powers of two go round in fours.
        (mantissa, exponent @ 4..) if radix == 10 => {
            (mantissa * [6, 2, 4, 8][exponent as usize % 4] % 10) as f64
        }
        (_, 4..) => 0.0,
        _ => crate::ops::remainder(magnitude, f64::from(radix)),
    }
}

impl<'v> NumberWriter<'v, '_> {
    fn checked(&self, number: f64) -> Eval<f64> {
        self.cx.number(number).map(|_| number)
    }

    /// Returns how many characters it wrote.
    fn sign(&mut self, is_negative: bool) -> f64 {
        self.out.push(match self.flags {
            _ if is_negative => '-',
            Flags { always_signed: true, .. } => '+',
            Flags { space_for_sign: true, .. } => ' ',
            _ => return 0.0,
        });
        1.0
    }

    /// Writes `prefix` and the digits, with zeros in front up to `least` characters.
    fn digits(&mut self, prefix: Option<char>, magnitude: f64, radix: u32, least: f64) -> Eval<()> {
        let start = self.out.len();
        self.out.extend(prefix);
        write_digits(self.out, magnitude.abs(), radix);
        pad(self.cx, self.out, start, least - (self.out.len() - start) as f64, ZEROS)
    }

    /// `width` is what to fill with zeros, and so is zero without that flag.
    pub fn convert(
        &mut self,
        conversion: u8,
        value: f64,
        width: f64,
        precision: Option<f64>,
    ) -> Eval<()> {
        let start = self.out.len();
        let (least_digits, decimals) = (precision.unwrap_or(0.0), precision.unwrap_or(6.0));
        match conversion.to_ascii_lowercase() {
            b'x' => {
                let value = floor(value);
                let mut width = width - self.sign(value < 0.0);
                if self.flags.alternate {
                    self.out.push_str("0x");
                    width -= 2.0;
                }
                self.digits(None, value, 16, width.max(least_digits))?;
            }
            b'f' => self.fixed(value, width, decimals, true)?,
            b'e' => self.scientific(value, width, decimals, true)?,
            b'g' => match decimal_exponent(value) {
                exponent if exponent < -4.0 || exponent >= decimals => {
                    self.scientific(value, width, decimals - 1.0, self.flags.alternate)?;
                }
                exponent => {
                    let decimals = decimals - (exponent + 1.0).max(1.0);
                    self.fixed(value, width, decimals, self.flags.alternate)?;
                }
            },
            other => {
                let magnitude = floor(value.abs());
                let width = width - self.sign(value <= -1.0);
                let (radix, is_marked) =
                    if other == b'o' { (8, self.flags.alternate) } else { (10, false) };
                let prefix = (is_marked && magnitude != 0.0).then_some('0');
                self.digits(prefix, magnitude, radix, width.max(least_digits))?;
            }
        }
        if matches!(conversion, b'X' | b'E' | b'G') {
            self.out[start..].make_ascii_uppercase();
        }
        Ok(())
    }

    fn fixed(&mut self, value: f64, width: f64, decimals: f64, keep_zeros: bool) -> Eval<()> {
        let scale = match number::natural(decimals) {
            Some(decimals @ ..=15) => 10i64.pow(decimals as u32) as f64,
            _ => self.checked(power(10.0, decimals))?,
        };
        let scaled = self.checked(value.abs() * scale)? + 0.5;
        let whole = if value == 0.0 { 0.0 } else { floor(self.checked(scaled / scale)?) };
        let has_point = decimals != 0.0 || self.flags.alternate;
        let width = width - decimals - f64::from(u8::from(has_point)) - self.sign(value < 0.0);
        self.digits(None, whole, 10, width)?;
        if decimals == 0.0 {
            self.out.extend(has_point.then_some('.'));
            return Ok(());
        }
        let fraction = self.checked(crate::ops::remainder(floor(scaled), scale))?;
        if keep_zeros || fraction > 0.0 {
            self.out.push('.');
            self.digits(None, fraction, 10, decimals)?;
            if !keep_zeros {
                self.out.truncate(self.out.trim_end_matches('0').len());
            }
        }
        Ok(())
    }

    fn scientific(&mut self, value: f64, width: f64, decimals: f64, keep_zeros: bool) -> Eval<()> {
        let exponent = decimal_exponent(value);
        // Ten to the least exponent is zero as a double.
        let mantissa = match exponent {
            -324.0 => value * 10.0 / power(10.0, exponent + 1.0),
            _ => value / self.checked(power(10.0, exponent))?,
        };
        let suffix = format!("e{:+03}", exponent as i32);
        self.fixed(self.checked(mantissa)?, width - suffix.len() as f64, decimals, keep_zeros)?;
        self.out.push_str(&suffix);
        Ok(())
    }
}

fn decimal_exponent(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { floor(number::log(value.abs()) / number::log(10.0)) }
}
