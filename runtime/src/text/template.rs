//! Parsing a format string.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Amount {
    Given(f64),
    /// `*`: the next value gives it.
    Star,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Flags {
    pub alternate: bool,
    pub zero_padded: bool,
    pub left_aligned: bool,
    pub space_for_sign: bool,
    pub always_signed: bool,
}

/// One `%` directive, with the text before it. Ranges are in the format string.
pub(crate) struct Directive {
    pub before: Range<usize>,
    pub key: Option<Range<usize>>,
    pub flags: Flags,
    pub width: Amount,
    pub precision: Option<Amount>,
    pub conversion: u8,
}

pub(crate) struct Template {
    pub(crate) directives: Vec<Directive>,
    pub(crate) rest: usize,
}

const TRUNCATED: &str = "Truncated format code.";

struct Cursor<'a> {
    text: &'a [u8],
    at: usize,
}

impl Cursor<'_> {
    fn accept(&mut self, bytes: &[u8]) -> Option<u8> {
        let byte = self.text.get(self.at).filter(|byte| bytes.contains(byte))?;
        self.at += 1;
        Some(*byte)
    }

    fn amount(&mut self) -> Amount {
        if self.accept(b"*").is_some() {
            return Amount::Star;
        }
        let digits = std::iter::from_fn(|| self.accept(b"0123456789"));
        Amount::Given(digits.fold(0.0, |amount, digit| amount * 10.0 + f64::from(digit - b'0')))
    }

    fn flags(&mut self) -> Flags {
        let mut flags = Flags::default();
        while let Some(flag) = self.accept(b"#0- +") {
            *match flag {
                b'#' => &mut flags.alternate,
                b'0' => &mut flags.zero_padded,
                b'-' => &mut flags.left_aligned,
                b' ' => &mut flags.space_for_sign,
                _ => &mut flags.always_signed,
            } = true;
        }
        flags
    }
}

impl Template {
    pub(crate) fn parse(text: &str) -> Result<Template, String> {
        let mut directives = Vec::new();
        let mut cursor = Cursor { text: text.as_bytes(), at: 0 };
        while let Some(distance) = memchr::memchr(b'%', &cursor.text[cursor.at..]) {
            let before = cursor.at..cursor.at + distance;
            cursor.at = before.end + 1;
            let mut key = None;
            if cursor.accept(b"(").is_some() {
                let length = memchr::memchr(b')', &cursor.text[cursor.at..]).ok_or(TRUNCATED)?;
                key = Some(cursor.at..cursor.at + length);
                cursor.at += length + 1;
            }
            let (flags, width) = (cursor.flags(), cursor.amount());
            let precision = cursor.accept(b".").map(|_| cursor.amount());
            cursor.accept(b"hlL");
            let Some(conversion) = cursor.accept(b"sd%iuoxXeEfFgGc") else {
                let found = text[cursor.at..].chars().next().ok_or(TRUNCATED)?;
                return Err(format!("Unrecognised conversion type: {found}"));
            };
            directives.push(Directive { before, key, flags, width, precision, conversion });
        }
        Ok(Template { directives, rest: cursor.at })
    }
}
