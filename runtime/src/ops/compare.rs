//! Equality and order. Neither takes a shortcut for a value compared with itself, since `[error "x"]`
//! does not equal itself. Instead a long comparison is remembered once it has finished.

use std::cmp::Ordering;

use crate::eval::{Eval, Frame, Question};
use crate::object::{Object, Selection};
use crate::value::{Array, Value, View};

/// A comparison of fewer elements and fields than this, at any depth, is not worth remembering.
const LONG: usize = 64;
/// Nor is one of fewer bytes than this.
const LONG_TEXT: usize = 4096;

#[inline(always)]
pub fn equals<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<bool> {
    Comparison { cx, steps: 0 }.equals(left, right)
}

#[inline(always)]
pub fn compare<'v>(cx: &Frame<'v>, left: Value<'v>, right: Value<'v>) -> Eval<Ordering> {
    Comparison { cx, steps: 0 }.order(left, right)
}

struct Comparison<'a, 'v> {
    cx: &'a Frame<'v>,
    /// The elements and fields that doing it all again would look at.
    steps: usize,
}

fn starts(left: Array, right: Array) -> [usize; 2] {
    [left.elements().as_ptr() as usize, right.elements().as_ptr() as usize]
}

/// What stands for "not equal" among values that have no order.
const DIFFERENT: Ordering = Ordering::Less;

impl<'v> Comparison<'_, 'v> {
    #[inline(always)]
    fn answer(
        &mut self,
        question: Question,
        work: impl FnOnce(&mut Self) -> Eval<Ordering>,
    ) -> Eval<Ordering> {
        self.cx.poll()?;
        let (verdicts, before) = (&self.cx.evaluation().verdicts, self.steps);
        if let Some(verdict) = verdicts.get(question) {
            return Ok(verdict);
        }
        let verdict = work(self)?;
        if self.steps - before >= LONG {
            verdicts.insert(question, verdict);
            self.steps = before;
        }
        Ok(verdict)
    }

    #[inline(always)]
    fn equals(&mut self, left: Value<'v>, right: Value<'v>) -> Eval<bool> {
        if let Some(left) = left.as_string() {
            return Ok(right.as_string().is_some_and(|right| match left.len() {
                ..LONG_TEXT => left == right,
                _ => long_texts_equal(self.cx, left.text(), right.text()),
            }));
        }
        if let Some(left) = left.as_number() {
            return Ok(right.as_number() == Some(left));
        }
        if left.is_null() || left.as_boolean().is_some() {
            return Ok(left.word() == right.word());
        }
        self.containers_equal(left, right)
    }

    #[inline(never)]
    fn containers_equal(&mut self, left: Value<'v>, right: Value<'v>) -> Eval<bool> {
        let verdict = match (left.view(), right.view()) {
            (View::Array(left), View::Array(right)) if left.len() == right.len() => {
                let (starts, length) = (starts(left, right), left.len());
                self.answer(Question::ArraysEqual { starts, length }, |this| {
                    this.elements_equal(left, right)
                })?
            }
            (View::Object(left), View::Object(right)) => {
                let question = Question::ObjectsEqual([left.address(), right.address()]);
                self.answer(question, |this| this.fields_equal(left, right))?
            }
            (View::Function(_), View::Function(_)) => {
                return self.cx.fail("Cannot test equality of functions");
            }
            _ => DIFFERENT,
        };
        Ok(verdict.is_eq())
    }

    #[inline(always)]
    fn elements_equal(&mut self, left: Array<'v>, right: Array<'v>) -> Eval<Ordering> {
        for (left, right) in left.elements().iter().zip(right.elements()) {
            self.steps += 1;
            if !self.equals(left.force(self.cx)?, right.force(self.cx)?)? {
                return Ok(DIFFERENT);
            }
        }
        Ok(Ordering::Equal)
    }

    #[inline(always)]
    fn fields_equal(&mut self, left: Object<'v>, right: Object<'v>) -> Eval<Ordering> {
        let cx = self.cx;
        let count = left.len(cx)?;
        if count != right.len(cx)? {
            return Ok(DIFFERENT);
        }
        self.steps += count;
        let (own, mut others) =
            (left.fields(cx, Selection::Visible)?, right.fields(cx, Selection::Visible)?);
        if !left.shares_names_with(right)
            && own.clone().zip(others.clone()).any(|(a, b)| a.name != b.name)
        {
            return Ok(DIFFERENT);
        }
        // With `zip`, getting the next fields would be a call.
        for field in own {
            let Some(other) = others.next() else { break };
            if !self.equals(field.read(cx)?, other.read(cx)?)? {
                return Ok(DIFFERENT);
            }
        }
        Ok(Ordering::Equal)
    }

    #[inline(always)]
    fn order(&mut self, left: Value<'v>, right: Value<'v>) -> Eval<Ordering> {
        if let Some((left, right)) = left.as_number().zip(right.as_number()) {
            return Ok(left.partial_cmp(&right).unwrap_or(Ordering::Equal));
        }
        match left.as_string().zip(right.as_string()) {
            Some((left, right)) => Ok(order_texts(&left, &right)),
            None => self.order_arrays(left, right),
        }
    }

    #[inline(never)]
    fn order_arrays(&mut self, left: Value<'v>, right: Value<'v>) -> Eval<Ordering> {
        let Some((left, right)) = left.as_array().zip(right.as_array()) else {
            let (left, right) = (left.described(), right.described());
            return self.cx.fail(format!("cannot order {left} and {right}"));
        };
        let (starts, length) = (starts(left, right), left.len().min(right.len()));
        let order = self.answer(Question::ArraysOrder { starts, length }, |this| {
            for (left, right) in left.elements().iter().zip(right.elements()) {
                this.steps += 1;
                let order = this.order(left.force(this.cx)?, right.force(this.cx)?)?;
                if order.is_ne() {
                    return Ok(order);
                }
            }
            Ok(Ordering::Equal)
        })?;
        Ok(order.then(left.len().cmp(&right.len())))
    }
}

#[cold]
fn long_texts_equal(cx: &Frame, left: &str, right: &str) -> bool {
    let (starts, length) = ([left.as_ptr() as usize, right.as_ptr() as usize], left.len());
    if length != right.len() || starts[0] == starts[1] {
        return length == right.len();
    }
    let (verdicts, question) = (&cx.evaluation().verdicts, Question::TextsEqual { starts, length });
    let verdict = verdicts.get(question).unwrap_or_else(|| {
        let verdict = left.cmp(right);
        verdicts.insert(question, verdict);
        verdict
    });
    verdict.is_eq()
}

/// UTF-8 orders as its code points do. Most texts differ at once, which spares a call.
#[inline(always)]
fn order_texts(left: &str, right: &str) -> Ordering {
    left.as_bytes().first().cmp(&right.as_bytes().first()).then_with(|| left.cmp(right))
}
