//! Reads YAML as go-jsonnet, Tanka and kubecfg do. All three use go-yaml, which departs from the
//! specification in many places, and where they differ go-yaml is followed.
//!
//! There is one pass over the text, with no tokens and no recursion, and strings are borrowed from
//! it where they can be. That is possible because JSON has no place for a key that is a
//! collection: only a scalar or an alias can turn out to be a key, and the colon comes next.
//!
//! [`documents`] finds the documents, [`block`] and [`flow`] read their collections, and
//! [`builder`] assembles the [`Tree`].

mod anchors;
mod block;
mod builder;
mod cursor;
mod directives;
mod documents;
mod entries;
mod flow;
mod leftover;
mod manifests;
mod properties;
mod reader;
mod resolve;
mod scalar;
mod source;
#[cfg(test)]
pub(super) mod tests;
mod timestamp;
mod tree;

use std::borrow::Cow;

pub use manifests::{Manifests, Marks, read_manifests};
pub use tree::{Entry, Node, Tree};

/// Whose `parseYaml` to follow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dialect {
    /// Cuts the text before each `---` line, and gives the pieces to go-yaml v2. The result is a
    /// sequence of documents only if there is such a line.
    GoJsonnet,
    /// Kubernetes' decoder, which cuts the `---` lines out and gives the pieces to go-yaml v2.
    /// The result is always a sequence of documents.
    Kubecfg,
    /// Gives the whole text to go-yaml v3. The result is always a sequence of documents.
    Tanka,
}

/// An error starts with its line and column.
pub fn parse(text: &str, dialect: Dialect) -> Result<Tree<'_>, String> {
    if u32::try_from(text.len()).is_err() {
        return Err("the text is longer than the limit of 4 GiB".to_owned());
    }
    let source::Cleaned { text, rare_breaks } = source::clean(text, dialect)?;
    match text {
        Cow::Borrowed(text) => read(text, &rare_breaks, dialect),
        Cow::Owned(text) => read(&text, &rare_breaks, dialect).map(Tree::into_owned),
    }
}

fn read<'a>(text: &'a str, rare_breaks: &[usize], dialect: Dialect) -> Result<Tree<'a>, String> {
    documents::read(text, rare_breaks, dialect).map_err(|fault| {
        let Fault { offset, message } = *fault;
        source::describe(text, offset, &(message + &source::space_hint(text, offset)))
    })
}

/// An error at a byte offset of the text.
#[derive(Debug)]
struct Fault {
    offset: usize,
    message: String,
}

type Parsed<T = ()> = Result<T, Box<Fault>>;

#[cold]
fn fail<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(Box::new(Fault { offset, message: message.into() }))
}
