//! A YAML stream as kubectl reads it, turned into JSON that can be traced back to its lines.

use std::borrow::Cow;
use std::fmt::Write;

use jitsonnet_runtime::json::quoted;

use super::{Dialect, Fault, Node, Tree, documents, source};

/// Writing is recursive.
const DEEPEST: usize = 1_000;

pub struct Manifests {
    /// An array of the documents.
    pub json: String,
    pub marks: Marks,
}

/// Where the keys and the strings of the JSON are in the YAML.
pub struct Marks {
    /// The YAML, with one byte for each line break.
    pub text: String,
    /// An offset in the JSON, and the start and the end in `text`. A key's is that of its value.
    all: Vec<[u32; 3]>,
}

impl Marks {
    /// The key or the string nearest to the value at `offset` in the JSON.
    pub fn span(&self, offset: usize) -> std::ops::Range<u32> {
        let next = self.all.partition_point(|mark| (mark[0] as usize) < offset);
        let mark = self.all.get(next).or(self.all.last());
        mark.map_or(0..0, |&[_, start, end]| start..end)
    }
}

/// A start and an end in the YAML.
type Span = [u32; 2];

struct Writer<'a> {
    text: &'a str,
    tree: &'a Tree<'a>,
    json: String,
    marks: Vec<[u32; 3]>,
}

impl Writer<'_> {
    /// The reader borrows what it can from the text, so an address tells the place.
    fn place_of(&self, part: &str) -> Option<Span> {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        (start < self.text.len()).then(|| [start as u32, (start + part.len()) as u32])
    }

    /// For the value that comes next. The first mark of an offset counts.
    fn mark(&mut self, span: Option<Span>) {
        let offset = self.json.len() as u32;
        if self.marks.last().is_none_or(|last| last[0] != offset) {
            self.marks.extend(span.map(|[start, end]| [offset, start, end]));
        }
    }

    /// `around` is the nearest key that leads to the node, which stands in for a place that is not known.
    fn node(&mut self, index: usize, depth: usize, around: Option<Span>) -> Result<(), String> {
        if depth > DEEPEST {
            return Err(format!("nesting is deeper than the limit of {DEEPEST} levels"));
        }
        let tree = self.tree;
        match &tree.nodes[index] {
            Node::String(text) => self.mark(self.place_of(text).or(around)),
            Node::Sequence(parts) | Node::Mapping(parts) if !parts.is_empty() => {}
            _ => self.mark(around),
        }
        match &tree.nodes[index] {
            Node::Null => self.json += "null",
            Node::Bool(value) => _ = write!(self.json, "{value}"),
            // The largest integer has been rounded up, and this brings it back.
            Node::Number(number) if *number == i64::MAX as f64 => {
                self.json += &i64::MAX.to_string()
            }
            Node::Number(number) => _ = write!(self.json, "{number}"),
            Node::String(text) => self.json += &quoted(text),
            Node::Sequence(items) => {
                self.json.push('[');
                for (position, &item) in tree.items[items.clone()].iter().enumerate() {
                    self.json.extend((position > 0).then_some(','));
                    self.node(item as usize, depth + 1, around)?;
                }
                self.json.push(']');
            }
            Node::Mapping(entries) => {
                self.json.push('{');
                for (position, (key, value)) in tree.entries[entries.clone()].iter().enumerate() {
                    self.json.extend((position > 0).then_some(','));
                    self.json.extend([&quoted(key), ":"]);
                    let place = self.place_of(key).or(around);
                    self.mark(place);
                    self.node(*value as usize, depth + 1, place)?;
                }
                self.json.push('}');
            }
        }
        Ok(())
    }
}

/// The messages about aliases and tags repeat the text, which may be a password that lacks its quotes.
fn without_secrets(text: &str, Fault { offset, message }: Fault) -> String {
    let offset = text.floor_char_boundary(offset);
    let line = text[text[..offset].rfind('\n').map_or(0, |at| at + 1)..].lines().next();
    let may_quote = line.is_some_and(|line| line.contains(['*', '!'])) && text.contains("Secret");
    let message = match may_quote {
        true => "this cannot be read; text that starts with `*` or `!` needs quotes".to_owned(),
        false => message + &source::space_hint(text, offset),
    };
    source::describe(text, offset, &message)
}

/// `text` must be shorter than 1 GiB. An error in the text starts with its line and column.
pub fn read_manifests(text: &str) -> Result<Manifests, String> {
    let source::Cleaned { text, rare_breaks } = source::clean(text, Dialect::Kubecfg)?;
    let tree = documents::read_entirely(&text, &rare_breaks)
        .map_err(|fault| without_secrets(&text, *fault))?;
    let mut writer = Writer { text: &text, tree: &tree, json: String::new(), marks: Vec::new() };
    writer.node(tree.nodes.len() - 1, 0, None)?;
    let Writer { json, marks, .. } = writer;
    Ok(Manifests { json, marks: Marks { text: Cow::into_owned(text), all: marks } })
}
