//! Sorts the `local name = import 'path';` lines that open a file.
//!
//! A blank line or a comment on a line of its own ends a run of imports, and each run is sorted apart.
//! An import uses no variable, so the order matters only if a name is bound twice.

use jitsonnet_syntax::ast::{Binding, ImportKind, Kind, Node};
use rustc_hash::FxHashSet;

use super::{Arranged, Arranger, TooDeep};
use crate::gap::Gap;
use crate::literals::unquoted;
use crate::plan::MarginId;
use crate::tokens::Token;

/// A name, `=`, `import`, a path, and `,` or `;`.
const TOKENS_IN_BINDING: usize = 5;

struct Import<'a> {
    binding: Binding<'a>,
    path: &'a str,
    /// The position of its name.
    start: usize,
    /// What follows it on its line, and so moves with it.
    rest_of_line: Gap<'a>,
}

impl<'a> Arranger<'a> {
    /// Gives each import a `local` and a line of its own, and returns the rest of the program.
    pub(super) fn opening_imports(&mut self, mut node: Node<'a>) -> Result<Node<'a>, TooDeep> {
        let (mut run, mut opening) = (Vec::new(), self.tokens[0].gap);
        while let Some((imports, body)) = self.imports_of(node) {
            let mut below = Gap::default();
            for mut import in imports {
                self.next = import.start + TOKENS_IN_BINDING;
                let gap = &mut self.tokens[self.next].gap;
                (import.rest_of_line, below) = gap.split_after_line(self.arena);
                *gap = below;
                run.push(import);
            }
            node = body;
            if !below.0.is_empty() || self.imports_of(node).is_none() {
                self.sorted_run(&mut run, &mut opening)?;
                opening = opening.then(below.ending_line(self.arena), self.arena);
                self.tokens[self.next].gap = opening;
            }
        }
        Ok(node)
    }

    /// The imports and the body, if `node` comes next and is a `local` that binds nothing but imports.
    fn imports_of(&self, node: Node<'a>) -> Option<(Vec<Import<'a>>, Node<'a>)> {
        let Kind::Local(bindings, body) = node.kind else { return None };
        if !self.sees("local") {
            return None;
        }
        let import = |(number, &binding): (usize, &Binding<'a>)| {
            let Kind::Import(ImportKind::Code, path) = binding.value.kind else { return None };
            let start = self.next + 1 + number * TOKENS_IN_BINDING;
            let [keyword, string] = [2, 3].map(|ahead| self.tokens[start + ahead].text);
            (keyword == "import" && string != "(").then(|| {
                let path = unquoted(string, path);
                Import { binding, path, start, rest_of_line: Gap::default() }
            })
        };
        let imports = bindings.iter().enumerate().map(import).collect::<Option<Vec<_>>>()?;
        Some((imports, body))
    }

    /// Empties `run` into the plan. `gap` goes before it, and becomes what goes after it.
    fn sorted_run(&mut self, run: &mut Vec<Import<'a>>, gap: &mut Gap<'a>) -> Arranged {
        if has_distinct_names(run) {
            run.sort_by_key(|import| import.path);
        }
        let end = self.next;
        for import in run.drain(..) {
            let space = self.outermost_space();
            self.put(Token { gap: *gap, ..Token::new("local") }, space, MarginId::EDGE);
            self.next = import.start;
            self.tokens[import.start + TOKENS_IN_BINDING - 1].text = ";";
            self.bindings(&[import.binding], MarginId::EDGE)?;
            *gap = import.rest_of_line;
        }
        self.next = end;
        Ok(())
    }
}

fn has_distinct_names(imports: &[Import]) -> bool {
    let mut names = FxHashSet::default();
    imports.iter().all(|import| names.insert(import.binding.variable.name.text))
}
