//! Reads the format of `printf` and hands out its arguments.

use crate::print::{Directive, Printer};
use crate::value::Value;
use crate::{Fallible, limits};

pub fn printf<'a>(printer: &mut Printer<'a>, format: &str, values: &[Value<'a>]) -> Fallible<()> {
    let (mut rest, mut next, mut reordered) = (format, 0, false);
    while let Some((text, after)) = rest.split_once('%') {
        printer.push(text)?;
        rest = after;
        let mut directive = flags_and_sizes(&mut rest)?;
        if let Some(after) = rest.strip_prefix('[') {
            rest = after;
            let position = number(&mut rest)?;
            rest = (rest.strip_prefix(']').filter(|_| (1..=values.len()).contains(&position)))
                .ok_or("the brackets must hold the position of an argument")?;
            (next, reordered) = (position - 1, true);
        }
        let mut characters = rest.chars();
        let verb = characters.next();
        rest = characters.as_str();
        match (verb, values.get(next)) {
            (None, _) => printer.push("%!(NOVERB)")?,
            (Some('%'), _) => printer.push("%")?,
            (Some(verb @ ('#' | '*' | '.' | '0'..='9' | 'p' | 'w')), _) => {
                return Err(format!("jitsonnet lacks this use of `{verb}` in a format"));
            }
            (Some(verb), None) => printer.push(&format!("%!{verb}(MISSING)"))?,
            (Some(verb), Some(&value)) => {
                directive.verb = verb;
                // In `%+v` the plus asks for the field names of structs, not for a sign.
                directive.plus &= verb != 'v';
                printer.value(value, &directive, 0)?;
                next += 1;
            }
        }
    }
    printer.push(rest)?;
    if reordered || next == values.len() {
        return Ok(());
    }
    for (index, &value) in values[next..].iter().enumerate() {
        printer.push(if index == 0 { "%!(EXTRA " } else { ", " })?;
        if !value.is_nil() {
            printer.push(value.type_name())?;
            printer.push("=")?;
        }
        printer.plain(value)?;
    }
    printer.push(")")
}

fn flags_and_sizes(rest: &mut &str) -> Fallible<Directive> {
    let mut directive = Directive::default();
    loop {
        match rest.bytes().next() {
            Some(b'-') => directive.left = true,
            Some(b'0') => directive.zero = true,
            Some(b'+') => directive.plus = true,
            Some(b' ') => directive.space = true,
            _ => break,
        }
        *rest = &rest[1..];
    }
    directive.width = number(rest)?;
    if let Some(after) = rest.strip_prefix('.').filter(|after| !after.is_empty()) {
        *rest = after;
        directive.precision = Some(number(rest)?);
    }
    Ok(directive)
}

/// Gives zero if there are no digits.
fn number(rest: &mut &str) -> Fallible<usize> {
    let mut number = 0;
    while let Some(digit @ b'0'..=b'9') = rest.bytes().next() {
        number = number * 10 + usize::from(digit - b'0');
        if number > limits::WIDTH {
            return Err(format!("a number in the format is over the limit of {}", limits::WIDTH));
        }
        *rest = &rest[1..];
    }
    Ok(number)
}
