//! A position in the text, and the blank space between its parts.

use super::{Dialect, Parsed, fail};

// Control characters have been refused, which leaves their bytes free for other uses.
/// What lies beyond the text.
pub const END: u8 = 0;
/// Stands for U+2028, which ends a line but is never folded away.
pub const LINE_SEPARATOR: u8 = 0x0b;
/// Stands for U+2029, which does the same.
pub const PARAGRAPH_SEPARATOR: u8 = 0x0c;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";
pub const TAB_IN_INDENTATION: &str = "a tab cannot be used for indentation";
/// How many characters may lie between the start of a key and its colon.
const LONGEST_KEY: usize = 1024;

#[inline]
pub fn is_break(byte: u8) -> bool {
    matches!(byte, b'\n' | LINE_SEPARATOR | PARAGRAPH_SEPARATOR)
}

pub struct Cursor<'a> {
    /// Ends where reading must stop.
    pub text: &'a str,
    pub dialect: Dialect,
    pub at: usize,
    /// Where the current line starts.
    pub line: usize,
    /// Whether the line so far is all indentation, of which `- `, `? ` and its `: ` are a kind.
    /// Only then can an entry of a block start, and only otherwise is a tab blank space.
    pub in_indentation: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, start: usize, dialect: Dialect) -> Self {
        let at = text.len() - text[start..].trim_start_matches(BYTE_ORDER_MARK).len();
        Self { text, dialect, at, line: at, in_indentation: true }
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
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at += usize::from(found);
        found
    }

    /// `wanted` must refuse `END`, and treat all bytes outside ASCII alike.
    #[inline]
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.skip_while(wanted);
        &self.text[start..self.at]
    }

    #[inline]
    pub fn skip_while(&mut self, wanted: impl Fn(u8) -> bool) {
        let mut at = self.at;
        while wanted(self.byte(at)) {
            at += 1;
        }
        self.at = at;
    }

    /// The name of an anchor, a tag handle or a directive.
    pub fn take_name(&mut self) -> &'a str {
        self.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
    }

    #[inline]
    pub fn is_blank(&self, at: usize) -> bool {
        self.byte(at) <= b' '
    }

    #[inline]
    pub fn column(&self) -> usize {
        self.at - self.line
    }

    /// Whether this is `indicator` with blank space after it.
    #[inline]
    pub fn is_at(&self, indicator: u8) -> bool {
        self.peek() == indicator && self.is_blank(self.at + 1)
    }

    /// Whether this is a `---` or `...` that starts or ends a document.
    #[inline]
    pub fn is_at_marker(&self) -> bool {
        self.at == self.line
            && matches!(self.text.as_bytes().get(self.at..self.at + 3), Some(b"---" | b"..."))
            && self.is_blank(self.at + 3)
    }

    pub fn eat_marker(&mut self, first: u8) -> bool {
        let found = self.peek() == first && self.is_at_marker();
        if found {
            self.at += 3;
            self.in_indentation = false;
        }
        found
    }

    #[inline]
    pub fn is_at_directive(&self) -> bool {
        self.at == self.line && self.peek() == b'%'
    }

    #[inline]
    pub fn is_at_document_end(&self) -> bool {
        self.peek() == END || self.is_at_marker() || self.is_at_directive()
    }

    /// Whether only a comment can be left on this line.
    pub fn is_at_line_end(&self) -> bool {
        is_break(self.peek()) || matches!(self.peek(), END | b'#')
    }

    /// Moves past the line break here and the spaces after it.
    #[inline]
    pub fn next_line(&mut self) {
        self.at += 1;
        self.line = self.at;
        self.skip_while(|byte| byte == b' ');
    }

    #[inline]
    pub fn skip_spaces_and_tabs(&mut self) {
        self.skip_while(|byte| byte == b' ' || byte == b'\t');
    }

    pub fn skip_to_line_end(&mut self) {
        let rest = &self.text.as_bytes()[self.at..];
        let found = memchr::memchr3(b'\n', LINE_SEPARATOR, PARAGRAPH_SEPARATOR, rest);
        self.at += found.unwrap_or(rest.len());
    }

    /// Skips blank space, comments and line breaks outside brackets.
    #[inline(always)]
    pub fn skip_blank(&mut self) -> Parsed {
        loop {
            match self.peek() {
                b' ' => self.at += 1,
                b'\t' if self.in_indentation => return fail(self.at, TAB_IN_INDENTATION),
                b'\t' => self.at += 1,
                b'#' => self.skip_comment(),
                byte if is_break(byte) => {
                    self.next_line();
                    self.in_indentation = true;
                }
                _ => return Ok(()),
            }
        }
    }

    #[inline(never)]
    fn skip_comment(&mut self) {
        self.skip_to_line_end();
        // go-yaml v3 takes a run of comment lines as a whole, with any tabs between them.
        while self.dialect == Dialect::Tanka && self.in_indentation {
            let line_end = self.at;
            self.skip_while(|byte| byte != END && byte <= b' ');
            if self.peek() != b'#' {
                self.at = line_end;
                return;
            }
            self.skip_to_line_end();
        }
    }

    /// The same within brackets, where indentation means nothing.
    #[inline]
    pub fn skip_blank_in_flow(&mut self) {
        loop {
            match self.peek() {
                b' ' | b'\t' => self.at += 1,
                b'#' => self.skip_to_line_end(),
                byte if is_break(byte) => self.next_line(),
                _ => return,
            }
        }
    }

    /// Skips the colon that makes a key of what began at `start`, if it is on the same line.
    #[inline(always)]
    pub fn eat_colon<const FLOW: bool>(&mut self, start: usize) -> Parsed<bool> {
        if self.line > start {
            return Ok(false);
        }
        self.skip_spaces_and_tabs();
        if !(self.peek() == b':' && (FLOW || self.is_blank(self.at + 1))) {
            return Ok(false);
        }
        if self.at - start > LONGEST_KEY {
            self.check_key_length(start)?;
        }
        self.at += 1;
        Ok(true)
    }

    #[cold]
    fn check_key_length(&self, start: usize) -> Parsed {
        if self.text[start..self.at].chars().count() > LONGEST_KEY {
            return fail(start, format!("a key of over {LONGEST_KEY} characters needs `? ` first"));
        }
        Ok(())
    }

    /// Fails here, saying what was `wanted` and what is there instead.
    #[cold]
    pub fn expected<T>(&self, wanted: &str) -> Parsed<T> {
        let found = match self.text[self.at..].chars().next() {
            Some(_) if is_break(self.peek()) => "the end of the line".to_owned(),
            Some(found) if !self.is_at_marker() => format!("{found:?}"),
            _ => "the end of the document".to_owned(),
        };
        fail(self.at, format!("expected {wanted}, but found {found}"))
    }
}
