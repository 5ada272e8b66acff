//! Interrupting evaluations from a thread that outlives them.
//!
//! An evaluation waits for its alarm thread to end, which on a busy machine takes milliseconds. A host
//! that must be able to interrupt every evaluation, however short, rings a bell from its own thread.
#![allow(unsafe_code)]

use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::StackBounds;

pub struct Bell {
    pub(super) answer: fn() -> Result<(), String>,
    listeners: Mutex<Vec<AtomicPtr<StackBounds>>>,
}

/// While this lives, the bell rings an evaluation. It must not be leaked.
pub(super) struct Listening<'a>(&'a Bell, &'a StackBounds);

impl Bell {
    /// An evaluation that is rung calls `answer` on its own thread. An `Err` ends it.
    pub fn new(answer: fn() -> Result<(), String>) -> Bell {
        Bell { answer, listeners: Mutex::default() }
    }

    /// Interrupts each running evaluation whose settings have this bell.
    pub fn ring(&self) {
        for stack in self.listeners().iter() {
            // SAFETY: a `Listening` borrows the bounds, and needs the lock to take them off the list.
            unsafe { &*stack.load(Relaxed) }.ring();
        }
    }

    pub(super) fn listen<'a>(&'a self, stack: &'a StackBounds) -> Listening<'a> {
        self.listeners().push(std::ptr::from_ref(stack).cast_mut().into());
        Listening(self, stack)
    }

    fn listeners(&self) -> MutexGuard<'_, Vec<AtomicPtr<StackBounds>>> {
        self.listeners.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Listening<'_> {
    fn drop(&mut self) {
        self.0.listeners().retain(|stack| !std::ptr::eq(stack.load(Relaxed), self.1));
    }
}
