//! The state of a reading, and the steps that are the same inside and outside brackets.

use std::borrow::Cow;

use super::anchors::{Anchored, Anchors};
use super::builder::{Builder, Kind};
use super::cursor::Cursor;
use super::properties::{self, Handles, Properties};
use super::resolve::{self, Scalar};
use super::scalar::{plain, quoted};
use super::{Dialect, Parsed, fail};

pub struct Reader<'a> {
    pub cursor: Cursor<'a>,
    pub builder: Builder<'a>,
    pub anchors: Anchors<'a>,
    pub handles: Handles<'a>,
    /// The open collections that indentation marks out.
    pub blocks: Vec<Block>,
    /// The open collections within brackets, which lie inside all of those.
    pub flows: Vec<Flow>,
    /// Where the latest value began, if it stood where a key can.
    pub possible_key: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Block {
    pub kind: Kind,
    pub column: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Sequence,
    Mapping,
    /// A mapping of one entry and no braces, as in `[a: 1]`.
    Pair,
}

/// A node with no children, before it is known to be a key or a value.
pub enum Leaf<'a> {
    Plain(Cow<'a, str>),
    /// In quotes, or after `|` or `>`.
    Text(Cow<'a, str>),
    Alias(&'a str),
}

impl Leaf<'_> {
    pub const EMPTY: Self = Self::Plain(Cow::Borrowed(""));
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        Self {
            cursor: Cursor::new(text, 0, dialect),
            builder: Builder::new(text.len(), dialect),
            anchors: Anchors::default(),
            handles: Handles::new(),
            blocks: Vec::new(),
            flows: Vec::new(),
            possible_key: None,
        }
    }

    /// The first column that is inside the innermost block.
    #[inline]
    pub fn min_column(&self) -> usize {
        self.blocks.last().map_or(0, |block| block.column + 1)
    }

    /// Reads an alias, or a scalar other than `|` and `>`. The `properties` alone will do for one.
    #[inline(always)]
    pub fn leaf<const FLOW: bool>(&mut self, properties: &Properties) -> Parsed<Leaf<'a>> {
        let min_column = self.min_column();
        let cursor = &mut self.cursor;
        cursor.in_indentation = false;
        match cursor.peek() {
            b'"' | b'\'' => quoted::read(cursor).map(Leaf::Text),
            _ if plain::can_start::<FLOW>(cursor) => {
                plain::read::<FLOW>(cursor, min_column).map(Leaf::Plain)
            }
            b'*' => properties::anchor_name(cursor).map(Leaf::Alias),
            reserved @ (b'@' | b'`' | b'%') => {
                let reserved = char::from(reserved);
                fail(cursor.at, format!("text that starts with {reserved:?} needs quotes"))
            }
            _ if properties.is_empty() => cursor.expected("a value"),
            _ => Ok(Leaf::EMPTY),
        }
    }

    /// Adds the leaf that began at `start` as the next key, value or item.
    #[inline(always)]
    pub fn add(&mut self, leaf: Leaf<'a>, properties: &Properties<'a>, start: usize) -> Parsed {
        let scalar = match leaf {
            Leaf::Plain(text) if properties.is_empty() => resolve::plain(text, self.cursor.dialect),
            Leaf::Text(text) if properties.is_empty() => Scalar::String(text),
            _ => return self.add_unusual(leaf, properties, start),
        };
        self.builder.scalar(scalar, start)
    }

    pub fn add_empty(&mut self, properties: &Properties<'a>, start: usize) -> Parsed {
        self.add(Leaf::EMPTY, properties, start)
    }

    fn add_unusual(&mut self, leaf: Leaf<'a>, properties: &Properties<'a>, start: usize) -> Parsed {
        let (text, is_plain) = match leaf {
            Leaf::Plain(text) => (text, true),
            Leaf::Text(text) => (text, false),
            Leaf::Alias(_) if !properties.is_empty() => {
                return fail(start, "an alias cannot have an anchor or a tag");
            }
            Leaf::Alias(name) => {
                return match self.anchors.get(name, start)? {
                    Anchored::Scalar(scalar) => self.builder.scalar_alias(scalar, start),
                    Anchored::Collection(built) => self.builder.collection_alias(built, start),
                };
            }
        };
        let dialect = self.cursor.dialect;
        let scalar = match properties.tag {
            Some(tag) => resolve::tagged(tag, text, is_plain, dialect)
                .or_else(|message| fail(start, message))?,
            None if is_plain => resolve::plain(text, dialect),
            None => Scalar::String(text),
        };
        if let Some(name) = properties.anchor {
            self.anchors.define_scalar(name, scalar.clone());
        }
        self.builder.scalar(scalar, start)
    }

    /// The tag of a collection has no effect.
    #[inline]
    pub fn open(&mut self, kind: Kind, properties: &Properties<'a>, start: usize) -> Parsed {
        if let Some(name) = properties.anchor {
            self.anchors.open(name, self.builder.depth());
        }
        self.builder.open(kind, start)
    }

    #[inline]
    pub fn close(&mut self) -> Parsed {
        let built = self.builder.close()?;
        self.anchors.close(self.builder.depth(), built);
        Ok(())
    }
}
