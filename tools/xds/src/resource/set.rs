//! Resources of one kind, in order of name.

use std::sync::{Arc, OnceLock};

use super::{Resource, Version};

/// A clone is cheap.
#[derive(Clone, Default)]
pub struct Set(Arc<(Vec<Resource>, OnceLock<Version>)>);

impl Set {
    fn sorted(items: Vec<Resource>) -> Set {
        Set(Arc::new((items, OnceLock::new())))
    }

    pub fn items(&self) -> &[Resource] {
        &self.0.0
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
        let position = self.items().binary_search_by(|item| item.name().cmp(name));
        position.ok().map(|position| &self.items()[position])
    }

    pub fn version(&self) -> Version {
        *self.0.1.get_or_init(|| {
            let versions: Vec<_> = self.iter().map(|item| item.version.0).collect();
            Version::of(versions.as_flattened())
        })
    }

    pub fn filter(&self, keep: impl Fn(&Resource) -> bool) -> Set {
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
