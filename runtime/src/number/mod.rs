//! Numbers as go-jsonnet prints and computes them.

mod print;

pub use print::{even_tie, write, write_shortest};

/// Adding this rounds to a whole number and leaves it in the low bits, faster than `as` does.
pub const INTEGER_SHIFT: f64 = (1u64 << 52) as f64;
pub const NATURAL_LIMIT: u64 = 1 << 49;

/// The number as an integer, if it is whole, below the limit, and has no minus sign.
#[inline(always)]
pub fn natural(number: f64) -> Option<u64> {
    let shifted = number + INTEGER_SHIFT;
    let integer = shifted.to_bits().wrapping_sub(INTEGER_SHIFT.to_bits());
    (integer < NATURAL_LIMIT && (shifted - INTEGER_SHIFT).to_bits() == number.to_bits())
        .then_some(integer)
}

/// The number as a divisor that integer division can take.
#[inline(always)]
pub fn whole_divisor(number: f64) -> Option<u64> {
    natural(number).filter(|&divisor| divisor != 0)
}

/// Like [`natural`] with either sign, except for negative zero.
#[inline(always)]
pub fn small_integer(number: f64) -> Option<i64> {
    let negative = || natural(-number).filter(|&size| size != 0).map(|size| -(size as i64));
    natural(number).map(|size| size as i64).or_else(negative)
}

/// The baseline CPU has no instruction for this, so ordinary positive numbers take a shortcut.
#[inline(always)]
pub fn floor(number: f64) -> f64 {
    if number.to_bits() < INTEGER_SHIFT.to_bits() {
        let nearest = number + INTEGER_SHIFT - INTEGER_SHIFT;
        return nearest - f64::from(u8::from(nearest > number));
    }
    if number >= INTEGER_SHIFT { number } else { libm::floor(number) }
}

/// A positive, normal number as an integer of 53 bits and the power of two that multiplies it.
pub(crate) fn decompose(size: f64) -> (u64, i32) {
    let bits = size.to_bits();
    (bits & ((1 << 52) - 1) | 1 << 52, (bits >> 52) as i32 - 1075)
}

/// The natural logarithm, the same on every machine.
pub fn log(number: f64) -> f64 {
    // go-jsonnet on x86-64 reads a subnormal number as if it had the leading 1 of a normal one.
    if number > 0.0 && number < f64::MIN_POSITIVE {
        return libm::log((f64::MIN_POSITIVE + number) / 2.0);
    }
    libm::log(number)
}

/// `std.pow`. The whole part of the exponent is applied by repeated squaring, whose rounding differs
/// from a C library's and shows in go-jsonnet's output.
pub fn power(base: f64, exponent: f64) -> f64 {
    let (mut fraction, mut whole) = libm::modf(exponent.abs());
    match exponent {
        0.5 if base != 0.0 => return base.sqrt(),
        -0.5 if base != 0.0 => return 1.0 / base.sqrt(),
        _ if base == 0.0 || (base < 0.0 && fraction != 0.0) || whole >= 1e18 => {
            return libm::pow(base, exponent);
        }
        _ if fraction > 0.5 => (fraction, whole) = (fraction - 1.0, whole + 1.0),
        _ => {}
    }
    // The powers of two are counted apart, so that no partial product overflows.
    let mut product = if fraction == 0.0 { 1.0 } else { libm::exp(fraction * log(base)) };
    let (mut square, mut square_scale) = libm::frexp(base);
    let (mut scale, mut bits) = (0, whole as u64);
    while bits != 0 {
        if square_scale.abs() > 4096 {
            // The result is out of range already, and the last bit is still to come.
            scale += square_scale;
            break;
        }
        if bits & 1 != 0 {
            product *= square;
            scale += square_scale;
        }
        let (mantissa, shift) = libm::frexp(square * square);
        (square, square_scale) = (mantissa, square_scale * 2 + shift);
        bits >>= 1;
    }
    if exponent < 0.0 { libm::ldexp(1.0 / product, -scale) } else { libm::ldexp(product, scale) }
}
