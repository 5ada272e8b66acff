//! A position in a document, and the blank space between tokens.

/// What lies beyond the text. Control characters have been refused, so it cannot occur within.
pub const END: u8 = 0;

pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Where the current line starts.
    pub line: usize,
    /// Where its indentation ends.
    first: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Self { text, at: 0, line: 0, first: 0 };
        cursor.start_line(0);
        cursor
    }

    #[inline]
    pub fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(END)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    #[inline]
    pub fn is_blank(&self, at: usize) -> bool {
        self.byte(at) <= b' '
    }

    pub fn column(&self) -> usize {
        self.at - self.line
    }

    pub fn is_first_on_line(&self) -> bool {
        self.at == self.first
    }

    #[inline]
    pub fn is_at_dash(&self) -> bool {
        self.peek() == b'-' && self.is_blank(self.at + 1)
    }

    /// Moves past the indentation of the line that starts at `line`.
    #[inline]
    pub fn start_line(&mut self, line: usize) {
        self.line = line;
        self.at = line;
        self.skip_spaces();
        self.first = self.at;
    }

    #[inline]
    pub fn skip_spaces(&mut self) {
        let mut at = self.at;
        while self.byte(at) == b' ' {
            at += 1;
        }
        self.at = at;
    }

    pub fn line_end(&self) -> usize {
        let rest = &self.text.as_bytes()[self.at..];
        self.at + memchr::memchr(b'\n', rest).unwrap_or(rest.len())
    }

    /// Skips spaces, comments and line breaks.
    #[inline]
    pub fn skip_blank(&mut self) {
        loop {
            match self.peek() {
                b' ' => self.at += 1,
                b'\n' => self.start_line(self.at + 1),
                b'#' => self.at = self.line_end(),
                _ => return,
            }
        }
    }

    #[inline]
    pub fn skip_blank_and_tabs(&mut self) {
        self.skip_blank();
        while self.peek() == b'\t' {
            self.at += 1;
            self.skip_blank();
        }
    }

    /// Skips the colon after a key, which must have begun on this line, namely `line`.
    #[inline]
    pub fn eat_colon<const FLOW: bool>(&mut self, line: usize) -> bool {
        self.skip_spaces();
        let found =
            self.peek() == b':' && self.line == line && (FLOW || self.is_blank(self.at + 1));
        self.at += usize::from(found);
        found
    }
}

/// Joins two lines of a scalar: one break is a space, and further ones are kept.
pub fn fold(text: &mut String, breaks: usize) {
    if breaks == 1 {
        text.push(' ');
    }
    text.extend(std::iter::repeat_n('\n', breaks - 1));
}
