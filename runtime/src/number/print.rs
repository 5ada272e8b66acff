//! Numbers as go-jsonnet prints them.

use std::fmt::Write;

use super::{decompose, small_integer};

/// As in output and `std.toString`: whole numbers in full, others with 17 significant digits.
#[inline]
pub fn write(out: &mut String, number: f64) {
    match small_integer(number) {
        Some(integer) => out.push_str(itoa::Buffer::new().format(integer)),
        None => write_unusual(out, number),
    }
}

fn write_unusual(out: &mut String, number: f64) {
    if number.is_sign_negative() {
        out.push('-');
    }
    match number.abs() {
        size if size >= i64::MAX as f64 => write_huge(out, size),
        size if size as i64 as f64 == size => out.push_str(itoa::Buffer::new().format(size as i64)),
        size => write_fraction(out, size),
    }
}

/// Long integers are rows of limbs, with eight decimal digits in each and the lowest first.
const LIMB: u64 = 100_000_000;
const MOST_LIMBS: usize = 40;

/// Entry `n` is 2 to the power of `32 * n`.
static POWERS_OF_TWO: [[u32; MOST_LIMBS]; 31] = {
    let mut table = [[0; MOST_LIMBS]; 31];
    table[0][0] = 1;
    let mut row = 1;
    while row < table.len() {
        let (mut place, mut carry) = (0, 0);
        while place < MOST_LIMBS {
            carry += (table[row - 1][place] as u64) << 32;
            table[row][place] = (carry % LIMB) as u32;
            (place, carry) = (place + 1, carry / LIMB);
        }
        row += 1;
    }
    table
};

/// Every digit of a number that is at least 2^63.
fn write_huge(out: &mut String, size: f64) {
    let (mantissa, exponent) = decompose(size);
    let (power, shift) = (&POWERS_OF_TWO[exponent as usize / 32], exponent % 32);
    let low = (mantissa % LIMB) << shift;
    let high = ((mantissa / LIMB) << shift) + low / LIMB;
    let factor = [low % LIMB, high % LIMB, high / LIMB];

    let mut digits = [[0; 8]; MOST_LIMBS];
    // A limb holds more than 26 bits.
    let digits = &mut digits[..((exponent as usize + 53) / 26 + 1).min(MOST_LIMBS)];
    let (mut window, mut carry) = ([0; 3], 0);
    for (place, &limb) in digits.iter_mut().rev().zip(power) {
        window = [u64::from(limb), window[0], window[1]];
        carry += window[0] * factor[0] + window[1] * factor[1] + window[2] * factor[2];
        *place = eight_digits(carry % LIMB);
        carry /= LIMB;
    }
    let digits = simdutf8::basic::from_utf8(digits.as_flattened()).expect("digits are ASCII");
    out.push_str(digits.trim_start_matches('0'));
}

/// Splits the limb into halves, quarters and digits, with all the parts side by side in one word.
fn eight_digits(limb: u64) -> [u8; 8] {
    let halves = (limb / 10_000) | (limb % 10_000) << 32;
    let hundreds = ((halves * 5243) >> 19) & 0x7F_0000_007F;
    let quarters = hundreds | (halves - hundreds * 100) << 16;
    let tens = ((quarters * 103) >> 10) & 0x000F_000F_000F_000F;
    (tens | (quarters - tens * 10) << 8 | u64::from_ne_bytes([b'0'; 8])).to_le_bytes()
}

/// The first 17 digits, rounded to even, and the power of ten of the first.
fn seventeen_digits(size: f64) -> (u64, i32) {
    const LEAST: u128 = 10u128.pow(16);
    if size < 1e-15 {
        let scientific = format!("{size:.16e}").replace('.', "");
        let parts = scientific.split_once('e');
        let parsed = parts.and_then(|(digits, power)| digits.parse().ok().zip(power.parse().ok()));
        return parsed.expect("the format has digits and an exponent");
    }
    let (mantissa, exponent) = decompose(size);
    // This is the power, or one less: 1233 / 4096 is near the logarithm of 2.
    let mut power = ((exponent + 52) * 1233) >> 12;
    loop {
        // The number times 10^scale, with `point` bits after the binary point. It fits in 128 bits.
        let scale = 16 - power;
        let scaled = u128::from(mantissa) * 5u128.pow(scale as u32);
        let digits = match -exponent - scale {
            point @ ..=0 => scaled << -point,
            point => (scaled + (1 << (point - 1)) - 1 + (scaled >> point & 1)) >> point,
        };
        if digits < 10 * LEAST {
            return (digits as u64, power);
        }
        power += 1;
    }
}

/// C's `%.17g`, for a positive number that is not whole and so is below 2^52.
fn write_fraction(out: &mut String, size: f64) {
    let (digits, power) = seventeen_digits(size);
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(digits).trim_end_matches('0');
    write_with_point(out, digits, if power < -4 { 0 } else { power });
    if power < -4 {
        _ = write!(out, "e{power:03}");
    }
}

/// `power` is the power of ten of the first digit.
fn write_with_point(out: &mut String, digits: &str, power: i32) {
    let zeros = |count| std::iter::repeat_n('0', count);
    let Ok(power) = usize::try_from(power) else {
        out.push_str("0.");
        out.extend(zeros(power.unsigned_abs() as usize - 1));
        return out.push_str(digits);
    };
    let (whole, fraction) = digits.split_at(digits.len().min(power + 1));
    out.push_str(whole);
    out.extend(zeros(power + 1 - whole.len()));
    if !fraction.is_empty() {
        out.push('.');
        out.push_str(fraction);
    }
}

/// As in `std.manifestJson` and `std.manifestYamlDoc`: the fewest digits that read back the same.
#[inline]
pub fn write_shortest(out: &mut String, number: f64) {
    match small_integer(number) {
        Some(integer) => out.push_str(itoa::Buffer::new().format(integer)),
        None => write_shortest_unusual(out, number),
    }
}

fn write_shortest_unusual(out: &mut String, number: f64) {
    if number.is_sign_negative() {
        out.push('-');
    }
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format_finite(number.abs());
    match text.split_once('e') {
        Some((digits, power)) => {
            let power = power.parse().expect("the exponent is an integer");
            write_with_point(out, &digits.replace('.', ""), power);
        }
        None => out.push_str(text.strip_suffix(".0").unwrap_or(text)),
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

#[test]
fn digits_agree_with_the_standard_library() {
    let written = |write: fn(&mut String, f64), number| {
        let mut out = String::new();
        write(&mut out, number);
        out
    };
    let scattered = (1..100_000u64).map(|turn| turn.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 1);
    // Mantissas that end in zeros give ties, and powers of ten give carries.
    let short =
        scattered.clone().map(|bits| (bits >> 55 << 55 >> 3) + (900 << 52) + (bits << 44 >> 12));
    let tens = (-320..309).map(|power| format!("1e{power}").parse::<f64>().unwrap().to_bits());
    let all = scattered.chain(short).chain(tens.flat_map(|bits| bits - 1..bits + 2));
    for number in all.map(f64::from_bits).chain([f64::MAX]).filter(|number| number.is_finite()) {
        if number == number.trunc() {
            assert_eq!(written(write, number), format!("{number:.0}"));
        } else {
            let (digits, power) = seventeen_digits(number);
            assert_eq!(format!("{digits}e{power}"), format!("{number:.16e}").replace('.', ""));
        }
        assert_eq!(written(write_shortest, number), even_tie(number.to_string(), number));
    }
}
