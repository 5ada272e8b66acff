//! Make before break: the order in which one proxy is sent a change. Nothing here does any I/O.
//!
//! A proxy is offered the current configuration together with the *leftovers* of earlier ones. Each kind
//! is sent once the proxy holds all the kinds before it, so a route never arrives ahead of its cluster.
//! When it holds them all, the leftovers that nothing needs are dropped, which sends their removal.
//!
//! A configuration is seen through before the next is begun, and those in between are skipped. Beginning
//! at once would be as safe, but under steady edits a slow proxy would never get past its clusters.
//!
//! Envoy needs four things that the protocol does not say:
//!
//! - On an aggregated stream it acknowledges clusters only when they are warm, for which each new or
//!   changed one needs its endpoints. So those cannot wait for the acknowledgement.
//! - It keeps endpoints, secrets and routes for as long as it subscribes to them, even if told to remove them.
//! - A listener that was replaced still serves its connections while it drains, and a request that has
//!   matched a route looks its cluster up a little later. So a cluster outlasts its last use for a while.
//! - It may apply a part of what it refuses, such as the removal of a listener without its successor. So
//!   it is then taken back to the last configuration that it held in full.

mod expected;
mod interest;
mod leftovers;
mod messages;
mod subscription;
#[cfg(test)]
mod tests;
mod waiting;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::resource::{Configuration, Kind};
use expected::Expected;
pub use interest::MOST_NAME_BYTES;
use leftovers::Leftovers;
pub use messages::{Earlier, Names, Request, Response, StreamId};
use subscription::Learnt;
pub use subscription::Subscription;
use waiting::{PATIENCE, PATIENCE_ON_RESUMING};

/// A change that has got no further for this long gives way to a newer one.
pub const STALL: Duration = Duration::from_secs(10);

#[derive(Clone, Copy)]
pub struct Client {
    pub is_envoy: bool,
    pub drain_time: Duration,
}

pub struct Proxy {
    client: Client,
    subscriptions: Vec<Subscription>,
    current: Option<Arc<Configuration>>,
    next: Option<Arc<Configuration>>,
    /// The latest that the proxy held in full.
    complete: Option<Arc<Configuration>>,
    /// Why it was taken back to that.
    pub setback: Option<String>,
    leftovers: Leftovers,
    /// The current configuration with the leftovers.
    offered: Configuration,
    expected: Expected,
    /// Its leftovers come from an earlier stream, and nothing has yet shown how long it needs them.
    is_resuming: bool,
    is_settled: bool,
    last_nonce: u64,
    /// That of the last response before the current configuration was begun.
    nonce_before: u64,
    last_sent: Option<Instant>,
}

impl Proxy {
    pub fn new(client: Client) -> Proxy {
        Proxy {
            client,
            subscriptions: Vec::new(),
            current: None,
            next: None,
            complete: None,
            setback: None,
            leftovers: Leftovers::default(),
            offered: Configuration::default(),
            expected: Expected::default(),
            is_resuming: false,
            is_settled: false,
            last_nonce: 0,
            nonce_before: 0,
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
        self.is_settled && self.next.is_none() && self.setback.is_none()
    }

    pub fn offer(&mut self, configuration: Arc<Configuration>) {
        (self.next, self.setback) = (Some(configuration), None);
    }

    /// Says whether the request refuses a response.
    pub fn receive(
        &mut self,
        stream: StreamId,
        is_aggregated: bool,
        mut request: Request,
        now: Instant,
    ) -> bool {
        let (kind, is_of_current) = (request.kind, request.nonce > Some(self.nonce_before));
        let known = self.subscriptions.iter().position(|it| (it.stream, it.kind) == (stream, kind));
        let position = known.unwrap_or_else(|| {
            self.subscriptions.push(Subscription::new(stream, is_aggregated, &mut request));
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
        let is_midway = self
            .complete
            .as_ref()
            .zip(self.current.as_ref())
            .is_some_and(|(a, b)| !Arc::ptr_eq(a, b));
        if let Some(refusal) = subscription.refusal.as_ref().filter(|_| has_refused)
            && self.client.is_envoy
            && is_midway
            && is_of_current
            && self.next.is_none()
        {
            self.setback = Some(format!("it refused the {}: {}", kind.name(), refusal.reason));
            self.next = self.complete.clone();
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
            if self.client.is_envoy && one.kind.is_root() {
                self.expected.at_least_one(one.kind, None, Some(now + PATIENCE_ON_RESUMING));
            }
        }
    }

    /// The responses that are due. This must follow every other call, and come again at the deadline.
    pub fn advance(&mut self, now: Instant) -> Vec<Response> {
        self.expected.give_up(now);
        let mut responses = Vec::new();
        loop {
            self.is_settled = self.current.is_some() && self.send(&mut responses, now);
            if self.is_settled {
                self.complete.clone_from(&self.current);
            }
            let has_dropped = self.is_settled && self.prune(now);
            let is_stuck =
                self.is_stalled(now) || self.subscriptions.iter().any(|one| one.refusal.is_some());
            if let Some(next) = self.next.take_if(|_| self.is_settled || is_stuck) {
                let old = self.current.replace(next.clone()).unwrap_or_default();
                self.nonce_before = self.last_nonce;
                self.gather(&old, &next);
            } else if has_dropped {
                self.update_offer();
            } else {
                return responses;
            }
        }
    }

    pub fn deadline(&self, now: Instant) -> Option<Instant> {
        let has_more =
            self.next.is_some() || self.subscriptions.iter().any(|one| one.due().is_some());
        let stall = self.stalls_at().filter(|&time| has_more && time > now);
        let lingering = self.leftovers.deadline.filter(|_| self.is_settled);
        [self.expected.deadline(), stall, lingering].into_iter().flatten().min()
    }

    fn stalls_at(&self) -> Option<Instant> {
        let pending = self.subscriptions.iter().filter_map(|one| one.pending.as_ref());
        Some(pending.map(|pending| pending.since).min().or(self.last_sent)? + STALL)
    }

    fn is_stalled(&self, now: Instant) -> bool {
        self.stalls_at().is_none_or(|time| now >= time)
    }

    /// The kind for which a change has long been waiting.
    pub fn stalled_on(&self, now: Instant) -> Option<Kind> {
        let pending =
            self.subscriptions.iter().filter(|one| one.pending.is_some()).map(|one| one.kind);
        pending.chain(self.expected.earliest_kind()).min().filter(|_| self.is_stalled(now))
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
        let is_envoy = self.client.is_envoy;
        let is_stalled =
            self.is_stalled(now) && self.subscriptions.iter().any(|one| one.pending.is_some());
        // An Envoy that gets no listeners says that it is ready all the same, and refuses every connection.
        let is_starting = is_envoy && self.complete.is_none() && !self.is_resuming;
        let (mut holds_earlier_kinds, mut has_answered_earlier_kinds) = (true, true);
        for kind in Kind::ALL {
            if is_envoy && is_stalled && kind == Kind::Clusters {
                self.subscriptions
                    .iter_mut()
                    .filter(|one| one.kind == kind)
                    .for_each(|one| one.supersede(&self.offered[kind]));
            }
            self.aim(kind, now);
            let awaits_earlier_kind = self.expected.earliest_kind().is_some_and(|it| it < kind);
            let (mut is_settled, mut has_answered) = (true, true);
            for position in 0..self.subscriptions.len() {
                let subscription = &mut self.subscriptions[position];
                if subscription.kind != kind {
                    continue;
                }
                let is_first =
                    is_starting && has_answered_earlier_kinds && subscription.held.is_empty();
                let may_send = match kind {
                    Kind::Clusters | Kind::Secrets => true,
                    // One cluster that is slow to warm must not leave the others with dead endpoints.
                    Kind::Endpoints => holds_earlier_kinds || subscription.is_urgent || is_stalled,
                    Kind::Listeners | Kind::Routes => {
                        (holds_earlier_kinds || is_first) && !awaits_earlier_kind
                    }
                };
                let response = may_send
                    .then(|| subscription.respond(self.last_nonce + 1, is_envoy, now))
                    .flatten();
                is_settled &= subscription.is_settled();
                has_answered &= subscription.pending.is_none();
                if let Some(response) = response {
                    (self.last_nonce, self.last_sent) = (response.nonce, Some(now));
                    self.prepare_warming(position, now);
                    responses.push(response);
                }
            }
            holds_earlier_kinds &= is_settled;
            has_answered_earlier_kinds &= has_answered;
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
}
