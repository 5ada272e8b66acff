//! Remembering how the keys of an array are ordered, so that the set functions can bisect it.

use rustc_hash::FxHashMap;

use super::{Array, Function};
use crate::eval::Frame;

/// A fold files each of its steps under a new address, and never returns to most of them.
const MOST_REMEMBERED: usize = 1 << 14;

/// The elements whose key is greater than all the keys before it. In a set, that is every element.
///
/// The first key that reaches a given bound is always at a peak, even if the array is not sorted.
#[derive(Default)]
pub struct Peaks {
    /// How many elements this describes. Computing their keys again cannot fail or be seen.
    pub seen: usize,
    /// How many elements at the start are all peaks.
    pub leading: usize,
    /// The positions of the other peaks.
    pub later: Vec<u32>,
    pub ranks: Ranks,
    /// How many times the peaks have been bisected since they were last ranked.
    pub searches: usize,
}

/// For each of the first peaks, an integer that orders as its key does, though unequal keys may tie.
#[derive(Default)]
pub struct Ranks {
    pub ranks: Vec<u64>,
    /// What all those keys start with, if they are strings.
    pub common_start: Option<Vec<u8>>,
}

/// By the address of the elements and by the code of the key function.
pub(super) type KnownPeaks<'v> = FxHashMap<(usize, usize), (Option<Function<'v>>, Peaks)>;

impl<'v> Array<'v> {
    fn filed_under(self, key: Option<Function<'v>>) -> (usize, usize) {
        (self.elements().as_ptr() as usize, key.map_or(0, Function::code))
    }

    /// Removes what is known and returns it. It may describe a longer array that starts as this does.
    pub fn take_peaks(self, cx: &Frame<'v>, key: Option<Function<'v>>) -> Peaks {
        let mut known = cx.evaluation().memos.peaks.borrow_mut();
        match known.get_mut(&self.filed_under(key)) {
            Some((earlier, peaks)) if earlier.zip(key).is_none_or(|(a, b)| a.acts_as(b)) => {
                std::mem::take(peaks)
            }
            _ => Peaks::default(),
        }
    }

    pub fn remember_peaks(self, cx: &Frame<'v>, key: Option<Function<'v>>, peaks: Peaks) {
        let mut known = cx.evaluation().memos.peaks.borrow_mut();
        if known.len() == MOST_REMEMBERED {
            known.clear();
        }
        known.insert(self.filed_under(key), (key, peaks));
    }
}
