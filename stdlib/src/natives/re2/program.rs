//! Lays a tree out as steps. Each node's length is known, so a node can be written before its
//! parts, in any order.

use std::ops::Range;

use regex_syntax::hir::ClassUnicode;

use super::parse::parse;
use super::scanner::Fault;
use super::tree::{Anchor, Kind, NodeId, Repeat, Tree};

/// A position in `Program::steps`. A search starts at 0.
pub type Address = u32;

#[derive(Clone, Copy)]
pub enum Action {
    Character(char),
    /// A position in `Program::sets`.
    Set(u32),
    Anchor(Anchor),
    OpenGroup(u32),
    CloseGroup(u32),
    /// Goes both ways. A match through `next` is preferred to one through this address.
    Fork(Address),
    Nothing,
    Accept,
}

#[derive(Clone, Copy)]
pub struct Step {
    pub action: Action,
    pub next: Address,
}

pub struct Program {
    pub steps: Vec<Step>,
    pub sets: Vec<ClassUnicode>,
    /// Group 1 comes first. A group without a name has an empty one.
    pub group_names: Vec<String>,
}

impl Program {
    pub fn compile(pattern: &str) -> Result<Self, Fault> {
        let (tree, root) = parse(pattern)?;
        let end = tree[root].steps;
        let steps = vec![Step { action: Action::Accept, next: end }; end as usize + 1];
        let mut layout = Layout { tree: &tree, steps, unwritten: vec![(root, 0, end)] };
        while let Some((node, at, next)) = layout.unwritten.pop() {
            layout.write_node(node, at, next);
        }
        Ok(Self { steps: layout.steps, sets: tree.sets, group_names: tree.group_names })
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let sets = self.sets.iter().map(|set| size_of_val(set) + size_of_val(set.ranges()));
        size_of::<Self>() + size_of_val(&*self.steps) + sets.sum::<usize>()
    }
}

struct Layout<'t> {
    tree: &'t Tree,
    steps: Vec<Step>,
    /// Each node, with its own address and the address that follows a match of it.
    unwritten: Vec<(NodeId, Address, Address)>,
}

impl Layout<'_> {
    fn write(&mut self, at: Address, action: Action, next: Address) {
        self.steps[at as usize] = Step { action, next };
    }

    fn write_node(&mut self, node: NodeId, mut at: Address, next: Address) {
        let tree = self.tree;
        let end = at + tree[node].steps;
        match tree[node].kind {
            Kind::Empty => self.write(at, Action::Nothing, next),
            Kind::Character(character) => self.write(at, Action::Character(character), next),
            Kind::Set(set) => self.write(at, Action::Set(set), next),
            Kind::Anchor(anchor) => self.write(at, Action::Anchor(anchor), next),
            Kind::Group(number, inner) => {
                self.write(at, Action::OpenGroup(number), at + 1);
                self.unwritten.push((inner, at + 1, end - 1));
                self.write(end - 1, Action::CloseGroup(number), next);
            }
            Kind::Repeat(repeat, inner) => self.write_repeat(repeat, inner, at..end, next),
            Kind::Sequence(ref parts) => {
                for &part in parts {
                    let after = at + tree[part].steps;
                    self.unwritten.push((part, at, if after == end { next } else { after }));
                    at = after;
                }
            }
            Kind::Choice(ref parts) => {
                for &part in parts {
                    if at + tree[part].steps < end {
                        self.write(at, Action::Fork(at + 1 + tree[part].steps), at + 1);
                        at += 1;
                    }
                    self.unwritten.push((part, at, next));
                    at += tree[part].steps;
                }
            }
        }
    }

    fn write_repeat(&mut self, repeat: Repeat, inner: NodeId, room: Range<Address>, next: Address) {
        let (mut at, length) = (room.start, self.tree[inner].steps);
        let enter_or_leave = |layout: &mut Self, at, body| match repeat.is_greedy {
            true => layout.write(at, Action::Fork(next), body),
            false => layout.write(at, Action::Fork(body), next),
        };
        // One fork both starts and continues `x*`. Where `x` may be empty, it is `(?:x+)?` instead:
        // a search visits a step once at each position, so an empty round would find no way out.
        if repeat.least == 0 && repeat.most.is_none() && !self.tree[inner].may_be_empty {
            enter_or_leave(self, at, at + 1);
            return self.unwritten.push((inner, at + 1, at));
        }
        for copy in 0..repeat.copies() {
            if copy >= repeat.least {
                enter_or_leave(self, at, at + 1);
                at += 1;
            }
            let after = at + length;
            self.unwritten.push((inner, at, if after == room.end { next } else { after }));
            at = after;
        }
        if repeat.most.is_none() {
            enter_or_leave(self, at, at - length);
        }
    }
}
