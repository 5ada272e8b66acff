//! Extending a long chain more than once.
//!
//! Only one extension can take the room after a chain in its buffer, and each other one would have to
//! copy all the layers. A program that tries an extension at each step of a fold, or that uses a long
//! chain as a template, would do so again and again. So such a sum is a *branch*, which holds its new
//! layer apart. It can be searched and counted as it is, and joins a buffer only when it is itself
//! extended or listed. Its own extensions are branches too, which leaves the room to the one that lasts.

use std::cell::Cell;

use super::cells::{Layer, Object};
use super::traits::{HAS_ASSERTS, HAS_REMOVAL};
use crate::eval::{Eval, Frame};
use crate::limits;

/// A chain of up to this many layers is cheap to copy.
const LONGEST_COPIED: usize = 48;
/// Counting a branch looks up each name of its top layer, which may have this many.
const WIDEST_TOP: usize = 16;

pub(super) struct Branch<'v> {
    /// All the other layers. It is no branch.
    pub trunk: Object<'v>,
    pub top: &'v Layer<'v>,
    joined: Cell<Option<Object<'v>>>,
}

impl<'v> Branch<'v> {
    pub fn new(trunk: Object<'v>, top: &'v Layer<'v>) -> Branch<'v> {
        Branch { trunk, top, joined: Cell::new(None) }
    }

    #[inline(never)]
    fn join(&self, cx: &Frame<'v>) -> Eval<Object<'v>> {
        let joined =
            self.joined.get().map_or_else(|| self.trunk.concat(cx, self.top.into()), Ok)?;
        self.joined.set(Some(joined));
        Ok(joined)
    }
}

impl<'v> Object<'v> {
    /// An object with the same layers that is no branch. It does not share the values of the fields.
    #[inline(always)]
    pub(super) fn in_one_row(self, cx: &Frame<'v>) -> Eval<Object<'v>> {
        self.branch().map_or(Ok(self), |branch| branch.join(cx))
    }

    /// `self + top`, when that has too many layers to hold them itself.
    #[inline(never)]
    pub(super) fn extend_long(self, cx: &Frame<'v>, top: Object<'v>) -> Eval<Object<'v>> {
        let total = self.layer_count() + top.layer_count();
        if total > limits::ARRAY_ELEMENTS {
            let limit = limits::ARRAY_ELEMENTS;
            return cx.fail(format!("an object may be the sum of at most {limit} objects"));
        }
        if total > limits::ORDINARY_DEPTH {
            cx.judge_building(total, 0)?;
        }
        let lower = self.in_one_row(cx)?;
        match top.only_layer() {
            Some(layer) if total > LONGEST_COPIED && self.branches_for(layer) => {
                lower.with_branch(cx, layer)
            }
            _ => lower.concat(cx, top.in_one_row(cx)?),
        }
    }

    /// Asserts and removals need all the layers in a row.
    #[inline(always)]
    fn branches_for(self, top: &Layer<'v>) -> bool {
        let is_room_taken =
            || self.buffer().is_some_and(|buffer| buffer.has_extended(self.layers()));
        (self.branch().is_some() || is_room_taken())
            && (self.0.traits | top.traits()) & (HAS_ASSERTS | HAS_REMOVAL) == 0
            && top.keys.keys().len() <= WIDEST_TOP
    }
}
