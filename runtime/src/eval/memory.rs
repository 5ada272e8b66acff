//! Asking the heap for room, and turning its refusal into an error.

use super::{Eval, Frame};
use crate::heap::Contents;

impl Frame<'_> {
    /// The address of a new cell of at least `bytes`, aligned to a word.
    #[inline(always)]
    pub(crate) fn allocate(&self, bytes: usize, contents: Contents) -> Eval<usize> {
        match self.evaluation().heap.allocate_quickly(bytes, contents) {
            Some(cell) => Ok(cell),
            None => self.allocate_slowly(bytes, contents),
        }
    }

    #[cold]
    #[inline(never)]
    fn allocate_slowly(&self, bytes: usize, contents: Contents) -> Eval<usize> {
        let evaluation = self.evaluation();
        self.note_allocation(bytes)?;
        (evaluation.heap.allocate(bytes, contents, evaluation))
            .map_err(|refusal| self.error_with_help(refusal, self.blame_recursion()))
    }

    /// Whether more than `bytes` are in use, garbage aside.
    pub(super) fn holds_more_than(&self, bytes: usize) -> Eval<bool> {
        self.interrupt(0)?;
        Ok(self.evaluation().heap.holds_more_than(bytes, self.evaluation()))
    }
}
