//! Remembering the tests that read only the steady field.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::Evaluation;
use crate::runtime::{Outcome, Spent};
use crate::tree::Node;

/// For evaluations in which the steady field has one value. It must not outlive their programs.
#[derive(Default)]
pub struct Memo(RefCell<FxHashMap<*const Node, (bool, Spent)>>);

impl<'a> Evaluation<'a> {
    pub fn with_memo(self, memo: &'a Memo) -> Self {
        Evaluation { memo: Some(memo), ..self }
    }

    /// It counts towards the limits whether or not it runs.
    #[inline]
    pub(super) fn steady(&mut self, test: &'a Node) -> Outcome<'a, bool> {
        match self.memo.and_then(|memo| memo.0.borrow().get(&(test as *const _)).copied()) {
            Some((verdict, spent)) => self.cx.spend(spent).and(Ok(verdict)),
            None => self.run_steady(test),
        }
    }

    /// What it reads is not noted, since that would then differ between the first run and the rest.
    #[inline(never)]
    fn run_steady(&mut self, test: &'a Node) -> Outcome<'a, bool> {
        let (before, last_read) = (self.cx.spent(), self.last_read);
        let outcome = self.test(test);
        self.last_read = last_read;
        if let (Some(memo), Ok(verdict)) = (self.memo, outcome) {
            memo.0.borrow_mut().insert(test, (verdict, self.cx.spent().since(before)));
        }
        outcome
    }
}
