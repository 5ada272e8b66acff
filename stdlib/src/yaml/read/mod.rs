//! Reads YAML as go-jsonnet's `std.parseYaml` does.
//!
//! Each document goes first to [`direct`], which reads everyday YAML several times faster than a
//! general parser can, and to [`general`] if it uses anything else or is malformed. Both feed one
//! [`builder`], so they cannot disagree about types, merges or limits.

mod builder;
mod direct;
mod general;
mod resolve;
mod source;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use builder::Builder;
use direct::Stop;

/// Children come before their parents and the root is last. An alias reuses an index, and a node
/// may be unreachable, as the first value of a repeated key is.
#[derive(Debug, PartialEq)]
pub struct Tree<'a> {
    pub nodes: Vec<Node<'a>>,
}

#[derive(Debug, PartialEq)]
pub enum Node<'a> {
    Null,
    Bool(bool),
    /// Always finite.
    Number(f64),
    String(Cow<'a, str>),
    Sequence(Vec<u32>),
    /// Distinct keys, in document order.
    Mapping(Vec<(Cow<'a, str>, u32)>),
}

/// The version of go-yaml to follow.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Version {
    /// go-jsonnet and kubecfg.
    #[default]
    V2,
    /// Tanka.
    V3,
}

/// Text with a `---` line gives a sequence of its documents. An error starts with its position.
pub fn parse(text: &str) -> Result<Tree<'_>, String> {
    parse_as(text, None)
}

/// A sequence of the documents, however many there are.
pub fn parse_stream(text: &str, version: Version) -> Result<Tree<'_>, String> {
    parse_as(text, Some(version))
}

fn parse_as(text: &str, stream: Option<Version>) -> Result<Tree<'_>, String> {
    if u32::try_from(text.len()).is_err() {
        return Err("the text is longer than the limit of 4 GiB".to_owned());
    }
    let nodes = match source::clean(text)? {
        Cow::Borrowed(text) => read(text, stream)?,
        Cow::Owned(text) => read(&text, stream)?.into_iter().map(Node::into_owned).collect(),
    };
    Ok(Tree { nodes })
}

fn read(text: &str, stream: Option<Version>) -> Result<Vec<Node<'_>>, String> {
    let mut builder = Builder::new(text.len());
    let mut roots = Vec::new();
    let mut documents = source::documents(text);
    builder.version = stream.unwrap_or_default();
    let starts_with_nothing = match stream {
        Some(Version::V2) => text.is_empty(),
        Some(Version::V3) => source::is_preamble(&text[documents[0].clone()]),
        None => false,
    };
    if starts_with_nothing {
        documents.remove(0);
    }
    for range in &documents {
        let document = &text[range.clone()];
        let checkpoint = builder.checkpoint();
        let result = match direct::read(document, &mut builder) {
            Ok(()) => Ok(()),
            Err(Stop::Invalid(fault)) => Err(*fault),
            Err(Stop::Unusual) => {
                builder.rewind(checkpoint);
                general::read(document, &mut builder)
            }
        };
        result.map_err(|fault| {
            let offset = range.start + fault.offset;
            source::describe(text, offset, &(fault.message + &source::space_hint(text, offset)))
        })?;
        roots.push(builder.root());
    }
    let mut nodes = builder.finish();
    if stream.is_some() || documents.len() > 1 || source::starts_with_marker(text) {
        nodes.push(Node::Sequence(roots));
    }
    Ok(nodes)
}

/// An error at a byte offset of one document.
#[derive(Debug)]
struct Fault {
    offset: usize,
    message: String,
}

impl Node<'_> {
    fn into_owned(self) -> Node<'static> {
        let own = |text: Cow<str>| Cow::Owned(text.into_owned());
        match self {
            Self::Null => Node::Null,
            Self::Bool(value) => Node::Bool(value),
            Self::Number(value) => Node::Number(value),
            Self::String(text) => Node::String(own(text)),
            Self::Sequence(items) => Node::Sequence(items),
            Self::Mapping(entries) => {
                Node::Mapping(entries.into_iter().map(|(key, value)| (own(key), value)).collect())
            }
        }
    }
}
