//! The anchor and the tag that may stand before a node.

use std::collections::HashMap;

use super::cursor::Cursor;
use super::resolve::Tag;
use super::{Parsed, fail};

#[derive(Clone, Copy, Default)]
pub struct Properties<'a> {
    pub anchor: Option<&'a str>,
    pub tag: Option<Tag>,
}

/// What the `%TAG` directives of a document have made each handle, such as `!e!`, stand for.
pub type Handles<'a> = HashMap<&'a str, Vec<u8>>;

impl<'a> Properties<'a> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.anchor.is_none() && self.tag.is_none()
    }

    #[inline]
    pub fn is_next(cursor: &Cursor) -> bool {
        matches!(cursor.peek(), b'&' | b'!')
    }

    /// Adds the anchor or tag that is next.
    pub fn read_one(&mut self, cursor: &mut Cursor<'a>, handles: &Handles) -> Parsed {
        let start = cursor.at;
        let next = match cursor.peek() {
            b'&' => Self { anchor: Some(anchor_name(cursor)?), tag: None },
            _ => Self { anchor: None, tag: Some(tag(cursor, handles)?) },
        };
        *self = self.join(next, start)?;
        cursor.in_indentation = false;
        Ok(())
    }

    /// `later` was found at `offset`.
    #[inline]
    pub fn join(self, later: Self, offset: usize) -> Parsed<Self> {
        if self.anchor.and(later.anchor).is_some() || self.tag.and(later.tag).is_some() {
            return fail(offset, "a value can have only one anchor and one tag");
        }
        Ok(Self { anchor: self.anchor.or(later.anchor), tag: self.tag.or(later.tag) })
    }
}

/// Reads `&name` or `*name`.
pub fn anchor_name<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a str> {
    let (start, sign) = (cursor.at, char::from(cursor.peek()));
    cursor.at += 1;
    let name = cursor.take_name();
    if name.is_empty() || !(cursor.is_blank(cursor.at) || b"?:,]}%@`".contains(&cursor.peek())) {
        let message = format!(
            "`{sign}` needs a name of letters, digits, `-` and `_`; \
             text that starts with it needs quotes"
        );
        return fail(start, message);
    }
    Ok(name)
}

fn tag(cursor: &mut Cursor, handles: &Handles) -> Parsed<Tag> {
    let start = cursor.at;
    let (prefix, suffix): (&[u8], _) = if cursor.byte(start + 1) == b'<' {
        cursor.at += 2;
        let name = uri(cursor)?;
        if name.is_empty() || !cursor.eat(b'>') {
            return cursor.expected("a tag's name and then '>'");
        }
        (b"", name)
    } else {
        let handle = handle(cursor);
        let suffix = uri(cursor)?;
        match (handle, handles.get(handle)) {
            ("!", _) if suffix.is_empty() => (b"!", suffix),
            _ if suffix.is_empty() => return cursor.expected("a tag's name"),
            (_, Some(prefix)) => (prefix, suffix),
            ("!", None) => (b"!", suffix),
            ("!!", None) => (b"tag:yaml.org,2002:", suffix),
            _ => return fail(start, format!("no %TAG directive defines `{handle}`")),
        }
    };
    if !cursor.is_blank(cursor.at) {
        return cursor.expected("a space after the tag");
    }
    // A long prefix is not copied for each tag that uses it.
    let is_long = prefix.len() > Tag::LONGEST;
    Ok(if is_long { Tag::Unknown } else { Tag::named(&[prefix, &suffix].concat()) })
}

/// Reads `!!`, `!name!`, or else the `!` that is here.
pub fn handle<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let start = cursor.at;
    cursor.at += 1;
    cursor.take_name();
    if !cursor.eat(b'!') {
        cursor.at = start + 1;
    }
    &cursor.text[start..cursor.at]
}

/// Decodes a tag's name. go-yaml lets it hold commas and square brackets, even within brackets.
pub fn uri(cursor: &mut Cursor) -> Parsed<Vec<u8>> {
    let start = cursor.at;
    let is_allowed =
        |byte: u8| byte.is_ascii_alphanumeric() || b"-_;/?:@&=+$,.!~*'()[]%".contains(&byte);
    let mut pieces = cursor.take_while(is_allowed).split('%');
    let unescaped = Vec::from(pieces.next().unwrap_or_default());
    let decoded = pieces.try_fold(unescaped, |mut decoded, piece| {
        let (digits, rest) = piece.split_at_checked(2)?;
        decoded.extend(hex::decode(digits).ok()?);
        decoded.extend(rest.bytes());
        Some(decoded)
    });
    match decoded {
        Some(decoded) if str::from_utf8(&decoded).is_ok() => Ok(decoded),
        _ => fail(start, "the `%` escapes of a tag must spell UTF-8 in hexadecimal"),
    }
}
