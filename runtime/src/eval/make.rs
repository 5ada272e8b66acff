//! Following recipes: making thunks, closures and literals from a module's tables.

use super::records::{Bindings, ObjectSite, Plan, Recipe, Site, SiteKind};
use super::{Eval, Frame, Scope};
use crate::object::Object;
use crate::value::{Array, Function, Lazy, Slot, Value};

impl Frame {
    /// Evaluates nothing, so long as the recipe is not an object with computed names.
    #[inline(always)]
    pub(crate) fn make(&self, recipe: &Recipe, scope: &Scope) -> Eval<Lazy> {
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

    #[inline(never)]
    fn make_object(&self, site: &'static ObjectSite, scope: &Scope) -> Eval<Object> {
        Object::from_literal(self, site, scope)
    }

    #[inline(never)]
    fn make_array(&self, recipes: &[Recipe], scope: &Scope) -> Eval<Array> {
        Array::from_fn(self, recipes.len(), |at| self.make(&recipes[at], scope))
    }

    #[inline(never)]
    fn make_closure(&self, site: &'static Site, scope: &Scope) -> Eval<Lazy> {
        let (closure, slots) = Function::unfilled(self, site)?;
        scope.capture(site.captures.get(), slots);
        Ok(closure)
    }

    /// A function, object or array literal.
    #[inline(always)]
    pub(crate) fn construct(&self, recipe: &Recipe, scope: &Scope) -> Eval<Value> {
        match recipe.plan() {
            Plan::Object(site) => Ok(self.make_object(site, scope)?.into()),
            Plan::Array(recipes) => Ok(self.make_array(recipes, scope)?.into()),
            Plan::Function(site) => self.make_closure(site, scope)?.force(self),
            _ => unreachable!("the recipe is a literal"),
        }
    }

    /// Gives the value now. A body runs with `scope` itself, and captures nothing.
    #[inline(always)]
    pub(crate) fn evaluate(&self, recipe: &Recipe, scope: &Scope) -> Eval<Value> {
        match recipe.plan() {
            Plan::Thunk(site) => {
                self.run(site, scope.clone(), (site.kind != SiteKind::Fragment as u32).into())
            }
            Plan::Variable(var) => scope.get(var).force(self),
            Plan::Constant(value) => Ok(value),
            _ => self.construct(recipe, scope),
        }
    }

    /// Fills `slots`, which are part of `scope`.
    #[inline]
    pub(crate) fn bind(&self, bindings: &Bindings, slots: &[Slot], scope: &Scope) -> Eval<()> {
        let pairs = bindings.recipes.get().iter().zip(slots);
        if bindings.is_recursive != 0 {
            return self.bind_together(pairs, scope);
        }
        for (recipe, slot) in pairs {
            slot.set(Some(self.make(recipe, scope)?));
        }
        Ok(())
    }

    /// Binds variables that may capture one another: all exist before any captures.
    pub(super) fn bind_together<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a Recipe, &'a Slot)> + Clone,
        scope: &Scope,
    ) -> Eval<()> {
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
        Ok(())
    }
}
