//! A position in a pattern, the escapes that stand for one character, and faults with their place.

use std::fmt;

/// A fault shows no more of the pattern than this.
const MOST_CHARACTERS_SHOWN: usize = 40;

#[derive(Debug)]
pub struct Fault {
    piece: String,
    /// Counts characters from 1.
    place: usize,
    complaint: &'static str,
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "`{}` at character {} {}", self.piece, self.place, self.complaint)
    }
}

pub struct Scanner<'p> {
    pattern: &'p str,
    pub rest: &'p str,
    /// The offset of the last `:]`. Without it, each `[:` might search the whole pattern in vain.
    pub last_posix_end: Option<usize>,
}

impl<'p> Scanner<'p> {
    pub fn new(pattern: &'p str) -> Self {
        Self { pattern, rest: pattern, last_posix_end: pattern.rfind(":]") }
    }

    pub fn offset(&self) -> usize {
        self.pattern.len() - self.rest.len()
    }

    /// Blames what has been read since the offset `start`.
    pub fn fault(&self, start: usize, complaint: &'static str) -> Fault {
        let mut characters = self.pattern[start..self.offset()].chars();
        let mut piece: String = characters.by_ref().take(MOST_CHARACTERS_SHOWN).collect();
        if characters.next().is_some() {
            piece.push_str("...");
        }
        Fault { piece, place: self.pattern[..start].chars().count() + 1, complaint }
    }

    pub fn take(&mut self) -> Option<char> {
        let character = self.rest.chars().next()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    pub fn skip(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Gives what comes before `end` and moves past both, or stays put if there is no `end`.
    pub fn take_until(&mut self, end: &str) -> Option<&'p str> {
        let before;
        (before, self.rest) = self.rest.split_once(end)?;
        Some(before)
    }

    pub fn take_digits(&mut self, radix: u32, most: usize) -> &'p str {
        let is_digit = |character: &char| character.is_digit(radix);
        let digits;
        (digits, self.rest) =
            self.rest.split_at(self.rest.chars().take(most).take_while(is_digit).count());
        digits
    }

    /// Reads what follows a backslash. The code point may be a surrogate, which no text holds.
    pub fn escaped_code_point(&mut self) -> Result<u32, Fault> {
        let start = self.offset() - 1;
        let octal = self.take_digits(8, 3);
        if let Ok(code_point) = u32::from_str_radix(octal, 8) {
            if octal.len() == 1 && code_point != 0 {
                return Err(self.fault(start, "is a backreference, which Go does not have"));
            }
            return Ok(code_point);
        }
        let character = match self.take() {
            None => return Err(self.fault(start, "has nothing to escape")),
            Some('x') => {
                let complaint = r"is not a character code such as `\x7F` or `\x{10FFFF}`";
                return self.hexadecimal().ok_or_else(|| self.fault(start, complaint));
            }
            Some('a') => '\x07',
            Some('f') => '\x0C',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('v') => '\x0B',
            Some(other) if other.is_ascii() && !other.is_ascii_alphanumeric() => other,
            Some(_) => return Err(self.fault(start, "is not an escape that Go allows here")),
        };
        Ok(character.into())
    }

    fn hexadecimal(&mut self) -> Option<u32> {
        let is_braced = self.skip("{");
        let digits = self.take_digits(16, if is_braced { usize::MAX } else { 2 });
        let is_complete = if is_braced { self.skip("}") } else { digits.len() == 2 };
        u32::from_str_radix(digits, 16).ok().filter(|&code| is_complete && code <= char::MAX.into())
    }
}

/// Writes the pattern that matches `text` and nothing else, as Go's `QuoteMeta` spells it.
pub fn quote(text: &str, out: &mut String) {
    for character in text.chars() {
        if r"$()*+.?[\]^{|}".contains(character) {
            out.push('\\');
        }
        out.push(character);
    }
}
