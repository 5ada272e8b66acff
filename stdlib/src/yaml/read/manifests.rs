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

struct Writer<'a> {
    text: &'a str,
    tree: &'a Tree<'a>,
    json: String,
    marks: Vec<[u32; 3]>,
}

impl Writer<'_> {
    /// The reader borrows what it can from the text, so an address tells the place.
    fn mark(&mut self, part: &str) {
        let start = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if start < self.text.len() {
            self.marks.push([self.json.len(), start, start + part.len()].map(|at| at as u32));
        }
    }

    fn node(&mut self, index: usize, depth: usize) -> Result<(), String> {
        if depth > DEEPEST {
            return Err(format!("nesting is deeper than the limit of {DEEPEST} levels"));
        }
        let tree = self.tree;
        match &tree.nodes[index] {
            Node::Null => self.json += "null",
            Node::Bool(value) => _ = write!(self.json, "{value}"),
            // The largest integer has been rounded up, and this brings it back.
            Node::Number(number) if *number == i64::MAX as f64 => {
                self.json += &i64::MAX.to_string()
            }
            Node::Number(number) => _ = write!(self.json, "{number}"),
            Node::String(text) => {
                self.mark(text);
                self.json += &quoted(text);
            }
            Node::Sequence(items) => {
                self.json.push('[');
                for (position, &item) in tree.items[items.clone()].iter().enumerate() {
                    self.json.extend((position > 0).then_some(','));
                    self.node(item as usize, depth + 1)?;
                }
                self.json.push(']');
            }
            Node::Mapping(entries) => {
                self.json.push('{');
                for (position, (key, value)) in tree.entries[entries.clone()].iter().enumerate() {
                    self.json.extend((position > 0).then_some(','));
                    self.json.extend([&quoted(key), ":"]);
                    self.mark(key);
                    self.node(*value as usize, depth + 1)?;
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
    writer.node(tree.nodes.len() - 1, 0)?;
    let Writer { json, marks, .. } = writer;
    Ok(Manifests { json, marks: Marks { text: Cow::into_owned(text), all: marks } })
}
