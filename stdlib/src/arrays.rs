//! Making, searching and joining arrays.

use jitsonnet_runtime::{Array, Eval, Frame, Lazy, List, Str, Value, View, defer, ops};

use crate::declare::{FromValue, Label, Sequence, builtins};
use crate::general::length_of;
use crate::splice::{Splice, concatenate};

builtins! {
    "all"("arr") => all,
    "any"("arr") => any,
    "contains"("arr", "elem") => contains,
    "count"("arr", "x") => count,
    "deepJoin"("arr") => deep_join,
    "find"("value", "arr") => find,
    "flattenArrays"("arrs|arr") => flatten_arrays,
    "flattenDeepArray"("value") => flatten_deep_array,
    "join"("sep", "arr") => join,
    "lines"("arr") => lines,
    "member"("arr", "x") => member,
    "range"("from", "to") => range,
    "remove"("arr", "elem") => remove,
    "removeAt"("arr", "i|at|idx") => remove_at,
    "repeat"("what", "count") => repeat,
    "reverse"("arr|arrs") => |cx: &Frame<'v>, array: Array<'v>| array.reversed(cx),
    "slice"("indexable", "index", "end", "step") => ops::slice,
}

/// `value[0]`, `value[1]` and so on up to its `std.length`. Where go-jsonnet only indexes an
/// argument, an object or a function passes until an element is read, so `{}` acts as `[]`.
#[inline]
pub fn indexed<'v>(cx: &Frame<'v>, value: Value<'v>, label: Label) -> Eval<Array<'v>> {
    match Sequence::from_value(value) {
        Some(sequence) => sequence.to_array(cx),
        None => {
            let length = length_of(cx, value, label, Sequence::DEMAND)?;
            Array::from_fn(cx, length, |index| {
                defer!(cx, "element read by std", move |cx| ops::index(cx, value, index.into()))
            })
        }
    }
}

fn range<'v>(cx: &Frame<'v>, from: i32, to: i32) -> Eval<Array<'v>> {
    let length = (i64::from(to) - i64::from(from) + 1).max(0) as usize;
    Array::of_integers(cx, from.into(), length)
}

fn repeat<'v>(cx: &Frame<'v>, what: Sequence<'v>, count: i32) -> Eval<Value<'v>> {
    let count = count.max(0) as usize;
    match what {
        Sequence::String(string) => Ok(string.repeated(cx, count)?.into()),
        Sequence::Array(array) => {
            let mut elements = array.elements().iter().cycle();
            let next = |_| Ok(*elements.next().expect("an empty array is repeated to no length"));
            Ok(Array::from_fn(cx, array.len() * count, next)?.into())
        }
    }
}

fn all<'v>(cx: &Frame<'v>, array: Array<'v>) -> Eval<bool> {
    Ok(!has_boolean(cx, array, false, Label("all", "arr"))?)
}

fn any<'v>(cx: &Frame<'v>, array: Array<'v>) -> Eval<bool> {
    has_boolean(cx, array, true, Label("any", "arr"))
}

fn has_boolean<'v>(cx: &Frame<'v>, array: Array<'v>, wanted: bool, label: Label) -> Eval<bool> {
    for element in array.elements() {
        let value = element.force(cx)?;
        if value.as_boolean().ok_or_else(|| label.must(cx, "hold only booleans", value))? == wanted
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn position<'v>(cx: &Frame<'v>, array: Array<'v>, wanted: Value<'v>) -> Eval<Option<usize>> {
    for (index, element) in array.elements().iter().enumerate() {
        if ops::equals(cx, element.force(cx)?, wanted)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

pub fn contains<'v>(cx: &Frame<'v>, array: Array<'v>, wanted: Value<'v>) -> Eval<bool> {
    Ok(position(cx, array, wanted)?.is_some())
}

fn member<'v>(cx: &Frame<'v>, within: Sequence<'v>, wanted: Value<'v>) -> Eval<bool> {
    match within {
        Sequence::Array(array) => contains(cx, array, wanted),
        Sequence::String(string) => {
            Ok(string.contains(Label("member", "x").check::<Str>(cx, wanted)?.text()))
        }
    }
}

fn count<'v>(cx: &Frame<'v>, array: Array<'v>, wanted: Lazy<'v>) -> Eval<usize> {
    array.elements().iter().try_fold(0, |count, element| {
        Ok(count + usize::from(ops::equals(cx, element.force(cx)?, wanted.force(cx)?)?))
    })
}

fn find<'v>(cx: &Frame<'v>, wanted: Lazy<'v>, array: Array<'v>) -> Eval<Array<'v>> {
    let mut found = List::new();
    for (index, element) in array.elements().iter().enumerate() {
        if ops::equals(cx, element.force(cx)?, wanted.force(cx)?)? {
            found.push(cx, index.into())?;
        }
    }
    Array::from_list(cx, found)
}

fn remove<'v>(cx: &Frame<'v>, array: Array<'v>, unwanted: Value<'v>) -> Eval<Array<'v>> {
    position(cx, array, unwanted)?.map_or(Ok(array), |index| without(cx, array, index))
}

fn remove_at<'v>(cx: &Frame<'v>, array: Array<'v>, index: i32) -> Eval<Array<'v>> {
    match usize::try_from(index) {
        Ok(index) if index < array.len() => without(cx, array, index),
        _ => {
            let complaint = format!("must be within [0, {}), got {index}", array.len());
            Err(Label("removeAt", "i").error(cx, &complaint))
        }
    }
}

fn without<'v>(cx: &Frame<'v>, array: Array<'v>, gap: usize) -> Eval<Array<'v>> {
    let mut rest = Splice::default();
    rest.push(cx, array, 0..gap)?;
    rest.push(cx, array, gap + 1..array.len())?;
    rest.finish(cx)
}

/// Appends to a string under construction, within the limit on its length.
#[inline(always)]
pub fn append(cx: &Frame, out: &mut String, text: &str) -> Eval<()> {
    cx.check_string_length(out.len() + text.len())?;
    match *text.as_bytes() {
        // Separators are mostly too short to be worth a `memcpy`.
        [] => {}
        [byte] => out.push(char::from(byte & 0x7F)),
        _ => out.push_str(text),
    }
    Ok(())
}

/// Visits the elements that are not null, saying whether each is the first.
#[inline(always)]
fn each_part<'v, T: FromValue<'v>>(
    cx: &Frame<'v>,
    parts: Array<'v>,
    (label, demand): (Label, &str),
    mut visit: impl FnMut(T, bool) -> Eval<()>,
) -> Eval<()> {
    let mut is_first = true;
    for (index, element) in parts.elements().iter().enumerate() {
        let value = element.force(cx)?;
        match T::from_value(value) {
            Some(part) => visit(part, std::mem::take(&mut is_first))?,
            None if value.is_null() => {}
            None => {
                let complaint =
                    format!("must {demand}, but element {index} is {}", value.described());
                return Err(label.error(cx, &complaint));
            }
        }
    }
    Ok(())
}

fn join<'v>(cx: &Frame<'v>, separator: Sequence<'v>, parts: Array<'v>) -> Eval<Value<'v>> {
    match separator {
        Sequence::String(separator) => Ok(join_strings(cx, separator.text(), parts)?.into()),
        Sequence::Array(separator) => Ok(join_arrays(cx, separator, parts)?.into()),
    }
}

fn join_strings<'v>(cx: &Frame<'v>, separator: &str, parts: Array<'v>) -> Eval<Str<'v>> {
    cx.build_around(|out, long| {
        let rule = (Label("join", "arr"), "hold only strings and nulls when `sep` is a string");
        each_part(cx, parts, rule, |part: Str, is_first| {
            append(cx, out, if is_first { "" } else { separator })?;
            long.append(cx, out, part)
        })
    })
}

fn join_arrays<'v>(cx: &Frame<'v>, separator: Array<'v>, parts: Array<'v>) -> Eval<Array<'v>> {
    let rule = (Label("join", "arr"), "hold only arrays and nulls when `sep` is an array");
    let mut length = 0;
    each_part(cx, parts, rule, |part: Array, is_first| {
        length += if is_first { 0 } else { separator.len() } + part.len();
        cx.check_array_length(length)
    })?;
    let arrays = evaluated_arrays(cx, parts.elements());
    if separator.is_empty() {
        return concatenate(cx, arrays, length);
    }
    concatenate(cx, arrays.flat_map(|part| [separator, part]).skip(1), length)
}

/// The elements have all been forced, so forcing them again cannot fail.
fn evaluated_arrays<'v>(
    cx: &Frame<'v>,
    elements: &[Lazy<'v>],
) -> impl Iterator<Item = Array<'v>> + Clone {
    elements.iter().filter_map(|element| element.force(cx).ok()?.as_array())
}

fn lines<'v>(cx: &Frame<'v>, lines: Array<'v>) -> Eval<Str<'v>> {
    cx.build_around(|out, long| {
        let rule = (Label("lines", "arr"), "hold only strings and nulls");
        each_part(cx, lines, rule, |line: Str, _| {
            long.append(cx, out, line)?;
            append(cx, out, "\n")
        })
    })
}

fn deep_join<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Str<'v>> {
    let label = Label("deepJoin", "arr");
    cx.build_around(|out, long| {
        each_string(cx, value, label, &mut |part| long.append(cx, out, part))
    })
}

/// Visits the strings in nested arrays.
pub fn each_string<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    label: Label,
    visit: &mut impl FnMut(Str<'v>) -> Eval<()>,
) -> Eval<()> {
    cx.poll()?;
    match value.view() {
        View::String(string) => visit(string),
        View::Array(array) => (array.elements().iter())
            .try_for_each(|element| each_string(cx, element.force(cx)?, label, visit)),
        _ => Err(label.must(cx, "be made of strings and arrays", value)),
    }
}

/// This is a fold with `+`, so from the first string on, the result is a string.
fn flatten_arrays<'v>(cx: &Frame<'v>, parts: Sequence<'v>) -> Eval<Value<'v>> {
    let parts = parts.to_array(cx)?.elements();
    let (mut arrays, mut length) = (0, 0);
    for part in parts {
        let value = part.force(cx)?;
        match value.view() {
            View::Array(array) => (arrays, length) = (arrays + 1, length + array.len()),
            View::String(_) => break,
            _ => return Err(Label("flattenArrays", "arrs").must(cx, "hold only arrays", value)),
        }
    }
    let flat = concatenate(cx, evaluated_arrays(cx, &parts[..arrays]), length)?.into();
    parts[arrays..].iter().try_fold(flat, |sum, part| ops::add(cx, sum, part.force(cx)?))
}

fn flatten_deep_array<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Array<'v>> {
    let mut leaves = List::new();
    gather_leaves(cx, value, &mut leaves)?;
    Array::from_list(cx, leaves)
}

fn gather_leaves<'v>(
    cx: &Frame<'v>,
    value: Value<'v>,
    leaves: &mut List<'v, Lazy<'v>>,
) -> Eval<()> {
    let Some(array) = value.as_array() else {
        return leaves.push(cx, value.into());
    };
    cx.poll()?;
    array.elements().iter().try_for_each(|element| gather_leaves(cx, element.force(cx)?, leaves))
}
