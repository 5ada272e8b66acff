//! Frames: a chain through the native stack that gives traces and the depth limit.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::offset_of;

use super::records::{Area, LoadedModule, Op, Site, SiteKind, Var};
use super::{Eval, Evaluation, Raised, Scope, Settings};
use crate::platform;
use crate::value::{Slot, Value};

/// Marks [`Frame::site`] as the address of a name instead.
const NATIVE: usize = 1;

/// One running body. It is also the handle through which Rust code reaches its evaluation.
#[repr(C)]
pub struct Frame<'v> {
    pub(crate) evaluation: &'v Evaluation<'v>,
    pub(crate) parent: *const Frame<'v>,
    pub(crate) site: usize,
    /// The step that is running.
    pub(crate) at: Cell<Option<&'v Op>>,
    /// Where to go if a step fails. See [`platform::enter`].
    pub(crate) landing: Cell<usize>,
    /// How many more frames may be nested in this one.
    pub(crate) budget: i64,
    pub(crate) scope: Scope<'v>,
}

/// What a frame is running.
#[derive(Clone, Copy)]
pub(crate) enum Body<'v> {
    Site(&'v Site),
    Native(&'v &'static str),
}

/// What a frame is there to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Work {
    /// To evaluate a thunk, a file or a field. The words are equal only for the very same one.
    Value([usize; 4]),
    Asserts,
}

impl<'v> Frame<'v> {
    pub(crate) fn root(evaluation: &'v Evaluation<'v>, budget: u32) -> Frame<'v> {
        static ROOT: &str = "";
        Frame {
            evaluation,
            parent: std::ptr::null(),
            site: std::ptr::from_ref(&ROOT) as usize | NATIVE,
            at: Cell::new(None),
            landing: Cell::new(0),
            budget: budget.into(),
            scope: Scope::empty(),
        }
    }

    #[inline(always)]
    fn child(&self, site: usize, at: Option<&'v Op>, scope: Scope<'v>, cost: i64) -> Frame<'v> {
        Frame {
            evaluation: self.evaluation,
            parent: self,
            site,
            at: Cell::new(at),
            landing: Cell::new(0),
            budget: self.budget - cost,
            scope,
        }
    }

    #[inline(always)]
    pub(crate) fn evaluation(&self) -> &'v Evaluation<'v> {
        self.evaluation
    }

    #[inline(always)]
    pub fn settings(&self) -> &'v Settings<'v> {
        self.evaluation.settings
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    /// Runs the code of `site`. `cost` is what the frame counts towards the depth limit.
    ///
    /// # Safety
    /// `scope` must hold, bound, every variable that the site was compiled to read.
    #[inline(always)]
    pub(crate) unsafe fn run(
        &self,
        site: &'v Site,
        scope: Scope<'v>,
        cost: i64,
    ) -> Eval<Value<'v>> {
        let frame = self.child(std::ptr::from_ref(site) as usize, None, scope, cost);
        self.check_depth(frame.address(), frame.budget)?;
        let code = site.code_slot().code().unwrap_or(self.evaluation.stepper);
        // SAFETY: the code is the site's or stands in for it, and the caller vouches for the scope.
        match unsafe {
            platform::enter::<{ offset_of!(Frame, landing) }>(code, (&raw const frame).cast())
        } {
            0 => Err(Raised::already()),
            // SAFETY: generated code returns a value, or a tail call to a caller that expects one.
            word => Ok(unsafe { Value::from_word(word) }),
        }
    }

    /// Does `work` in a frame of its own, on behalf of `at`. `thunk` is the address of the thunk that
    /// the work finishes, or else zero.
    #[inline(always)]
    pub(crate) fn in_native_frame<T>(
        &self,
        name: &'v &'static str,
        at: Option<&'v Op>,
        thunk: usize,
        work: impl FnOnce(&Frame<'v>) -> Eval<T>,
    ) -> Eval<T> {
        self.poll()?;
        // SAFETY: no code runs in this frame, so its scope is never read through.
        let scope = unsafe { Scope::of(thunk as *const Slot, std::ptr::null()) };
        work(&self.child(std::ptr::from_ref(name) as usize | NATIVE, at, scope, 0))
    }

    /// Does `work` in this frame, as if it were `levels` deeper.
    #[inline(always)]
    pub(crate) fn deepened<T>(&self, levels: usize, work: impl FnOnce(&Frame<'v>) -> T) -> T {
        let deeper = self.child(self.site, self.at.get(), self.scope.clone(), levels as i64);
        work(&Frame { parent: self.parent, ..deeper })
    }

    /// Evaluates a file with no thunk to remember its value.
    pub(super) fn run_module(&self, module: LoadedModule<'v>) -> Eval<Value<'v>> {
        // SAFETY: a file reads no variable from outside.
        unsafe { self.run(module.root(), Scope::empty(), 1) }
    }

    pub(crate) fn body(&self) -> Body<'v> {
        // SAFETY: the constructors store one of these two addresses, told apart by the flag.
        unsafe {
            match self.site & NATIVE {
                0 => Body::Site(&*(self.site as *const Site)),
                _ => Body::Native(&*((self.site - NATIVE) as *const &str)),
            }
        }
    }

    /// This frame and all that enclose it.
    pub(super) fn outwards(&self) -> impl Iterator<Item = &Frame<'v>> {
        // SAFETY: a frame's parent is further up the same stack.
        std::iter::successors(Some(self), |frame| unsafe { frame.parent.as_ref() })
    }

    /// `None` for a frame that is part of some other work, as a call is.
    pub(super) fn work(&self) -> Option<Work> {
        let [captures, arguments] =
            [Area::Captures, Area::Arguments].map(|area| self.scope.start(area));
        let identity =
            |object, layer| Some(Work::Value([self.site, captures as usize, object, layer]));
        match self.body() {
            body if body.is(SiteKind::Assert) => Some(Work::Asserts),
            body if body.is(SiteKind::Function) || body.is(SiteKind::Fragment) => None,
            body if body.is(SiteKind::Field) && !arguments.is_null() => {
                let [object, layer] = [0, 1].map(|index| {
                    // SAFETY: a running field's arguments are `self` and its layer's position.
                    unsafe { self.scope.get(Var::new(Area::Arguments, index)) }.word() as usize
                });
                identity(object, layer)
            }
            Body::Native(_) if captures.is_null() => None,
            _ => identity(arguments as usize, 0),
        }
    }
}
