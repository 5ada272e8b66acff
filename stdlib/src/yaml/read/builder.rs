//! Assembles the nodes, applying merges and enforcing the limits.
//!
//! An `offset` is where the node in question starts in the text.

use super::resolve::{self, Scalar};
use super::{Dialect, Entry, Node, Parsed, Tree, entries, fail};

const MAX_DEPTH: usize = 10_000;
/// Aliases share collections here, but whoever prints or compares the result pays for every copy.
/// So they may add this many bytes, plus `COPY_RATIO` times the length of the text.
const COPY_ALLOWANCE: usize = 64 << 20;
const COPY_RATIO: usize = 10;
/// What a node counts for, besides its text.
const NODE_SIZE: usize = 16;

pub const COLLECTION_AS_KEY: &str = "a key cannot be a mapping or a sequence";
const BAD_MERGE: &str = "`<<` needs a mapping or a list of mappings";

pub struct Builder<'a> {
    dialect: Dialect,
    tree: Tree<'a>,
    /// The innermost open collection. Outside all of them is a sequence of the documents.
    current: Collection,
    /// The collections that enclose `current`, outermost first.
    outer: Vec<Collection>,
    // The children of all open collections, which move to the tree as each one closes.
    items: Vec<u32>,
    entries: Vec<Entry<'a>>,
    /// Where the key of each of `entries` is, if a repeated key is an error.
    key_offsets: Vec<usize>,
    /// Size of everything so far, with aliases expanded.
    size: usize,
    copied: usize,
    copy_limit: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Sequence,
    Mapping,
}

#[derive(Default)]
struct Collection {
    next: Next,
    offset: usize,
    first_child: usize,
    size_before: usize,
    height: usize,
    /// Which of `entries` is a `<<` that waits for the mapping to end.
    merge: Option<usize>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Next {
    #[default]
    Item,
    Key,
    Value,
    /// The value of a `<<`.
    Merged,
}

/// A finished node.
#[derive(Clone, Copy)]
pub struct Built {
    index: u32,
    size: usize,
    height: usize,
}

impl<'a> Builder<'a> {
    pub fn new(text_len: usize, dialect: Dialect) -> Self {
        let room = (text_len / 8).min(1 << 20);
        Self {
            dialect,
            tree: Tree {
                nodes: Vec::with_capacity(room),
                items: Vec::new(),
                entries: Vec::with_capacity(room),
            },
            current: Collection::default(),
            outer: Vec::new(),
            items: Vec::new(),
            entries: Vec::new(),
            key_offsets: Vec::new(),
            size: 0,
            copied: 0,
            copy_limit: COPY_ALLOWANCE + COPY_RATIO * text_len,
        }
    }

    /// The last node is a sequence of the documents if `is_stream`, and else the only document.
    pub fn finish(mut self, is_stream: bool) -> Tree<'a> {
        if is_stream {
            let documents = self.finish_sequence(0);
            self.tree.nodes.push(documents);
        }
        self.tree
    }

    #[inline]
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    #[inline]
    pub fn wants_value(&self) -> bool {
        matches!(self.current.next, Next::Value | Next::Merged)
    }

    #[inline(always)]
    pub fn scalar(&mut self, scalar: Scalar<'a>, offset: usize) -> Parsed {
        if self.current.next == Next::Key {
            self.key(scalar, offset)
        } else {
            self.value(scalar, offset)
        }
    }

    #[inline(always)]
    fn key(&mut self, key: Scalar<'a>, offset: usize) -> Parsed {
        self.current.next = if let Scalar::Merge = key { Next::Merged } else { Next::Value };
        let name = match key {
            Scalar::String(name) => name,
            other => resolve::key(other, self.dialect).or_else(|message| fail(offset, message))?,
        };
        self.size += NODE_SIZE + name.len();
        self.entries.push((name, 0));
        if self.dialect == Dialect::Tanka {
            self.key_offsets.push(offset);
        }
        Ok(())
    }

    #[inline]
    fn value(&mut self, value: Scalar<'a>, offset: usize) -> Parsed {
        let mut size = NODE_SIZE;
        let node = match value {
            Scalar::Null => Node::Null,
            Scalar::Bool(value) => Node::Bool(value),
            Scalar::Signed(value) => Node::Number(value as f64),
            Scalar::Unsigned(value) => Node::Number(value as f64),
            Scalar::Float(value) if value.is_finite() => Node::Number(value),
            Scalar::Float(_) => return fail(offset, "a number cannot be infinite or NaN"),
            Scalar::Merge => Node::String("<<".into()),
            Scalar::String(text) | Scalar::Foreign(text) => {
                size += text.len();
                Node::String(text)
            }
        };
        self.size += size;
        self.add(node, size, 0, offset).map(drop)
    }

    #[inline]
    pub fn open(&mut self, kind: Kind, offset: usize) -> Parsed {
        self.admit(1, offset)?;
        let (next, first_child) = match kind {
            Kind::Mapping => (Next::Key, self.entries.len()),
            Kind::Sequence => (Next::Item, self.items.len()),
        };
        let inner = Collection {
            next,
            offset,
            first_child,
            size_before: self.size,
            height: 0,
            merge: None,
        };
        self.outer.push(std::mem::replace(&mut self.current, inner));
        self.size += NODE_SIZE;
        Ok(())
    }

    #[inline]
    pub fn close(&mut self) -> Parsed<Built> {
        let closed = std::mem::replace(&mut self.current, self.outer.pop().unwrap_or_default());
        let node = if closed.next == Next::Item {
            self.finish_sequence(closed.first_child)
        } else {
            self.finish_mapping(&closed)?
        };
        self.add(node, self.size - closed.size_before, closed.height + 1, closed.offset)
    }

    #[inline]
    fn finish_sequence(&mut self, first_child: usize) -> Node<'a> {
        let start = self.tree.items.len();
        self.tree.items.extend(self.items.drain(first_child..));
        Node::Sequence(start..self.tree.items.len())
    }

    #[inline]
    fn finish_mapping(&mut self, mapping: &Collection) -> Parsed<Node<'a>> {
        let (start, first) = (self.tree.entries.len(), mapping.first_child);
        match (entries::first_repeat(&self.entries[first..]), mapping.merge) {
            (None, None) => self.tree.entries.extend(self.entries.drain(first..)),
            (None, Some(at)) => {
                let merged = self.merged_entries(self.entries[at].1, self.key_offsets[at])?;
                let own = self.entries.split_off(first);
                self.tree.entries.extend(entries::merge_under(own, at - first, merged));
            }
            (Some(at), _) if self.dialect == Dialect::Tanka => {
                let key = &self.entries[first + at].0;
                let message = format!("Tanka does not allow the key {key:?} twice");
                return fail(self.key_offsets[first + at], message);
            }
            _ => self.tree.entries.extend(entries::keep_last(self.entries.split_off(first))),
        }
        self.key_offsets.truncate(first);
        Ok(Node::Mapping(start..self.tree.entries.len()))
    }

    pub fn scalar_alias(&mut self, target: Scalar<'a>, offset: usize) -> Parsed {
        let size_before = self.size;
        let target = if let Scalar::Merge = target { Scalar::String("<<".into()) } else { target };
        self.scalar(target, offset)?;
        self.count_copy(self.size - size_before, offset)
    }

    pub fn collection_alias(&mut self, target: Built, offset: usize) -> Parsed {
        self.admit(target.height, offset)?;
        let is_sequence = matches!(self.tree.nodes[target.index as usize], Node::Sequence(_));
        if self.current.next == Next::Merged && is_sequence {
            return fail(offset, "`<<` takes a list of aliases, but not an alias of a list");
        }
        self.count_copy(target.size, offset)?;
        self.size += target.size;
        self.attach(target, offset)
    }

    /// Counts `size` bytes against the limit on what aliases and merges may add.
    fn count_copy(&mut self, size: usize, offset: usize) -> Parsed {
        self.copied += size;
        if self.copied > self.copy_limit {
            let message = format!(
                "aliases expand beyond the limit of {} MiB plus {COPY_RATIO} times the text's size",
                COPY_ALLOWANCE >> 20
            );
            return fail(offset, message);
        }
        Ok(())
    }

    /// Whether a collection with `height` levels can go here.
    #[inline]
    fn admit(&self, height: usize, offset: usize) -> Parsed {
        if self.current.next == Next::Key {
            return fail(offset, COLLECTION_AS_KEY);
        }
        if self.depth() + height > MAX_DEPTH {
            return fail(offset, format!("nesting is deeper than the limit of {MAX_DEPTH} levels"));
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, node: Node<'a>, size: usize, height: usize, offset: usize) -> Parsed<Built> {
        let built = Built { index: self.tree.nodes.len() as u32, size, height };
        self.tree.nodes.push(node);
        self.attach(built, offset).map(|()| built)
    }

    #[inline]
    fn attach(&mut self, child: Built, offset: usize) -> Parsed {
        let parent = &mut self.current;
        parent.height = parent.height.max(child.height);
        if parent.next == Next::Item {
            self.items.push(child.index);
            return Ok(());
        }
        if let Some((_, value)) = self.entries.last_mut() {
            *value = child.index;
        }
        if std::mem::replace(&mut parent.next, Next::Key) == Next::Merged {
            self.merge(child.index, offset)?;
        }
        Ok(())
    }

    /// In go-yaml v2 the merged entries replace the `<<` at once, and so override the keys above
    /// it. In v3 they only fill in for the keys that the whole mapping lacks.
    #[cold]
    fn merge(&mut self, source: u32, offset: usize) -> Parsed {
        if self.dialect == Dialect::Tanka {
            self.current.merge = Some(self.entries.len() - 1);
        } else {
            let merged = self.merged_entries(source, offset)?;
            self.entries.pop();
            self.entries.extend(merged);
        }
        Ok(())
    }

    /// The entries of a mapping, or of a list of them. The first in a list wins, so it goes last.
    fn merged_entries(&mut self, source: u32, offset: usize) -> Parsed<Vec<Entry<'a>>> {
        let mappings = match &self.tree.nodes[source as usize] {
            Node::Sequence(items) => self.tree.items[items.clone()].to_vec(),
            _ => vec![source],
        };
        let mut merged = Vec::new();
        for mapping in mappings.into_iter().rev() {
            let Node::Mapping(entries) = &self.tree.nodes[mapping as usize] else {
                return fail(offset, BAD_MERGE);
            };
            let entries = &self.tree.entries[entries.clone()];
            merged.extend_from_slice(entries);
            self.count_copy(entries.iter().map(|(key, _)| NODE_SIZE + key.len()).sum(), offset)?;
        }
        Ok(merged)
    }
}
