//! Results of the pure functions of a `--std` library, for arguments that are short strings.
//!
//! A library written in Jsonnet does much work on each field name that it writes, and documents
//! repeat their names. The compiler decides which functions are pure.

use super::Frame;
use crate::abi::{Area, Var};
use crate::value::{Str, Value};

const ENTRIES: usize = 1024;
const LONGEST_ARGUMENT: usize = 64;

/// Each call has one place, and pushes out what was there. The collector empties the table instead of
/// reading it, so it keeps nothing alive.
#[derive(Default)]
pub(crate) struct Memo(Vec<Option<(usize, Str, Value)>>);

impl Memo {
    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl Frame {
    /// The running closure, its only argument if that is known to be a short string, and their place.
    fn call_identity(&self) -> Option<(usize, Str, usize)> {
        let argument = self.scope.get(Var::new(Area::Arguments, 0)).ready()?.as_string()?;
        let closure = self.scope.address_of(Area::Captures);
        let place = || (argument.hash() as usize ^ closure >> 3) % ENTRIES;
        (argument.len() <= LONGEST_ARGUMENT).then(|| (closure, argument, place()))
    }

    pub(crate) fn earlier_result(&self) -> Option<Value> {
        let (closure, argument, place) = self.call_identity()?;
        let (known_closure, known_argument, result) =
            (*self.evaluation().memo.borrow().0.get(place)?)?;
        (known_closure == closure && known_argument == argument).then_some(result)
    }

    pub(crate) fn note_result(&self, result: Value) {
        if let Some((closure, argument, place)) = self.call_identity() {
            let entries = &mut self.evaluation().memo.borrow_mut().0;
            entries.resize(ENTRIES, None);
            entries[place] = Some((closure, argument, result));
        }
    }
}
