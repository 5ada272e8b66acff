//! A simulated proxy, which asks for what its resources name, and panics if a route ever leads nowhere.

use std::collections::BTreeSet;

use envoy_types::pb::envoy::config::route::v3::RouteConfiguration;
use envoy_types::pb::envoy::config::route::v3::route::Action;
use envoy_types::pb::envoy::config::route::v3::route_action::ClusterSpecifier;
use prost::Message;

use super::client::{CLUSTERS, ENDPOINTS, LISTENERS, ROUTES, Stream, Type};

/// Each cluster has endpoints of its own name, and each listener routes of its own name.
pub struct Proxy {
    pub stream: Stream,
    /// The clusters that its routes lead to.
    pub destinations: Vec<String>,
}

impl Proxy {
    pub fn start(mut stream: Stream) -> Proxy {
        stream.subscribe_to_all(CLUSTERS);
        stream.subscribe_to_all(LISTENERS);
        Proxy { stream, destinations: Vec::new() }
    }

    /// Takes in the next response. `acknowledge` must follow.
    pub fn take(&mut self, update: super::client::Update) -> Type {
        let kind = update.kind;
        self.stream.apply(update);
        if kind == ROUTES {
            self.destinations =
                self.stream.held(ROUTES).flat_map(|(_, it)| destinations(&it.body)).collect();
        }
        for kind in [CLUSTERS, ENDPOINTS] {
            let lacks = |name: &&String| !self.stream.memory[kind].held.contains_key(*name);
            assert_eq!(self.destinations.iter().find(lacks), None, "a route lacks its {kind}");
        }
        kind
    }

    /// The acknowledgement comes first, which is the harder order for a server.
    pub fn acknowledge(&mut self, kind: Type) {
        self.stream.acknowledge(kind);
        let named = match kind {
            CLUSTERS => ENDPOINTS,
            LISTENERS => ROUTES,
            _ => return,
        };
        let memory = &self.stream.memory;
        if memory.get(named).is_none_or(|old| !old.names.iter().eq(memory[kind].held.keys())) {
            let names: BTreeSet<_> = memory[kind].held.keys().cloned().collect();
            self.stream.subscribe(named, names);
        }
    }

    pub async fn step(&mut self) -> Type {
        let update = self.stream.next().await;
        let kind = self.take(update);
        self.acknowledge(kind);
        kind
    }
}

fn destinations(body: &[u8]) -> impl Iterator<Item = String> + use<> {
    let hosts = RouteConfiguration::decode(body).unwrap().virtual_hosts;
    hosts.into_iter().flat_map(|host| host.routes).filter_map(|route| match route.action? {
        Action::Route(action) => match action.cluster_specifier? {
            ClusterSpecifier::Cluster(name) => Some(name),
            _ => None,
        },
        _ => None,
    })
}
