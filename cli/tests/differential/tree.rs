//! A program as text with its subexpressions and lists marked, which is all that shrinking needs.

#[derive(Clone)]
pub enum Tree {
    Text(String),
    Sequence(Vec<Tree>),
    /// Any of the items can be left out without breaking the syntax.
    List {
        items: Vec<Tree>,
        separator: &'static str,
    },
    /// A primary expression, so that any other can take its place.
    Expression {
        body: Box<Tree>,
        /// Literals of the same type to try instead.
        simpler: Vec<String>,
    },
}

/// Joins trees and strings.
macro_rules! sequence {
    ($($part:expr),*) => { Tree::Sequence(vec![$(Tree::from($part)),*]) };
}
pub(crate) use sequence;

impl Tree {
    pub fn list(items: Vec<Tree>, separator: &'static str) -> Self {
        Self::List { items, separator }
    }

    pub fn expression(body: impl Into<Tree>, simpler: Vec<String>) -> Self {
        let body = Box::new(body.into());
        Self::Expression { body, simpler }
    }

    pub fn children(&self) -> &[Tree] {
        match self {
            Self::Text(_) => &[],
            Self::Sequence(items) | Self::List { items, .. } => items,
            Self::Expression { body, .. } => std::slice::from_ref(body),
        }
    }

    pub fn children_mut(&mut self) -> &mut [Tree] {
        match self {
            Self::Text(_) => &mut [],
            Self::Sequence(items) | Self::List { items, .. } => items,
            Self::Expression { body, .. } => std::slice::from_mut(body),
        }
    }

    pub fn source(&self) -> String {
        self.render(&Self::source)
    }

    /// The source without its literals and digits: two cases of one bug tend to share it.
    pub fn shape(&self) -> String {
        let mut shape = self.render(&|child| match child {
            Self::Expression { body, .. } if body.children().is_empty() => String::new(),
            _ => child.shape(),
        });
        shape.retain(|character| !character.is_ascii_digit());
        shape
    }

    fn render(&self, child: &dyn Fn(&Tree) -> String) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::List { items, separator } => {
                items.iter().map(child).collect::<Vec<_>>().join(separator)
            }
            _ => self.children().iter().map(child).collect(),
        }
    }
}

impl From<&str> for Tree {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Tree {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}
