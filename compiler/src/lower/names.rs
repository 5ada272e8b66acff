//! Which variable each name means, and how often each variable is used.

use rustc_hash::FxHashMap;

use crate::ir::{Kind, VarId};

struct Variable<'a> {
    name: &'a str,
    uses: u32,
    /// What to put in its place.
    replacement: Option<Kind<'a>>,
}

#[derive(Default)]
pub struct Names<'a> {
    variables: Vec<Variable<'a>>,
    in_scope: FxHashMap<&'a str, VarId>,
    /// Each name in scope, with what it meant before.
    shadowed: Vec<(&'a str, Option<VarId>)>,
}

pub struct Scope(usize);

impl<'a> Names<'a> {
    pub fn open_scope(&self) -> Scope {
        Scope(self.shadowed.len())
    }

    pub fn close_scope(&mut self, Scope(start): Scope) {
        for (name, outer) in self.shadowed.drain(start..).rev() {
            match outer {
                Some(outer) => self.in_scope.insert(name, outer),
                None => self.in_scope.remove(name),
            };
        }
    }

    /// A variable that no name leads to.
    pub fn hidden(&mut self, name: &'a str) -> VarId {
        self.variables.push(Variable { name, uses: 0, replacement: None });
        VarId(self.variables.len() as u32 - 1)
    }

    pub fn declare(&mut self, name: &'a str) -> VarId {
        let variable = self.hidden(name);
        self.shadowed.push((name, self.in_scope.insert(name, variable)));
        variable
    }

    pub fn declare_all(
        &mut self,
        names: impl Iterator<Item = &'a str>,
    ) -> std::iter::Map<std::ops::Range<u32>, fn(u32) -> VarId> {
        let first = self.variables.len() as u32;
        names.for_each(|name| _ = self.declare(name));
        (first..self.variables.len() as u32).map(VarId)
    }

    pub fn is_shadowed(&self, variable: VarId) -> bool {
        self.in_scope[self.variables[variable.0 as usize].name] != variable
    }

    /// Counts a use.
    pub fn resolve(&mut self, name: &str) -> Option<Kind<'a>> {
        let variable = *self.in_scope.get(name)?;
        let kind =
            self.variables[variable.0 as usize].replacement.unwrap_or(Kind::Variable(variable));
        if let Kind::Variable(used) = kind {
            self.count_use(used);
        }
        Some(kind)
    }

    pub fn count_use(&mut self, VarId(used): VarId) {
        self.variables[used as usize].uses += 1;
    }

    pub fn uses(&self, variable: VarId) -> u32 {
        self.variables[variable.0 as usize].uses
    }

    pub fn replace(&mut self, variable: VarId, replacement: Kind<'a>) {
        self.variables[variable.0 as usize].replacement = Some(replacement);
    }

    pub fn in_scope(&self) -> impl Iterator<Item = &'a str> {
        self.in_scope.keys().copied()
    }

    pub fn into_names(self) -> Vec<&'a str> {
        self.variables.iter().map(|variable| variable.name).collect()
    }
}
