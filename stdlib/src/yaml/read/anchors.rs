//! What each `&name` stands for.

use std::collections::HashMap;

use super::builder::Built;
use super::resolve::Scalar;
use super::{Parsed, fail};

#[derive(Clone)]
pub enum Anchored<'a> {
    /// Not yet a node, since an alias may make either a key or a value of it.
    Scalar(Scalar<'a>),
    Collection(Built),
}

#[derive(Default)]
pub struct Anchors<'a> {
    /// A name has no value while its collection is open.
    values: HashMap<&'a str, Option<Anchored<'a>>>,
    /// The anchors of open collections, each with its collection's depth.
    open: Vec<(&'a str, usize)>,
}

impl<'a> Anchors<'a> {
    pub fn define_scalar(&mut self, name: &'a str, scalar: Scalar<'a>) {
        self.values.insert(name, Some(Anchored::Scalar(scalar)));
    }

    pub fn open(&mut self, name: &'a str, depth: usize) {
        self.values.insert(name, None);
        self.open.push((name, depth));
    }

    /// Called for every collection, whether or not it has an anchor.
    #[inline]
    pub fn close(&mut self, depth: usize, built: Built) {
        if let Some((name, _)) = self.open.pop_if(|open| open.1 == depth) {
            // If the name was used again inside the collection, that later use stands.
            self.values.entry(name).or_default().get_or_insert(Anchored::Collection(built));
        }
    }

    pub fn get(&self, name: &str, offset: usize) -> Parsed<Anchored<'a>> {
        match self.values.get(name) {
            Some(Some(anchored)) => Ok(anchored.clone()),
            Some(None) => fail(offset, format!("the alias *{name} is inside its own anchor")),
            None => fail(offset, format!("no anchor &{name} comes before the alias *{name}")),
        }
    }
}
