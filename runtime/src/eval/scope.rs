//! The variables that a body can read, and following a module's recipes to make thunks, closures and
//! literals from them.
//!
//! A variable is read with no check, so a recipe may be followed only in the scope that it was
//! compiled for. The `unsafe` functions here all ask for that, and [`CallArguments`] and [`Closure`]
//! carry the proof to safe code.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ptr::null;

use super::records::{Area, Bindings, CallSite, ObjectSite, Plan, Recipe, Site, SiteKind, Var};
use super::{Eval, Frame};
use crate::object::Object;
use crate::value::{Array, Closure, Function, Lazy, Slot, Value};

/// The start of each [`Area`].
#[repr(transparent)]
#[derive(Clone)]
pub(crate) struct Scope<'v>([Cell<*const Slot<'v>>; 4]);

impl<'v> Scope<'v> {
    #[inline(always)]
    pub fn empty() -> Self {
        Scope([null(); 4].map(Cell::new))
    }

    /// # Safety
    /// The rows must stay in place for as long as the scope is read.
    #[inline(always)]
    pub unsafe fn of(captures: *const Slot<'v>, arguments: *const Slot<'v>) -> Self {
        Scope([captures, arguments, null(), null()].map(Cell::new))
    }

    /// # Safety
    /// As for [`Scope::of`].
    #[inline(always)]
    pub unsafe fn set(&self, area: Area, start: *const Slot<'v>) {
        self.0[area as usize].set(start);
    }

    pub fn start(&self, area: Area) -> *const Slot<'v> {
        self.0[area as usize].get()
    }

    /// # Safety
    /// The variable must exist in this scope, and be bound.
    #[inline(always)]
    pub unsafe fn get(&self, var: Var) -> Lazy<'v> {
        // SAFETY: the caller's promise.
        unsafe { (*self.start(var.area()).add(var.index() as usize)).get().unwrap_unchecked() }
    }

    /// # Safety
    /// The body must have reserved these locals. They may be unset, so they must only be written.
    #[inline(always)]
    pub unsafe fn locals(&self, first: u32, count: usize) -> &[Slot<'v>] {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.start(Area::Locals).add(first as usize), count) }
    }

    /// # Safety
    /// As for [`Scope::get`], for each variable.
    #[inline(always)]
    pub unsafe fn capture(&self, variables: &[Var], slots: &[Slot<'v>]) {
        for (&var, slot) in variables.iter().zip(slots) {
            // SAFETY: the caller's promise.
            slot.set(Some(unsafe { self.get(var) }));
        }
    }
}

impl<'v> Frame<'v> {
    /// Evaluates nothing, so long as the recipe is not an object with computed names.
    ///
    /// # Safety
    /// The recipe must have been compiled to be made in `scope`.
    #[inline(always)]
    pub(crate) unsafe fn make(&self, recipe: &'v Recipe, scope: &Scope<'v>) -> Eval<Lazy<'v>> {
        // SAFETY: the caller's promise, which covers the recipe's parts.
        unsafe {
            match recipe.plan() {
                Plan::Variable(var) => Ok(scope.get(var)),
                Plan::Constant(value) => Ok(value.into()),
                Plan::Thunk(site) => {
                    let (thunk, slots) = Lazy::unfilled(self, site)?;
                    scope.capture(site.captures.get(), slots);
                    Ok(thunk)
                }
                Plan::Object(site) => Ok(self.make_object(site, scope)?.into()),
                Plan::Array(recipes) => Ok(self.make_array(recipes, scope)?.into()),
                Plan::Function(site) => self.make_closure(site, scope),
            }
        }
    }

    #[inline(never)]
    unsafe fn make_object(&self, site: &'v ObjectSite, scope: &Scope<'v>) -> Eval<Object<'v>> {
        // SAFETY: as in `make`.
        unsafe { Object::from_literal(self, site, scope) }
    }

    #[inline(never)]
    unsafe fn make_array(&self, recipes: &'v [Recipe], scope: &Scope<'v>) -> Eval<Array<'v>> {
        // SAFETY: as in `make`.
        Array::from_fn(self, recipes.len(), |at| unsafe { self.make(&recipes[at], scope) })
    }

    #[inline(never)]
    unsafe fn make_closure(&self, site: &'v Site, scope: &Scope<'v>) -> Eval<Lazy<'v>> {
        // SAFETY: as in `make`.
        unsafe {
            let (closure, slots) = Function::unfilled(self, site)?;
            scope.capture(site.captures.get(), slots);
            Ok(closure)
        }
    }

    /// A function, object or array literal.
    ///
    /// # Safety
    /// As for [`Frame::make`].
    #[inline(always)]
    pub(crate) unsafe fn construct(
        &self,
        recipe: &'v Recipe,
        scope: &Scope<'v>,
    ) -> Eval<Value<'v>> {
        // SAFETY: the caller's promise.
        unsafe {
            match recipe.plan() {
                Plan::Object(site) => Ok(self.make_object(site, scope)?.into()),
                Plan::Array(recipes) => Ok(self.make_array(recipes, scope)?.into()),
                Plan::Function(site) => self.make_closure(site, scope)?.force(self),
                _ => unreachable!("the recipe is a literal"),
            }
        }
    }

    /// Gives the value now. A body runs with `scope` itself, and captures nothing.
    ///
    /// # Safety
    /// The recipe must have been compiled to be evaluated in `scope`.
    #[inline(always)]
    pub(crate) unsafe fn evaluate(&self, recipe: &'v Recipe, scope: &Scope<'v>) -> Eval<Value<'v>> {
        // SAFETY: the caller's promise.
        unsafe {
            match recipe.plan() {
                Plan::Thunk(site) => {
                    self.run(site, scope.clone(), (site.kind != SiteKind::Fragment as u32).into())
                }
                Plan::Variable(var) => scope.get(var).force(self),
                Plan::Constant(value) => Ok(value),
                _ => self.construct(recipe, scope),
            }
        }
    }

    /// # Safety
    /// The bindings must have been compiled for `scope`, and `slots` must be their place in it.
    #[inline]
    pub(crate) unsafe fn bind(
        &self,
        bindings: &'v Bindings,
        slots: &[Slot<'v>],
        scope: &Scope<'v>,
    ) -> Eval<()> {
        let pairs = bindings.recipes.get().iter().zip(slots);
        // SAFETY: the caller's promise.
        unsafe {
            if bindings.is_recursive != 0 {
                return self.bind_together(pairs, scope);
            }
            for (recipe, slot) in pairs {
                slot.set(Some(self.make(recipe, scope)?));
            }
        }
        Ok(())
    }

    /// Binds variables that may capture one another: all exist before any captures.
    unsafe fn bind_together<'a>(
        &self,
        pairs: impl Iterator<Item = (&'v Recipe, &'a Slot<'v>)> + Clone,
        scope: &Scope<'v>,
    ) -> Eval<()>
    where
        'v: 'a,
    {
        // SAFETY: as in `bind`. Nothing is evaluated before the captures are filled.
        unsafe {
            for (recipe, slot) in pairs.clone() {
                slot.set(Some(match recipe.plan() {
                    Plan::Thunk(site) => Lazy::unfilled(self, site)?.0,
                    Plan::Function(site) => Function::unfilled(self, site)?.0,
                    _ => self.make(recipe, scope)?,
                }));
            }
            for (recipe, slot) in pairs {
                if let (Plan::Thunk(site) | Plan::Function(site), Some(made)) =
                    (recipe.plan(), slot.get())
                {
                    scope.capture(site.captures.get(), made.captures(site));
                }
            }
        }
        Ok(())
    }
}

/// The arguments of a call site, with the frame whose variables they are made from.
#[derive(Clone, Copy)]
pub(crate) struct CallArguments<'a, 'v> {
    cx: &'a Frame<'v>,
    site: &'v CallSite,
}

impl<'a, 'v> CallArguments<'a, 'v> {
    /// # Safety
    /// `site` must belong to the step that `cx` is running.
    #[inline(always)]
    pub unsafe fn new(cx: &'a Frame<'v>, site: &'v CallSite) -> Self {
        CallArguments { cx, site }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.site.arguments.get().len()
    }

    /// The names of the last arguments.
    #[inline(always)]
    pub fn names(self) -> impl ExactSizeIterator<Item = &'v str> + use<'v> {
        self.site.names.get().iter().map(|name| name.text().map_or("", |name| name.text()))
    }

    #[inline(always)]
    pub fn make(self, position: usize) -> Eval<Lazy<'v>> {
        // SAFETY: the promise made to `new`.
        unsafe { self.cx.make(&self.site.arguments.get()[position], &self.cx.scope) }
    }

    /// Makes them in order, as far as `places` go.
    #[inline(always)]
    pub fn make_into(self, places: &mut [impl From<Lazy<'v>>]) -> Eval<()> {
        for (recipe, place) in self.site.arguments.get().iter().zip(places) {
            // SAFETY: the promise made to `new`.
            *place = unsafe { self.cx.make(recipe, &self.cx.scope) }?.into();
        }
        Ok(())
    }
}

impl<'v> Closure<'v> {
    #[inline(always)]
    pub fn parameter_count(self) -> usize {
        self.signature().parameters.get().len()
    }

    /// Runs the body, which may replace each argument by its value, and may give a tail call.
    #[inline(always)]
    pub fn run(self, cx: &Frame<'v>, arguments: &mut [Lazy<'v>], cost: i64) -> Eval<Value<'v>> {
        assert!(arguments.len() == self.parameter_count(), "each parameter has an argument");
        // SAFETY: a closure holds its site's captures, and a `Lazy` has the layout of a bound slot.
        unsafe {
            cx.run(self.site(), Scope::of(self.captures(), arguments.as_mut_ptr().cast()), cost)
        }
    }

    /// The same, for arguments that were bound one by one.
    #[inline(always)]
    pub fn run_in_slots(self, cx: &Frame<'v>, slots: &[Slot<'v>], cost: i64) -> Eval<Value<'v>> {
        let is_bound = slots.iter().all(|slot| slot.get().is_some());
        assert!(is_bound && slots.len() == self.parameter_count(), "each parameter is bound");
        // SAFETY: a closure holds its site's captures, and the slots were just checked.
        unsafe { cx.run(self.site(), Scope::of(self.captures(), slots.as_ptr()), cost) }
    }

    /// Fills each empty slot whose default is a constant, as most are. Tells whether none is left.
    #[inline(always)]
    pub fn bind_constant_defaults(self, slots: &[Slot<'v>]) -> bool {
        let mut is_complete = true;
        for (parameter, slot) in self.signature().parameters.get().iter().zip(slots) {
            if slot.get().is_none() {
                // SAFETY: a default is a recipe.
                match (parameter.has_default != 0).then(|| unsafe { parameter.default.plan() }) {
                    Some(Plan::Constant(value)) => slot.set(Some(value.into())),
                    _ => is_complete = false,
                }
            }
        }
        is_complete
    }

    /// Gives each empty slot its parameter's default.
    pub fn bind_defaults(self, cx: &Frame<'v>, slots: &[Slot<'v>]) -> Eval<()> {
        let parameters = self.signature().parameters.get();
        assert!(slots.len() == parameters.len(), "there is a slot for each parameter");
        let default = |at: usize| {
            assert!(parameters[at].has_default != 0, "a required argument is given");
            (&parameters[at].default, &slots[at])
        };
        let absent = (0..slots.len()).filter(|&at| slots[at].get().is_none());
        // SAFETY: defaults are compiled for the function's own captures and arguments.
        unsafe {
            let scope = Scope::of(self.captures(), slots.as_ptr());
            if slots.len() > 64 {
                return cx
                    .bind_together(absent.collect::<Vec<_>>().into_iter().map(default), &scope);
            }
            let absent = absent.fold(0u64, |set, at| set | 1 << at);
            cx.bind_together(
                (0..slots.len()).filter(|at| absent >> at & 1 != 0).map(default),
                &scope,
            )
        }
    }
}
