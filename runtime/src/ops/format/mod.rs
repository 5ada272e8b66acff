//! `std.format` and `%` on strings.

mod number;
mod plain;

use crate::eval::{Eval, Frame};
use crate::object::Object;
use crate::text::template::{Amount, Directive};
use crate::value::{Lazy, LongPart, Str, Value};
use number::{NumberWriter, pad};

const SPACES: &str = "                                ";

/// What the directives draw on. Each value is evaluated only if it is printed.
enum Values<'v, 'a> {
    InOrder { values: &'a [Lazy<'v>], used: usize },
    ByName(Object<'v>),
}

impl<'v> Values<'v, '_> {
    /// Claims the value for a `*`, without evaluating it.
    fn claim(&mut self, amount: Option<Amount>) -> Option<Claimed<'v>> {
        Some(match (amount?, self) {
            (Amount::Given(given), _) => Claimed::Given(given),
            (Amount::Star, Values::ByName(_)) => Claimed::Missing("Cannot use * with an object."),
            (Amount::Star, Values::InOrder { values, used }) => {
                *used += 1;
                let missing = Claimed::Missing("Not enough values to format.");
                values.get(*used - 1).map_or(missing, |value| Claimed::Value(*value))
            }
        })
    }

    /// The width, which is always needed, and the precision, which may not be.
    #[cold]
    fn claim_stars(
        &mut self,
        cx: &Frame<'v>,
        directive: &Directive,
    ) -> Eval<(f64, Option<Claimed<'v>>)> {
        let (width, precision) =
            (self.claim(Some(directive.width)), self.claim(directive.precision));
        match width.map_or(Ok(None), |width| width.resolve(cx))? {
            Some(width) => Ok((width, precision)),
            None => cx.fail("a * width in a format needs a number, got null"),
        }
    }

    #[inline(always)]
    fn next(&mut self, cx: &Frame<'v>, key: Option<Str<'v>>) -> Eval<Value<'v>> {
        match (self, key) {
            (Values::InOrder { values, used }, _) => {
                let Some(value) = values.get(*used) else {
                    let given = values.len();
                    return cx.fail(format!(
                        "Not enough values to format: {given}, expected more than {used}"
                    ));
                };
                *used += 1;
                value.force(cx)
            }
            (Values::ByName(object), Some(name)) => {
                if !object.has(cx, name, true)? {
                    return cx.fail(format!("No such field: {name}"));
                }
                object.field(cx, name)
            }
            (Values::ByName(_), None) => cx.fail("Mapping keys required."),
        }
    }
}

/// A width or a precision.
#[derive(Clone, Copy)]
enum Claimed<'v> {
    Given(f64),
    Value(Lazy<'v>),
    Missing(&'static str),
}

impl<'v> Claimed<'v> {
    /// `None` for null.
    #[inline]
    fn resolve(self, cx: &Frame<'v>) -> Eval<Option<f64>> {
        match self {
            Claimed::Given(given) => Ok(Some(given)),
            Claimed::Missing(message) => cx.fail(message),
            Claimed::Value(value) => match value.force(cx)? {
                value if value.is_null() || value.as_number().is_some() => Ok(value.as_number()),
                value => {
                    cx.fail(format!("a * in a format needs a number, got {}", value.described()))
                }
            },
        }
    }
}

pub fn format<'v>(cx: &Frame<'v>, text: Str<'v>, values: Value<'v>) -> Eval<Str<'v>> {
    let (directives, text) = (text.directives(cx)?, text.text());
    let single = [values.into()];
    let mut values = match (values.as_object(), values.as_array()) {
        (Some(object), _) => Values::ByName(object),
        (_, array) => {
            Values::InOrder { values: array.map_or(&single, |array| array.elements()), used: 0 }
        }
    };
    cx.build_around(|out, long| {
        let mut rest = 0;
        for (directive, key) in directives {
            crate::text::push_short(out, &text[directive.before.range()]);
            write_directive(cx, directive, *key, &mut values, out, long)?;
            rest = directive.end as usize;
        }
        crate::text::push_short(out, &text[rest..]);
        match values {
            Values::InOrder { values, used } if used < values.len() => {
                cx.fail(format!("Too many values to format: {}, expected {used}", values.len()))
            }
            _ => Ok(()),
        }
    })
}

#[inline(always)]
fn write_directive<'v>(
    cx: &Frame<'v>,
    directive: &Directive,
    key: Option<Str<'v>>,
    values: &mut Values<'v, '_>,
    out: &mut String,
    long: &mut LongPart<'v>,
) -> Eval<()> {
    let Directive { flags, conversion, .. } = *directive;
    let (width, precision) = match (directive.width, directive.precision) {
        (Amount::Given(width), None) => (width, None),
        (Amount::Given(width), Some(Amount::Given(precision))) => {
            (width, Some(Claimed::Given(precision)))
        }
        _ => values.claim_stars(cx, directive)?,
    };
    let start = out.len();
    cx.evaluation().open_text.set(start);
    if conversion == b'%' {
        out.push('%');
    } else {
        let value = values.next(cx, key)?;
        match (conversion, value.as_number(), value.as_string()) {
            (b's', _, Some(string)) if width == 0.0 => long.append(cx, out, string)?,
            (b's', ..) => super::write_string(cx, value, out)?,
            (b'c', Some(code), _) => out.push(super::character(cx, code)?),
            (b'c', _, Some(string)) if string.char_count() == 1 => out.push_str(&string),
            (b'c', ..) => return cx.fail("%c needs a number or a string of one character"),
            (_, Some(number), _) if plain::write_number(out, directive, number).is_some() => {
                return Ok(());
            }
            (_, Some(number), _) => {
                let precision = precision.map_or(Ok(None), |precision| precision.resolve(cx))?;
                let zeros = if flags.zero_padded && !flags.left_aligned { width } else { 0.0 };
                NumberWriter { cx, out, flags }.convert(conversion, number, zeros, precision)?;
            }
            _ => {
                let (conversion, value) = (char::from(conversion), value.described());
                return cx.fail(format!("%{conversion} needs a number, got {value}"));
            }
        }
    }
    if width > 0.0 {
        let written = &out[start..];
        let missing = width
            - if written.is_ascii() { written.len() } else { written.chars().count() } as i64
                as f64;
        pad(cx, out, if flags.left_aligned { out.len() } else { start }, missing, SPACES)?;
    }
    Ok(())
}
