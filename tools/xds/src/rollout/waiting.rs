//! What a rollout waits for: the resources that a proxy is about to need, and the end of its use of old ones.

use std::time::{Duration, Instant};

use super::subscription::Learnt;
use super::{Proxy, Subscription};
use crate::resource::{Kind, Resource, Source, Use};

/// How long a proxy gets to ask for a resource that one of its own names.
pub const PATIENCE: Duration = Duration::from_secs(5);
/// The same, for a client that has no route to lose and may want only some kinds.
const PATIENCE_AT_FIRST: Duration = Duration::from_millis(250);
/// The same after a lost connection. Envoy waits up to 30 s before it opens a stream again.
pub const PATIENCE_ON_RESUMING: Duration = Duration::from_secs(35);
/// For Envoy's requests that have matched a route, and for the other kinds of a client that reconnects.
pub const GRACE: Duration = Duration::from_secs(2);

impl Proxy {
    /// The kinds of an Envoy that reconnects come back one by one.
    pub(super) fn resume_envoy(&mut self, resumed: usize, now: Instant) {
        let lacks = |root: Kind| !self.subscriptions.iter().any(|one| one.kind == root);
        for root in [Kind::Clusters, Kind::Listeners] {
            if lacks(root) && !self.offered[root].is_empty() {
                let is_certain =
                    root == Kind::Clusters && self.subscriptions[resumed].is_aggregated;
                self.expected.at_least_one(
                    root,
                    None,
                    (!is_certain).then(|| now + PATIENCE_ON_RESUMING),
                );
            }
        }
        // Clusters may be warming: some that have just been sent, or else any, since Envoy says nothing
        // of clusters while one is.
        let is_sent = |one: &Subscription| one.kind == Kind::Clusters && one.pending.is_some();
        let may_be_warming = lacks(Kind::Clusters) || self.subscriptions.iter().any(is_sent);
        let subscription = &mut self.subscriptions[resumed];
        let is_for_clusters = matches!(subscription.kind, Kind::Endpoints | Kind::Secrets);
        if subscription.is_aggregated && may_be_warming && is_for_clusters {
            let held = subscription.held.clone();
            held.iter().for_each(|resource| subscription.owe(resource.name(), true));
        }
    }

    /// A cluster or a listener that has just been sent is warm only once what it names follows it.
    pub(super) fn prepare_warming(&mut self, sender: usize, now: Instant) {
        let (is_envoy, is_aggregated) =
            (self.client.is_envoy, self.subscriptions[sender].is_aggregated);
        let sent: Vec<_> = self.subscriptions[sender].unanswered().cloned().collect();
        for used in sent.iter().flat_map(Resource::uses) {
            if !self.is_asked_of_us(used) {
                continue;
            }
            let is_apart =
                used.source == Source::OwnStream || (used.source == Source::Same && !is_aggregated);
            if is_envoy && is_apart && used.kind == Kind::Endpoints {
                // Each cluster opens a stream of its own, even for a name that another has.
                self.expected.one_more(used.kind, used.name.into(), now + PATIENCE);
                continue;
            }
            let of_kind = self.subscriptions.iter_mut().filter(|one| one.kind == used.kind);
            of_kind.for_each(|one| one.owe(used.name, is_envoy && is_aggregated));
        }
    }

    fn is_asked_of_us(&self, used: Use) -> bool {
        used.source != Source::Elsewhere && self.offered[used.kind].get(used.name).is_some()
    }

    pub(super) fn learn(&mut self, kind: Kind, learnt: Learnt, patience: Duration, now: Instant) {
        for used in learnt.gained.iter().flat_map(Resource::uses) {
            let covers =
                |one: &Subscription| one.kind == used.kind && one.interest.covers(used.name);
            if !self.subscriptions.iter().any(covers) && self.is_asked_of_us(used) {
                let has_routes =
                    |one: &Subscription| one.kind >= Kind::Listeners && !one.held.is_empty();
                let is_bare = !self.client.is_envoy && !self.subscriptions.iter().any(has_routes);
                let until = now + if is_bare { PATIENCE_AT_FIRST } else { patience };
                self.expected.at_least_one(used.kind, Some(used.name.into()), Some(until));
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

    pub(super) fn prune(&mut self, now: Instant) -> bool {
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
