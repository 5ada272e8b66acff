//! A parsed pattern, and Go's limits on it. Nodes sit in one list and are measured as they are
//! added, so nothing recurses over a pattern.

use std::mem::discriminant;

use regex_syntax::hir::ClassUnicode;

/// These four are Go's limits.
const MOST_COPIES: u32 = 1000;
const MOST_LEVELS: u32 = 1000;
const MOST_STEPS: u32 = (128 << 20) / 40;
const MOST_RANGES: usize = 16 << 20;

const TOO_LARGE: &str = "makes the pattern too large";

#[derive(Clone, Copy)]
pub struct NodeId(usize);

#[derive(Clone, Copy)]
pub enum Anchor {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordBoundary,
    NoWordBoundary,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Repeat {
    pub least: u32,
    pub most: Option<u32>,
    pub is_greedy: bool,
}

impl Repeat {
    /// How many times the program holds what is repeated.
    pub fn copies(self) -> u32 {
        self.most.unwrap_or(self.least.max(1))
    }
}

pub enum Kind {
    Empty,
    Character(char),
    /// A position in `Tree::sets`.
    Set(u32),
    Anchor(Anchor),
    Group(u32, NodeId),
    Repeat(Repeat, NodeId),
    Sequence(Vec<NodeId>),
    Choice(Vec<NodeId>),
}

pub struct Node {
    pub kind: Kind,
    /// The length of its program.
    pub steps: u32,
    pub may_be_empty: bool,
    /// The most times that nested repeats copy any part of it.
    copies: u32,
    levels: u32,
}

#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    pub sets: Vec<ClassUnicode>,
    ranges: usize,
    /// Group 1 comes first. A group without a name has an empty one.
    pub group_names: Vec<String>,
}

impl std::ops::Index<NodeId> for Tree {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

impl Tree {
    pub fn add_set(&mut self, set: ClassUnicode) -> Result<NodeId, &'static str> {
        self.ranges += set.ranges().len();
        if self.ranges > MOST_RANGES {
            return Err(TOO_LARGE);
        }
        self.sets.push(set);
        self.add(Kind::Set(self.sets.len() as u32 - 1))
    }

    /// Fails with a complaint if the node passes a limit.
    pub fn add(&mut self, kind: Kind) -> Result<NodeId, &'static str> {
        let kind = match kind {
            Kind::Sequence(parts) | Kind::Choice(parts) if parts.len() == 1 => return Ok(parts[0]),
            Kind::Sequence(parts) if parts.is_empty() => Kind::Empty,
            Kind::Repeat(Repeat { most: Some(0), .. }, _) => Kind::Empty,
            Kind::Repeat(repeat, inner) if self.changes_nothing(repeat, inner) => return Ok(inner),
            other => other,
        };
        let node = self.measure(kind);
        if node.copies > MOST_COPIES {
            return Err("repeats more than 1000 times, counting the repeats inside it");
        }
        if node.levels > MOST_LEVELS {
            return Err("nests more than 1000 levels deep");
        }
        if node.steps > MOST_STEPS || self.nodes.len() > 2 * MOST_STEPS as usize {
            return Err(TOO_LARGE);
        }
        self.nodes.push(node);
        Ok(NodeId(self.nodes.len() - 1))
    }

    /// True of `x{1}`, and of the outer operator in `(?:x*)*`, `(?:x+)+` and `(?:x?)?`.
    fn changes_nothing(&self, repeat: Repeat, inner: NodeId) -> bool {
        let is_doubled = matches!(self[inner].kind, Kind::Repeat(same, _) if same == repeat);
        (repeat.least, repeat.most) == (1, Some(1)) || (is_doubled && repeat.copies() == 1)
    }

    fn measure(&self, kind: Kind) -> Node {
        let (steps, may_be_empty, copies, levels) = match &kind {
            Kind::Empty | Kind::Anchor(_) => (1, true, 1, 1),
            Kind::Character(_) | Kind::Set(_) => (1, false, 1, 1),
            &Kind::Group(_, inner) => {
                let inner = &self[inner];
                (inner.steps + 2, inner.may_be_empty, inner.copies, inner.levels + 1)
            }
            &Kind::Repeat(repeat, inner) => {
                let inner = &self[inner];
                let forks = match repeat.most {
                    Some(most) => most - repeat.least,
                    None => 1 + u32::from(repeat.least == 0 && inner.may_be_empty),
                };
                (
                    inner.steps.saturating_mul(repeat.copies()).saturating_add(forks),
                    inner.may_be_empty || repeat.least == 0,
                    inner.copies.saturating_mul(repeat.copies()),
                    inner.levels + 1,
                )
            }
            Kind::Sequence(parts) | Kind::Choice(parts) => {
                let parts = || parts.iter().map(|&part| &self[part]);
                let (forks, may_be_empty) = match kind {
                    Kind::Choice(_) => (parts().len() - 1, parts().any(|part| part.may_be_empty)),
                    _ => (0, parts().all(|part| part.may_be_empty)),
                };
                // Go merges plain characters into one node, and a list into a list of its own kind.
                let levels = parts().map(|part| {
                    let is_alike = discriminant(&part.kind) == discriminant(&kind);
                    part.levels + u32::from(part.levels > 1 && !is_alike)
                });
                (
                    parts().map(|part| part.steps).fold(forks as u32, u32::saturating_add),
                    may_be_empty,
                    parts().map(|part| part.copies).fold(1, u32::max),
                    levels.fold(1, u32::max),
                )
            }
        };
        Node { kind, steps, may_be_empty, copies, levels }
    }
}
