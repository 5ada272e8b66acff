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

/// A part of a format string, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    start: u32,
    end: u32,
}

impl Part {
    #[inline(always)]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// One `%` directive, with the text before it.
#[derive(Clone, Copy)]
pub(crate) struct Directive {
    pub before: Part,
    pub key: Option<Part>,
    pub flags: Flags,
    pub width: Amount,
    pub precision: Option<Amount>,
    pub conversion: u8,
    /// Where the text after it starts.
    pub end: u32,
}

const TRUNCATED: &str = "Truncated format code.";

/// The directives of a format string, up to the first that is malformed.
pub(crate) struct Directives<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Directives<'a> {
    pub fn new(text: &'a str) -> Self {
        Directives { text, at: 0 }
    }

    /// The text up to the next `delimiter`, which is passed too.
    fn until(&mut self, delimiter: u8) -> Option<Part> {
        let start = self.at;
        self.at += memchr::memchr(delimiter, &self.text.as_bytes()[start..])? + 1;
        Some(Part { start: start as u32, end: self.at as u32 - 1 })
    }

    fn accept(&mut self, bytes: &[u8]) -> Option<u8> {
        let byte = self.text.as_bytes().get(self.at).filter(|byte| bytes.contains(byte))?;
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

    fn directive(&mut self, before: Part) -> Result<Directive, String> {
        let key = self.accept(b"(").map(|_| self.until(b')').ok_or(TRUNCATED)).transpose()?;
        let (flags, width) = (self.flags(), self.amount());
        let precision = self.accept(b".").map(|_| self.amount());
        self.accept(b"hlL");
        let Some(conversion) = self.accept(b"sd%iuoxXeEfFgGc") else {
            let found = self.text[self.at..].chars().next().ok_or(TRUNCATED)?;
            return Err(format!("Unrecognised conversion type: {found}"));
        };
        Ok(Directive { before, key, flags, width, precision, conversion, end: self.at as u32 })
    }
}

impl Iterator for Directives<'_> {
    type Item = Result<Directive, String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.until(b'%').map(|before| self.directive(before))
    }
}
