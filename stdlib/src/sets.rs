//! Sets, which are sorted arrays. Programs also pass unsorted ones and depend on what comes out, so
//! everything here walks from the front as go-jsonnet does, and nothing bisects.

use std::cmp::Ordering;

use jitsonnet_runtime::{Array, Eval, Frame, Lazy, List, Value, ops};

use crate::arrays::indexed;
use crate::declare::{Label, builtins};
use crate::sorting::key_of;

builtins! {
    "setDiff"("a", "b", "keyF") => difference,
    "setInter"("a", "b", "keyF") => intersection,
    "setMember"("x", "arr", "keyF") => is_member,
    "setUnion"("a", "b", "keyF") => union,
}

/// Keys that have no order, such as objects, may still be equal.
#[inline(always)]
fn order<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Ordering> {
    if let Some((left, right)) = left.as_string().zip(right.as_string()) {
        return Ok(left.text().cmp(right.text()));
    }
    if ops::equals(cx, left, right)? { Ok(Ordering::Equal) } else { ops::compare(cx, left, right) }
}

/// An argument, and how far the walk has come in it.
struct Cursor<'v> {
    whole: Value<'v>,
    elements: &'v [Lazy<'v>],
    at: usize,
}

impl<'v> Cursor<'v> {
    fn new(cx: &Frame<'v>, whole: Value<'v>, label: Label) -> Eval<Cursor<'v>> {
        Ok(Cursor { whole, elements: indexed(cx, whole, label)?.elements(), at: 0 })
    }

    fn current(&self) -> Option<Lazy<'v>> {
        self.elements.get(self.at).copied()
    }

    /// `kept + whole[at:]`, which is a string if the argument was one.
    fn finish(self, cx: &Frame<'v>, mut kept: List<'v, Lazy<'v>>) -> Eval<Value<'v>> {
        if self.whole.as_array().is_some() {
            kept.extend(cx, &self.elements[self.at..])?;
            return Ok(Array::from_list(cx, kept)?.into());
        }
        let rest = ops::slice(cx, self.whole, self.at.into(), Value::NULL, Value::NULL)?;
        ops::add(cx, Array::from_list(cx, kept)?.into(), rest)
    }
}

/// Walks until either side ends. Each step passes the smaller element, or the left of two equal
/// ones, and `keep` chooses from how the left compared.
#[inline(always)]
fn walk<'v>(
    cx: &Frame<'v>,
    (left, right): (&mut Cursor<'v>, &mut Cursor<'v>),
    (key, label): (Option<Lazy<'v>>, Label),
    keep: impl Fn(Ordering) -> bool,
) -> Eval<List<'v, Lazy<'v>>> {
    let mut kept = List::new();
    if left.elements.is_empty() || right.elements.is_empty() {
        return Ok(kept);
    }
    let key = label.force_optional(cx, key)?;
    let (mut left_key, mut right_key) = (None, None);
    while let Some((a, b)) = left.current().zip(right.current()) {
        let a_key = left_key.map_or_else(|| key_of(cx, key, a), Ok)?;
        let b_key = right_key.map_or_else(|| key_of(cx, key, b), Ok)?;
        let step = order(cx, a_key, b_key)?;
        if keep(step) {
            kept.push(cx, if step.is_le() { a } else { b })?;
        }
        (left_key, right_key) = (step.is_gt().then_some(a_key), step.is_lt().then_some(b_key));
        left.at += usize::from(step.is_le());
        right.at += usize::from(step.is_ge());
    }
    Ok(kept)
}

fn union<'v>(cx: &Frame<'v>, a: Value<'v>, b: Value<'v>, key: Option<Lazy<'v>>) -> Eval<Value<'v>> {
    let label = |parameter| Label("setUnion", parameter);
    let (mut a, mut b) = (Cursor::new(cx, a, label("a"))?, Cursor::new(cx, b, label("b"))?);
    let kept = walk(cx, (&mut a, &mut b), (key, label("keyF")), |_| true)?;
    if a.current().is_some() { a.finish(cx, kept) } else { b.finish(cx, kept) }
}

fn intersection<'v>(
    cx: &Frame<'v>,
    a: Value<'v>,
    b: Value<'v>,
    key: Option<Lazy<'v>>,
) -> Eval<Array<'v>> {
    let label = |parameter| Label("setInter", parameter);
    let mut a = Cursor::new(cx, a, label("a"))?;
    if a.elements.is_empty() {
        return Array::from_slice(cx, &[]);
    }
    let mut b = Cursor::new(cx, b, label("b"))?;
    Array::from_list(cx, walk(cx, (&mut a, &mut b), (key, label("keyF")), Ordering::is_eq)?)
}

fn difference<'v>(
    cx: &Frame<'v>,
    a: Value<'v>,
    b: Value<'v>,
    key: Option<Lazy<'v>>,
) -> Eval<Value<'v>> {
    let label = |parameter| Label("setDiff", parameter);
    let mut a = Cursor::new(cx, a, label("a"))?;
    if a.elements.is_empty() {
        return Ok(Array::from_slice(cx, &[])?.into());
    }
    let mut b = Cursor::new(cx, b, label("b"))?;
    let kept = walk(cx, (&mut a, &mut b), (key, label("keyF")), Ordering::is_lt)?;
    if a.current().is_some() { a.finish(cx, kept) } else { Ok(Array::from_list(cx, kept)?.into()) }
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
    for &element in set.elements() {
        let step = order(cx, wanted, key_of(cx, key, element)?)?;
        if step.is_le() {
            return Ok(step.is_eq());
        }
    }
    Ok(false)
}
