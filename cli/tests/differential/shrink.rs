//! Greedily reduces a program while it still shows a disagreement.
//!
//! A step may unbind a variable. Such a program is rejected on both sides, so the step is refused.

use std::collections::HashSet;

use crate::tree::Tree;

const MAX_ATTEMPTS: usize = 3000;

pub fn shrink(program: Tree, disagrees: impl FnMut(&str) -> bool) -> Tree {
    let mut shrinker =
        Shrinker { source: program.source(), program, tried: HashSet::new(), disagrees };
    loop {
        let before = shrinker.source.clone();
        shrinker.visit(&mut Vec::new());
        if shrinker.source == before {
            return shrinker.program;
        }
    }
}

struct Shrinker<F> {
    program: Tree,
    source: String,
    tried: HashSet<String>,
    disagrees: F,
}

impl<F: FnMut(&str) -> bool> Shrinker<F> {
    fn visit(&mut self, path: &mut Vec<usize>) {
        while replacements(self.at(path))
            .into_iter()
            .any(|replacement| self.attempt(path, replacement))
        {}
        for index in 0..self.at(path).children().len() {
            path.push(index);
            self.visit(path);
            path.pop();
        }
    }

    fn attempt(&mut self, path: &[usize], replacement: Tree) -> bool {
        if self.tried.len() == MAX_ATTEMPTS {
            return false;
        }
        let original = std::mem::replace(self.at(path), replacement);
        let source = self.program.source();
        // A strict order on sources is what makes shrinking end.
        let accepted = (source.len(), &source) < (self.source.len(), &self.source)
            && self.tried.insert(source.clone())
            && (self.disagrees)(&source);
        if accepted {
            self.source = source;
        } else {
            *self.at(path) = original;
        }
        accepted
    }

    fn at(&mut self, path: &[usize]) -> &mut Tree {
        path.iter().fold(&mut self.program, |tree, &index| &mut tree.children_mut()[index])
    }
}

/// What to try in place of `tree`, the boldest first.
fn replacements(tree: &Tree) -> Vec<Tree> {
    let mut found = Vec::new();
    match tree {
        Tree::Text(_) | Tree::Sequence(_) => {}
        Tree::List { items, separator } => {
            let mut run = items.len();
            while run > 0 {
                for start in (0..=items.len() - run).step_by(run) {
                    let kept = [&items[..start], &items[start + run..]].concat();
                    found.push(Tree::list(kept, separator));
                }
                run /= 2;
            }
        }
        Tree::Expression { body, simpler } => {
            let literal = |text: &String| Tree::expression(text.as_str(), simpler.clone());
            found.extend(simpler.iter().map(literal));
            subexpressions(body, 3, &mut found);
        }
    }
    found
}

fn subexpressions(tree: &Tree, depth: usize, found: &mut Vec<Tree>) {
    let is_expression = matches!(tree, Tree::Expression { .. });
    if is_expression {
        found.push(tree.clone());
    }
    let depth = depth - usize::from(is_expression);
    if depth > 0 {
        for child in tree.children() {
            subexpressions(child, depth, found);
        }
    }
}

pub fn keeps_only_what_the_disagreement_needs() {
    let disagrees = |source: &str| source.contains("std.length(");
    let programs = (0..200).map(crate::generator::generate);
    let shrunk: Vec<_> = programs
        .filter(|program| disagrees(&program.source()))
        .map(|program| shrink(program, disagrees).source())
        .collect();
    assert!(shrunk.iter().all(|source| disagrees(source)));
    assert!(shrunk.iter().any(|source| source == "std.length([])"));
}
