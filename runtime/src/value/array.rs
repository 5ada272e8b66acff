//! Arrays: immutable rows of lazy elements, which slices and concatenations share.

use std::ops::Range;

use super::{Array, Lazy};
use crate::eval::{Eval, Frame};

/// Up to this length, copying costs less than sharing.
const SHORT: usize = 6;

impl<'v> Array<'v> {
    pub fn from_slice(cx: &Frame<'v>, elements: &[Lazy<'v>]) -> Eval<Array<'v>> {
        Array::from_fn(cx, elements.len(), |index| Ok(elements[index]))
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn slice(self, cx: &Frame<'v>, range: Range<usize>) -> Eval<Array<'v>> {
        let items = &self.elements()[range.clone()];
        if items.len() == self.len() {
            return Ok(self);
        }
        if items.len() <= SHORT {
            return Array::from_slice(cx, items);
        }
        self.share(cx, range)
    }

    pub fn concat(self, cx: &Frame<'v>, right: Array<'v>) -> Eval<Array<'v>> {
        let (first, second) = (self.elements(), right.elements());
        let total = first.len() + second.len();
        if first.is_empty() || second.is_empty() {
            return Ok(if first.is_empty() { right } else { self });
        }
        if total <= SHORT {
            let element = |index| *first.get(index).unwrap_or_else(|| &second[index - first.len()]);
            return Array::from_fn(cx, total, |index| Ok(element(index)));
        }
        self.join(cx, right)
    }
}
