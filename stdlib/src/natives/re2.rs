//! Go's regular expressions, rewritten for the `regex` crate where the two dialects differ.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use jitsonnet_runtime::{Eval, Frame, Str};
use regex::{Captures, Regex, RegexBuilder};

use super::label;
use crate::arrays::append;
use crate::declare::Label;

const MOST_CACHED: usize = 256;

/// Programs apply a few patterns to many strings, and compiling costs far more than matching.
#[derive(Default)]
pub struct Cache(Mutex<HashMap<String, Arc<Regex>>>);

impl Cache {
    fn compile(&self, cx: &Frame, pattern: &str, label: Label) -> Eval<Arc<Regex>> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(regex) = known.get(pattern) {
            return Ok(regex.clone());
        }
        let invalid = |fault: &str| label.error(cx, &format!("is not a valid pattern: {fault}"));
        let translated = translate(pattern).map_err(invalid)?;
        let regex = RegexBuilder::new(&translated).octal(true).build().map_err(|error| {
            // The lines before the last show the translated pattern, which the user never wrote.
            let message = error.to_string();
            invalid(message.lines().last().unwrap_or_default().trim_start_matches("error: "))
        })?;
        if known.len() == MOST_CACHED {
            known.clear();
        }
        Ok(known.entry(pattern.to_owned()).or_insert(Arc::new(regex)).clone())
    }

    pub fn is_match(&self, cx: &Frame, pattern: &str, text: &str) -> Eval<bool> {
        Ok(self.compile(cx, pattern, label!("regexMatch", "regex"))?.is_match(text))
    }

    pub fn replace_all(&self, cx: &Frame, pattern: &str, text: &str, template: &str) -> Eval<Str> {
        let regex = self.compile(cx, pattern, label!("regexSubst", "regex"))?;
        cx.build_string(|out| {
            let mut start = 0;
            for captures in regex.captures_iter(text) {
                let whole = captures.get(0).expect("a match has a group 0");
                out.push_str(&text[start..whole.start()]);
                expand(cx, template, &captures, out)?;
                start = whole.end();
            }
            append(cx, out, &text[start..])
        })
    }
}

pub fn quote(cx: &Frame, text: Str) -> Eval<Str> {
    cx.build_string(|out| {
        for character in text.chars() {
            if r"$()*+.?[\]^{|}".contains(character) {
                out.push('\\');
            }
            out.push(character);
        }
        Ok(())
    })
}

/// `$1`, `$name`, `${name}` and `$$`. A group that is missing gives nothing.
fn expand(cx: &Frame, mut template: &str, captures: &Captures, out: &mut String) -> Eval<()> {
    while let Some((before, after)) = template.split_once('$') {
        out.push_str(before);
        let Some((name, rest)) = reference(after) else {
            out.push('$');
            template = after.strip_prefix('$').unwrap_or(after);
            continue;
        };
        let group = match name.parse() {
            Ok(number) if name == "0" || !name.starts_with('0') => captures.get(number),
            _ => captures.name(name),
        };
        append(cx, out, group.map_or("", |group| group.as_str()))?;
        template = rest;
    }
    append(cx, out, template)
}

/// The name at the start of what follows a `$`, and the text after it.
fn reference(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{');
    let start = inner.unwrap_or(text);
    let rest =
        start.trim_start_matches(|character: char| character.is_alphanumeric() || character == '_');
    let name = &start[..start.len() - rest.len()];
    let rest = if inner.is_some() { rest.strip_prefix('}')? } else { rest };
    (!name.is_empty()).then_some((name, rest))
}

type Fault = &'static str;

fn translate(mut rest: &str) -> Result<String, Fault> {
    let mut out = String::new();
    while let Some(character) = take(&mut rest) {
        match character {
            '\\' if rest.starts_with('Q') => {
                let literal;
                (literal, rest) = rest[1..].split_once(r"\E").unwrap_or((&rest[1..], ""));
                out.push_str(&regex::escape(literal));
            }
            '\\' => out.push_str(&escape(&mut rest)?),
            '[' => class(&mut rest, &mut out)?,
            '{' if !is_repetition(rest) => out.push_str(r"\{"),
            other => out.push(other),
        }
    }
    Ok(out)
}

fn take(rest: &mut &str) -> Option<char> {
    let character = rest.chars().next()?;
    *rest = &rest[character.len_utf8()..];
    Some(character)
}

fn literal(character: char) -> String {
    regex::escape(character.encode_utf8(&mut [0; 4]))
}

/// In Go, any other `{` stands for itself.
fn is_repetition(after_brace: &str) -> bool {
    let after_least = after_brace.trim_start_matches(|c: char| c.is_ascii_digit());
    let most = after_least.strip_prefix(',').unwrap_or(after_least);
    after_least.len() < after_brace.len()
        && most.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with('}')
}

/// What follows a backslash. Go's Perl classes and word boundaries know only ASCII.
fn escape(rest: &mut &str) -> Result<String, Fault> {
    let is_octal = |character: char| character.is_digit(8);
    Ok(match take(rest).ok_or("it ends with a backslash")? {
        'd' => "[0-9]".into(),
        'D' => "[^0-9]".into(),
        's' => r"[\t\n\f\r ]".into(),
        'S' => r"[^\t\n\f\r ]".into(),
        'w' => "[0-9A-Za-z_]".into(),
        'W' => "[^0-9A-Za-z_]".into(),
        boundary @ ('b' | 'B') => format!(r"(?-u:\{boundary})"),
        kind @ ('p' | 'P' | 'x') if rest.starts_with('{') => {
            let name;
            (name, *rest) = rest[1..].split_once('}').ok_or("a `{` is not closed")?;
            match (kind, name.strip_prefix('^')) {
                ('p', Some(name)) => format!(r"\P{{{name}}}"),
                ('P', Some(name)) => format!(r"\p{{{name}}}"),
                _ => format!(r"\{kind}{{{name}}}"),
            }
        }
        '1'..='9' if !rest.starts_with(is_octal) => return Err("backreferences are not supported"),
        other if other.is_alphanumeric() => format!(r"\{other}"),
        other => literal(other),
    })
}

/// What follows a `[`. Go has no nested classes, and no `&&`, `--` or `~~`.
fn class(rest: &mut &str, out: &mut String) -> Result<(), Fault> {
    const UNCLOSED: Fault = "a `[` is not closed";
    let member = |rest: &mut &str| match take(rest).ok_or(UNCLOSED)? {
        '\\' => escape(rest),
        other => Ok(literal(other)),
    };
    out.push('[');
    if let Some(after) = rest.strip_prefix('^') {
        out.push('^');
        *rest = after;
    }
    // The first member may be a `]`.
    loop {
        if let Some((name, after)) =
            rest.strip_prefix("[:").and_then(|inner| inner.split_once(":]"))
        {
            out.extend(["[:", name, ":]"]);
            *rest = after;
        } else {
            let low = member(rest)?;
            out.push_str(&low);
            let is_set = low.starts_with('[') || low.starts_with(r"\p") || low.starts_with(r"\P");
            if let Some(after) =
                rest.strip_prefix('-').filter(|after| !is_set && !after.starts_with(']'))
            {
                *rest = after;
                out.extend(["-", &member(rest)?]);
            }
        }
        if let Some(after) = rest.strip_prefix(']') {
            out.push(']');
            *rest = after;
            return Ok(());
        }
    }
}
