//! Applying a function to each element: maps, filters and folds.

use jitsonnet_runtime::{Array, Eval, Frame, Function, Lazy, List, Str, Value, defer};

use crate::arrays::append;
use crate::declare::{Label, Sequence, builtins};

builtins! {
    "filter"("func", "arr") => filter,
    "filterMap"("filter_func", "map_func", "arr") => filter_map,
    "flatMap"("func", "arr") => flat_map,
    "foldl"("func", "arr", "init") => fold_left,
    "foldr"("func", "arr", "init") => fold_right,
    "makeArray"("sz", "func") => make_array,
    "map"("func", "arr") => map,
    "mapWithIndex"("func", "arr") => map_with_index,
}

fn make_array<'v>(cx: &Frame<'v>, length: i32, function: Function<'v>) -> Eval<Array<'v>> {
    Array::from_fn(cx, length.max(0) as usize, |index| {
        defer!(cx, "element of std.makeArray", move |cx| function.call(cx, [index.into()]))
    })
}

fn map<'v>(cx: &Frame<'v>, function: Function<'v>, sequence: Sequence<'v>) -> Eval<Array<'v>> {
    let elements = sequence.to_array(cx)?.elements();
    Array::from_fn(cx, elements.len(), |index| {
        let element = elements[index];
        defer!(cx, "element of std.map", move |cx| function.call(cx, [element]))
    })
}

fn map_with_index<'v>(
    cx: &Frame<'v>,
    function: Function<'v>,
    sequence: Sequence<'v>,
) -> Eval<Array<'v>> {
    let elements = sequence.to_array(cx)?.elements();
    Array::from_fn(cx, elements.len(), |index| {
        let arguments = [index.into(), elements[index]];
        defer!(cx, "element of std.mapWithIndex", move |cx| function.call(cx, arguments))
    })
}

fn filter<'v>(cx: &Frame<'v>, test: Function<'v>, array: Array<'v>) -> Eval<Array<'v>> {
    Array::from_list(cx, select(cx, test, array, Label("filter", "func"))?)
}

fn filter_map<'v>(
    cx: &Frame<'v>,
    test: Function<'v>,
    function: Function<'v>,
    array: Array<'v>,
) -> Eval<Array<'v>> {
    let mut kept = select(cx, test, array, Label("filterMap", "filter_func"))?;
    for place in kept.iter_mut() {
        let element = *place;
        *place = defer!(cx, "element of std.filterMap", move |cx| function.call(cx, [element]))?;
    }
    Array::from_list(cx, kept)
}

fn select<'v>(
    cx: &Frame<'v>,
    test: Function<'v>,
    array: Array<'v>,
    label: Label,
) -> Eval<List<'v, Lazy<'v>>> {
    let mut kept = List::with_capacity(cx, array.len().min(16))?;
    for &element in array.elements() {
        let verdict = test.call(cx, [element])?;
        if verdict.as_boolean().ok_or_else(|| label.must(cx, "return a boolean", verdict))? {
            kept.push(cx, element)?;
        }
    }
    Ok(kept)
}

fn flat_map<'v>(cx: &Frame<'v>, function: Function<'v>, sequence: Sequence<'v>) -> Eval<Value<'v>> {
    let label = Label("flatMap", "func");
    match sequence {
        Sequence::Array(array) => {
            let mut flat = List::with_capacity(cx, array.len())?;
            for &element in array.elements() {
                let part = function.call(cx, [element])?;
                let wrong = || label.must(cx, "return an array when `arr` is one", part);
                flat.extend(cx, part.as_array().ok_or_else(wrong)?.elements())?;
            }
            Ok(Array::from_list(cx, flat)?.into())
        }
        Sequence::String(string) => {
            let flat = cx.build_string(|out| {
                string.chars().try_for_each(|character| {
                    let part = function.call(cx, [Str::from_char(cx, character)?.into()])?;
                    let wrong = || label.must(cx, "return a string when `arr` is one", part);
                    append(cx, out, &part.as_string().ok_or_else(wrong)?)
                })
            });
            Ok(flat?.into())
        }
    }
}

fn fold_left<'v>(
    cx: &Frame<'v>,
    function: Function<'v>,
    sequence: Sequence<'v>,
    mut state: Lazy<'v>,
) -> Eval<Value<'v>> {
    for &element in sequence.to_array(cx)?.elements() {
        state = function.call(cx, [state, element])?.into();
    }
    state.force(cx)
}

fn fold_right<'v>(
    cx: &Frame<'v>,
    function: Function<'v>,
    sequence: Sequence<'v>,
    mut state: Lazy<'v>,
) -> Eval<Value<'v>> {
    for &element in sequence.to_array(cx)?.elements().iter().rev() {
        state = function.call(cx, [element, state])?.into();
    }
    state.force(cx)
}
