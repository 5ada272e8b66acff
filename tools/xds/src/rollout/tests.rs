//! Random edits, delays, refusals and restarts, against a model of Envoy and with a clock of our own.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use super::waiting::GRACE;
use super::*;
use crate::resource::{Builder, Name, PerKind, Resource, Set, Source, Use, Version};

type Held = BTreeMap<Name, Resource>;

fn resource(name: &str, content: &str, uses: &[(Kind, &str)]) -> Resource {
    let source = |kind| if kind == Kind::Clusters { Source::Elsewhere } else { Source::Aggregated };
    let (body, mut set) = (format!("{name} {content} {uses:?}").into_bytes(), Builder::default());
    let uses = uses.iter().map(|&(kind, name)| Use { kind, name, source: source(kind) });
    set.add(name, Version::of(&body), &body, uses, &[]);
    set.finish().items()[0].clone()
}

/// As a server knows them from an earlier stream.
fn without_uses<'a>(resources: impl Iterator<Item = &'a Resource>, has_bodies: bool) -> Earlier {
    let mut set = Builder::default();
    resources.for_each(|it| {
        set.add(it.name(), it.version, if has_bodies { it.body() } else { &[] }, [], &[])
    });
    Earlier::Known(set.finish())
}

/// Names come from a small stock, so that old ones return.
fn configuration(random: &mut fastrand::Rng, may_be_bad: bool) -> Configuration {
    let mut all = Configuration::default();
    let names = [0, 1].map(|side| format!("cluster-{side}-{}", random.u8(..4)));
    let content = |random: &mut fastrand::Rng| match random.u8(..16) {
        0 if may_be_bad => "bad".to_owned(),
        number => (number % 2).to_string(),
    };
    let (mut clusters, mut endpoints) = (Vec::new(), Vec::new());
    for name in &names {
        let service = if random.bool() { name } else { "shared" };
        clusters.push(resource(name, &content(random), &[(Kind::Endpoints, service)]));
        endpoints.push(resource(service, &random.u8(..2).to_string(), &[]));
    }
    (all[Kind::Clusters], all[Kind::Endpoints]) =
        (Set::from_iter(clusters), Set::from_iter(endpoints));
    let route = format!("route-{}", random.u8(..3));
    all[Kind::Routes] =
        Set::from_iter([resource(&route, &content(random), &[(Kind::Clusters, &names[0])])]);
    all[Kind::Listeners] = Set::from_iter([
        resource("dynamic", &content(random), &[(Kind::Routes, &route)]),
        resource("inline", "", &[(Kind::Clusters, &names[1])]),
    ]);
    all
}

#[derive(Default)]
struct Envoy {
    is_incremental: bool,
    active: PerKind<Held>,
    warming: PerKind<Held>,
    names: PerKind<BTreeSet<String>>,
    versions: PerKind<Option<Version>>,
    nonces: PerKind<Option<u64>>,
    /// Its request for clusters, which waits until none is warming.
    withheld: Option<Request>,
    requests: VecDeque<Request>,
}

impl Envoy {
    fn request(&self, kind: Kind, old: &BTreeSet<String>, refusal: Option<String>) -> Request {
        let new = &self.names[kind];
        let names = match self.is_incremental {
            true => Names::Changes {
                added: new.difference(old).cloned().collect(),
                dropped: old.difference(new).cloned().collect(),
            },
            false => Names::All(new.iter().cloned().collect()),
        };
        Request { kind, names, nonce: self.nonces[kind], refusal, earlier: Earlier::Nothing }
    }

    fn send(&mut self, request: Request) {
        match request.kind == Kind::Clusters && !self.warming[Kind::Clusters].is_empty() {
            true => self.withheld = Some(request),
            false => self.requests.push_back(request),
        }
    }

    fn connect(&mut self, store: &HashMap<Version, Set>) {
        (self.requests, self.nonces) = Default::default();
        for kind in Kind::ALL {
            if !kind.is_root() && self.names[kind].is_empty() {
                continue;
            }
            let held = self.warming[kind].values().chain(self.active[kind].values());
            let earlier = match self.versions[kind] {
                None => Earlier::Nothing,
                _ if self.is_incremental => without_uses(held, false),
                Some(version) => store
                    .get(&version)
                    .map_or(Earlier::Version(version), |set| without_uses(set.iter(), true)),
            };
            self.send(Request { earlier, ..self.request(kind, &BTreeSet::new(), None) });
        }
    }

    fn apply(&mut self, response: Response) {
        let Response { kind, resources, .. } = response;
        let is_bad = |resource: &Resource| resource.body().windows(3).any(|it| it == b"bad");
        let refusal = resources.iter().any(is_bad).then(|| "bad".to_owned());
        let is_gone = |name: &Name| match self.is_incremental {
            true => response.removed.contains(&name.to_string()),
            false => resources.iter().all(|resource| resource.name() != &**name),
        };
        if kind.is_root() {
            self.active[kind].retain(|name, _| !is_gone(name));
            self.warming[kind].retain(|name, _| !is_gone(name));
        }
        for resource in resources.iter().filter(|resource| !is_bad(resource)) {
            let name = Name::from(resource.name());
            let held = self.warming[kind].get(&name).or(self.active[kind].get(&name));
            if kind.is_root() && held.is_none_or(|held| held.version != resource.version) {
                self.warming[kind].insert(name, resource.clone());
            } else if self.names[kind].contains(&*name) {
                self.active[kind].insert(name, resource.clone());
            }
        }
        // A listener can do with routes that it has, and a cluster needs its endpoints sent anew.
        let is_answered = |used: Use| match used.kind {
            Kind::Endpoints => {
                let is_sent = resources.iter().any(|resource| resource.name() == used.name);
                kind == used.kind && (is_sent || response.removed.contains(&used.name.to_string()))
            }
            _ => used.kind == Kind::Clusters || self.active[used.kind].contains_key(used.name),
        };
        let warm = [Kind::Clusters, Kind::Listeners].map(|root| {
            let warm = self.warming[root].extract_if(.., |_, it| it.uses().all(is_answered));
            (root, warm.collect::<Held>())
        });
        warm.into_iter().for_each(|(root, warm)| self.active[root].extend(warm));
        self.subscribe(Kind::Clusters, Kind::Endpoints);
        self.subscribe(Kind::Listeners, Kind::Routes);
        self.nonces[kind] = Some(response.nonce);
        if refusal.is_none() {
            self.versions[kind] = Some(response.version);
        }
        self.send(self.request(kind, &self.names[kind], refusal));
        self.withheld.take().into_iter().for_each(|request| self.send(request));
    }

    fn subscribe(&mut self, root: Kind, kind: Kind) {
        let uses =
            self.active[root].values().chain(self.warming[root].values()).flat_map(Resource::uses);
        let names =
            uses.filter(|used| used.kind == kind).map(|used| used.name.to_string()).collect();
        let old = std::mem::replace(&mut self.names[kind], names);
        self.active[kind].retain(|name, _| self.names[kind].contains(&**name));
        if old != self.names[kind] {
            self.send(Request { nonce: None, ..self.request(kind, &old, None) });
        }
    }

    /// A cluster that a route leads to, and that cannot take a request.
    fn dead_end(&self) -> Option<&str> {
        let routes =
            self.active[Kind::Routes].values().chain(self.active[Kind::Listeners].values());
        let has_endpoints = |cluster: &Resource| {
            self.active[Kind::Endpoints].contains_key(cluster.uses().next().unwrap().name)
        };
        (routes.flat_map(Resource::uses).filter(|used| used.kind == Kind::Clusters))
            .map(|used| used.name)
            .find(|name| !self.active[Kind::Clusters].get(*name).is_some_and(has_endpoints))
    }

    fn holds(&self, configuration: &Configuration, kind: Kind) -> bool {
        Set::from_iter(self.active[kind].values().cloned()).version()
            == configuration[kind].version()
    }
}

struct World {
    seed: u64,
    random: fastrand::Rng,
    now: Instant,
    proxy: Proxy,
    envoy: Envoy,
    latest: Arc<Configuration>,
    store: HashMap<Version, Set>,
    responses: VecDeque<Response>,
}

const ENVOY: Client = Client { is_envoy: true, drain_time: Duration::from_secs(600) };

impl World {
    fn new(seed: u64) -> World {
        let mut random = fastrand::Rng::with_seed(seed);
        let envoy = Envoy { is_incremental: random.bool(), ..Envoy::default() };
        let latest = configuration(&mut random, false).into();
        let (store, responses) = Default::default();
        let mut world = World {
            seed,
            random,
            now: Instant::now(),
            proxy: Proxy::new(ENVOY),
            envoy,
            latest,
            store,
            responses,
        };
        world.restart();
        world.run_until_quiet();
        world
    }

    fn advance(&mut self) {
        self.responses.extend(self.proxy.advance(self.now));
        let clusters =
            self.proxy.subscription(1, Kind::Clusters).and_then(|it| it.pending.as_ref());
        self.store.extend(clusters.map(|pending| (pending.set.version(), pending.set.clone())));
    }

    fn restart(&mut self) {
        (self.proxy, self.responses) = (Proxy::new(ENVOY), VecDeque::new());
        self.proxy.offer(self.latest.clone());
        self.envoy.connect(&self.store);
    }

    fn edit(&mut self, may_be_bad: bool) {
        self.latest = configuration(&mut self.random, may_be_bad).into();
        self.proxy.offer(self.latest.clone());
        self.advance();
    }

    /// Delivers one message, if there is one.
    fn deliver(&mut self) -> bool {
        if !self.responses.is_empty() && (self.envoy.requests.is_empty() || self.random.bool()) {
            self.envoy.apply(self.responses.pop_front().unwrap());
            assert_eq!(self.envoy.dead_end(), None, "with seed {}", self.seed);
        } else if let Some(request) = self.envoy.requests.pop_front() {
            self.proxy.receive(1, true, request, self.now);
            self.advance();
        } else {
            return false;
        }
        true
    }

    fn run_until_quiet(&mut self) {
        assert!(
            (0..200).any(|_| !self.deliver()),
            "messages go on for ever with seed {}",
            self.seed
        );
    }

    fn assert_holds(&self, kinds: &[Kind]) {
        for &kind in kinds {
            assert!(
                self.envoy.holds(&self.latest, kind),
                "{kind:?} differ with seed {}",
                self.seed
            );
        }
    }

    /// The routes must have moved with no timer's help, and the rest must go in time.
    fn assert_converges(&mut self) {
        self.run_until_quiet();
        self.assert_holds(&[Kind::Listeners, Kind::Routes]);
        while let Some(deadline) = self.proxy.deadline(self.now) {
            assert!(deadline > self.now, "with seed {}", self.seed);
            self.now = deadline;
            self.advance();
            self.run_until_quiet();
        }
        self.assert_holds(&Kind::ALL);
        assert!(
            self.proxy.is_settled() && self.proxy.leftovers.is_empty(),
            "with seed {}",
            self.seed
        );
    }

    fn churn(&mut self, may_be_bad: bool, restarts: bool) {
        for _ in 0..200 {
            match self.random.u8(..40) {
                0..5 => self.edit(may_be_bad),
                // The protocol has no way to end the warming of a cluster that the server does not know.
                5 if restarts && self.envoy.warming[Kind::Clusters].is_empty() => self.restart(),
                6 if self.envoy.requests.is_empty() => self.now += GRACE,
                _ => _ = self.deliver(),
            }
        }
        self.edit(false);
    }
}

fn try_seeds(may_be_bad: bool, restarts: bool) {
    for seed in 0..1000 {
        let mut world = World::new(seed);
        world.churn(may_be_bad, restarts);
        world.assert_converges();
    }
}

#[test]
fn no_route_loses_its_cluster_when_edits_outrun_the_proxy() {
    try_seeds(false, false);
}

#[test]
fn nor_when_the_proxy_refuses_parts_of_them() {
    try_seeds(true, false);
}

#[test]
fn nor_when_the_server_restarts_at_any_point() {
    try_seeds(false, true);
}

#[test]
fn a_proxy_that_answers_once_for_each_edit_still_moves_its_routes() {
    let mut world = World::new(0);
    let mut versions = BTreeSet::new();
    for _ in 0..400 {
        world.edit(false);
        world.deliver();
        versions.insert(world.envoy.versions[Kind::Routes].unwrap().to_string());
    }
    assert!(versions.len() > 5, "{versions:?}");
}

#[test]
fn nothing_adds_up_for_a_client_that_has_stopped_answering() {
    let mut world = World::new(0);
    world.proxy.client.is_envoy = false;
    for step in 0..100 {
        let mut next = Configuration::default();
        next[Kind::Clusters] = Set::from_iter([resource(&format!("new-{step}"), "", &[])]);
        world.proxy.offer(next.into());
        world.now += STALL;
        world.advance();
    }
    assert_eq!(world.proxy.offered[Kind::Clusters].items().len(), 3);
    assert_eq!(world.responses.len(), 1);
}

#[test]
fn the_clusters_of_a_replaced_listener_stay_while_it_drains() {
    let mut world = World::new(0);
    let old = world.latest[Kind::Listeners].get("inline").unwrap().uses().next().unwrap().key().1;
    let mut next = Configuration::default();
    next[Kind::Listeners] = Set::from_iter([resource("inline", "", &[])]);
    world.proxy.offer(next.into());
    for (passed, is_held) in [(0, true), (599, true), (1, false)] {
        world.now += Duration::from_secs(passed);
        world.advance();
        world.run_until_quiet();
        assert_eq!(world.envoy.active[Kind::Clusters].contains_key(&old), is_held);
    }
}

/// The latest configuration, with one more resource or another version of one.
fn with(world: &World, kind: Kind, added: Resource) -> Arc<Configuration> {
    let mut next = Configuration::clone(&world.latest);
    next[kind] = Set::from_iter([added]).union(&next[kind]);
    next.into()
}

#[test]
fn a_cluster_that_never_warms_holds_up_neither_endpoints_nor_the_edit_that_removes_it() {
    for seed in 0..10 {
        let mut world = World::new(seed);
        let good = world.latest.clone();
        world.latest =
            with(&world, Kind::Clusters, resource("cold", "", &[(Kind::Endpoints, "cold")]));
        world.proxy.offer(world.latest.clone());
        world.advance();
        world.envoy.apply(world.responses.pop_front().unwrap());
        // It asks another server, which is down.
        world.envoy.requests.clear();
        let name = good[Kind::Endpoints].items()[0].name();
        world.latest = with(&world, Kind::Endpoints, resource(name, "moved", &[]));
        world.proxy.offer(world.latest.clone());
        world.now = world.proxy.deadline(world.now).unwrap();
        assert_eq!(world.proxy.stalled_on(world.now), Some(Kind::Clusters));
        world.advance();
        world.envoy.apply(world.responses.pop_front().unwrap());
        world.assert_holds(&[Kind::Endpoints]);

        world.latest = good;
        world.proxy.offer(world.latest.clone());
        world.advance();
        world.assert_converges();
    }
}

#[test]
fn a_refusal_takes_envoy_back_to_what_it_last_held_in_full() {
    for seed in 0..10 {
        let mut world = World::new(seed);
        let mut renamed = Configuration::clone(&world.latest);
        renamed[Kind::Listeners] = Set::from_iter([resource("renamed", "bad", &[])]);
        world.proxy.offer(renamed.into());
        world.advance();
        world.run_until_quiet();
        world.assert_holds(&Kind::ALL);
        assert_eq!(world.proxy.setback.as_deref(), Some("it refused the listeners: bad"));
        assert!(!world.proxy.is_settled());
    }
}

#[test]
fn an_envoy_that_refuses_a_cluster_as_it_starts_still_gets_its_routes() {
    let mut world = World::new(0);
    world.latest = with(&world, Kind::Clusters, resource("unused", "bad", &[]));
    world.envoy = Envoy::default();
    world.restart();
    world.run_until_quiet();
    world.assert_holds(&[Kind::Listeners, Kind::Routes]);
}
