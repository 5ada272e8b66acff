//! One kind of resource on one stream: what the proxy holds, and the response that it is due.
//!
//! At most one response is unanswered at a time, so the proxy holds one of two known sets.

use std::collections::BTreeSet;
use std::time::Instant;

use hashbrown::HashSet;

use super::interest::Interest;
use super::messages::{Earlier, Names, Request, Response, StreamId};
use crate::log;
use crate::resource::{Key, Kind, Name, Resource, Set, Use, Version};

pub struct Subscription {
    pub stream: StreamId,
    pub kind: Kind,
    pub is_incremental: bool,
    pub is_aggregated: bool,
    pub interest: Interest,
    /// The latest version that the proxy acknowledged.
    pub acknowledged: Option<Version>,
    pub held: Set,
    pub pending: Option<Pending>,
    pub refusal: Option<Refusal>,
    /// What the proxy said that it held, until that can be compared with a configuration.
    claim: Option<Earlier>,
    /// It holds resources of which the uses are not known.
    holds_strangers: bool,
    /// Names to send even if they have not changed.
    owed: HashSet<String>,
    /// The proxy is waiting for an answer, and may withhold other acknowledgements until it has one.
    pub is_urgent: bool,
    has_answer: bool,
    /// What the proxy should hold. `None` if that has to be worked out again.
    wanted: Option<Wanted>,
}

struct Wanted {
    set: Set,
    differs: bool,
}

pub struct Pending {
    nonce: u64,
    pub set: Set,
    pub since: Instant,
}

/// A proxy may apply the valid parts of a response that it refuses, so whatever that response changed is
/// in doubt until another is acknowledged.
#[derive(Default)]
pub struct Refusal {
    pub set: Set,
    pub reason: String,
    pub doubtful: BTreeSet<Name>,
    uses: BTreeSet<Key>,
}

/// What a request or a new stream showed of the resources that a proxy holds.
#[derive(Default)]
pub struct Learnt {
    /// The names that it has just subscribed to.
    pub asked: Vec<String>,
    pub gained: Vec<Resource>,
    /// What it may have used before, and no longer does.
    pub released: Vec<Key>,
    /// The same goes for anything at all.
    pub released_unknown: bool,
    pub has_refused: bool,
}

impl Subscription {
    pub fn new(stream: StreamId, is_aggregated: bool, request: &mut Request) -> Subscription {
        let earlier = std::mem::replace(&mut request.earlier, Earlier::Nothing);
        Subscription {
            stream,
            kind: request.kind,
            is_incremental: matches!(request.names, Names::Changes { .. }),
            is_aggregated,
            interest: Interest::default(),
            acknowledged: None,
            held: if let Earlier::Known(set) = &earlier { set.clone() } else { Set::default() },
            pending: None,
            refusal: None,
            claim: Some(earlier).filter(|earlier| !matches!(earlier, Earlier::Nothing)),
            holds_strangers: false,
            owed: HashSet::new(),
            is_urgent: false,
            has_answer: false,
            wanted: None,
        }
    }

    pub fn is_resuming(&self) -> bool {
        self.claim.is_some()
    }

    pub fn receive(&mut self, request: Request, is_first: bool) -> Learnt {
        let mut learnt = Learnt::default();
        match self.pending.take_if(|pending| Some(pending.nonce) == request.nonce) {
            Some(Pending { set, .. }) => match request.refusal {
                Some(reason) => {
                    self.doubt(set, &reason);
                    learnt.has_refused = true;
                }
                None => self.accept(set, &mut learnt),
            },
            // To ask for the same again is the only way to ask for what is owed.
            None => self.is_urgent |= !self.owed.is_empty(),
        }
        let change = self.interest.update(request.names, is_first);
        if change.is_different {
            let is_covered = |resource: &Resource| self.interest.covers(resource.name());
            let held = self.held.filter(is_covered);
            learnt.released.extend(released(&self.held, &held));
            self.held = held;
            self.pending
                .iter_mut()
                .for_each(|pending| pending.set = pending.set.filter(is_covered));
            self.refusal
                .iter_mut()
                .for_each(|refusal| refusal.set = refusal.set.filter(is_covered));
            self.refusal.take_if(|it| !it.doubtful.iter().any(|name| self.interest.covers(name)));
            self.owed.retain(|name| self.interest.covers(name));
            self.wanted = None;
        }
        let is_news = |name: &&String| !is_first || self.held.get(name).is_none();
        let asked: Vec<_> = change.asked.iter().filter(is_news).cloned().collect();
        self.is_urgent = !asked.is_empty() || (self.is_urgent && !self.owed.is_empty());
        self.owed.extend(asked);
        Learnt { asked: change.asked, ..learnt }
    }

    fn accept(&mut self, set: Set, learnt: &mut Learnt) {
        learnt.gained.extend(self.news_in(&set).cloned());
        learnt.released.extend(released(&self.held, &set));
        learnt.released.extend(self.refusal.take().into_iter().flat_map(|refusal| refusal.uses));
        learnt.released_unknown = std::mem::take(&mut self.holds_strangers);
        match &mut self.wanted {
            Some(wanted) if wanted.set.is(&set) => wanted.differs = false,
            wanted => *wanted = None,
        }
        (self.acknowledged, self.held) = (Some(set.version()), set);
    }

    fn doubt(&mut self, set: Set, reason: &str) {
        let refusal = self.refusal.get_or_insert_default();
        for resource in set.beyond(&self.held).chain(self.held.beyond(&set)) {
            refusal.doubtful.insert(resource.name().into());
            refusal.uses.extend(resource.uses().map(Use::key));
        }
        (refusal.reason, refusal.set) = (log::without_secrets(reason, &set), set);
    }

    /// Counts the pending response as refused, if `offered` would change what it sent.
    pub fn supersede(&mut self, offered: &Set) {
        let wanted = offered.filter(|resource| self.interest.covers(resource.name()));
        if let Some(Pending { set, .. }) =
            self.pending.take_if(|it| it.set.version() != wanted.version())
        {
            self.doubt(set, "it gave no answer");
            self.wanted = None;
        }
    }

    /// Has a resource sent again, as a proxy needs when something that names it is warming.
    pub fn owe(&mut self, name: &str, is_urgent: bool) {
        if self.interest.covers(name) {
            self.owed.insert(name.to_owned());
            self.is_urgent |= is_urgent;
        }
    }

    pub fn reconsider(&mut self) {
        self.wanted = None;
    }

    /// Works out which of `offered` the proxy should hold. With `keeps_held`, it ignores removals.
    pub fn aim(&mut self, offered: &Set, keeps_held: bool) -> Learnt {
        let mut learnt = Learnt::default();
        if self.wanted.is_some() || self.pending.is_some() {
            return learnt;
        }
        let mut set = offered.filter(|resource| self.interest.covers(resource.name()));
        if let Some(claim) = self.claim.take() {
            self.resume(claim, &set, &mut learnt);
        }
        if keeps_held {
            set = set.union(&self.held);
        }
        let can_remove = self.is_incremental || self.kind.is_root();
        let has_news = set.beyond(&self.held).next().is_some();
        let differs = has_news || (can_remove && set.items().len() != self.held.items().len());
        if !differs {
            learnt.released.extend(released(&self.held, &set));
            self.held = set.clone();
        }
        self.wanted = Some(Wanted { set, differs });
        learnt
    }

    fn resume(&mut self, claim: Earlier, set: &Set, learnt: &mut Learnt) {
        if let Earlier::Version(version) = claim {
            self.acknowledged = Some(version);
            if version != set.version() {
                self.holds_strangers = true;
                return;
            }
            self.held = set.clone();
            (self.owed, self.is_urgent) = Default::default();
        }
        // Ours take the place of those that are known only by their versions.
        let ours = |held: &Resource| set.get(held.name()).filter(|it| it.version == held.version);
        learnt.gained.extend(self.held.iter().filter_map(ours).cloned());
        self.holds_strangers = learnt.gained.len() < self.held.items().len();
        self.held = self.held.iter().map(|held| ours(held).unwrap_or(held).clone()).collect();
        (self.acknowledged, self.has_answer) = (Some(self.held.version()), true);
    }

    /// The proxy holds what it should.
    pub fn is_settled(&self) -> bool {
        self.pending.is_none() && self.refusal.is_none() && self.due().is_none()
    }

    pub fn due(&self) -> Option<&Set> {
        let Wanted { set, differs } = self.wanted.as_ref().filter(|_| self.pending.is_none())?;
        let is_due = match &self.refusal {
            _ if !self.owed.is_empty() => true,
            Some(refusal) => refusal.set.version() != set.version(),
            None => *differs || (!self.has_answer && !self.interest.is_empty()),
        };
        is_due.then_some(set)
    }

    /// With `takes_parts`, a state-of-the-world client is sent only what changed, where the protocol allows.
    pub fn respond(&mut self, nonce: u64, takes_parts: bool, now: Instant) -> Option<Response> {
        let (set, owed) = (self.due()?.clone(), std::mem::take(&mut self.owed));
        let none = BTreeSet::new();
        let doubtful = self.refusal.as_ref().map_or(&none, |refusal| &refusal.doubtful);
        let is_whole = !self.is_incremental && (self.kind.is_root() || !takes_parts);
        let is_sent = |&(ours, held): &(&Resource, Option<&Resource>)| {
            let is_news = is_whole || held.is_none_or(|held| held.version != ours.version);
            (is_news || owed.contains(ours.name()) || doubtful.contains(ours.name()))
                && !ours.body().is_empty()
        };
        let resources =
            set.beside(&self.held).filter(is_sent).map(|(ours, _)| ours.clone()).collect();
        let mut removed = BTreeSet::new();
        if self.is_incremental {
            let asked = owed.iter().map(String::as_str).chain(doubtful.iter().map(|name| &**name));
            removed
                .extend(asked.filter(|name| set.get(name).is_none() && self.interest.covers(name)));
            removed.extend(self.held.without(&set).map(Resource::name));
        }
        let (version, removed) = (set.version(), removed.into_iter().map(str::to_owned).collect());
        self.pending = Some(Pending { nonce, set, since: now });
        (self.has_answer, self.is_urgent) = (true, false);
        Some(Response { stream: self.stream, kind: self.kind, nonce, version, resources, removed })
    }

    /// What the pending response may change on the proxy.
    pub fn unanswered(&self) -> impl Iterator<Item = &Resource> {
        self.pending.iter().flat_map(|pending| self.news_in(&pending.set))
    }

    fn news_in<'a>(&'a self, set: &'a Set) -> impl Iterator<Item = &'a Resource> {
        let doubtful = self.refusal.iter().flat_map(|refusal| &refusal.doubtful);
        let is_as_held = |it: &&Resource| {
            self.held.get(it.name()).is_some_and(|held| held.version == it.version)
        };
        set.beyond(&self.held).chain(doubtful.filter_map(|name| set.get(name)).filter(is_as_held))
    }

    /// What the resources that the proxy may hold need.
    pub fn uses(&self) -> impl Iterator<Item = (Kind, &str)> {
        let held = self.held.iter().chain(self.unanswered()).flat_map(Resource::uses);
        let refused = self.refusal.iter().flat_map(|refusal| &refusal.uses);
        held.map(|used| (used.kind, used.name)).chain(refused.map(|(kind, name)| (*kind, &**name)))
    }
}

/// The clusters that resources stop using in going from `old` to `new`.
fn released<'a>(old: &'a Set, new: &'a Set) -> impl Iterator<Item = Key> {
    let changed =
        old.beside(new).filter(|(old, new)| new.is_none_or(|new| new.version != old.version));
    changed.flat_map(|(old, new)| {
        let mut remaining = new.into_iter().flat_map(Resource::uses).peekable();
        let is_lost = move |used: &Use<'a>| {
            while remaining.next_if(|next| next < used).is_some() {}
            remaining.peek() != Some(used)
        };
        old.uses().filter(|used| used.kind == Kind::Clusters).filter(is_lost).map(Use::key)
    })
}
