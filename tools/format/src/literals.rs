//! How strings are spelt. Nothing here alters a string's value, but for the line endings of a text block.

use std::fmt::Write;

use bumpalo::Bump;
use jitsonnet_syntax::{Lexeme, LexemeKind, Token, lexemes};

use crate::StringStyle;

const BLANKS: [char; 2] = [' ', '\t'];

/// The text of a string with its escapes left in, by which `jsonnetfmt` judges names and sorts paths.
pub fn unquoted<'a>(spelling: &'a str, value: &'a str) -> &'a str {
    if spelling.starts_with(['"', '\'']) { &spelling[1..spelling.len() - 1] } else { value }
}

/// The name that can stand for the string, if there is one.
pub fn as_name<'a>(spelling: &'a str, value: &'a str, arena: &Bump) -> Option<&'a str> {
    let text = unquoted(spelling, value);
    let is_no_keyword = || {
        let lexemes = lexemes(text, arena);
        matches!(lexemes.as_deref(), Ok([Lexeme { kind: LexemeKind::Token(Token::Name(_)), .. }]))
    };
    let is_word = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (is_word && is_no_keyword()).then_some(text)
}

/// For a string in plain quotes. It gets the other quote if that saves an escape.
pub fn requoted<'a>(
    spelling: &'a str,
    value: &str,
    style: StringStyle,
    arena: &'a Bump,
) -> &'a str {
    let quote = match (value.contains('\''), value.contains('"'), style) {
        (_, _, StringStyle::Leave) | (true, true, _) => return spelling,
        (true, false, _) | (false, false, StringStyle::Double) => '"',
        (false, true, _) | (false, false, StringStyle::Single) => '\'',
    };
    let has_escapes = spelling.len() != value.len() + 2;
    if spelling.starts_with(quote) && !has_escapes && !value.contains(char::is_control) {
        return spelling;
    }
    let mut out = bumpalo::collections::String::with_capacity_in(spelling.len(), arena);
    out.push(quote);
    for character in value.chars() {
        match character {
            '\\' => out.push_str("\\\\"),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '\u{8}' => out.push_str("\\b"),
            '\u{c}' => out.push_str("\\f"),
            _ if character.is_control() => _ = write!(out, "\\u{:04x}", u32::from(character)),
            _ => out.push(character),
        }
    }
    out.push(quote);
    out.into_bump_str()
}

pub struct TextBlock<'a> {
    value: &'a str,
    /// As in the source.
    pub indent: &'a str,
    pub closing_indent: &'a str,
}

impl<'a> TextBlock<'a> {
    pub fn new(spelling: &'a str, value: &'a str) -> TextBlock<'a> {
        let indentation = |line: Option<&'a str>| {
            line.map_or("", |line| &line[..line.len() - line.trim_start_matches(BLANKS).len()])
        };
        let indent = indentation(spelling.lines().skip(1).find(|line| !line.is_empty()));
        TextBlock { value, indent, closing_indent: indentation(spelling.lines().next_back()) }
    }

    pub fn opening(&self) -> &'static str {
        if self.value.ends_with('\n') { "|||\n" } else { "|||-\n" }
    }

    /// Each line, and whether to indent it. A CRLF becomes an LF, as in the rest of the file.
    pub fn lines(&self) -> impl Iterator<Item = (bool, &'a str)> {
        // The first indented line sets the block's indentation. If that would swallow spaces of the
        // value, an empty line must set it.
        let indents_first =
            self.value.is_empty() || self.value.trim_start_matches('\n').starts_with(BLANKS);
        let lines = self.value.strip_suffix('\n').unwrap_or(self.value).split('\n').enumerate();
        lines.map(move |(number, line)| {
            (!line.is_empty() || number == 0 && indents_first, line.trim_end_matches('\r'))
        })
    }
}
