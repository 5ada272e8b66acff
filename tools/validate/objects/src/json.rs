//! Reading a JSON text that has been checked, without building anything.

use std::borrow::Cow;

use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_runtime::json::{Extent, Rules, next_special, skip_space, unescape, validate};

/// A position in a valid JSON text, at the start of a value. Reading moves it.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    text: &'a str,
    /// Of the containers that are worth skipping at once.
    extents: &'a [Extent],
    at: usize,
}

/// A valid JSON text.
pub struct Checked<'a> {
    text: Cow<'a, str>,
    extents: Vec<Extent>,
}

/// A text that is not JSON.
pub struct Unreadable<'a> {
    pub text: Cow<'a, str>,
    pub offset: usize,
    pub message: &'static str,
}

impl<'a> Checked<'a> {
    pub fn new(text: Cow<'a, str>) -> Result<Checked<'a>, Unreadable<'a>> {
        match validate(&text, Rules::InPlace) {
            Ok(extents) => Ok(Checked { text, extents }),
            Err((offset, message)) => Err(Unreadable { text, offset, message }),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Json<'_> {
        Json { extents: &self.extents, ..Json::trusted(&self.text) }
    }

    /// `offset` must come from [`Json::offset`].
    pub fn at(&self, offset: usize) -> Json<'_> {
        Json { at: offset, ..self.root() }
    }
}

/// The text between a string's quotes.
#[derive(Clone, Copy)]
pub struct Quoted<'a> {
    raw: &'a str,
    has_escapes: bool,
}

impl<'a> Quoted<'a> {
    #[inline]
    pub fn text(self) -> Cow<'a, str> {
        if !self.has_escapes {
            return Cow::Borrowed(self.raw);
        }
        let mut text = String::with_capacity(self.raw.len());
        unescape(self.raw, &mut text);
        Cow::Owned(text)
    }
}

/// A scalar, or the opening bracket of a container.
#[derive(Clone, Copy)]
pub enum Token<'a> {
    Null,
    Bool(bool),
    Number(&'a str),
    String(Quoted<'a>),
    Array,
    Object,
}

impl<'a> Json<'a> {
    /// For a text that is known to be valid, such as one that `serde_json` has read or written.
    pub fn trusted(text: &'a str) -> Json<'a> {
        Json { text, extents: &[], at: skip_space(text.as_bytes(), 0) }
    }

    pub fn offset(self) -> usize {
        self.at
    }

    /// The text of the value.
    pub fn source(self) -> &'a str {
        let mut end = self;
        end.skip();
        self.text_until(end)
    }

    pub(crate) fn text_until(self, end: Json) -> &'a str {
        &self.text[self.at..end.at]
    }

    #[inline(always)]
    fn byte(&self) -> u8 {
        self.text.as_bytes()[self.at]
    }

    #[inline(always)]
    fn pass_spaces(&mut self) {
        self.at = skip_space(self.text.as_bytes(), self.at);
    }

    #[inline(always)]
    fn string(&mut self) -> Quoted<'a> {
        let (bytes, start) = (self.text.as_bytes(), self.at + 1);
        let (mut end, mut has_escapes) = (next_special(bytes, start), false);
        while bytes[end] == b'\\' {
            (end, has_escapes) = (next_special(bytes, end + 2), true);
        }
        self.at = end + 1;
        Quoted { raw: &self.text[start..end], has_escapes }
    }

    /// After an opening bracket come [`Json::next_item`] or [`Json::next_name`].
    #[inline(always)]
    pub fn token(&mut self) -> Token<'a> {
        let (token, length) = match self.byte() {
            b'"' => return Token::String(self.string()),
            b'{' => (Token::Object, 1),
            b'[' => (Token::Array, 1),
            b't' => (Token::Bool(true), 4),
            b'f' => (Token::Bool(false), 5),
            b'n' => (Token::Null, 4),
            _ => {
                let is_part =
                    |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
                let rest = &self.text[self.at..];
                let length = rest.bytes().take_while(is_part).count();
                (Token::Number(&rest[..length]), length)
            }
        };
        self.at += length;
        token
    }

    pub fn peek(mut self) -> Token<'a> {
        self.token()
    }

    /// Moves to the next item, which must then be read or skipped, or else out of the container.
    #[inline(always)]
    pub fn next_item(&mut self) -> bool {
        self.pass_spaces();
        match self.byte() {
            b']' | b'}' => {
                self.at += 1;
                return false;
            }
            b',' => {
                self.at += 1;
                self.pass_spaces();
            }
            _ => {}
        }
        true
    }

    /// As [`Json::next_item`], for an object.
    #[inline(always)]
    pub fn next_name(&mut self) -> Option<Quoted<'a>> {
        if !self.next_item() {
            return None;
        }
        let name = self.string();
        self.pass_spaces();
        self.at += 1;
        self.pass_spaces();
        Some(name)
    }

    pub fn skip(&mut self) {
        if let Token::Array | Token::Object = self.token() {
            self.leave();
        }
    }

    /// Skips the container whose opening bracket has just been read.
    pub fn leave(&mut self) {
        let start = self.at as u32 - 1;
        if let Ok(found) = self.extents.binary_search_by_key(&start, |extent| extent.start) {
            self.at = self.extents[found].end as usize;
            return;
        }
        let mut depth = 1;
        while depth > 0 {
            match self.byte() {
                b'"' => {
                    self.string();
                    continue;
                }
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            self.at += 1;
        }
    }

    /// Whether this is a container with nothing in it.
    pub fn is_empty(mut self) -> bool {
        matches!(self.token(), Token::Array | Token::Object) && !self.next_item()
    }

    /// Those of an object. Anything else has none.
    pub fn members(mut self) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> {
        let (is_object, mut is_first) = (matches!(self.token(), Token::Object), true);
        let next = move || {
            if !std::mem::take(&mut is_first) {
                self.skip();
            }
            Some((self.next_name()?.text(), self))
        };
        std::iter::from_fn(next).fuse().take(if is_object { usize::MAX } else { 0 })
    }

    /// Those of an array. Anything else has none.
    pub fn items(mut self) -> impl Iterator<Item = Json<'a>> {
        let (is_array, mut is_first) = (matches!(self.token(), Token::Array), true);
        let next = move || {
            if !std::mem::take(&mut is_first) {
                self.skip();
            }
            self.next_item().then_some(self)
        };
        std::iter::from_fn(next).fuse().take(if is_array { usize::MAX } else { 0 })
    }

    pub fn get(self, name: &str) -> Option<Json<'a>> {
        self.members().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    pub fn as_text(self) -> Option<Cow<'a, str>> {
        match self.peek() {
            Token::String(quoted) => Some(quoted.text()),
            _ => None,
        }
    }

    /// The field, if it is a string that is not empty.
    pub fn text_of(self, name: &str) -> Option<Cow<'a, str>> {
        self.get(name)?.as_text().filter(|text| !text.is_empty())
    }

    /// As [`Json::text_of`], for a field of `metadata`.
    pub fn metadata_text(self, name: &str) -> Option<Cow<'a, str>> {
        self.get("metadata")?.text_of(name)
    }

    /// The value at the longest start of `path` that leads to one, and the length of that start.
    pub fn follow(mut self, path: &ValuePath) -> (Json<'a>, usize) {
        for (length, key) in path.0.iter().enumerate() {
            let part = match key {
                Key::Field(name) => self.get(name),
                Key::Index(index) => self.items().nth(*index as usize),
            };
            let Some(part) = part else { return (self, length) };
            self = part;
        }
        (self, path.0.len())
    }
}
