//! Applying a function to each element: maps, filters and folds.

use jitsonnet_runtime::{Array, Deferred, Eval, Frame, Function, Lazy, List, Str, Value};

use crate::arrays::append;
use crate::declare::{FromValue, Label, Sequence, builtins};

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

/// An operand of a [`Deferred`], as the type that it had when it was stored.
#[inline(always)]
pub fn operand<T: FromValue>(stored: Lazy) -> T {
    stored.ready().and_then(T::from_value).expect("an operand keeps its type")
}

fn apply(cx: &Frame, function: Lazy, argument: Lazy) -> Eval<Value> {
    operand::<Function>(function).call(cx, [argument])
}

fn make_array(cx: &Frame, length: i32, function: Function) -> Eval<Array> {
    static ELEMENT: Deferred = Deferred { name: "element of std.makeArray", run: apply };
    Array::from_fn(cx, length.max(0) as usize, |index| Lazy::defer(cx, &ELEMENT, function, index))
}

fn map(cx: &Frame, function: Function, sequence: Sequence) -> Eval<Array> {
    static ELEMENT: Deferred = Deferred { name: "element of std.map", run: apply };
    let elements = sequence.to_array(cx)?.elements();
    Array::from_fn(cx, elements.len(), |index| Lazy::defer(cx, &ELEMENT, function, elements[index]))
}

fn map_with_index(cx: &Frame, function: Function, sequence: Sequence) -> Eval<Array> {
    static ELEMENT: Deferred = Deferred {
        name: "element of std.mapWithIndex",
        run: |cx, shared, index| {
            let shared = operand::<Array>(shared).elements();
            let element = operand::<Array>(shared[1]).elements()[operand::<f64>(index) as usize];
            operand::<Function>(shared[0]).call(cx, [index, element])
        },
    };
    let array = sequence.to_array(cx)?;
    let shared = Array::from_slice(cx, &[function.into(), array.into()])?;
    Array::from_fn(cx, array.len(), |index| Lazy::defer(cx, &ELEMENT, shared, index))
}

fn filter(cx: &Frame, test: Function, array: Array) -> Eval<Array> {
    Array::from_list(cx, select(cx, test, array, Label("filter", "func"))?)
}

fn filter_map(cx: &Frame, test: Function, function: Function, array: Array) -> Eval<Array> {
    static ELEMENT: Deferred = Deferred { name: "element of std.filterMap", run: apply };
    let mut kept = select(cx, test, array, Label("filterMap", "filter_func"))?;
    for element in kept.iter_mut() {
        *element = Lazy::defer(cx, &ELEMENT, function, *element)?;
    }
    Array::from_list(cx, kept)
}

fn select(cx: &Frame, test: Function, array: Array, label: Label) -> Eval<List<Lazy>> {
    let mut kept = List::with_capacity(cx, array.len().min(16))?;
    for &element in array.elements() {
        let verdict = test.call(cx, [element])?;
        if verdict.as_boolean().ok_or_else(|| label.must(cx, "return a boolean", verdict))? {
            kept.push(cx, element)?;
        }
    }
    Ok(kept)
}

fn flat_map(cx: &Frame, function: Function, sequence: Sequence) -> Eval<Value> {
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

fn fold_left(cx: &Frame, function: Function, sequence: Sequence, mut state: Lazy) -> Eval<Value> {
    for &element in sequence.to_array(cx)?.elements() {
        state = function.call(cx, [state, element])?.into();
    }
    state.force(cx)
}

fn fold_right(cx: &Frame, function: Function, sequence: Sequence, mut state: Lazy) -> Eval<Value> {
    for &element in sequence.to_array(cx)?.elements().iter().rev() {
        state = function.call(cx, [element, state])?.into();
    }
    state.force(cx)
}
