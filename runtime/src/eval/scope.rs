//! The variables that a body can read.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::null;

use super::records::{Area, Var};
use crate::value::{Lazy, Slot};

/// The start of each [`Area`]. The compiler names only variables that exist and are bound.
#[repr(transparent)]
#[derive(Clone)]
pub(crate) struct Scope([Cell<*const Slot>; 4]);

impl Scope {
    #[inline(always)]
    pub fn of(captures: *const Slot, arguments: *const Slot) -> Scope {
        Scope([captures, arguments, null(), null()].map(Cell::new))
    }

    #[inline(always)]
    pub fn set(&self, area: Area, start: *const Slot) {
        self.0[area as usize].set(start);
    }

    pub fn start(&self, area: Area) -> *const Slot {
        self.0[area as usize].get()
    }

    #[inline(always)]
    pub fn get(&self, var: Var) -> Lazy {
        // SAFETY: the variable exists and is bound.
        unsafe {
            (*self.0[var.area() as usize].get().add(var.index() as usize)).get().unwrap_unchecked()
        }
    }

    #[inline(always)]
    pub fn locals(&self, first: u32, count: usize) -> &[Slot] {
        let locals = self.0[Area::Locals as usize].get();
        // SAFETY: the body reserved a slot for each of its locals, and callers only write them.
        unsafe { std::slice::from_raw_parts(locals.add(first as usize), count) }
    }

    #[inline(always)]
    pub fn capture(&self, variables: &[Var], slots: &[Slot]) {
        for (&var, slot) in variables.iter().zip(slots) {
            slot.set(Some(self.get(var)));
        }
    }
}
