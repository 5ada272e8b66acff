//! Decides which parts of an outlined text are the values of Secrets.

use std::collections::HashSet;
use std::ops::Range;

use super::outline::{Entry, Kind, Node, Outline};
use super::unreadable::mentions_secret;

pub const SECTIONS: [&str; 2] = ["data", "stringData"];
/// Any other field of a Secret may be a value that has lost its indentation.
const PUBLIC_FIELDS: [&str; 7] =
    ["apiVersion", "immutable", "kind", "metadata", "name", "namespace", "type"];
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
/// How many strings within strings are searched for the keys of a Secret.
const DEEPEST_QUOTATION: usize = 4;

/// A stretch of text that must not be shown.
pub struct Hidden {
    pub range: Range<usize>,
    pub holds: Holds,
}

pub enum Holds {
    Value(Value),
    /// A string with whole Secrets in it.
    Quotation(Vec<Value>),
    Unknown,
}

#[derive(PartialEq, Eq, Hash)]
pub struct Value {
    /// The name of the Secret.
    pub owner: String,
    pub key: String,
    pub text: Vec<u8>,
}

/// The kind, in lower case, and the name of an object. Either is empty if it is missing.
#[derive(Default, PartialEq, Eq, Hash)]
struct Identity {
    kind: String,
    name: String,
}

impl Identity {
    fn of(node: &Node, text: &[u8]) -> Identity {
        let string = |node: Option<&Node>| {
            node.map_or(String::new(), |node| node.string(text).trim().to_owned())
        };
        // A stream that has lost a `---` repeats its keys.
        let kinds = node.entries().iter().filter(|entry| entry.key == "kind");
        let kinds = kinds.map(|entry| string(Some(&entry.value)).to_lowercase());
        Identity {
            kind: kinds.max_by_key(|kind| kind == "secret").unwrap_or_default(),
            name: string(node.field("metadata").and_then(|metadata| metadata.field("name"))),
        }
    }
}

/// The objects on one side of a diff.
#[derive(Default)]
pub struct Objects(HashSet<Identity>);

impl Objects {
    pub fn of(outline: &Outline, text: &[u8]) -> Objects {
        let mut objects = HashSet::new();
        let mut pending: Vec<_> = outline.roots.iter().map(|root| (root, true)).collect();
        while let Some((node, is_root)) = pending.pop() {
            if is_object(node, is_root) {
                objects.insert(Identity::of(node, text));
            }
            if let Kind::Sequence(items) = &node.kind {
                pending.extend(items.iter().map(|item| (item, false)));
            }
            pending.extend(node.entries().iter().map(|entry| (&entry.value, false)));
        }
        Objects(objects)
    }

    pub fn has_secret(&self) -> bool {
        self.0.iter().any(|object| object.kind == "secret")
    }
}

fn is_object(node: &Node, is_root: bool) -> bool {
    matches!(node.kind, Kind::Mapping(_)) && (is_root || node.field("metadata").is_some())
}

/// The parts of `text` to hide. `others` are the objects on the other side of the diff.
pub fn hidden(text: &[u8], outline: &Outline, own: &Objects, others: &Objects) -> Vec<Hidden> {
    let lost = others.0.difference(&own.0).filter(|object| object.kind == "secret");
    let lost_secrets = lost.map(|object| object.name.as_str()).collect();
    Search { text, outline, others, lost_secrets, quotations: 0, found: Vec::new() }.run()
}

/// The parts to hide of a text that is the `data` or `stringData` of a Secret.
pub fn hidden_in_section(text: &[u8], outline: &Outline) -> Vec<Hidden> {
    let (others, lost_secrets) = (&Objects::default(), HashSet::new());
    let mut search =
        Search { text, outline, others, lost_secrets, quotations: 0, found: Vec::new() };
    search.hide_comments(&(0..text.len()));
    for root in &outline.roots {
        match &root.kind {
            Kind::Mapping(values) => {
                values.iter().for_each(|at| search.hide(&Identity::default(), at))
            }
            _ => search.found.push(Hidden { range: root.range.clone(), holds: Holds::Unknown }),
        }
    }
    search.found
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Root,
    /// The items of a `SecretList` need not state their kind.
    InSecretList,
    InSecret,
    Elsewhere,
}

struct Search<'a> {
    text: &'a [u8],
    outline: &'a Outline,
    others: &'a Objects,
    /// The names of the Secrets that only the other side has.
    lost_secrets: HashSet<&'a str>,
    quotations: usize,
    found: Vec<Hidden>,
}

impl Search<'_> {
    fn run(mut self) -> Vec<Hidden> {
        let (text, outline) = (self.text, self.outline);
        outline.roots.iter().for_each(|root| self.visit(root, Place::Root));
        let comments = outline.comments.iter().flat_map(|comment| &text[comment.clone()]);
        if mentions_secret(&comments.copied().collect::<Vec<_>>()) {
            self.hide_comments(&(0..text.len()));
        }
        self.found
    }

    fn visit(&mut self, node: &Node, place: Place) {
        let entries = match &node.kind {
            Kind::Scalar => return self.visit_string(node, false),
            Kind::Sequence(items) => {
                let place = if place == Place::Root { Place::Elsewhere } else { place };
                return items.iter().for_each(|item| self.visit(item, place));
            }
            Kind::Mapping(entries) => entries,
        };
        let identity = Identity::of(node, self.text);
        let has_values = SECTIONS.iter().any(|section| node.field(section).is_some());
        let was_secret = self.was_secret(node, &identity, place);
        let is_secret = was_secret || self.is_secret(node, &identity, place);
        // A reference to a Secret has fields of its own, as has a Secret of another API group.
        let is_whole = is_object(node, place == Place::Root)
            && matches!(identity.kind.as_str(), "secret" | "")
            && node.field("apiVersion").is_none_or(|at| !at.string(self.text).contains('/'));
        let hides_strays = is_secret && (has_values || is_whole);
        if hides_strays {
            self.hide_comments(&node.range);
        }
        let inner = match identity.kind.as_str() {
            "secretlist" => Place::InSecretList,
            _ if is_secret || place == Place::InSecret => Place::InSecret,
            _ => Place::Elsewhere,
        };
        for entry in entries {
            let (key, value) = (entry.key.as_str(), &entry.value);
            if inner == Place::InSecret && SECTIONS.contains(&key) {
                match &value.kind {
                    Kind::Mapping(values) => {
                        values.iter().for_each(|at| self.hide(&identity, at));
                    }
                    _ => self.hide(&identity, entry),
                }
            } else if inner == Place::InSecret && key == LAST_APPLIED {
                self.visit_string(value, true);
            } else if hides_strays && !PUBLIC_FIELDS.contains(&key) {
                self.hide(&identity, entry);
            } else {
                self.visit(value, inner);
            }
        }
    }

    fn is_secret(&self, node: &Node, identity: &Identity, place: Place) -> bool {
        let is_core = || node.field("apiVersion").is_some_and(|at| at.string(self.text) == "v1");
        match identity.kind.as_str() {
            "" => {
                place == Place::InSecretList
                    || node.field("stringData").is_some() && is_object(node, place == Place::Root)
                    || node.field("data").is_some() && is_core()
            }
            kind => kind == "secret",
        }
    }

    /// Whether this is a Secret of the other side, with its kind changed or missing.
    fn was_secret(&self, node: &Node, identity: &Identity, place: Place) -> bool {
        let is_incomplete = identity.kind.is_empty() || identity.name.is_empty();
        let could_be = self.lost_secrets.contains(identity.name.as_str())
            || is_incomplete && !self.lost_secrets.is_empty();
        could_be
            && is_object(node, place == Place::Root)
            && !identity.kind.ends_with("list")
            && !self.others.0.contains(identity)
    }

    /// Hides a string that holds a Secret of its own.
    fn visit_string(&mut self, node: &Node, always_hide: bool) {
        if !always_hide && !mentions_secret(&self.text[node.range.clone()]) {
            return;
        }
        let string = node.string(self.text);
        let (text, outline) = (string.as_bytes(), &Outline::of(string.as_bytes()));
        let (others, quotations) = (&Objects::default(), self.quotations + 1);
        let is_searched = quotations <= DEEPEST_QUOTATION;
        let lost_secrets = HashSet::new();
        let search = Search { text, outline, others, lost_secrets, quotations, found: Vec::new() };
        let inside = if is_searched { search.run() } else { Vec::new() };
        if is_searched && inside.is_empty() && outline.unreadable.is_empty() && !always_hide {
            return;
        }
        let values = inside.into_iter().flat_map(|hidden| match hidden.holds {
            Holds::Value(value) => vec![value],
            Holds::Quotation(values) => values,
            Holds::Unknown => Vec::new(),
        });
        let holds = Holds::Quotation(values.collect());
        self.found.push(Hidden { range: node.range.clone(), holds });
    }

    fn hide(&mut self, owner: &Identity, Entry { key, after_colon, value }: &Entry) {
        let text = self.text[value.range.clone()].trim_ascii_end().to_vec();
        // A value that begins on a later line is joined to its key.
        let is_below = self.text[*after_colon..value.range.start].contains(&b'\n');
        let start = if is_below { *after_colon } else { value.range.start };
        let range = start..value.range.start + text.len();
        let value = Value { owner: owner.name.clone(), key: key.clone(), text };
        self.found.push(Hidden { range, holds: Holds::Value(value) });
    }

    /// A comment may hold an earlier value. Its `#` stays.
    fn hide_comments(&mut self, within: &Range<usize>) {
        let comments = &self.outline.comments;
        let first = comments.partition_point(|comment| comment.start < within.start);
        for comment in comments[first..].iter().take_while(|comment| comment.start < within.end) {
            self.found
                .push(Hidden { range: comment.start + 1..comment.end, holds: Holds::Unknown });
        }
    }
}
