//! Frames: a chain through the native stack that gives traces and the depth limit.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::offset_of;

use super::records::{Area, Op, Site, SiteKind, Var};
use super::{Eval, Evaluation, Raised, Scope, Settings};
use crate::platform;
use crate::value::Value;

/// Marks [`Frame::site`] as the address of a name instead.
const NATIVE: usize = 1;

/// One running body. It is also the handle through which Rust code reaches its evaluation.
#[repr(C)]
pub struct Frame {
    pub(crate) evaluation: &'static Evaluation,
    pub(crate) parent: *const Frame,
    pub(crate) site: usize,
    /// The step that is running.
    pub(crate) at: Cell<Option<&'static Op>>,
    /// Where to go if a step fails. See [`platform::enter`].
    pub(crate) landing: Cell<usize>,
    /// How many more frames may be nested in this one.
    pub(crate) budget: i64,
    pub(crate) scope: Scope,
}

/// What a frame is running.
#[derive(Clone, Copy)]
pub(crate) enum Body {
    Site(&'static Site),
    Native(&'static &'static str),
}

/// What a frame is there to do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Work {
    /// To evaluate a thunk, a file or a field. The words are equal only for the very same one.
    Value([usize; 4]),
    Asserts,
}

impl Frame {
    pub(crate) fn root(evaluation: &'static Evaluation, budget: u32) -> Frame {
        static ROOT: &str = "";
        Frame {
            evaluation,
            parent: std::ptr::null(),
            site: std::ptr::from_ref(&ROOT) as usize | NATIVE,
            at: Cell::new(None),
            landing: Cell::new(0),
            budget: budget.into(),
            scope: Scope::of(std::ptr::null(), std::ptr::null()),
        }
    }

    #[inline(always)]
    fn child(&self, site: usize, at: Option<&'static Op>, scope: Scope, cost: i64) -> Frame {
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
    pub(crate) fn evaluation(&self) -> &'static Evaluation {
        self.evaluation
    }

    #[inline(always)]
    pub fn settings(&self) -> &'static Settings<'static> {
        self.evaluation.settings
    }

    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        std::ptr::from_ref(self) as usize
    }

    /// Runs the code of `site`. `cost` is what the frame counts towards the depth limit.
    #[inline(always)]
    pub(crate) fn run(&self, site: &'static Site, scope: Scope, cost: i64) -> Eval<Value> {
        let frame = self.child(std::ptr::from_ref(site) as usize, None, scope, cost);
        self.check_depth(frame.address(), frame.budget)?;
        let code = match site.code_slot().code() {
            Some(code) => code,
            None => self.compile(site)?,
        };
        // SAFETY: the code is the site's, and each caller builds the scope for its kind of site.
        match unsafe {
            platform::enter::<{ offset_of!(Frame, landing) }>(code, (&raw const frame).cast())
        } {
            0 => Err(Raised::already()),
            // SAFETY: generated code returns a value, or a tail call to a caller that expects one.
            word => Ok(unsafe { Value::from_word(word) }),
        }
    }

    #[cold]
    fn compile(&self, site: &Site) -> Eval<usize> {
        let slot = site.code_slot();
        self.evaluation.loader.compile(slot).map_err(|error| self.raise(error))?;
        Ok(slot.code().expect("the loader filled the slot"))
    }

    /// A frame for work that Rust does on behalf of `at`. It must not outlive `self`.
    #[inline(always)]
    pub(crate) fn native_frame(
        &self,
        name: &'static &'static str,
        at: Option<&'static Op>,
    ) -> Eval<Frame> {
        self.poll()?;
        let scope = Scope::of(std::ptr::null(), std::ptr::null());
        Ok(self.child(std::ptr::from_ref(name) as usize | NATIVE, at, scope, 0))
    }

    /// This frame, as if it were `levels` deeper.
    #[inline(always)]
    pub(crate) fn deepened(&self, levels: usize) -> Frame {
        Frame {
            parent: self.parent,
            ..self.child(self.site, self.at.get(), self.scope.clone(), levels as i64)
        }
    }

    pub(super) fn body(&self) -> Body {
        // SAFETY: the constructors store one of these two addresses, told apart by the flag.
        unsafe {
            match self.site & NATIVE {
                0 => Body::Site(&*(self.site as *const Site)),
                _ => Body::Native(&*((self.site - NATIVE) as *const &str)),
            }
        }
    }

    /// This frame and all that enclose it.
    pub(super) fn outwards(&self) -> impl Iterator<Item = &Frame> {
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
                let argument =
                    |index| self.scope.get(Var::new(Area::Arguments, index)).word() as usize;
                identity(argument(0), argument(1))
            }
            Body::Native(_) if captures.is_null() => None,
            _ => identity(arguments as usize, 0),
        }
    }

    /// A step as a profile or a hint names it, unless it is inside `std`.
    pub(super) fn label(&self, body: Body, op: &Op) -> Option<String> {
        let source = self.evaluation.loader.source(std::ptr::from_ref(op) as usize);
        let source = source.filter(|source| !source.is_library)?;
        let line = crate::error::line_of(source.text, op.span.start);
        Some(format!("{} {}:{line}", body.describe(), source.name).trim().to_owned())
    }

    /// The frames as a user sees them, innermost first: each one's address, body and current step.
    pub(crate) fn trace(&self) -> impl Iterator<Item = (usize, Body, &'static Op)> {
        let mut inner_step = None;
        self.outwards().filter_map(move |frame| {
            inner_step = inner_step.or(frame.at.get());
            match frame.body() {
                body if body.is(SiteKind::Fragment) => None,
                body => Some((frame.address(), body, inner_step.take()?)),
            }
        })
    }
}

impl Body {
    pub fn is(self, kind: SiteKind) -> bool {
        matches!(self, Body::Site(site) if site.kind == kind as u32)
    }

    /// The name of the function, field or local.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Body::Site(site) => Some(site.name.text()?.text()),
            Body::Native(_) => None,
        }
    }

    pub fn describe(self) -> String {
        let site = match self {
            Body::Native(name) => return (*name).to_owned(),
            Body::Site(site) => site,
        };
        let kind = match site.kind {
            kind if kind == SiteKind::Function as u32 => "function",
            kind if kind == SiteKind::Thunk as u32 => "thunk",
            kind if kind == SiteKind::Field as u32 => "field",
            kind if kind == SiteKind::Assert as u32 => return "object assert".to_owned(),
            _ => return String::new(),
        };
        format!("{kind} <{}>", self.name().unwrap_or("anonymous"))
    }
}
