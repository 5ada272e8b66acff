//! Listing the fields of an object.

use std::cell::Cell;

use hashbrown::HashTable;

use super::cells::Object;
use super::cells::{Keys, Layer};
use super::computed::Listing;
use super::order::sort_by_name;
use super::traits::HAS_REMOVAL;
use super::{Definition, Visibility};
use crate::eval::{Eval, Expense, Frame};
use crate::value::Str;

/// Up to this many names, comparing hashes in turn beats a hash table.
const LINEAR: usize = 24;
/// A chain of more layers is not compared with earlier ones, since its index may list it sooner.
const LONGEST_FORM: usize = 256;

/// A field that can be evaluated without looking it up.
#[derive(Clone, Copy)]
pub struct Field<'v> {
    pub name: Str<'v>,
    pub(super) object: Object<'v>,
    pub(super) layer: &'v Layer<'v>,
    pub(super) definition: Definition,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    /// In order of name.
    Visible,
    /// In order of name.
    All,
    /// The visible fields: in source order under `--preserve-order`, otherwise in order of name.
    Output,
}

#[derive(Clone)]
pub struct Fields<'v> {
    object: Object<'v>,
    source: Source<'v>,
    remaining: usize,
}

#[derive(Clone)]
enum Source<'v> {
    Layer { layer: &'v Layer<'v>, order: &'v [Cell<u32>], include_hidden: bool },
    Merged(&'v [Definition]),
}

impl<'v> Iterator for Fields<'v> {
    type Item = Field<'v>;

    #[inline(always)]
    fn next(&mut self) -> Option<Field<'v>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let object = self.object;
        match &mut self.source {
            Source::Merged(definitions) => {
                let definition = *definitions.split_off_first()?;
                let layer = object.layer(definition);
                let name = layer.keys.keys()[definition.key as usize].name();
                Some(Field { name, object, layer, definition })
            }
            Source::Layer { layer, order, include_hidden } => loop {
                let position = order.split_off_first()?.get();
                let key = &layer.keys.keys()[position as usize];
                if *include_hidden || key.visibility().is_shown() {
                    let definition = Definition { layer: 0, key: position };
                    return Some(Field { name: key.name(), object, layer, definition });
                }
            },
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl<'v> ExactSizeIterator for Fields<'v> {}

impl<'v> Fields<'v> {
    /// Takes off the fields whose names come before `name`. They must be in order of name.
    pub fn take_before(&mut self, name: Str<'v>) -> Fields<'v> {
        let object = self.object;
        let (source, remaining) = match &mut self.source {
            Source::Merged(definitions) => {
                let count = definitions.partition_point(|&at| *object.key(at).name() < *name);
                (Source::Merged(definitions.split_off(..count).unwrap_or_default()), count)
            }
            &mut Source::Layer { layer, ref mut order, include_hidden } => {
                let key = |position: &Cell<u32>| &layer.keys.keys()[position.get() as usize];
                let are_all_listed = order.len() == self.remaining;
                let count = order.partition_point(|position| *key(position).name() < *name);
                let order = order.split_off(..count).unwrap_or_default();
                let shown = order.iter().filter(|position| key(position).visibility().is_shown());
                (
                    Source::Layer { layer, order, include_hidden },
                    if are_all_listed { count } else { shown.count() },
                )
            }
        };
        self.remaining -= remaining;
        Fields { object, source, remaining }
    }
}

/// A name met while going down the layers. These may sit in a `Vec`: the object holds their strings.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<'v> {
    name: Str<'v>,
    definition: Definition,
    /// The hash while merging, and then what sorting needs.
    rank: u64,
    visibility: Visibility,
}

impl Candidate<'_> {
    pub(super) fn definition(self) -> Definition {
        self.definition
    }
}

impl<'v> Object<'v> {
    /// Runs no assert and evaluates no field.
    #[inline(always)]
    pub fn fields(self, cx: &Frame<'v>, selection: Selection) -> Eval<Fields<'v>> {
        let include_hidden = selection == Selection::All;
        let in_source_order = selection == Selection::Output && cx.settings().preserve_order;
        if let Some(layer) = self.only_layer().filter(|_| !in_source_order) {
            let (keys, order) = (layer.keys.keys(), layer.keys.sorted());
            let remaining = if include_hidden { keys.len() } else { layer.keys.visible_count() };
            return Ok(Fields {
                object: self,
                source: Source::Layer { layer, order, include_hidden },
                remaining,
            });
        }
        let is_kept = !include_hidden && !in_source_order;
        let (definitions, is_new) = match is_kept {
            true => self.visible_fields(cx)?,
            false => (
                self.in_one_row(cx)?.merge(cx, include_hidden, in_source_order)?.definitions(),
                true,
            ),
        };
        if selection == Selection::Output && is_new {
            self.expect_values(cx, definitions.len())?;
        }
        Ok(Fields {
            object: self,
            source: Source::Merged(definitions),
            remaining: definitions.len(),
        })
    }

    /// A chain's visible fields in order of name, and whether it had not listed them before.
    fn visible_fields(self, cx: &Frame<'v>) -> Eval<(&'v [Definition], bool)> {
        if let Some(kept) = self.kept_listing() {
            return Ok((kept, false));
        }
        let chain = self.in_one_row(cx)?;
        let merge = || chain.merge(cx, false, false);
        let listing = match self.layer_count() {
            ..=LONGEST_FORM => cx.evaluation().objects.forms.listing(chain, merge)?,
            _ => merge()?,
        };
        self.keep_listing(cx, listing)?;
        Ok((listing.definitions(), true))
    }

    /// Whether both are one layer with the very same table of names.
    #[inline(always)]
    pub(crate) fn shares_names_with(self, other: Object<'v>) -> bool {
        let layers = self.only_layer().zip(other.only_layer());
        layers.is_some_and(|(own, other)| std::ptr::eq(own.keys, other.keys))
    }

    /// Counts the visible fields of a chain by going through all its names.
    pub(super) fn count_by_gathering(self, cx: &Frame<'v>) -> Eval<usize> {
        if self.layer_count() <= LONGEST_FORM || self.0.traits & HAS_REMOVAL != 0 {
            return Ok(self.visible_fields(cx)?.0.len());
        }
        let mut found = cx.evaluation().candidates.take();
        self.gather(cx, &mut found);
        cx.spend(self.layer_count(), || Expense::ListFields(found.len()));
        let count = found.drain(..).filter(|candidate| candidate.visibility.is_shown()).count();
        cx.evaluation().candidates.set(found);
        Ok(count)
    }

    fn merge(self, cx: &Frame<'v>, with_hidden: bool, in_source_order: bool) -> Eval<&'v Listing> {
        let mut found = cx.evaluation().candidates.take();
        let index = self.index(cx)?;
        let is_sorted = index.is_some();
        if let Some(index) = index {
            index.list(cx, |name, definition, visibility| {
                found.push(Candidate { name, definition, rank: 0, visibility });
            })?;
        } else {
            self.gather(cx, &mut found);
        }
        cx.spend(self.layer_count(), || Expense::ListFields(found.len()));
        if self.0.traits & HAS_REMOVAL != 0 {
            for candidate in &mut found {
                let name = candidate.name;
                candidate.visibility = self.visibility(cx, name)?.unwrap_or(Visibility::Removed);
                if let Some(definition) = self.find(cx, name, self.layer_count())? {
                    candidate.definition = definition;
                }
            }
        }
        found.retain(|candidate| match candidate.visibility {
            Visibility::Hidden => with_hidden,
            other => other.is_shown(),
        });
        if in_source_order {
            self.sort_by_first_definition(&mut found);
        } else if !is_sorted {
            sort_by_name(
                &mut found,
                |candidate| candidate.name.text(),
                |candidate| &mut candidate.rank,
            );
        }
        let listing = Listing::store(cx, found.drain(..));
        cx.evaluation().candidates.set(found);
        listing
    }

    /// Each name once, with its highest definition and its visibility.
    fn gather(self, cx: &Frame<'v>, found: &mut Vec<Candidate<'v>>) {
        let mut table = HashTable::<u32>::new();
        let spread =
            |hash: u64| hash.wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(26) ^ hash << 40;
        // A table of names that was met higher up adds nothing, and mixins repeat a lot.
        let mut seen = [std::ptr::null::<Keys>(); 32];
        for (layer, keys) in self.layers().iter().map(|layer| layer.keys).enumerate().rev() {
            let address = std::ptr::from_ref(keys);
            if std::mem::replace(&mut seen[(spread(address as u64) % 32) as usize], address)
                == address
            {
                continue;
            }
            let above = found.len();
            if above > LINEAR {
                table.reserve(above - table.len(), |&at| spread(found[at as usize].rank));
                for at in table.len()..above {
                    let hasher = |&at: &u32| spread(found[at as usize].rank);
                    table.insert_unique(hasher(&(at as u32)), at as u32, hasher);
                }
            }
            for (position, key) in (0..).zip(keys.keys()) {
                let (name, rank) = (key.name(), u64::from(key.hash()));
                let is_same = |other: &Candidate<'v>| other.rank == rank && other.name == name;
                let earlier = if above > LINEAR {
                    table
                        .find(spread(rank), |&at| is_same(&found[at as usize]))
                        .map(|&at| at as usize)
                } else {
                    found[..above].iter().position(is_same)
                };
                match earlier.map(|at| &mut found[at].visibility) {
                    Some(open @ Visibility::Inherited) => *open = key.visibility(),
                    Some(_) => {}
                    None => {
                        let definition = Definition { layer: layer as u32, key: position };
                        found.push(Candidate {
                            name,
                            definition,
                            rank,
                            visibility: key.visibility(),
                        });
                    }
                }
            }
        }
        self.note_walk(2 * (self.layer_count() + found.len()));
        cx.spend(self.layer_count(), || Expense::PassLayers(self.layer_count()));
    }

    /// An overridden field keeps the place of its first definition.
    fn sort_by_first_definition(self, found: &mut [Candidate<'v>]) {
        let mut places = rustc_hash::FxHashMap::default();
        for key in self.layers().iter().flat_map(|layer| layer.keys.keys()) {
            let next = places.len();
            places.entry(key.name().text()).or_insert(next);
        }
        found.sort_by_cached_key(|candidate| places[candidate.name.text()]);
    }
}
