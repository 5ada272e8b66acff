//! The results of long comparisons, so that values which share their parts compare each part once.
//!
//! A comparison that has finished has evaluated all that it looked at, and arrays and objects remember
//! what they have evaluated. So doing it again would run no code, and could neither fail nor trace.

use std::cell::RefCell;
use std::cmp::Ordering;

use rustc_hash::FxHashMap;

/// Comparing allocates nothing in the heap, so no collection may come to empty the table.
const MOST_VERDICTS: usize = 1 << 16;

/// Two values, by their addresses. Those of arrays and strings are of their contents, which slices share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Question {
    ObjectsEqual([usize; 2]),
    ArraysEqual {
        starts: [usize; 2],
        length: usize,
    },
    TextsEqual {
        starts: [usize; 2],
        length: usize,
    },
    /// How the first `length` elements order.
    ArraysOrder {
        starts: [usize; 2],
        length: usize,
    },
}

#[derive(Default)]
pub(crate) struct Verdicts(RefCell<FxHashMap<Question, Ordering>>);

impl Verdicts {
    #[inline(always)]
    pub fn get(&self, question: Question) -> Option<Ordering> {
        let verdicts = self.0.borrow();
        if verdicts.is_empty() { None } else { verdicts.get(&question).copied() }
    }

    #[cold]
    pub fn insert(&self, question: Question, verdict: Ordering) {
        if self.0.borrow().len() == MOST_VERDICTS {
            self.clear();
        }
        self.0.borrow_mut().insert(question, verdict);
    }

    /// A collection may give the addresses to other values.
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }
}
