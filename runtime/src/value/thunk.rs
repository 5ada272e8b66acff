//! Thunks: a word of state, then the captured variables.
//!
//! The state is the address of what to run, with flags in its low bits, until it becomes the value.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::marker::PhantomData;
use std::num::NonZeroU64;

use super::{Lazy, Slot, Value, trailing};
use crate::eval::records::{Op, Site};
use crate::eval::{Eval, Frame, Scope};
use crate::heap::Contents;
use crate::word;

const RUNNING: u64 = 1;
const DEFERRED: u64 = 2;

pub(super) struct Thunk(Cell<u64>);

impl Thunk {
    #[inline(always)]
    pub(super) fn state(&self) -> u64 {
        self.0.get()
    }
}

/// Work that a builtin leaves for when, if ever, its result is read.
pub struct Deferred {
    /// What a stack trace calls it.
    pub name: &'static str,
    pub run: fn(&Frame, Lazy, Lazy) -> Eval<Value>,
}

#[repr(C)]
struct DeferredThunk {
    thunk: Thunk,
    /// The call of the builtin, which errors point at.
    call: Option<&'static Op>,
    operands: [Cell<Lazy>; 2],
}

impl Lazy {
    #[inline(always)]
    fn from_thunk(thunk: &'static Thunk) -> Lazy {
        // SAFETY: a reference is not null.
        Lazy(unsafe { NonZeroU64::new_unchecked(std::ptr::from_ref(thunk) as u64) }, PhantomData)
    }

    #[inline(always)]
    pub(super) fn thunk(self) -> Option<&'static Thunk> {
        // SAFETY: a word with no tag is the address of a thunk.
        (word::tag(self.word()) == word::THUNK).then(|| unsafe { &*(self.word() as *const Thunk) })
    }

    /// A thunk for `site`, and its captures, which the caller must fill.
    #[inline(always)]
    pub(crate) fn unfilled(cx: &Frame, site: &'static Site) -> Eval<(Lazy, &'static [Slot])> {
        let count = site.captures.get().len();
        let state = Cell::new(std::ptr::from_ref(site) as u64);
        let thunk = cx.place(Thunk(state), count * 8, Contents::Words)?;
        // SAFETY: the cell has `count` zeroed slots.
        Ok((Lazy::from_thunk(thunk), unsafe { trailing(thunk, count) }))
    }

    /// The captures of a thunk or closure that was just made for `site`.
    pub(crate) fn captures(self, site: &Site) -> &'static [Slot] {
        // SAFETY: both kinds of cell are one word followed by the site's captures.
        unsafe { trailing(&*self.internal_address::<Thunk>(), site.captures.get().len()) }
    }

    /// A thunk that will call `deferred` with the two operands.
    #[inline]
    pub fn defer(
        cx: &Frame,
        deferred: &'static Deferred,
        first: impl Into<Lazy>,
        second: impl Into<Lazy>,
    ) -> Eval<Lazy> {
        let cell = DeferredThunk {
            thunk: Thunk(Cell::new(std::ptr::from_ref(deferred) as u64 | DEFERRED)),
            call: cx.at.get(),
            operands: [Cell::new(first.into()), Cell::new(second.into())],
        };
        Ok(Lazy::from_thunk(&cx.place(cell, 0, Contents::Words)?.thunk))
    }

    /// An object's assert may force a thunk that is already running, and that is legal. So the
    /// captures stay until the outermost run ends, and true cycles are found among the frames.
    #[inline(never)]
    pub(super) fn run_thunk(self, cx: &Frame) -> Eval<Value> {
        // SAFETY: only an unfinished thunk is not ready.
        let thunk = unsafe { &*(self.word() as *const Thunk) };
        let state = thunk.state();
        thunk.0.set(state | RUNNING);
        if state & DEFERRED != 0 {
            return self.run_deferred(cx, state);
        }
        // SAFETY: without its flag, the state is the address of the site.
        let site = unsafe { &*((state & !RUNNING) as *const Site) };
        let value = cx.run(site, Scope::of(self.captures(site).as_ptr(), std::ptr::null()), 1)?;
        thunk.0.set(value.word());
        if state & RUNNING == 0 {
            release(self.captures(site));
        }
        Ok(value)
    }

    #[inline(never)]
    fn run_deferred(self, cx: &Frame, state: u64) -> Eval<Value> {
        // SAFETY: the flag says which cell this is, and what its state points to.
        let (cell, deferred) = unsafe {
            let deferred = (state & !(RUNNING | DEFERRED)) as *const Deferred;
            (&*(self.word() as *const DeferredThunk), &*deferred)
        };
        let [first, second] = &cell.operands;
        let frame = cx.native_frame(&deferred.name, cell.call)?;
        frame.scope.set(crate::eval::records::Area::Captures, self.word() as *const Slot);
        let value = (deferred.run)(&frame, first.get(), second.get())?;
        frame.poll()?;
        cell.thunk.0.set(value.word());
        first.set(Value::NULL.into());
        second.set(Value::NULL.into());
        Ok(value)
    }
}

/// Lets the collector have what only a finished thunk held.
#[inline(always)]
fn release(captures: &[Slot]) {
    for capture in captures {
        // SAFETY: the pointer comes from a cell. The write is volatile so that this short loop does
        // not become a call of `memset`.
        unsafe { capture.as_ptr().write_volatile(None) };
    }
}
