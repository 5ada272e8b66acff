//! The `%YAML` and `%TAG` lines above a document.

use super::cursor::Cursor;
use super::properties::{self, Handles};
use super::{Parsed, fail};

pub enum Directive<'a> {
    Version(u8, u8),
    Tag { handle: &'a str, prefix: Vec<u8> },
}

/// Reads all the directives that are next.
pub fn read_all<'a>(cursor: &mut Cursor<'a>) -> Parsed<Handles<'a>> {
    let (mut handles, mut has_version) = (Handles::new(), false);
    while cursor.is_at_directive() {
        let start = cursor.at;
        let is_repeated = match read_one(cursor)? {
            Directive::Version(1, 1) => std::mem::replace(&mut has_version, true),
            Directive::Version(..) => return fail(start, "`%YAML` can name only version 1.1"),
            Directive::Tag { handle, prefix } => handles.insert(handle, prefix).is_some(),
        };
        if is_repeated {
            return fail(start, "this directive repeats an earlier one");
        }
        cursor.skip_blank()?;
    }
    Ok(handles)
}

pub fn read_one<'a>(cursor: &mut Cursor<'a>) -> Parsed<Directive<'a>> {
    let start = cursor.at;
    cursor.at += 1;
    cursor.in_indentation = false;
    let directive = match (cursor.take_name(), skip_separation(cursor)) {
        ("YAML", true) => version(cursor),
        ("TAG", true) if cursor.peek() == b'!' => {
            let (handle, is_separated) = (properties::handle(cursor), skip_separation(cursor));
            let prefix = properties::uri(cursor)?;
            let is_sound = is_separated && !prefix.is_empty() && cursor.is_blank(cursor.at);
            is_sound.then_some(Directive::Tag { handle, prefix })
        }
        _ => None,
    };
    cursor.skip_spaces_and_tabs();
    match directive {
        Some(directive) if cursor.is_at_line_end() => Ok(directive),
        _ => fail(start, "a line that starts with `%` must be `%YAML 1.1` or `%TAG !name! prefix`"),
    }
}

fn skip_separation(cursor: &mut Cursor) -> bool {
    let start = cursor.at;
    cursor.skip_spaces_and_tabs();
    cursor.at > start
}

fn version<'a>(cursor: &mut Cursor) -> Option<Directive<'a>> {
    let written = cursor.take_while(|byte| byte.is_ascii_digit() || byte == b'.');
    let number = |digits: &str| digits.parse().ok().filter(|_| digits.len() <= 2);
    let (major, minor) = written.split_once('.')?;
    Some(Directive::Version(number(major)?, number(minor)?))
}
