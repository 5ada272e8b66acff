//! Paths into a result, such as `spec.containers[0].env["MY.NAME"]`, for `--select` and `explain`.

use std::fmt;
use std::str::Chars;

use jitsonnet_runtime::json::quoted;
use jitsonnet_runtime::{Eval, Frame, Object, Selection, Str, Value, closest_name, limits};

/// An error lists at most this many of an object's fields.
const MOST_LISTED: usize = 200;
const WIDEST_LINE: usize = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Key {
    Field(String),
    /// A negative one counts from the end.
    Index(i64),
}

/// It is empty for the whole result.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ValuePath(pub Vec<Key>);

impl ValuePath {
    pub fn parse(text: &str) -> Result<ValuePath, String> {
        let (mut keys, mut rest) = (Vec::new(), text.strip_prefix('.').unwrap_or(text));
        if text.is_empty() {
            return Err("the path is empty; `.` stands for the whole result".to_owned());
        }
        while !rest.is_empty() {
            let (key, after) = next_key(rest, keys.is_empty()).map_err(|expected| {
                let column = text[..text.len() - rest.len()].chars().count() + 1;
                format!("expected {expected} at character {column}")
            })?;
            keys.push(key);
            rest = after;
        }
        if keys.len() > limits::OUTPUT_NESTING as usize {
            return Err(format!("a path may have at most {} parts", limits::OUTPUT_NESTING));
        }
        Ok(ValuePath(keys))
    }

    /// Evaluates only what lies on the way. Hidden fields count.
    pub fn select<'v>(&self, cx: &Frame<'v>, whole: Value<'v>) -> Eval<Value<'v>> {
        (0..self.0.len()).try_fold(whole, |value, depth| self.take_key(cx, value, depth))
    }

    /// The part that the key at `depth` names in `value`, to which the keys before it lead.
    pub fn take_key<'v>(&self, cx: &Frame<'v>, value: Value<'v>, depth: usize) -> Eval<Value<'v>> {
        let key = &self.0[depth];
        let found = key.find_in(cx, value).map_err(|raised| {
            self.0[..=depth].iter().rfold(raised, |raised, key| match key {
                Key::Field(name) => cx.in_field(raised, name),
                &Key::Index(index @ 0..) => cx.in_element(raised, index as usize),
                Key::Index(_) => raised,
            })
        });
        if let Some(found) = found? {
            return Ok(found);
        }
        let place = match depth {
            0 => "the result".to_owned(),
            _ => ValuePath(self.0[..depth].to_vec()).to_string(),
        };
        let (lacking, sought) = match key {
            Key::Field(name) => (format!("field {}", quoted(name)), name.as_str()),
            Key::Index(index) => (format!("element {index}"), ""),
        };
        let help = match (value.as_object(), value.as_array().map(|array| array.len())) {
            (Some(object), _) => list_fields(cx, object, sought)?,
            (_, Some(0)) => "it is an empty array".to_owned(),
            (_, Some(length)) => format!("it is an array, from [0] to [{}]", length - 1),
            _ => format!("it is {}", value.described()),
        };
        Err(cx.error_with_help(format!("{place} has no {lacking}"), Some(help)))
    }
}

impl Key {
    /// The position that this names in an array of `length` elements.
    pub fn position(&self, length: usize) -> Option<usize> {
        let &Key::Index(index) = self else { return None };
        let position = if index < 0 { index + length as i64 } else { index };
        usize::try_from(position).ok().filter(|&position| position < length)
    }

    pub fn find_in<'v>(&self, cx: &Frame<'v>, value: Value<'v>) -> Eval<Option<Value<'v>>> {
        if let (Key::Field(name), Some(object)) = (self, value.as_object()) {
            let field = object.field_named(cx, Str::new(cx, name)?, true)?;
            return field.map(|field| field.read(cx)).transpose();
        }
        let elements = value.as_array().map_or(&[][..], |array| array.elements());
        self.position(elements.len()).map(|position| elements[position].force(cx)).transpose()
    }
}

/// As a path would start with it.
impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        match self {
            Key::Field(name) if !name.is_empty() && name.bytes().all(is_plain) => {
                out.write_str(name)
            }
            Key::Field(name) => out.write_str(&quoted(name)),
            Key::Index(index) => write!(out, "[{index}]"),
        }
    }
}

impl fmt::Display for ValuePath {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Some((first, rest)) = self.0.split_first() else { return out.write_str(".") };
        write!(out, "{first}")?;
        rest.iter().try_for_each(|key| match key {
            Key::Field(_) => write!(out, ".{key}"),
            Key::Index(_) => write!(out, "{key}"),
        })
    }
}

/// The key that `text` starts with and the text after it, or else what was expected.
fn next_key(text: &str, is_first: bool) -> Result<(Key, &str), &'static str> {
    if let Some(inside) = text.strip_prefix('[') {
        const EXPECTED: &str = "an index or a quoted name in brackets";
        if inside.starts_with(['"', '\'']) {
            let (key, after) = quoted_key(inside)?;
            return Ok((key, after.strip_prefix(']').ok_or(EXPECTED)?));
        }
        let (index, after) = inside.split_once(']').ok_or(EXPECTED)?;
        return Ok((Key::Index(index.parse().map_err(|_| EXPECTED)?), after));
    }
    let text = if is_first { text } else { text.strip_prefix('.').ok_or("`.` or `[`")? };
    if text.starts_with(['"', '\'']) {
        return quoted_key(text);
    }
    match text.split_at(text.find(['.', '[', ']', '"', '\'']).unwrap_or(text.len())) {
        ("", _) => Err("a field's name"),
        (name, after) => Ok((Key::Field(name.to_owned()), after)),
    }
}

/// Either kind of quotes, with the escapes of Jsonnet. `serde_json` would add 40 KB to every executable.
fn quoted_key(text: &str) -> Result<(Key, &str), &'static str> {
    const EXPECTED: &str = "a quoted name with valid escapes and a closing quote";
    let mut characters = text.chars();
    let (quote, mut units) = (characters.next(), Vec::new());
    loop {
        match characters.next().ok_or(EXPECTED)? {
            character if Some(character) == quote => break,
            '\\' => units.push(escaped_unit(&mut characters).ok_or(EXPECTED)?),
            character => units.extend_from_slice(character.encode_utf16(&mut [0; 2])),
        }
    }
    let name = String::from_utf16(&units).map_err(|_| EXPECTED)?;
    Ok((Key::Field(name), characters.as_str()))
}

/// Takes what follows a backslash, and gives the UTF-16 unit that it stands for.
fn escaped_unit(characters: &mut Chars) -> Option<u16> {
    let unit = match characters.next()? {
        'u' => (0..4).try_fold(0, |unit, _| Some(unit * 16 + characters.next()?.to_digit(16)?))?,
        'b' => 0x08,
        'f' => 0x0c,
        'n' => '\n'.into(),
        'r' => '\r'.into(),
        't' => '\t'.into(),
        itself @ ('"' | '\'' | '\\' | '/') => itself.into(),
        _ => return None,
    };
    Some(unit as u16)
}

fn list_fields<'v>(cx: &Frame<'v>, object: Object<'v>, sought: &str) -> Eval<String> {
    let fields = object.fields(cx, Selection::All)?;
    let mut lists = [Vec::new(), Vec::new()];
    for field in fields.clone() {
        let name = Key::Field(field.name.to_string()).to_string();
        lists[usize::from(!object.has(cx, field.name, false)?)].push(name);
    }
    let mut lines = Vec::from_iter(closest_name(sought, fields.map(|field| field.name.text())));
    for (mut names, label) in lists.into_iter().zip(["its fields", "its hidden fields"]) {
        if let Some(more @ 1..) = names.len().checked_sub(MOST_LISTED) {
            names.splice(MOST_LISTED.., [format!("and {more} more")]);
        }
        lines.extend((!names.is_empty()).then(|| wrapped(label, &names)));
    }
    Ok(if lines.is_empty() { "it is an empty object".to_owned() } else { lines.join("\n      ") })
}

/// `label: name, name`, on as many lines as it takes.
fn wrapped(label: &str, names: &[String]) -> String {
    let (mut text, mut line_start) = (format!("{label}:"), 0);
    for name in names {
        if text.len() - line_start + name.len() > WIDEST_LINE {
            line_start = text.len();
            text += "\n       ";
        }
        text += &format!(" {name},");
    }
    text.pop();
    text
}
