//! Resources of one kind, in order of name.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{Resource, Version};

/// A clone is cheap.
#[derive(Clone, Default)]
pub struct Set(Arc<Contents>);

#[derive(Default)]
struct Contents {
    items: Vec<Resource>,
    version: OnceLock<Version>,
    positions: OnceLock<HashTable<u32>>,
    hasher: DefaultHashBuilder,
}

/// Up to this many, a search needs no table.
const FEW: usize = 8;

impl Set {
    fn sorted(items: Vec<Resource>) -> Set {
        Set(Arc::new(Contents { items, ..Contents::default() }))
    }

    pub fn items(&self) -> &[Resource] {
        &self.0.items
    }

    pub fn iter(&self) -> impl Iterator<Item = &Resource> {
        self.items().iter()
    }

    pub fn is_empty(&self) -> bool {
        self.items().is_empty()
    }

    /// Whether one is a clone of the other.
    pub fn is(&self, other: &Set) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn get(&self, name: &str) -> Option<&Resource> {
        Some(&self.items()[self.position(name)?])
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        let Contents { items, positions, hasher, .. } = &*self.0;
        if items.len() <= FEW {
            return items.iter().position(|item| item.name() == name);
        }
        let name_at = |&position: &u32| items[position as usize].name();
        let positions = positions.get_or_init(|| {
            let (mut table, hash) =
                (HashTable::with_capacity(items.len()), |at: &u32| hasher.hash_one(name_at(at)));
            (0..items.len() as u32).for_each(|at| _ = table.insert_unique(hash(&at), at, hash));
            table
        });
        positions.find(hasher.hash_one(name), |at| name_at(at) == name).map(|&at| at as usize)
    }

    pub fn version(&self) -> Version {
        *self.0.version.get_or_init(|| {
            let versions: Vec<_> = self.iter().map(|item| item.version.0).collect();
            Version::of(versions.as_flattened())
        })
    }

    /// `keep` is asked once about each, in order.
    pub fn filter(&self, mut keep: impl FnMut(&Resource) -> bool) -> Set {
        let Some(first) = self.iter().position(|item| !keep(item)) else { return self.clone() };
        let (kept, rest) = (&self.items()[..first], &self.items()[first + 1..]);
        Set::sorted(kept.iter().chain(rest.iter().filter(|item| keep(item))).cloned().collect())
    }

    /// Adds those of `other` whose names this set lacks.
    pub fn union(&self, other: &Set) -> Set {
        let mut added = other.without(self).peekable();
        match added.peek() {
            None => self.clone(),
            Some(_) => self.iter().chain(added).cloned().collect(),
        }
    }

    /// Each resource, with the one of its name in `other`.
    pub fn beside<'a>(
        &'a self,
        other: &'a Set,
    ) -> impl Iterator<Item = (&'a Resource, Option<&'a Resource>)> {
        let mut rest = other.items();
        self.iter().map(move |ours| {
            while let Some((theirs, after)) = rest.split_first() {
                let order = theirs.name().cmp(ours.name());
                if order.is_gt() {
                    break;
                }
                rest = after;
                if order.is_eq() {
                    return (ours, Some(theirs));
                }
            }
            (ours, None)
        })
    }

    /// The resources whose names `other` lacks.
    pub fn without<'a>(&'a self, other: &'a Set) -> impl Iterator<Item = &'a Resource> {
        self.beside(other).filter(|(_, theirs)| theirs.is_none()).map(|(ours, _)| ours)
    }

    /// The resources that `other` lacks, or has in another version.
    pub fn beyond<'a>(&'a self, other: &'a Set) -> impl Iterator<Item = &'a Resource> {
        let differs = |(ours, theirs): &(&Resource, Option<&Resource>)| {
            theirs.is_none_or(|it| it.version != ours.version)
        };
        self.beside(other).take_while(|_| !self.is(other)).filter(differs).map(|(ours, _)| ours)
    }
}

/// Of two with one name, the first is kept.
impl FromIterator<Resource> for Set {
    fn from_iter<I: IntoIterator<Item = Resource>>(items: I) -> Set {
        let mut items = Vec::from_iter(items);
        items.sort_by(|a, b| a.name().cmp(b.name()));
        items.dedup_by(|a, b| a.name() == b.name());
        Set::sorted(items)
    }
}
