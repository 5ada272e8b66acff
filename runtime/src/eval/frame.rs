//! Frames: a chain through the native stack that gives traces and the depth limit.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::mem::offset_of;
use std::sync::atomic::Ordering::Relaxed;

use super::records::{Op, Site, SiteKind};
use super::{Eval, Evaluation, Raised, Scope, Settings};
use crate::value::Value;
use crate::{limits, platform};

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
        if frame.budget < 0 || frame.address() < self.evaluation.stack_limit.load(Relaxed) {
            self.interrupt(frame.budget)?;
        }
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

    /// Recursive Rust code calls this at each level, so that depth ends in an error.
    #[inline(always)]
    pub fn poll(&self) -> Eval<()> {
        let marker = 0u8;
        if (&raw const marker as usize) < self.evaluation.stack_limit.load(Relaxed) {
            return self.interrupt(0);
        }
        Ok(())
    }

    /// Either a limit was reached, or the profiler raised the stack limit to ask for a sample.
    #[cold]
    #[inline(never)]
    pub(crate) fn interrupt(&self, budget: i64) -> Eval<()> {
        let marker = 0u8;
        let floor = self.evaluation.stack_floor;
        if budget < 0 || (&raw const marker as usize) < floor {
            return Err(self.too_deep());
        }
        if self.evaluation.stack_limit.swap(floor, Relaxed) != floor {
            self.sample();
        }
        Ok(())
    }

    #[cold]
    pub(crate) fn too_deep(&self) -> Raised {
        let help = format!(
            "the recursion may be endless. Otherwise raise --max-stack, whose default allows {} frames and {} levels of output",
            limits::DEFAULT_STACK_FRAMES,
            limits::OUTPUT_NESTING
        );
        self.error_with_help("max stack frames exceeded.".to_owned(), Some(help))
    }

    /// Writers of nested values call this for each container, with the bytes written so far.
    #[inline(always)]
    pub fn check_output(&self, depth: usize, bytes: usize) -> Eval<()> {
        if depth > limits::OUTPUT_NESTING as usize {
            // go-jsonnet counts levels as frames, so a larger `--max-stack` must allow them.
            if depth > self.settings().max_stack.unwrap_or(0) as usize
                || bytes > limits::STRING_BYTES
            {
                return Err(self.too_deep());
            }
        }
        self.poll()?;
        self.evaluation.open_text.set(bytes);
        self.check_string_length(bytes)
    }

    #[inline(always)]
    pub fn check_string_length(&self, bytes: usize) -> Eval<()> {
        if bytes > self.evaluation.longest_string { Err(self.too_long(bytes)) } else { Ok(()) }
    }

    #[cold]
    fn too_long(&self, bytes: usize) -> Raised {
        let limit = self.evaluation.longest_string;
        self.error(match bytes {
            ..=limits::STRING_BYTES => {
                format!("text grew past the --max-memory limit of {limit} bytes")
            }
            _ => format!("a string or an output may hold at most {} bytes", limits::STRING_BYTES),
        })
    }

    #[inline(always)]
    pub fn check_array_length(&self, length: usize) -> Eval<()> {
        if length > limits::ARRAY_ELEMENTS { Err(self.too_many()) } else { Ok(()) }
    }

    #[cold]
    fn too_many(&self) -> Raised {
        self.error(format!("an array may hold at most {} elements", limits::ARRAY_ELEMENTS))
    }

    fn body(&self) -> Body {
        // SAFETY: the constructors store one of these two addresses, told apart by the flag.
        unsafe {
            match self.site & NATIVE {
                0 => Body::Site(&*(self.site as *const Site)),
                _ => Body::Native(&*((self.site - NATIVE) as *const &str)),
            }
        }
    }

    /// The frames as a user sees them, innermost first: each one's address, body and current step.
    pub(crate) fn trace(&self) -> impl Iterator<Item = (usize, Body, &'static Op)> {
        // SAFETY: a frame's parent is further up the same stack.
        let frames = std::iter::successors(Some(self), |frame| unsafe { frame.parent.as_ref() });
        let mut inner_step = None;
        frames.filter_map(move |frame| {
            inner_step = inner_step.or(frame.at.get());
            match frame.body() {
                Body::Site(site) if site.kind == SiteKind::Fragment as u32 => None,
                body => Some((frame.address(), body, inner_step.take()?)),
            }
        })
    }
}

impl Body {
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
        format!("{kind} <{}>", site.name.text().map_or("anonymous", |name| name.text()))
    }
}
