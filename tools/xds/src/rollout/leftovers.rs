//! Resources that the program no longer has, and that a proxy may still need.

use std::time::{Duration, Instant};

use hashbrown::HashMap;

use super::subscription::Subscription;
use crate::resource::{Builder, Configuration, Key, Kind, Name, PerKind, Set};

#[derive(Default)]
pub struct Leftovers {
    pub sets: Configuration,
    /// How long each stays, counted from when the change that released it is complete.
    released: HashMap<Key, Duration>,
    lingering: HashMap<Key, Instant>,
    /// When [`Self::prune`] will next have something to drop.
    pub deadline: Option<Instant>,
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
                let is_refused = || refusals().any(|it| it.doubtful.contains(resource.name()));
                held.or_else(|| (!is_refused()).then_some(resource))
            });
            // Copies do not keep the rest of an old configuration alive.
            let mut copies = Builder::default();
            kept.for_each(|resource| copies.copy(resource));
            self.sets[kind] = copies.finish();
            let held =
                self.sets[kind].iter().enumerate().filter(|(_, it)| is_held(all, kind, it.name()));
            roots.extend(held.map(|(position, _)| (kind, position)));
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
        self.lingering.retain(|(kind, name), until| *until > now && is_held(all, *kind, name));
        let left = self
            .lingering
            .iter()
            .filter_map(|((kind, name), &until)| Some((self.find(*kind, name)?, until)));
        let (roots, times): (_, Vec<_>) = left.unzip();
        self.deadline = times.into_iter().min();
        self.retain_reachable(roots, all)
    }

    fn find(&self, kind: Kind, name: &str) -> Option<(Kind, usize)> {
        Some((kind, self.sets[kind].position(name)?))
    }

    /// Says whether that dropped any.
    fn retain_reachable(&mut self, mut waiting: Vec<(Kind, usize)>, all: &[Subscription]) -> bool {
        if self.is_empty() {
            return false;
        }
        for subscription in all {
            // One leftover cluster keeps another only if it is needed itself, or a cycle would stay.
            let counts = |kind| kind != Kind::Clusters || subscription.kind != Kind::Clusters;
            let uses = subscription.uses().filter(|&(kind, _)| counts(kind));
            waiting.extend(uses.filter_map(|(kind, name)| self.find(kind, name)));
        }
        let mut is_reached: PerKind<_> =
            self.sets.clone().map(|set| vec![false; set.items().len()]);
        while let Some((kind, position)) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[kind][position], true) {
                let uses = self.sets[kind].items()[position].uses();
                waiting.extend(uses.filter_map(|used| self.find(used.kind, used.name)));
            }
        }
        for kind in Kind::ALL {
            let mut is_reached = is_reached[kind].iter();
            self.sets[kind] = self.sets[kind].filter(|_| is_reached.next() == Some(&true));
        }
        Kind::ALL.iter().any(|&kind| is_reached[kind].contains(&false))
    }
}

fn is_held(all: &[Subscription], kind: Kind, name: &str) -> bool {
    all.iter().any(|one| one.kind == kind && one.held.get(name).is_some())
}
