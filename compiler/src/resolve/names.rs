//! The names that are in scope at one point of the walk.

use jitsonnet_syntax::ast::DeclarationId;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Names<'a> {
    /// A number for each distinct name, so that leaving a scope needs no hashing.
    numbers: FxHashMap<&'a str, u32>,
    /// What each name means now, by its number.
    innermost: Vec<Option<DeclarationId>>,
    /// For each declaration in scope, oldest first, its name's number and what that meant before.
    declared: Vec<(u32, Option<DeclarationId>)>,
}

impl<'a> Names<'a> {
    /// How many declarations are in scope, counting those that others hide.
    pub fn count(&self) -> usize {
        self.declared.len()
    }

    pub fn declare(&mut self, name: &'a str, id: DeclarationId) {
        let number = *self.numbers.entry(name).or_insert_with(|| {
            self.innermost.push(None);
            self.innermost.len() as u32 - 1
        });
        self.declared.push((number, self.innermost[number as usize].replace(id)));
    }

    /// Takes all but the oldest `count` declarations out of scope.
    pub fn truncate(&mut self, count: usize) {
        while self.declared.len() > count
            && let Some((number, outer)) = self.declared.pop()
        {
            self.innermost[number as usize] = outer;
        }
    }

    pub fn find(&self, name: &str) -> Option<DeclarationId> {
        self.innermost[*self.numbers.get(name)? as usize]
    }

    /// What the name of the declaration that has `older` others before it means now.
    pub fn find_at(&self, older: usize) -> Option<DeclarationId> {
        let (number, _) = self.declared[older];
        self.innermost[number as usize]
    }

    pub fn in_scope(&self) -> impl Iterator<Item = &'a str> {
        let known = self.numbers.iter();
        known.filter_map(|(name, number)| self.innermost[*number as usize].map(|_| *name))
    }
}
