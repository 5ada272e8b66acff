//! Sorting and extremes. Each element's key is computed once.

use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::Range;

use jitsonnet_runtime::{Array, Eval, Frame, Function, Lazy, List, Value, ops};

use crate::declare::{Label, Sequence, builtins};
use crate::keyed::{key_of, known_ascending, remember_ascending, scalar_order};
use crate::merge_sort::merge_sort;
use crate::plain::PlainVec;
use crate::rank::{RANKED_BYTES, common_start, is_whole_text, number_rank, text_rank};
use crate::splice::Splice;

builtins! {
    "maxArray"("arr", "keyF", "onEmpty") => greatest,
    "minArray"("arr", "keyF", "onEmpty") => least,
    "set"("arr", "keyF") => set,
    "sort"("arr", "keyF") => sort,
    "uniq"("arr", "keyF") => uniq,
}

fn keys_of<'v>(
    cx: &Frame<'v>,
    key: Option<Function<'v>>,
    elements: &[Lazy<'v>],
) -> Eval<List<'v, Value<'v>>> {
    let mut keys = List::with_capacity(cx, elements.len())?;
    for &element in elements {
        keys.push(cx, key_of(cx, key, element)?)?;
    }
    Ok(keys)
}

/// The keys of all the elements, or `None` if they ascend, which makes the array a set already.
fn unsorted_keys<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    key: Option<Function<'v>>,
) -> Eval<Option<List<'v, Value<'v>>>> {
    if array.len() < 2 {
        return Ok(None);
    }
    let (known, rest) =
        array.elements().split_at(known_ascending(cx, array, key)?.saturating_sub(1));
    let effects = cx.effects();
    let rest = keys_of(cx, key, rest)?;
    if rest.is_sorted_by(|a, b| scalar_order(*a, *b) == Some(Ordering::Less)) {
        if cx.effects() == effects {
            remember_ascending(cx, array, key, array.len());
        }
        return Ok(None);
    }
    if known.is_empty() {
        return Ok(Some(rest));
    }
    let mut keys = keys_of(cx, key, known)?;
    keys.extend(cx, &rest)?;
    Ok(Some(keys))
}

fn sort<'v>(cx: &Frame<'v>, array: Array<'v>, key: Option<Function<'v>>) -> Eval<Array<'v>> {
    let Some(keys) = unsorted_keys(cx, array, key)? else { return Ok(array) };
    let order = sorted_positions(cx, &keys)?;
    arrange(cx, array, key.is_none().then_some(&keys), &order)
}

/// The elements at `positions`. Given their `values`, the result does without their thunks.
fn arrange<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    values: Option<&[Value<'v>]>,
    positions: &[usize],
) -> Eval<Array<'v>> {
    let element =
        |at: usize| values.map_or_else(|| array.elements()[at], |values| values[at].into());
    Array::from_fn(cx, positions.len(), |index| Ok(element(positions[index])))
}

fn set<'v>(cx: &Frame<'v>, array: Array<'v>, key: Option<Function<'v>>) -> Eval<Array<'v>> {
    let Some(keys) = unsorted_keys(cx, array, key)? else { return Ok(array) };
    let mut order = sorted_positions(cx, &keys)?;
    let mut kept = 1;
    for index in 1..order.len() {
        if !ops::equals(cx, keys[order[kept - 1]], keys[order[index]])? {
            order[kept] = order[index];
            kept += 1;
        }
    }
    arrange(cx, array, key.is_none().then_some(&keys), &order[..kept])
}

fn uniq<'v>(cx: &Frame<'v>, sequence: Sequence<'v>, key: Option<Lazy<'v>>) -> Eval<Array<'v>> {
    let array = sequence.to_array(cx)?;
    if array.len() < 2 {
        return Ok(array);
    }
    let key = Label("uniq", "keyF").force_optional(cx, key)?;
    let (known, effects) = (known_ascending(cx, array, key)?.max(1), cx.effects());
    let mut last = key_of(cx, key, array.elements()[known - 1])?;
    let (mut kept, mut ascends) = (Splice::default(), true);
    kept.push(cx, array, 0..known)?;
    for (at, &element) in array.elements().iter().enumerate().skip(known) {
        let next = key_of(cx, key, element)?;
        if !ops::equals(cx, last, next)? {
            kept.push(cx, array, at..at + 1)?;
            ascends = ascends && scalar_order(last, next) == Some(Ordering::Less);
            last = next;
        }
    }
    let kept = kept.finish(cx)?;
    if ascends && cx.effects() == effects {
        remember_ascending(cx, kept, key, kept.len());
    }
    Ok(kept)
}

/// The positions of the keys in ascending order. Equal keys keep their order.
fn sorted_positions<'v>(cx: &Frame<'v>, keys: &[Value<'v>]) -> Eval<PlainVec<usize>> {
    if let Some(order) = sort_numbers(keys).or_else(|| sort_strings(keys)) {
        return Ok(order);
    }
    let failure = Cell::new(Ok(()));
    let mut order: PlainVec<usize> = (0..keys.len()).collect();
    merge_sort(&mut order, &mut PlainVec::<usize>::new(), &|a, b| {
        let outcome = failure.replace(Ok(())).and_then(|()| ops::compare(cx, keys[a], keys[b]));
        outcome.map_err(|raised| failure.set(Err(raised))) == Ok(Ordering::Less)
    });
    failure.into_inner().map(|()| order)
}

/// Only the stable sort profits from long runs, which a set has when a little was added to it.
fn sort_ranked(ranked: &mut [u128]) {
    let mut descents = ranked.windows(2).filter(|pair| pair[0] > pair[1]);
    if descents.nth(ranked.len() / 64).is_none() { ranked.sort() } else { ranked.sort_unstable() }
}

fn sort_numbers(keys: &[Value]) -> Option<PlainVec<usize>> {
    keys.first()?.as_number()?;
    let mut ranked = PlainVec::<u128>::with_capacity(keys.len());
    for (position, key) in keys.iter().enumerate() {
        ranked.push(u128::from(number_rank(key.as_number()?)) << 64 | position as u128);
    }
    sort_ranked(&mut ranked);
    Some(ranked.into_iter().map(|entry| entry as usize).collect())
}

/// Sorts by a few bytes at a time, and goes back to the strings only to break ties.
fn sort_strings(keys: &[Value]) -> Option<PlainVec<usize>> {
    let text = |entry: u128| Some(keys[entry as usize].as_string()?.text().as_bytes());
    let mut ranked: PlainVec<u128> = (0..keys.len() as u128).collect();
    // Stretches of `ranked`, each with the number of bytes in which its strings are known to agree.
    let (mut next, mut unsorted) =
        (Some((0..keys.len(), 0)), PlainVec::<(Range<usize>, usize)>::new());
    while let Some((stretch, agreed)) = next {
        let (mut start, entries) = (stretch.start, &mut ranked[stretch]);
        let mut common = &text(entries[0])?[agreed..];
        for &entry in &entries[1..] {
            if common.is_empty() {
                break;
            }
            common = common_start(common, &text(entry)?[agreed..]);
        }
        let agreed = agreed + common.len();
        for entry in entries.iter_mut() {
            *entry =
                u128::from(text_rank(&text(*entry)?[agreed..])) << 64 | u128::from(*entry as u64);
        }
        sort_ranked(entries);
        for tied in entries.chunk_by(|a, b| a >> 64 == b >> 64) {
            if tied.len() > 1 && !is_whole_text((tied[0] >> 64) as u64) {
                unsorted.push((start..start + tied.len(), agreed + RANKED_BYTES));
            }
            start += tied.len();
        }
        next = unsorted.pop();
    }
    Some(ranked.into_iter().map(|entry| entry as usize).collect())
}

fn least<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    key: Option<Function<'v>>,
    fallback: Option<Lazy<'v>>,
) -> Eval<Value<'v>> {
    extreme(cx, array, key, fallback, Ordering::Greater, Label("minArray", "arr"))
}

fn greatest<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    key: Option<Function<'v>>,
    fallback: Option<Lazy<'v>>,
) -> Eval<Value<'v>> {
    extreme(cx, array, key, fallback, Ordering::Less, Label("maxArray", "arr"))
}

/// The best so far is replaced when its key compares as `beaten` to the next.
fn extreme<'v>(
    cx: &Frame<'v>,
    array: Array<'v>,
    key: Option<Function<'v>>,
    fallback: Option<Lazy<'v>>,
    beaten: Ordering,
    label: Label,
) -> Eval<Value<'v>> {
    let [first, rest @ ..] = array.elements() else {
        let complaint = || label.error(cx, "must not be empty, unless `onEmpty` is given");
        return fallback.ok_or_else(complaint)?.force(cx);
    };
    let entry = |element: &Lazy<'v>| Ok((element.force(cx)?, key_of(cx, key, *element)?));
    let mut best = entry(first)?;
    for element in rest {
        let next = entry(element)?;
        if ops::compare(cx, best.1, next.1)? == beaten {
            best = next;
        }
    }
    Ok(best.0)
}
