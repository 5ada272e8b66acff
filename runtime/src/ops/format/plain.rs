//! The usual numeric directives, with integer arithmetic and one copy.
//!
//! [`NumberWriter`](super::number::NumberWriter) defines every conversion, and gets all that is
//! declined here.

use crate::number::{floor, natural};
use crate::text::template::{Amount, Directive, Flags};

const WIDEST: usize = 40;
const MOST_DECIMALS: u64 = 15;

/// Text that is written from its end.
struct Backwards {
    bytes: [u8; WIDEST],
    start: usize,
}

impl Backwards {
    #[inline(always)]
    fn push(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[self.start] = byte;
    }

    #[inline(always)]
    fn digits<const RADIX: u64>(&mut self, mut number: u64) {
        loop {
            self.push(b"0123456789abcdef"[(number % RADIX) as usize]);
            number /= RADIX;
            if number == 0 {
                return;
            }
        }
    }
}

/// Writes nothing and gives `None` unless the directive is a plain `%d`, `%x` or `%f`, and the number
/// is of moderate size with no minus sign.
#[inline(always)]
pub(super) fn write_number(out: &mut String, directive: &Directive, number: f64) -> Option<()> {
    let Flags {
        alternate: false,
        left_aligned: false,
        space_for_sign: false,
        always_signed: false,
        zero_padded,
    } = directive.flags
    else {
        return None;
    };
    let given = |amount| match amount {
        Amount::Given(amount) => natural(amount),
        Amount::Star => None,
    };
    let padded_start = WIDEST.checked_sub(given(directive.width)? as usize)?;
    let whole = natural(floor(number))?;
    let mut text =
        Backwards { bytes: [if zero_padded { b'0' } else { b' ' }; WIDEST], start: WIDEST };
    match (directive.conversion, directive.precision) {
        (b'd' | b'i', None) => text.digits::<10>(whole),
        (b'x', None) => text.digits::<16>(whole),
        (b'f', precision) => {
            let decimals = precision.map_or(Some(6), given);
            let decimals = decimals.filter(|decimals| (1..=MOST_DECIMALS).contains(decimals))?;
            let scale = 10i64.pow(decimals as u32) as f64;
            let scaled = number * scale + 0.5;
            let mut rest = natural(floor(scaled))?;
            for _ in 0..decimals {
                text.push(b'0' + (rest % 10) as u8);
                rest /= 10;
            }
            text.push(b'.');
            // This is not always `rest`: go-jsonnet divides first, and that may round up.
            text.digits::<10>(natural(floor(scaled / scale))?);
        }
        _ => return None,
    }
    out.extend(
        text.bytes[text.start.min(padded_start)..].iter().map(|byte| char::from(byte & 0x7F)),
    );
    Some(())
}
