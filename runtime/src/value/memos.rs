//! What has been found out about long strings and arrays, so that a loop over one stays linear.
//!
//! Items never change once written, so a memo is filed under their address and serves every string or
//! array that shares them. Each collection drops all the memos, since it may give an address to other
//! items. Finding them out again costs no more than a few passes over what the collection kept.

use std::cell::RefCell;

use super::char_index::CharIndexes;
use super::peaks::KnownPeaks;
use super::reversal::Reversals;

#[derive(Default)]
pub(crate) struct Memos<'v> {
    pub(super) char_indexes: RefCell<CharIndexes>,
    pub(super) peaks: RefCell<KnownPeaks<'v>>,
    pub(super) reversals: RefCell<Reversals<'v>>,
}

impl Memos<'_> {
    pub fn clear(&self) {
        self.char_indexes.take();
        self.peaks.take();
        self.reversals.take();
    }
}
