//! The one check that running code makes, and all that hangs on it.
//!
//! Entering a frame, a long `tailstrict` loop and a level of recursive Rust code each ask the
//! same question: is the native stack below the *tripwire*, or the budget of frames spent? That
//! is two comparisons, so every rare event is made to look like a stack that has grown too deep,
//! and [`Frame::interrupt`] finds out which it was:
//!
//! - The stack really has reached its floor, or the budget is spent. That is the frame error.
//! - The stack has passed a checkpoint. The tripwire usually lies a little below the running code,
//!   so a recursion that keeps descending is looked at regularly. See [`super::watch`].
//! - The alarm thread has *rung*, by moving the tripwire above every address. It does so when the
//!   profiler wants a sample, or when it is time to stop. A host's [`super::Bell`] does the same.
//!
//! Allocating also now and then calls [`Frame::interrupt`], which lays the tripwire anew after
//! a deep recursion has returned.
//!
//! So compiled code is the same with or without a profiler or a deadline, and a run that has
//! neither starts no thread. [`Frame::check_depth`] is the check, and `Translator::check_depth` in
//! the compiler is its copy in generated code.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::cycle::Asserts;
use super::{Eval, Evaluation, Frame, Raised};
use crate::{limits, platform};

/// How far below the running code the tripwire is laid.
const CHECKPOINT_STEP: usize = 8 << 10;
/// Counts those that miss the fast path, and a large one as many.
const ALLOCATIONS_BETWEEN_LOOKS: usize = 64;
/// Above every address, and still positive for the signed test in generated code.
const RUNG: usize = isize::MAX as usize;

/// The native stack, which grows downwards from `top`.
#[repr(C)]
pub(crate) struct StackBounds {
    pub tripwire: AtomicUsize,
    top: usize,
    floor: usize,
}

impl StackBounds {
    pub fn new(top: usize, floor: usize) -> StackBounds {
        StackBounds { tripwire: AtomicUsize::new(top - CHECKPOINT_STEP), top, floor }
    }

    /// Makes the evaluation's next check take its slow path.
    pub fn ring(&self) {
        self.tripwire.store(RUNG, Relaxed);
    }
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker) as usize
}

impl<'v> Frame<'v> {
    /// `position` is an address in the caller's part of the stack.
    #[inline(always)]
    pub(super) fn check_depth(&self, position: usize, budget: i64) -> Eval<()> {
        if budget < 0 || position < self.evaluation().stack.tripwire.load(Relaxed) {
            return self.interrupt(budget);
        }
        Ok(())
    }

    /// Rust code calls this at each level of a recursion, so that it can end in an error or be stopped.
    #[inline(always)]
    pub fn poll(&self) -> Eval<()> {
        self.check_depth(stack_position(), 0)
    }

    /// Called before each allocation that may collect, so that a program is looked at now and then
    /// even if its stack is not growing.
    #[inline(always)]
    pub(super) fn note_allocation(&self, bytes: usize) -> Eval<()> {
        let Evaluation { stack, allocations_unwatched, .. } = self.evaluation();
        allocations_unwatched.update(|count| count + 1 + bytes / 1024);
        let is_on_stack = (stack.floor..stack.top).contains(&stack_position());
        if allocations_unwatched.get() < ALLOCATIONS_BETWEEN_LOOKS && is_on_stack {
            return Ok(());
        }
        allocations_unwatched.set(0);
        self.interrupt(0)
    }

    /// The slow path of the check. It may be called at any time.
    #[cold]
    #[inline(never)]
    pub(crate) fn interrupt(&self, budget: i64) -> Eval<()> {
        let (stack, position) = (&self.evaluation().stack, stack_position());
        // A collection looks for roots only on this stack.
        assert!(position < stack.top, "a frame is used only on its own evaluation's stack");
        if budget < 0 || position < stack.floor {
            return Err(self
                .name_cycle(usize::MAX, Asserts::Ignored)
                .unwrap_or_else(|| self.too_deep()));
        }
        if stack.tripwire.swap(stack.floor.max(position - CHECKPOINT_STEP), Relaxed) == RUNG {
            self.sample();
            if let Some(Err(reason)) = self.settings().bell.map(|bell| (bell.answer)()) {
                return self.fail(reason);
            }
        }
        let now = Instant::now();
        if let Some(reason) = self.settings().stopping.reason(now - self.evaluation().started) {
            return self.fail(reason);
        }
        self.watch_recursion(stack.top - position, now)
    }

    #[cold]
    pub(crate) fn too_deep(&self) -> Raised {
        let blame = self.blame_building().unwrap_or("the recursion may be endless".to_owned());
        let mut help = format!(
            "{blame}, or a value may contain itself. Otherwise raise \
             --max-stack, whose default allows {} frames and {} levels of output",
            limits::DEFAULT_STACK_FRAMES,
            limits::OUTPUT_NESTING
        );
        if platform::address_space_limit().is_some()
            && stack_position() < self.evaluation().stack.floor
        {
            help += ". The stack also takes at most half of what ulimit -v allows";
        }
        self.error_with_help(limits::FRAME_ERROR.to_owned(), Some(help))
    }
}
