//! Make before break: the order in which one proxy is sent a change. Nothing here does any I/O.
//!
//! A proxy is offered the current configuration together with the *leftovers* of earlier ones. Each kind
//! is sent once the proxy holds all the kinds before it, so a route never arrives ahead of its cluster.
//! When it holds them all, the leftovers that nothing needs are dropped, which sends their removal.
//!
//! A configuration is seen through before the next is begun, and those in between are skipped. Beginning
//! at once would be as safe, but under steady edits a slow proxy would never get past its clusters.
//!
//! Envoy needs three things that the protocol does not say:
//!
//! - On an aggregated stream it acknowledges clusters only when they are warm, for which each new or
//!   changed one needs its endpoints. So those cannot wait for the acknowledgement.
//! - It keeps endpoints, secrets and routes for as long as it subscribes to them, even if told to remove them.
//! - A listener that was replaced still serves its connections while it drains, and a request that has
//!   matched a route looks its cluster up a little later. So a cluster outlasts its last use for a while.

mod expected;
mod interest;
mod leftovers;
mod messages;
mod subscription;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::resource::{Configuration, Kind, Resource, Source, Use};
use expected::Expected;
pub use interest::MOST_NAME_BYTES;
use leftovers::Leftovers;
pub use messages::{Earlier, Names, Request, Response, StreamId};
use subscription::Learnt;
pub use subscription::Subscription;

/// How long a proxy gets to ask for a resource that one of its own names.
const PATIENCE: Duration = Duration::from_secs(5);
/// The same, for a client that has no route to lose and may want only some kinds.
const PATIENCE_AT_FIRST: Duration = Duration::from_millis(250);
/// The same after a lost connection. Envoy waits up to 30 s before it opens a stream again.
const PATIENCE_ON_RESUMING: Duration = Duration::from_secs(35);
/// A change that has got no further for this long gives way to a newer one.
const STALL: Duration = Duration::from_secs(10);
/// For Envoy's requests that have matched a route, and for the other kinds of a client that reconnects.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Client {
    pub is_envoy: bool,
    pub is_aggregated: bool,
    pub drain_time: Duration,
}

pub struct Proxy {
    client: Client,
    subscriptions: Vec<Subscription>,
    current: Option<Arc<Configuration>>,
    next: Option<Arc<Configuration>>,
    leftovers: Leftovers,
    /// The current configuration with the leftovers.
    offered: Configuration,
    expected: Expected,
    /// Its leftovers come from an earlier stream, and nothing has yet shown how long it needs them.
    is_resuming: bool,
    is_settled: bool,
    last_nonce: u64,
    last_sent: Option<Instant>,
}

impl Proxy {
    pub fn new(client: Client) -> Proxy {
        Proxy {
            client,
            subscriptions: Vec::new(),
            current: None,
            next: None,
            leftovers: Leftovers::default(),
            offered: Configuration::default(),
            expected: Expected::default(),
            is_resuming: false,
            is_settled: false,
            last_nonce: 0,
            last_sent: None,
        }
    }

    pub fn subscriptions(&self) -> &[Subscription] {
        &self.subscriptions
    }

    pub fn subscription(&self, stream: StreamId, kind: Kind) -> Option<&Subscription> {
        self.subscriptions.iter().find(|one| (one.stream, one.kind) == (stream, kind))
    }

    /// The proxy holds the latest configuration that it was offered.
    pub fn is_settled(&self) -> bool {
        self.is_settled && self.next.is_none()
    }

    pub fn offer(&mut self, configuration: Arc<Configuration>) {
        self.next = Some(configuration);
    }

    /// Says whether the request refuses a response.
    pub fn receive(&mut self, stream: StreamId, mut request: Request, now: Instant) -> bool {
        let kind = request.kind;
        let known = self.subscriptions.iter().position(|it| (it.stream, it.kind) == (stream, kind));
        let position = known.unwrap_or_else(|| {
            self.subscriptions.push(Subscription::new(stream, &mut request));
            self.subscriptions.len() - 1
        });
        let subscription = &mut self.subscriptions[position];
        let learnt = subscription.receive(request, known.is_none());
        self.expected.meet(kind, None);
        learnt.asked.iter().for_each(|name| self.expected.meet(kind, Some(name)));
        if subscription.interest.is_wildcard() {
            self.expected.meet_all(kind);
        }
        let has_refused = learnt.has_refused;
        let is_resuming = known.is_none() && subscription.is_resuming();
        if is_resuming {
            self.is_resuming = true;
            self.leftovers.adopt(kind, &subscription.held);
        }
        if is_resuming || has_refused {
            self.current.clone().inspect(|current| self.gather(current, current));
        }
        self.learn(kind, learnt, PATIENCE, now);
        has_refused
    }

    pub fn close(&mut self, stream: StreamId, now: Instant) {
        let closed: Vec<_> =
            self.subscriptions.extract_if(.., |one| one.stream == stream).collect();
        for one in closed {
            let learnt = Learnt {
                released: one.uses().map(|(kind, name)| (kind, name.into())).collect(),
                ..Learnt::default()
            };
            self.learn(one.kind, learnt, PATIENCE, now);
        }
    }

    /// The responses that are due. This must follow every other call, and come again at the deadline.
    pub fn advance(&mut self, now: Instant) -> Vec<Response> {
        self.expected.give_up(now);
        let mut responses = Vec::new();
        loop {
            self.is_settled = self.current.is_some() && self.send(&mut responses, now);
            let has_dropped = self.is_settled && self.prune(now);
            let is_stuck = self.subscriptions.iter().any(|one| one.refusal.is_some())
                || self.last_sent.is_none_or(|sent| now >= sent + STALL);
            if let Some(next) = self.next.take_if(|_| self.is_settled || is_stuck) {
                let old = self.current.replace(next.clone()).unwrap_or_default();
                self.gather(&old, &next);
            } else if has_dropped {
                self.update_offer();
            } else {
                return responses;
            }
        }
    }

    pub fn deadline(&self) -> Option<Instant> {
        let stall = self.last_sent.filter(|_| self.next.is_some()).map(|sent| sent + STALL);
        let lingering = self.leftovers.deadline.filter(|_| self.is_settled);
        [self.expected.deadline(), stall, lingering].into_iter().flatten().min()
    }

    fn gather(&mut self, old: &Configuration, new: &Configuration) {
        self.leftovers.gather(old, new, &self.subscriptions);
        self.update_offer();
    }

    fn update_offer(&mut self) {
        let Some(current) = &self.current else { return };
        for kind in Kind::ALL {
            self.offered[kind] = current[kind].union(&self.leftovers.sets[kind]);
        }
        self.subscriptions.iter_mut().for_each(Subscription::reconsider);
    }

    /// Says whether the proxy holds all that it is offered.
    fn send(&mut self, responses: &mut Vec<Response>, now: Instant) -> bool {
        let mut holds_earlier_kinds = true;
        for kind in Kind::ALL {
            self.aim(kind, now);
            let awaits_earlier_kind = self.expected.earliest_kind().is_some_and(|it| it < kind);
            let mut is_settled = true;
            for position in 0..self.subscriptions.len() {
                let subscription = &mut self.subscriptions[position];
                if subscription.kind != kind {
                    continue;
                }
                let may_send = match kind {
                    Kind::Clusters | Kind::Secrets => true,
                    Kind::Endpoints => holds_earlier_kinds || subscription.is_urgent,
                    Kind::Listeners | Kind::Routes => holds_earlier_kinds && !awaits_earlier_kind,
                };
                let response = may_send
                    .then(|| subscription.respond(self.last_nonce + 1, self.client.is_envoy))
                    .flatten();
                is_settled &= subscription.is_settled();
                if let Some(response) = response {
                    (self.last_nonce, self.last_sent) = (response.nonce, Some(now));
                    self.prepare_warming(position, now);
                    responses.push(response);
                }
            }
            holds_earlier_kinds &= is_settled;
        }
        holds_earlier_kinds && self.expected.earliest_kind().is_none()
    }

    fn aim(&mut self, kind: Kind, now: Instant) {
        let is_envoy = self.client.is_envoy;
        for position in 0..self.subscriptions.len() {
            let subscription = &mut self.subscriptions[position];
            if subscription.kind == kind {
                let is_resuming = subscription.is_resuming() && is_envoy;
                let learnt = subscription.aim(&self.offered[kind], is_envoy && !kind.is_root());
                let patience = if is_resuming { PATIENCE_ON_RESUMING } else { PATIENCE };
                self.learn(kind, learnt, patience, now);
                if is_resuming {
                    self.resume_envoy(position, now);
                }
            }
        }
    }

    /// The kinds of an Envoy that reconnects come back one by one.
    fn resume_envoy(&mut self, resumed: usize, now: Instant) {
        let lacks = |root: Kind| !self.subscriptions.iter().any(|one| one.kind == root);
        for root in [Kind::Clusters, Kind::Listeners] {
            if lacks(root) && !self.offered[root].is_empty() {
                self.expected.at_least_one(root, None, now + PATIENCE_ON_RESUMING);
            }
        }
        // Clusters may be warming: some that have just been sent, or else any, since Envoy says nothing
        // of clusters while one is.
        let is_sent = |one: &Subscription| one.kind == Kind::Clusters && one.pending.is_some();
        let may_be_warming = lacks(Kind::Clusters) || self.subscriptions.iter().any(is_sent);
        let subscription = &mut self.subscriptions[resumed];
        let is_for_clusters = matches!(subscription.kind, Kind::Endpoints | Kind::Secrets);
        if self.client.is_aggregated && may_be_warming && is_for_clusters {
            let held = subscription.held.clone();
            held.iter().for_each(|resource| subscription.owe(resource.name(), true));
        }
    }

    /// A cluster or a listener that has just been sent is warm only once what it names follows it.
    fn prepare_warming(&mut self, sender: usize, now: Instant) {
        let Client { is_envoy, is_aggregated, .. } = self.client;
        let sent: Vec<_> = self.subscriptions[sender].unanswered().cloned().collect();
        for used in sent.iter().flat_map(Resource::uses) {
            if !self.is_asked_of_us(used) {
                continue;
            }
            if is_envoy && !is_aggregated && used.kind == Kind::Endpoints {
                // Each cluster opens a stream of its own, even for a name that another has.
                self.expected.one_more(used.kind, used.name.into(), now + PATIENCE);
                continue;
            }
            let of_kind = self.subscriptions.iter_mut().filter(|one| one.kind == used.kind);
            of_kind.for_each(|one| one.owe(used.name, is_envoy && is_aggregated));
        }
    }

    fn is_asked_of_us(&self, used: Use) -> bool {
        let is_ours = match used.source {
            Source::Aggregated => self.client.is_aggregated,
            Source::OwnStream => !self.client.is_aggregated,
            Source::Same => true,
            Source::Elsewhere => false,
        };
        is_ours && self.offered[used.kind].get(used.name).is_some()
    }

    fn learn(&mut self, kind: Kind, learnt: Learnt, patience: Duration, now: Instant) {
        for used in learnt.gained.iter().flat_map(Resource::uses) {
            let covers =
                |one: &Subscription| one.kind == used.kind && one.interest.covers(used.name);
            if !self.subscriptions.iter().any(covers) && self.is_asked_of_us(used) {
                let has_routes =
                    |one: &Subscription| one.kind >= Kind::Listeners && !one.held.is_empty();
                let is_bare = !self.client.is_envoy && !self.subscriptions.iter().any(has_routes);
                let until = now + if is_bare { PATIENCE_AT_FIRST } else { patience };
                self.expected.at_least_one(used.kind, Some(used.name.into()), until);
            }
        }
        if learnt.released_unknown {
            self.leftovers.hold_all(self.time_after_use(kind));
        }
        for (_, name) in learnt.released.into_iter().filter(|(used, _)| *used == Kind::Clusters) {
            self.leftovers.hold(Kind::Clusters, name, self.time_after_use(kind));
        }
    }

    /// How long the proxy may need a cluster that a resource of this kind has stopped using.
    fn time_after_use(&self, user: Kind) -> Duration {
        let names_clusters =
            |one: &Subscription| one.kind == Kind::Clusters && !one.interest.is_wildcard();
        match user {
            Kind::Listeners if self.client.is_envoy => self.client.drain_time.max(GRACE),
            _ if self.client.is_envoy => GRACE,
            // As gRPC does, it will unsubscribe when it has done with the cluster.
            _ if self.subscriptions.iter().any(names_clusters) => self.client.drain_time,
            _ => Duration::ZERO,
        }
    }

    fn prune(&mut self, now: Instant) -> bool {
        if std::mem::take(&mut self.is_resuming) {
            let is_draining = self.client.is_envoy && self.may_be_draining();
            self.leftovers.hold_all(if is_draining {
                self.time_after_use(Kind::Listeners)
            } else {
                GRACE
            });
        }
        self.leftovers.prune(&self.subscriptions, now)
    }

    /// Whether a listener that was replaced on an earlier stream may still be using clusters.
    fn may_be_draining(&self) -> bool {
        let mut uses = self.offered[Kind::Listeners].iter().flat_map(Resource::uses);
        let has_own_routes = uses.any(|used| used.kind == Kind::Clusters);
        let is_known =
            |name: &str| self.current.iter().any(|it| it[Kind::Routes].get(name).is_some());
        let mut routes = self.subscriptions.iter().filter(|one| one.kind == Kind::Routes);
        has_own_routes || routes.any(|one| !one.interest.names().all(is_known))
    }
}
