//! Reversing an array, without reversing again the part that it shares with an earlier one.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Array, Lazy};
use crate::eval::{Eval, Frame};

/// Below this length, copying costs less than remembering.
const LONG: usize = 128;

/// Arrays, each with its reverse, by the place of their first element.
pub(super) type Reversals<'v> = BTreeMap<usize, (Array<'v>, Array<'v>)>;

/// Where the elements are in memory, counted in elements.
fn places(array: Array) -> Range<usize> {
    let start = array.elements().as_ptr() as usize / size_of::<Lazy>();
    start..start + array.len()
}

fn copy_backwards<'v>(cx: &Frame<'v>, elements: &[Lazy<'v>]) -> Eval<Array<'v>> {
    Array::from_fn(cx, elements.len(), |index| Ok(elements[elements.len() - 1 - index]))
}

impl<'v> Array<'v> {
    pub fn reversed(self, cx: &Frame<'v>) -> Eval<Array<'v>> {
        if self.len() < LONG {
            return copy_backwards(cx, self.elements());
        }
        let (own, reversals) = (places(self), &cx.evaluation().memos.reversals);
        let shared = |other| own.start.max(places(other).start)..own.end.min(places(other).end);
        let nearest = reversals.borrow().range(..own.end).next_back().map(|(_, pair)| *pair);
        let reversed = match nearest.filter(|pair| shared(pair.0).len() > self.len() / 2) {
            Some((earlier, its_reverse)) => {
                let (shared, end) = (shared(earlier), places(earlier).end);
                let middle = its_reverse.slice(cx, end - shared.end..end - shared.start)?;
                if shared == own {
                    return Ok(middle);
                }
                reversals.borrow_mut().remove(&places(earlier).start);
                reversals.borrow_mut().remove(&places(its_reverse).start);
                let front = copy_backwards(cx, &self.elements()[shared.end - own.start..])?;
                let back = copy_backwards(cx, &self.elements()[..shared.start - own.start])?;
                front.concat(cx, middle)?.concat(cx, back)?
            }
            None => copy_backwards(cx, self.elements())?.with_room_like(cx, self)?,
        };
        let pairs = [(self, reversed), (reversed, self)];
        reversals.borrow_mut().extend(pairs.map(|pair| (places(pair.0).start, pair)));
        Ok(reversed)
    }
}
