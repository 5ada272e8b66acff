//! What a text means, in JSON's types.

use std::borrow::Cow;
use std::ops::Range;

/// Collections hold ranges of two shared lists, so that none needs an allocation of its own.
#[derive(Debug, Default, PartialEq)]
pub struct Tree<'a> {
    /// Children come before their parents and the root is last. An alias may reuse an index, and
    /// a node may be unreachable, as the first value of a repeated key is.
    pub nodes: Vec<Node<'a>>,
    /// Indices of `nodes`.
    pub items: Vec<u32>,
    pub entries: Vec<Entry<'a>>,
}

/// A key, and the index of its value's node.
pub type Entry<'a> = (Cow<'a, str>, u32);

#[derive(Debug, PartialEq)]
pub enum Node<'a> {
    Null,
    Bool(bool),
    /// Always finite.
    Number(f64),
    String(Cow<'a, str>),
    /// A part of the tree's `items`.
    Sequence(Range<usize>),
    /// A part of the tree's `entries`, with distinct keys in document order.
    Mapping(Range<usize>),
}

impl Tree<'_> {
    pub(super) fn into_owned(self) -> Tree<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        let nodes = self.nodes.into_iter().map(|node| match node {
            Node::Null => Node::Null,
            Node::Bool(value) => Node::Bool(value),
            Node::Number(value) => Node::Number(value),
            Node::String(text) => Node::String(own(text)),
            Node::Sequence(items) => Node::Sequence(items),
            Node::Mapping(entries) => Node::Mapping(entries),
        });
        let entries = self.entries.into_iter().map(|(key, value)| (own(key), value));
        Tree { nodes: nodes.collect(), items: self.items, entries: entries.collect() }
    }
}
