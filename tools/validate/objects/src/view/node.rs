//! The containers of a view, as CEL reads them.

use std::borrow::Cow;
use std::cell::OnceCell;

use bumpalo::collections::Vec;
use jitsonnet_cel::{List, Map, Path, Step, Value, is_same_name};

use super::{Draft, View};
use crate::json::Json;
use crate::schema::{SchemaId, Uniqueness};

/// More entries than this are kept sorted, and bisected.
const SEARCHED_IN_ORDER: usize = 32;

pub type Entry<'a> = (Value<'a>, Value<'a>);

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub view: &'a View<'a>,
    pub json: Json<'a>,
    pub id: SchemaId,
    pub path: &'a Path<'a>,
}

pub struct ArrayNode<'a>(pub Source<'a>, pub OnceCell<&'a [Value<'a>]>);
pub struct ObjectNode<'a>(pub Source<'a>, pub OnceCell<&'a [Entry<'a>]>);

impl List for ArrayNode<'_> {
    fn items(&self) -> &[Value<'_>] {
        self.1.get_or_init(|| {
            let Source { view, mut json, id, path } = self.0;
            let inner = view.schemas[id].inner.unwrap_or(SchemaId::ANY);
            let mut items = Vec::with_capacity_in(4, view.arena);
            json.token();
            while json.next_item() {
                let path = Path::Under(path, Step::Index(items.len()));
                items.push(match view.read(&mut json, inner, || path) {
                    Value::Null => view.instead_of_null(id, path),
                    item => item,
                });
            }
            items.into_bump_slice()
        })
    }

    fn is_unordered(&self) -> bool {
        let Source { view, id, .. } = self.0;
        let constraints = view.schemas[id].constraints.as_ref();
        view.retype.is_some() && constraints.is_some_and(|own| own.uniqueness != Uniqueness::None)
    }
}

#[inline(always)]
pub fn name_of<'a>(entry: &Entry<'a>) -> &'a str {
    match entry.0 {
        Value::String(name) => name,
        _ => "",
    }
}

pub fn put_in_order(entries: &mut [Entry]) {
    if entries.len() > SEARCHED_IN_ORDER {
        entries.sort_unstable_by_key(name_of);
    }
}

#[inline(always)]
fn find<'a>(entries: &[Entry<'a>], name: &str) -> Option<Value<'a>> {
    if entries.len() > SEARCHED_IN_ORDER {
        return entries.binary_search_by_key(&name, name_of).ok().map(|found| entries[found].1);
    }
    // `Iterator::find` would not be inlined.
    for entry in entries {
        if is_same_name(name_of(entry), name) {
            return Some(entry.1);
        }
    }
    None
}

/// A rule writes the field `a-b` as `a__dash__b`, and `in` as `__in__`.
#[cold]
fn unescaped(name: &str) -> Cow<'_, str> {
    let mut plain = String::new();
    for (index, part) in name.split("__").enumerate() {
        plain += match (index % 2, part) {
            (1, "underscores") => "__",
            (1, "dot") => ".",
            (1, "dash") => "-",
            (1, "slash") => "/",
            _ => part,
        };
    }
    plain.into()
}

impl Map for ObjectNode<'_> {
    fn entries(&self) -> &[(Value<'_>, Value<'_>)] {
        self.1.get_or_init(|| Draft::open(self.0).into_entries())
    }

    fn field(&self, name: &str) -> Option<Value<'_>> {
        let (Source { view, id, .. }, entries) = (&self.0, self.entries());
        if view.retype.is_some() && name.contains("__") && view.schemas[*id].inner.is_none() {
            return find(entries, &unescaped(name));
        }
        find(entries, name)
    }

    fn path(&self) -> Option<&Path<'_>> {
        self.0.view.is_subject.then_some(self.0.path)
    }
}
