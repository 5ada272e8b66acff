//! Reusing the result of a call that the compiler found to be the same in each turn of a loop.
//!
//! Leaving a call out goes unseen if it printed nothing, called no native, and gave a value with no
//! lazy parts, which could do so later. Only the last result of each call is kept, until a collection.

use rustc_hash::FxHashMap;

use super::records::Op;
use super::{Eval, Frame};
use crate::value::{Lazy, Value, View};

/// The most variables that a shared call may depend on.
pub const SHARING_KEYS: usize = 4;
/// A longer array is searched for lazy parts ever more rarely, since the call may take less time.
const SHORT_ARRAY: usize = 128;

/// By the address of the call's op.
pub(crate) type SharedResults<'v> = FxHashMap<usize, SharedResult<'v>>;

#[derive(Default)]
pub(crate) struct SharedResult<'v> {
    last: Option<([u64; SHARING_KEYS], Value<'v>)>,
    long_arrays: u64,
}

fn is_scalar(value: Value) -> bool {
    matches!(value.view(), View::Null | View::Boolean(_) | View::Number(_) | View::String(_))
}

impl<'v> SharedResult<'v> {
    fn can_keep(&mut self, value: Value<'v>) -> bool {
        let Some(array) = value.as_array() else { return is_scalar(value) };
        if array.len() > SHORT_ARRAY {
            self.long_arrays += 1;
            if !self.long_arrays.is_power_of_two() {
                return false;
            }
        }
        array.elements().iter().all(|element| element.ready().is_some_and(is_scalar))
    }
}

impl<'v> Frame<'v> {
    /// Does `work`, whose result `keys` decide, unless an earlier result will serve.
    ///
    /// `quiet_since` is the count of effects before any of the work was done.
    #[inline(always)]
    pub(crate) fn share(
        &self,
        op: &Op,
        keys: [Option<Lazy<'v>>; SHARING_KEYS],
        quiet_since: u64,
        work: impl FnOnce() -> Eval<Value<'v>>,
    ) -> Eval<Value<'v>> {
        let identities =
            || keys.map(|key| key.map_or(0, |key| key.ready().map_or(key.word(), Value::word)));
        let (results, address) =
            (&self.evaluation().shared_results, std::ptr::from_ref(op) as usize);
        if let Some(SharedResult { last: Some((known, value)), .. }) =
            results.borrow().get(&address)
            && *known == identities()
        {
            return Ok(*value);
        }
        let value = work()?;
        if self.effects() == quiet_since && (is_scalar(value) || value.as_array().is_some()) {
            let mut results = results.borrow_mut();
            let result = results.entry(address).or_default();
            if result.can_keep(value) {
                result.last = Some((identities(), value));
            }
        }
        Ok(value)
    }
}
