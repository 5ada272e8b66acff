//! Which declaration each name means, and every error that can be found without evaluating.
//!
//! This stage knows only the syntax tree, so a tool can use it without compiling anything. A tree in
//! which it finds no error can always be lowered.

mod names;
mod objects;
#[cfg(test)]
mod tests;
mod walk;

use corosensei::stack::DefaultStack;
use jitsonnet_syntax::Diagnostic;
use jitsonnet_syntax::ast::{DeclarationId, ImportKind, Name, Node, ReferenceId, Span, Tree};
use jitsonnet_syntax::nesting::{DEEP_STACK, DEEPEST_NESTING, ORDINARY_NESTING};
use rustc_hash::FxHashSet;

use walk::Search;

pub struct Resolution<'a> {
    /// In the order in which they were found, which is that of the text except within objects and
    /// comprehensions.
    pub errors: Vec<Diagnostic>,
    /// The tree nests past the limit, and must not be walked. One of the errors says so.
    pub is_too_deep: bool,
    /// Every import in the text, whether or not it can be reached.
    pub imports: Vec<Import<'a>>,
    /// By [`DeclarationId`].
    pub variables: Vec<Variable<'a>>,
    /// By [`ReferenceId`].
    meanings: Vec<Meaning>,
    /// Where each object starts that has one name in two spellings.
    objects_with_repeats: FxHashSet<u32>,
}

#[derive(Clone, Copy, Default)]
pub struct Variable<'a> {
    pub name: Name<'a>,
    pub uses: u32,
    /// It is a `local` that its own value, or an earlier one of its group, refers to.
    pub is_used_early: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Declared(DeclarationId),
    /// The standard library, which no declaration hides here.
    Std,
    Unknown,
}

pub struct Import<'a> {
    pub kind: ImportKind,
    pub path: &'a str,
    pub span: Span,
}

impl Resolution<'_> {
    pub fn meaning(&self, ReferenceId(reference): ReferenceId) -> Meaning {
        self.meanings[reference as usize]
    }

    /// Whether making `object` is sure to fail, because two of its fixed names are the same.
    pub fn repeats_a_name(&self, object: Node) -> bool {
        self.objects_with_repeats.contains(&object.span.start)
    }
}

/// Resolves `tree` and calls `next`, on a stack that is deep enough to walk the tree.
///
/// The search stops at `most_errors`, and then leaves the rest of the names unknown. The only failure
/// is that a deep stack cannot be had.
pub fn with_resolution<'a, T>(
    tree: &Tree<'a>,
    most_errors: usize,
    next: impl FnOnce(Resolution<'a>) -> T,
) -> std::io::Result<T> {
    search(tree, Search { most_errors, checks_scope: true }, next)
}

/// The first error that no code around the tree could mend, such as a repeated field. go-jsonnet's
/// parser finds these.
pub fn first_malformed(tree: &Tree) -> std::io::Result<Option<Diagnostic>> {
    search(tree, Search { most_errors: 1, checks_scope: false }, |mut found| found.errors.pop())
}

fn search<'a, T>(
    tree: &Tree<'a>,
    search: Search,
    next: impl FnOnce(Resolution<'a>) -> T,
) -> std::io::Result<T> {
    let resolution = walk::resolve(tree, ORDINARY_NESTING, search);
    if !resolution.is_too_deep {
        return Ok(next(resolution));
    }
    Ok(corosensei::on_stack(DefaultStack::new(DEEP_STACK)?, || {
        next(walk::resolve(tree, DEEPEST_NESTING, search))
    }))
}
