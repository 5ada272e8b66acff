//! One evaluation. All mutable state is here, so a program can be evaluated many times at once.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use rustc_hash::FxHashMap;

use super::sharing::SharedResults;
use super::{Eval, Failure, Frame, Loader, Settings, Spending, StackBounds, Verdicts, Watch};
use crate::error::LineIndex;
use crate::heap::{Heap, Owner};
use crate::object::{Candidate, ObjectCaches};
use crate::value::{JsonScratch, Lazy, Memos, Value};

/// Room for the addresses of the functions that generated code calls.
pub(crate) const ENTRY_SLOTS: usize = 72;

/// What has one value in an evaluation, however often it is asked for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Once {
    /// The result of the op at an address.
    Step(usize),
    /// The value of the module or JSON text at an address.
    Content(usize),
    Variable(usize),
    Library,
    TypeNames,
}

#[repr(C)]
pub(crate) struct Evaluation<'v> {
    pub stack: StackBounds,
    pub entries: [usize; ENTRY_SLOTS],
    /// The code for shapes that have none of their own.
    pub stepper: usize,
    pub compile_after: u32,
    pub started: Instant,
    pub watch: Watch<'v>,
    pub allocations_unwatched: Cell<usize>,
    pub spending: Spending,
    pub longest_string: usize,
    pub effects: Cell<u64>,
    pub settings: &'v Settings<'v>,
    pub loader: &'v dyn Loader,
    pub failure: RefCell<Option<Failure<'v>>>,
    /// What `std.native` was asked for in vain, latest first.
    pub missing_natives: RefCell<Vec<String>>,
    /// By the address of a source file's text.
    pub line_indexes: RefCell<FxHashMap<usize, LineIndex>>,
    /// This and the next two are the only roots outside the stack.
    pub once: RefCell<FxHashMap<Once, Lazy<'v>>>,
    pub json_scratch: Cell<Option<&'v JsonScratch<'v>>>,
    pub observer_state: Cell<Value<'v>>,
    pub type_names: Cell<&'v [Lazy<'v>]>,
    pub shared_results: RefCell<SharedResults<'v>>,
    pub verdicts: Verdicts,
    pub memos: Memos<'v>,
    pub objects: ObjectCaches<'v>,
    /// Buffers that are kept to spare allocations.
    pub candidates: Cell<Vec<Candidate<'v>>>,
    pub texts: RefCell<Vec<String>>,
    /// The length of the text being written, and the sum for the unfinished texts around it.
    pub open_text: Cell<usize>,
    pub enclosing_text: Cell<usize>,
    pub heap: Heap,
}

impl<'v> Owner for Evaluation<'v> {
    fn prepare_for_collection(&self, mut root: impl FnMut(u64)) {
        self.once.borrow().values().for_each(|value| root(value.word()));
        self.json_scratch.get().inspect(|&scratch| root(std::ptr::from_ref(scratch) as u64));
        root(self.observer_state.get().word());
        self.shared_results.borrow_mut().clear();
        self.verdicts.clear();
        self.memos.clear();
        self.objects.clear();
    }
}

impl<'v> Frame<'v> {
    /// How many lines `std.trace` has printed, and how many natives have been called.
    ///
    /// Nothing else that a program does can be seen but through its value. So work that succeeded and
    /// left this count alone would do so again, with an equal result.
    #[inline(always)]
    pub fn effects(&self) -> u64 {
        self.evaluation().effects.get()
    }

    pub(super) fn note_effect(&self) {
        self.evaluation().effects.update(|count| count + 1);
    }

    pub(crate) fn once(&self, key: Once, make: impl FnOnce() -> Eval<Lazy<'v>>) -> Eval<Lazy<'v>> {
        if let Some(&known) = self.evaluation().once.borrow().get(&key) {
            return Ok(known);
        }
        let made = make()?;
        Ok(*self.evaluation().once.borrow_mut().entry(key).or_insert(made))
    }
}
