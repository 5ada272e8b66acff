//! Assembles nodes from a parser's events, applying merges and enforcing the limits.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::resolve::{self, Scalar};
use super::{Node, Version};

const MAX_DEPTH: usize = 10_000;
/// Aliases share nodes here, but whoever prints or compares the result pays for every copy.
/// So they may add this many bytes, plus `COPY_RATIO` times the length of the text.
const COPY_ALLOWANCE: usize = 64 << 20;
const COPY_RATIO: usize = 10;
/// What a node counts for, besides its text.
const NODE_SIZE: usize = 16;

type Entry<'a> = (Cow<'a, str>, u32);

#[derive(Default)]
pub struct Builder<'a> {
    pub version: Version,
    nodes: Vec<Node<'a>>,
    open: Vec<Collection>,
    // Children of all open collections, so that each gets one allocation of the exact size.
    items: Vec<u32>,
    entries: Vec<Entry<'a>>,
    /// Size of everything so far, with aliases expanded.
    size: usize,
    copied: usize,
    copy_limit: usize,
}

struct Collection {
    next: Next,
    first_child: usize,
    size_before: usize,
    height: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Next {
    Item,
    Key,
    Value,
    Merged,
}

/// A finished node, for aliases to refer to.
#[derive(Clone, Copy)]
pub struct Built {
    index: u32,
    size: usize,
    height: usize,
}

pub struct Checkpoint {
    nodes: usize,
    copied: usize,
}

impl<'a> Builder<'a> {
    pub fn new(text_len: usize) -> Self {
        Self {
            nodes: Vec::with_capacity((text_len / 8).min(1 << 20)),
            copy_limit: COPY_ALLOWANCE + COPY_RATIO * text_len,
            ..Self::default()
        }
    }

    /// Taken between documents.
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { nodes: self.nodes.len(), copied: self.copied }
    }

    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        self.nodes.truncate(checkpoint.nodes);
        self.copied = checkpoint.copied;
        self.open.clear();
        self.items.clear();
        self.entries.clear();
    }

    /// The root of the document just read.
    pub fn root(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    pub fn finish(self) -> Vec<Node<'a>> {
        self.nodes
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn wants_key(&self) -> bool {
        self.next() == Some(Next::Key)
    }

    fn next(&self) -> Option<Next> {
        self.open.last().map(|collection| collection.next)
    }

    #[inline]
    pub fn key(&mut self, key: Scalar<'a>) -> Result<(), String> {
        let next = if let Scalar::Merge = key {
            Next::Merged
        } else {
            let name = match key {
                Scalar::String(name) => name,
                Scalar::Switch(_, name) if self.version == Version::V3 => name,
                other => resolve::key(other)?,
            };
            self.size += NODE_SIZE + name.len();
            self.entries.push((name, 0));
            Next::Value
        };
        if let Some(mapping) = self.open.last_mut() {
            mapping.next = next;
        }
        Ok(())
    }

    #[inline]
    pub fn value(&mut self, value: Scalar<'a>) -> Result<Built, String> {
        let mut size = NODE_SIZE;
        let node = match value {
            Scalar::Null => Node::Null,
            Scalar::Switch(_, text) if self.version == Version::V3 => Node::String(text),
            Scalar::Bool(value) | Scalar::Switch(value, _) => Node::Bool(value),
            Scalar::Signed(value) => Node::Number(value as f64),
            Scalar::Unsigned(value) => Node::Number(value as f64),
            Scalar::Float(value) if value.is_finite() => Node::Number(value),
            Scalar::Float(_) => return Err("a number cannot be infinite or NaN".to_owned()),
            Scalar::Merge => Node::String("<<".into()),
            Scalar::String(text) => {
                size += text.len();
                Node::String(text)
            }
        };
        self.size += size;
        self.add(node, size, 0)
    }

    #[inline]
    pub fn open(&mut self, mapping: bool) -> Result<(), String> {
        self.admit(1)?;
        let (next, first_child) =
            if mapping { (Next::Key, self.entries.len()) } else { (Next::Item, self.items.len()) };
        self.open.push(Collection { next, first_child, size_before: self.size, height: 0 });
        self.size += NODE_SIZE;
        Ok(())
    }

    pub fn close(&mut self) -> Result<Built, String> {
        let collection = self.open.pop().ok_or("a collection ends twice")?;
        let first = collection.first_child;
        let node = if collection.next == Next::Item {
            Node::Sequence(self.items.drain(first..).collect())
        } else {
            Node::Mapping(distinct(self.entries.drain(first..).collect()))
        };
        self.add(node, self.size - collection.size_before, collection.height + 1)
    }

    pub fn alias(&mut self, target: Built) -> Result<(), String> {
        self.admit(target.height)?;
        if self.next() == Some(Next::Merged) {
            self.merge_source(target.index)?;
        }
        self.copy(target.size)?;
        self.size += target.size;
        self.attach(target)
    }

    /// Counts `size` bytes against the limit on what aliases and merges may add.
    pub fn copy(&mut self, size: usize) -> Result<(), String> {
        self.copied += size;
        if self.copied > self.copy_limit {
            return Err(format!(
                "aliases expand beyond the limit of {} MiB plus {COPY_RATIO} times the text's size",
                COPY_ALLOWANCE >> 20
            ));
        }
        Ok(())
    }

    /// Whether a collection with `height` levels can go here.
    #[inline]
    fn admit(&self, height: usize) -> Result<(), String> {
        if self.wants_key() {
            return Err("a key cannot be a mapping or a sequence".to_owned());
        }
        if self.open.len() + height > MAX_DEPTH {
            return Err(format!("nesting is deeper than the limit of {MAX_DEPTH} levels"));
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, node: Node<'a>, size: usize, height: usize) -> Result<Built, String> {
        let built = Built { index: self.nodes.len() as u32, size, height };
        self.nodes.push(node);
        self.attach(built).map(|()| built)
    }

    #[inline]
    fn attach(&mut self, child: Built) -> Result<(), String> {
        let Some(parent) = self.open.last_mut() else {
            return Ok(());
        };
        parent.height = parent.height.max(child.height);
        if parent.next == Next::Item {
            self.items.push(child.index);
        } else if std::mem::replace(&mut parent.next, Next::Key) == Next::Merged {
            self.merge(child.index)?;
        } else if let Some((_, value)) = self.entries.last_mut() {
            *value = child.index;
        }
        Ok(())
    }

    /// Merged entries override the keys above the `<<` in go-yaml v2, but not in v3.
    #[cold]
    fn merge(&mut self, index: u32) -> Result<(), String> {
        let sources = match &self.nodes[index as usize] {
            Node::Sequence(items) => items.clone(),
            _ => vec![index],
        };
        let above = match self.open.last() {
            Some(mapping) if self.version == Version::V3 => &self.entries[mapping.first_child..],
            _ => &[],
        };
        let kept: HashSet<_> = above.iter().map(|(key, _)| key.clone()).collect();
        self.copy(kept.len() * NODE_SIZE)?;
        // The first source wins, so it goes last.
        for source in sources.into_iter().rev() {
            let entries = self.merge_source(source)?.to_vec();
            self.copy(entries.iter().map(|(key, _)| NODE_SIZE + key.len()).sum())?;
            self.entries.extend(entries.into_iter().filter(|(key, _)| !kept.contains(key)));
        }
        Ok(())
    }

    fn merge_source(&self, index: u32) -> Result<&[Entry<'a>], String> {
        match &self.nodes[index as usize] {
            Node::Mapping(entries) => Ok(entries),
            _ => Err("`<<` needs a mapping or a list of mappings".to_owned()),
        }
    }
}

/// A repeated key keeps its first place and its last value.
fn distinct(mut entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    let is_new = |at: usize| entries[..at].iter().all(|(key, _)| *key != entries[at].0);
    if entries.len() <= 16 && (1..entries.len()).all(is_new) {
        return entries;
    }
    let mut last_values: HashMap<_, _> =
        entries.iter().map(|(key, value)| (&**key, *value)).collect();
    if last_values.len() < entries.len() {
        let values: Vec<_> = entries.iter().map(|(key, _)| last_values.remove(&**key)).collect();
        entries = (entries.into_iter().zip(values))
            .filter_map(|((key, _), value)| Some((key, value?)))
            .collect();
    }
    entries
}
