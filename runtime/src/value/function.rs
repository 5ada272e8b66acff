//! Function values: a word that says what to call, then any captured variables.
#![allow(unsafe_code)]

use super::{Lazy, Slot, Value, after};
use crate::eval::records::Site;
use crate::eval::{Builtin, Eval, Frame, Native};
use crate::heap::Contents;
use crate::word;

const BUILTIN: usize = 1;
const NATIVE: usize = 2;

/// The address of a site, or of one of the other callees with its flag.
struct FunctionCell(usize);

#[derive(Clone, Copy)]
pub struct Function(&'static FunctionCell);

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Closure(&'static Site, *const Slot),
    Builtin(&'static Builtin),
    Native(&'static Native),
}

impl Function {
    #[inline(always)]
    fn new<T>(cx: &Frame, callee: &'static T, flag: usize, captures: usize) -> Eval<Function> {
        let cell = FunctionCell(std::ptr::from_ref(callee) as usize | flag);
        Ok(Function(cx.place(cell, captures * 8, Contents::Words)?))
    }

    /// A closure for `site`, and its captures, which the caller must fill.
    #[inline(always)]
    pub(crate) fn unfilled(cx: &Frame, site: &'static Site) -> Eval<(Lazy, &'static [Slot])> {
        let closure = Lazy::from(Function::new(cx, site, 0, site.captures.get().len())?);
        Ok((closure, closure.captures(site)))
    }

    pub(crate) fn builtin(cx: &Frame, builtin: &'static Builtin) -> Eval<Function> {
        Function::new(cx, builtin, BUILTIN, 0)
    }

    pub(crate) fn native(cx: &Frame, native: &'static Native) -> Eval<Function> {
        Function::new(cx, native, NATIVE, 0)
    }

    #[inline(always)]
    pub(crate) fn callee(self) -> Callee {
        let word = self.0.0;
        // SAFETY: `new` stored the address with the flag of its type.
        unsafe {
            match word & (BUILTIN | NATIVE) {
                0 => Callee::Closure(&*(word as *const Site), after(self.0) as *const Slot),
                BUILTIN => Callee::Builtin(&*((word - BUILTIN) as *const Builtin)),
                _ => Callee::Native(&*((word - NATIVE) as *const Native)),
            }
        }
    }
}

impl From<Function> for Value {
    #[inline(always)]
    fn from(function: Function) -> Value {
        // SAFETY: the tag is that of the cell.
        unsafe { Value::from_cell(word::FUNCTION, function.0) }
    }
}

impl Value {
    #[inline(always)]
    pub fn as_function(self) -> Option<Function> {
        // SAFETY: the tag is that of the cell.
        unsafe { self.cell(word::FUNCTION).map(Function) }
    }
}
