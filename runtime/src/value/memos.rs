//! What has been found out about strings and arrays, so that a loop does not find it out at each step.
//!
//! Items never change once written, so a memo is filed under their address and serves every string or
//! array that shares them. Each collection drops all the memos, since it may give an address to other
//! items. Finding them out again costs no more than a few passes over what the collection kept.

use std::cell::{Cell, RefCell};

use super::char_index::CharIndexes;
use super::peaks::KnownPeaks;
use super::ranges::LatestRange;
use super::reversal::Reversals;
use super::templates::Templates;

#[derive(Default)]
pub(crate) struct Memos<'v> {
    pub(super) char_indexes: RefCell<CharIndexes>,
    pub(super) peaks: RefCell<KnownPeaks<'v>>,
    pub(super) reversals: RefCell<Reversals<'v>>,
    pub(super) latest_range: Cell<LatestRange<'v>>,
    pub(super) templates: RefCell<Templates<'v>>,
}

impl Memos<'_> {
    pub fn clear(&self) {
        self.char_indexes.take();
        self.peaks.take();
        self.reversals.take();
        self.latest_range.take();
        self.templates.borrow_mut().clear();
    }
}

/// Where an address goes in a table of `slots`, which is a power of two.
#[inline(always)]
pub(super) fn slot_of(address: usize, slots: usize) -> usize {
    address.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (usize::BITS - slots.ilog2())
}
