//! Resources that the program no longer has, and that a proxy may still need.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::subscription::Subscription;
use crate::resource::{Builder, Configuration, Key, Kind, Name, Set, Use};

#[derive(Default)]
pub struct Leftovers {
    pub sets: Configuration,
    /// How long each stays, counted from when the change that released it is complete.
    released: BTreeMap<Key, Duration>,
    lingering: BTreeMap<Key, Instant>,
}

impl Leftovers {
    pub fn is_empty(&self) -> bool {
        Kind::ALL.iter().all(|&kind| self.sets[kind].is_empty())
    }

    /// Takes in what a proxy holds from an earlier stream. [`Self::gather`] must follow.
    pub fn adopt(&mut self, kind: Kind, held: &Set) {
        self.sets[kind] = self.sets[kind].union(held);
    }

    /// Of what the proxy was offered and `new` lacks, keeps what it holds and what it may yet ask for.
    /// What it refused is not kept, or no edit could take that back.
    pub fn gather(&mut self, old: &Configuration, new: &Configuration, all: &[Subscription]) {
        let mut roots = Vec::new();
        for kind in Kind::ALL {
            let of_kind = || all.iter().filter(|one| one.kind == kind);
            let refusals = || of_kind().filter_map(|one| one.refusal.as_ref());
            let offered = old[kind].without(&new[kind]).chain(self.sets[kind].without(&new[kind]));
            // A listener goes at once, since its address may be the next one's.
            let gone = offered.filter(|_| kind != Kind::Listeners);
            let kept = gone.filter_map(|resource| {
                let held = of_kind().find_map(|one| one.held.get(resource.name()));
                roots.extend(held.map(|held| (kind, held.name().into())));
                let is_refused = refusals().any(|it| it.doubtful.contains(resource.name()));
                held.or((!is_refused).then_some(resource))
            });
            // Copies do not keep the rest of an old configuration alive.
            let mut copies = Builder::default();
            kept.for_each(|resource| copies.copy(resource));
            self.sets[kind] = copies.finish();
        }
        self.retain_reachable(roots, all);
    }

    pub fn hold(&mut self, kind: Kind, name: Name, time: Duration) {
        if !time.is_zero() {
            let longest = self.released.entry((kind, name)).or_default();
            *longest = time.max(*longest);
        }
    }

    pub fn hold_all(&mut self, time: Duration) {
        for kind in Kind::ALL {
            let set = self.sets[kind].clone();
            set.iter().for_each(|resource| self.hold(kind, resource.name().into(), time));
        }
    }

    /// Drops what nothing needs, once the proxy holds a whole configuration. Says whether there was any.
    pub fn prune(&mut self, all: &[Subscription], now: Instant) -> bool {
        for (key, time) in std::mem::take(&mut self.released) {
            let until = self.lingering.entry(key).or_insert(now);
            *until = (now + time).max(*until);
        }
        let is_held =
            |kind, name: &str| all.iter().any(|it| it.kind == kind && it.held.get(name).is_some());
        self.lingering.retain(|(kind, name), until| *until > now && is_held(*kind, name));
        let count = |sets: &Configuration| Kind::ALL.map(|kind| sets[kind].items().len());
        let before = count(&self.sets);
        self.retain_reachable(self.lingering.keys().cloned().collect(), all);
        count(&self.sets) != before
    }

    /// When [`Self::prune`] will next have something to drop.
    pub fn deadline(&self) -> Option<Instant> {
        let is_left = |(kind, name): &Key| self.sets[*kind].get(name).is_some();
        self.lingering.iter().filter(|(key, _)| is_left(key)).map(|(_, &until)| until).min()
    }

    fn retain_reachable(&mut self, mut waiting: Vec<Key>, all: &[Subscription]) {
        if self.is_empty() {
            return;
        }
        for subscription in all {
            // One leftover cluster keeps another only if it is needed itself, or a cycle would stay.
            let counts = |kind| kind != Kind::Clusters || subscription.kind != Kind::Clusters;
            let needed = subscription
                .uses()
                .filter(|&(kind, name)| counts(kind) && self.sets[kind].get(name).is_some());
            waiting.extend(needed.map(|(kind, name)| (kind, name.into())));
        }
        let mut reached = BTreeSet::new();
        while let Some((kind, name)) = waiting.pop() {
            if let Some(resource) = self.sets[kind].get(&name)
                && reached.insert((kind, name))
            {
                waiting.extend(resource.uses().map(Use::key));
            }
        }
        for kind in Kind::ALL {
            self.sets[kind] =
                self.sets[kind].filter(|it| reached.contains(&(kind, it.name().into())));
        }
    }
}
