//! Sets, which are sorted arrays. On any other array, each function gives what a walk from the front
//! gives, as in go-jsonnet.

use std::cmp::Ordering;

use jitsonnet_runtime::{Eval, Frame, Lazy, Value, ops};

use crate::arrays::indexed;
use crate::declare::{Label, builtins};
use crate::keyed::{Keyed, LONG, key_of, order, remember_ascending};
use crate::splice::Splice;

builtins! {
    "setDiff"("a", "b", "keyF") => difference,
    "setInter"("a", "b", "keyF") => intersection,
    "setMember"("x", "arr", "keyF") => is_member,
    "setUnion"("a", "b", "keyF") => union,
}

/// Skipping pays only if one set is this many times as long as the other.
const LOPSIDED: usize = 4;

/// Which elements go into the result.
#[derive(Clone, Copy)]
struct Keep {
    only_in_a: bool,
    in_both: bool,
    only_in_b: bool,
}

/// Walks until either side ends. Each step passes the smaller element, or two equal ones.
#[inline(always)]
fn walk<'v>(cx: &Frame<'v>, a: &mut Keyed<'v>, b: &mut Keyed<'v>, keep: Keep) -> Eval<Splice<'v>> {
    let mut kept = Splice::default();
    while !a.is_over() && !b.is_over() {
        let effects = cx.effects();
        let (mut a_key, mut b_key) = (a.key(cx)?, b.key(cx)?);
        let mut step = order(cx, a_key, b_key)?;
        a.note(cx, a_key, effects)?;
        b.note(cx, b_key, effects)?;
        while step.is_ne() {
            let (lower, key, bound, is_kept) = match step {
                Ordering::Less => (&mut *a, &mut a_key, b_key, keep.only_in_a),
                _ => (&mut *b, &mut b_key, a_key, keep.only_in_b),
            };
            let start = lower.at;
            lower.at += 1;
            let stop = lower.pass_below(cx, bound, |key| match step {
                Ordering::Less => order(cx, key, bound),
                _ => order(cx, bound, key).map(Ordering::reverse),
            })?;
            if is_kept {
                kept.push(cx, lower.array, start..lower.at)?;
            }
            let Some((order, reached)) = stop else { return Ok(kept) };
            *key = reached.map_or_else(|| lower.key(cx), Ok)?;
            step = if order.is_eq() { order } else { step.reverse() };
        }
        if keep.in_both {
            // The element of `a` wins. If it makes no difference, a longer `b` stays in one piece.
            let is_moot = keep.only_in_b && b.array.len() > a.array.len() && is_same(a, b);
            let source = if is_moot { &*b } else { &*a };
            kept.push(cx, source.array, source.at..source.at + 1)?;
        }
        (a.at, b.at) = (a.at + 1, b.at + 1);
    }
    Ok(kept)
}

/// Whether the two walks are at elements that no program could tell apart.
fn is_same<'v>(a: &Keyed<'v>, b: &Keyed<'v>) -> bool {
    let [a, b] = [a, b].map(|side| side.array.elements()[side.at].ready());
    a.zip(b).is_some_and(|(a, b)| match a.as_number() {
        Some(number) => b.as_number().map(f64::to_bits) == Some(number.to_bits()),
        None => a.as_string().is_some() && a.as_string() == b.as_string(),
    })
}

#[inline(always)]
fn combine<'v>(
    cx: &Frame<'v>,
    name: &'static str,
    wholes: [Value<'v>; 2],
    key: Option<Lazy<'v>>,
    keep: Keep,
) -> Eval<Value<'v>> {
    let a = indexed(cx, wholes[0], Label(name, "a"))?;
    if a.is_empty() && !keep.only_in_b {
        return Ok(a.into());
    }
    let b = indexed(cx, wholes[1], Label(name, "b"))?;
    let (shorter, longer) = (a.len().min(b.len()), a.len().max(b.len()));
    let key = Label(name, "keyF").force_optional(cx, key.filter(|_| shorter != 0))?;
    let learns = shorter != 0 && longer >= LONG.max(shorter * LOPSIDED);
    let (mut a, mut b) = (Keyed::new(cx, a, key, learns), Keyed::new(cx, b, key, learns));
    let mut kept = walk(cx, &mut a, &mut b, keep)?;

    let is_ascending = a.at <= a.ascending() && (b.at <= b.ascending() || !keep.only_in_b);
    let mut ascending = kept.len();
    let (rest, whole, is_kept) = match a.is_over() {
        false => (&a, wholes[0], keep.only_in_a),
        true => (&b, wholes[1], keep.only_in_b),
    };
    if is_kept && whole.as_array().is_none() {
        // The result is `kept + whole[at:]`, which is a string if the argument was one.
        let rest = ops::slice(cx, whole, rest.at.into(), Value::NULL, Value::NULL)?;
        return ops::add(cx, kept.finish(cx)?.into(), rest);
    }
    if is_kept {
        kept.push(cx, rest.array, rest.at..rest.array.len())?;
        ascending += rest.ascending().saturating_sub(rest.at);
    }
    let result = kept.finish(cx)?;
    a.finish(cx);
    b.finish(cx);
    if learns && is_ascending {
        remember_ascending(cx, result, key, ascending);
    }
    Ok(result.into())
}

fn union<'v>(cx: &Frame<'v>, a: Value<'v>, b: Value<'v>, key: Option<Lazy<'v>>) -> Eval<Value<'v>> {
    combine(cx, "setUnion", [a, b], key, Keep { only_in_a: true, in_both: true, only_in_b: true })
}

fn intersection<'v>(
    cx: &Frame<'v>,
    a: Value<'v>,
    b: Value<'v>,
    key: Option<Lazy<'v>>,
) -> Eval<Value<'v>> {
    combine(cx, "setInter", [a, b], key, Keep { only_in_a: false, in_both: true, only_in_b: false })
}

fn difference<'v>(
    cx: &Frame<'v>,
    a: Value<'v>,
    b: Value<'v>,
    key: Option<Lazy<'v>>,
) -> Eval<Value<'v>> {
    combine(cx, "setDiff", [a, b], key, Keep { only_in_a: true, in_both: false, only_in_b: false })
}

fn is_member<'v>(
    cx: &Frame<'v>,
    wanted: Lazy<'v>,
    set: Value<'v>,
    key: Option<Lazy<'v>>,
) -> Eval<bool> {
    let set = indexed(cx, set, Label("setMember", "arr"))?;
    if set.is_empty() {
        return Ok(false);
    }
    let key = Label("setMember", "keyF").force_optional(cx, key)?;
    let wanted = key_of(cx, key, wanted)?;
    let mut set = Keyed::new(cx, set, key, set.len() >= LONG);
    let stop = set.pass_below(cx, wanted, |key| order(cx, wanted, key).map(Ordering::reverse))?;
    set.finish(cx);
    Ok(stop.is_some_and(|(order, _)| order.is_eq()))
}
