//! Numbers as go-jsonnet prints and computes them.

use std::fmt::Write;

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

/// The baseline CPU has no instruction for this, so whole numbers take a shortcut.
#[inline(always)]
pub fn floor(number: f64) -> f64 {
    if natural(number).is_some() { number } else { libm::floor(number) }
}

/// As in output and `std.toString`: whole numbers in full, others with 17 significant digits.
#[inline]
pub fn write(out: &mut String, number: f64) {
    match small_integer(number) {
        Some(integer) => out.push_str(itoa::Buffer::new().format(integer)),
        None if number == number.trunc() => _ = write!(out, "{number:.0}"),
        None => write_fraction(out, number),
    }
}

/// C's `%.17g`, for a number that is not whole and so is below 2^52.
fn write_fraction(out: &mut String, number: f64) {
    let scientific = format!("{:.16e}", number.abs());
    let (mantissa, exponent) = scientific.split_once('e').expect("the format has an exponent");
    let exponent: i32 = exponent.parse().expect("the exponent is an integer");
    let digits = mantissa.replace('.', "");
    let digits = digits.trim_end_matches('0');
    if number < 0.0 {
        out.push('-');
    }
    _ = match exponent {
        ..-4 => {
            write!(out, "{}e{exponent:03}", mantissa.trim_end_matches('0').trim_end_matches('.'))
        }
        -4..0 => write!(out, "0.{}{digits}", &"000"[..(-exponent - 1) as usize]),
        0.. => {
            let (whole, fraction) = digits.split_at(exponent as usize + 1);
            write!(out, "{whole}.{fraction}")
        }
    };
}

/// As in `std.manifestJson` and `std.manifestYamlDoc`: the fewest digits that read back the same.
#[inline]
pub fn write_shortest(out: &mut String, number: f64) {
    match small_integer(number) {
        Some(integer) => out.push_str(itoa::Buffer::new().format(integer)),
        None => out.push_str(&even_tie(number.to_string(), number)),
    }
}

/// Of two shortest forms that are equally close, Rust takes the larger and Go the even one.
pub fn even_tie(shortest: String, value: f64) -> String {
    let Some((_, fraction)) = shortest.split_once('.').filter(|_| shortest.len() > 15) else {
        return shortest;
    };
    let rounded = match fraction.find('e') {
        Some(places) => format!("{value:.places$e}"),
        None => format!("{value:.*}", fraction.len()),
    };
    if rounded.parse() == Ok(value) { rounded } else { shortest }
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
