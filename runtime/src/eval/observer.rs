//! Lets a tool watch a program that was compiled to report what it does. Other code reports nothing.

use std::cell::Cell;
use std::ops::Range;

use super::{Content, Eval, Frame, ImportKind, Source};
use crate::value::{Callee, Function, Value};

pub trait Observer {
    /// Gives the result of one report. The compiler and the tool agree on what the operands mean.
    fn observe<'v>(&self, cx: &Frame<'v>, operands: [Value<'v>; 4]) -> Eval<Value<'v>>;
}

impl<'v> Frame<'v> {
    pub(crate) fn observe(&self, operands: [Value<'v>; 4]) -> Eval<Value<'v>> {
        self.settings().observer.expect("code that reports has an observer").observe(self, operands)
    }

    /// One value that the observer keeps, and that the collector sees. It starts as null.
    pub fn observer_state(&self) -> &'v Cell<Value<'v>> {
        &self.evaluation().observer_state
    }

    /// Tells the running step from every other. It is an address, as a [`Loader`](super::Loader) takes.
    pub fn step_address(&self) -> usize {
        self.at.get().map_or(0, |op| std::ptr::from_ref(op) as usize)
    }

    /// Where the running step was written.
    pub fn step_source(&self) -> Option<(Source<'v>, Range<u32>)> {
        let span = self.at.get()?.span;
        Some((self.evaluation().loader.source(self.step_address())?, span.start..span.end))
    }

    /// Evaluates anew the file that the step at `from` imports as `path`, if it is a file of code.
    pub fn import_again(&self, from: usize, path: &str) -> Eval<Option<Value<'v>>> {
        match self.evaluation().loader.import(Some(from), path, ImportKind::Code) {
            Ok(Content::Module(module)) => self.run_module(module).map(Some),
            _ => Ok(None),
        }
    }
}

impl<'v> Function<'v> {
    /// `None` for a function that was written in Jsonnet.
    pub fn rust_name(self) -> Option<&'v str> {
        match self.callee() {
            Callee::Closure(_) => None,
            Callee::Builtin(builtin) => Some(builtin.name),
            Callee::Native(native) => Some(&native.name),
        }
    }
}

impl Value<'_> {
    /// Whether both are the very same value. Equal strings, arrays or objects need not be.
    pub fn is_identical(self, other: Self) -> bool {
        self.word() == other.word()
    }
}
