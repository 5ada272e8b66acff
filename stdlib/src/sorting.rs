//! Sorting and extremes. Each element's key is computed once.

use std::cell::Cell;
use std::cmp::Ordering;

use jitsonnet_runtime::{Array, Eval, Frame, Function, Lazy, List, Value, ops};

use crate::declare::{Label, Sequence, builtins};
use crate::keyed::{Keyed, LONG, key_of, remember_ascending, scalar_order};
use crate::merge_sort::merge_sort;
use crate::plain::PlainVec;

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
    let earlier = Keyed::new(cx, array, key, array.len() >= LONG);
    let (known, rest) = array.elements().split_at(earlier.ascending().saturating_sub(1));
    earlier.finish(cx);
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
    Array::from_fn(cx, order.len(), |index| Ok(array.elements()[order[index]]))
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
    Array::from_fn(cx, kept, |index| Ok(array.elements()[order[index]]))
}

fn uniq<'v>(cx: &Frame<'v>, sequence: Sequence<'v>, key: Option<Lazy<'v>>) -> Eval<Array<'v>> {
    let array = sequence.to_array(cx)?;
    let [first, rest @ ..] = array.elements() else {
        return Ok(array);
    };
    if rest.is_empty() {
        return Ok(array);
    }
    let key = Label("uniq", "keyF").force_optional(cx, key)?;
    let mut last = key_of(cx, key, *first)?;
    let mut kept = List::with_capacity(cx, array.len())?;
    kept.push(cx, *first)?;
    for &element in rest {
        let next = key_of(cx, key, element)?;
        if !ops::equals(cx, last, next)? {
            kept.push(cx, element)?;
            last = next;
        }
    }
    Array::from_list(cx, kept)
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
        // Adding zero makes -0 equal 0. The flips make the bits order as the numbers do.
        let bits = (key.as_number()? + 0.0).to_bits();
        let rank = if bits >> 63 == 0 { bits | 1 << 63 } else { !bits };
        ranked.push(u128::from(rank) << 64 | position as u128);
    }
    sort_ranked(&mut ranked);
    Some(ranked.into_iter().map(|entry| entry as usize).collect())
}

/// Sorts by eight bytes held in an integer, and goes back to the strings only to break ties.
fn sort_strings(keys: &[Value]) -> Option<PlainVec<usize>> {
    let text = |position: usize| Some(keys[position].as_string()?.text().as_bytes());
    // Names often start alike, and that part tells them apart no better than nothing.
    let mut shared = text(0)?;
    for position in 1..keys.len() {
        shared = &shared[..shared.iter().zip(text(position)?).take_while(|(a, b)| a == b).count()];
    }
    let mut ranked = PlainVec::<u128>::with_capacity(keys.len());
    for position in 0..keys.len() {
        let bytes = text(position)?[shared.len()..].iter().zip((0..8).rev());
        let rank = bytes.fold(0, |rank, (&byte, place)| rank | u64::from(byte) << (place * 8));
        ranked.push(u128::from(rank) << 64 | position as u128);
    }
    sort_ranked(&mut ranked);
    for tied in ranked.chunk_by_mut(|a, b| a >> 64 == b >> 64) {
        tied.sort_by_key(|&entry| text(entry as usize));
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
