//! Indexing, slicing and `in`.

use std::ops::Range;

use crate::eval::{Eval, Frame, Raised};
use crate::value::{Array, Lazy, List, Str, Value, View};

#[inline(always)]
pub(crate) fn field<'v>(cx: &Frame<'v>, target: Value<'v>, name: Str<'v>) -> Eval<Value<'v>> {
    match target.as_object() {
        Some(object) => object.field(cx, name),
        None => Err(cannot_index(cx, target, name.into())),
    }
}

#[inline(always)]
pub(crate) fn field_name<'v>(cx: &Frame<'v>, name: Value<'v>) -> Eval<Str<'v>> {
    let described = || format!("a field name must be a string, got {}", name.described());
    name.as_string().ok_or_else(|| cx.error(described()))
}

#[cold]
fn cannot_index<'v>(cx: &Frame<'v>, target: Value<'v>, index: Value<'v>) -> Raised {
    let target = target.described();
    cx.error(match index.as_string() {
        Some(name) => format!("cannot read field {} of {target}", crate::json::quoted(&name)),
        None => format!("cannot index {target} with {}", index.described()),
    })
}

#[cold]
fn out_of_bounds(cx: &Frame, index: f64, length: usize) -> Raised {
    cx.error(format!("Index {} out of bounds, not within [0, {length})", index.trunc()))
}

/// A fraction is dropped, as in go-jsonnet. A negative index becomes too large for any array.
#[inline(always)]
fn position(index: f64) -> usize {
    crate::number::natural(index).map_or_else(|| index as i64 as usize, |whole| whole as usize)
}

#[inline(always)]
pub fn index<'v>(cx: &Frame<'v>, target: Value<'v>, index: Value<'v>) -> Eval<Value<'v>> {
    if let Some((array, at)) = target.as_array().zip(index.as_number()) {
        let element = array.elements().get(position(at));
        return element.ok_or_else(|| out_of_bounds(cx, at, array.len()))?.force(cx);
    }
    if let Some((object, name)) = target.as_object().zip(index.as_string()) {
        return object.field(cx, name);
    }
    let Some((string, at)) = target.as_string().zip(index.as_number()) else {
        return Err(cannot_index(cx, target, index));
    };
    match string.char_at(cx, position(at)) {
        Some(character) => Ok(Str::from_char(cx, character)?.into()),
        None => Err(out_of_bounds(cx, at, string.char_count())),
    }
}

/// What [`index`] would give, if that is an element of an array and takes no evaluating.
#[inline(always)]
pub(crate) fn ready_element<'v>(target: Lazy<'v>, index: Lazy<'v>) -> Option<Value<'v>> {
    let (array, at) = (target.ready()?.as_array()?, index.ready()?.as_number()?);
    array.elements().get(position(at))?.ready()
}

pub(crate) fn contains<'v>(cx: &Frame<'v>, name: Value<'v>, object: Value<'v>) -> Eval<bool> {
    match object.as_object() {
        Some(object) => object.has(cx, field_name(cx, name)?, true),
        None => cx.fail(format!("`in` needs an object on its right, got {}", object.described())),
    }
}

/// `target[start:end:step]`, where null stands for a part left out.
pub fn slice<'v>(
    cx: &Frame<'v>,
    target: Value<'v>,
    start: Value<'v>,
    end: Value<'v>,
    step: Value<'v>,
) -> Eval<Value<'v>> {
    let length = match target.view() {
        View::String(string) => string.char_count() as f64,
        View::Array(array) => array.len() as f64,
        _ => {
            return cx.fail(format!(
                "only a string or an array can be sliced, got {}",
                target.described()
            ));
        }
    };
    let part = |value: Value, name: &str, default: f64| match value.as_number() {
        None if value.is_null() => Ok(default),
        None => cx.fail(format!("a slice's {name} must be a number, got {}", value.described())),
        Some(number) => Ok(number),
    };
    let step = part(step, "step", 1.0)?;
    if step <= 0.0 {
        return cx.fail(format!("a slice's step must be greater than 0, got {step}"));
    }
    let bound = |at: f64| if at < 0.0 { (length + at).max(0.0) } else { at.min(length) };
    let (start, end) = (bound(part(start, "start", 0.0)?), bound(part(end, "end", length)?));

    if [start, end, step].iter().all(|&part| position(part) as f64 == part) {
        let (range, step) = (position(start)..position(end.max(start)), position(step));
        return match target.view() {
            View::String(string) if step == 1 => Ok(string.char_slice(cx, range)?.into()),
            View::String(string) => Ok(every_nth_char(cx, string, range, step)?.into()),
            View::Array(array) if step == 1 => Ok(array.slice(cx, range)?.into()),
            View::Array(array) => {
                let elements = &array.elements()[range];
                let length = elements.len().div_ceil(step);
                Ok(Array::from_fn(cx, length, |index| Ok(elements[index * step]))?.into())
            }
            _ => unreachable!("the target has a length"),
        };
    }
    // Fractions add up before they are dropped, as in go-jsonnet.
    let is_stuck = start < end && end + step == end;
    cx.check_array_length(if is_stuck { usize::MAX } else { ((end - start) / step) as usize })?;
    let positions = std::iter::successors(Some(start), |at| Some(at + step));
    let mut positions = positions.take_while(|&at| at < end).map(position);
    if let Some(array) = target.as_array() {
        let mut elements = List::new();
        positions.try_for_each(|at| elements.push(cx, array.elements()[at]))?;
        return Ok(Array::from_list(cx, elements)?.into());
    }
    let string = target.as_string().expect("the target has a length");
    let text: String = positions.filter_map(|at| string.char_at(cx, at)).collect();
    Ok(Str::new(cx, &text)?.into())
}

fn every_nth_char<'v>(
    cx: &Frame<'v>,
    string: Str<'v>,
    range: Range<usize>,
    step: usize,
) -> Eval<Str<'v>> {
    /// Up to this step, decoding the characters in between costs less than looking one up.
    const SHORT_STEP: usize = 8;
    cx.build_string(|out| {
        if string.is_ascii() {
            let bytes = string.as_bytes()[range].iter().step_by(step);
            out.extend(bytes.map(|byte| char::from(byte & 0x7F)));
        } else if step <= SHORT_STEP {
            let mut to_skip = 0;
            for character in string.char_slice(cx, range)?.chars() {
                if to_skip == 0 {
                    out.push(character);
                    to_skip = step;
                }
                to_skip -= 1;
            }
        } else {
            out.extend(range.step_by(step).filter_map(|at| string.char_at(cx, at)));
        }
        Ok(())
    })
}
