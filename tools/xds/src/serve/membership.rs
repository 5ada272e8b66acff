//! Which streams belong to one proxy, so that they are ordered together.
//!
//! Many proxies can have the same node. Streams that also share a connection are surely one proxy's, and
//! those that only share a host are taken to be, unless both ask for what a proxy asks for once.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use jitsonnet_launcher::process::lock;

use super::Server;
use super::session::{Outbox, Session};
use crate::node::Node;
use crate::resource::Kind;
use crate::rollout::{Client, StreamId};

#[derive(Default)]
pub struct Sessions {
    last_stream: StreamId,
    groups: HashMap<(Node, IpAddr), Vec<Group>>,
}

struct Group {
    session: Arc<Session>,
    streams: BTreeMap<StreamId, Origin>,
}

#[derive(Clone, Copy)]
pub struct Origin {
    pub address: SocketAddr,
    /// `None` for an aggregated stream.
    pub only: Option<Kind>,
}

/// One stream's share in a session, which ends with the last of them.
pub struct Membership {
    server: Arc<Server>,
    pub session: Arc<Session>,
    pub stream: StreamId,
    host: IpAddr,
}

impl Sessions {
    pub fn all(&self) -> Vec<Arc<Session>> {
        self.groups.values().flatten().map(|group| group.session.clone()).collect()
    }
}

impl Group {
    /// Higher is surer.
    fn fit(&self, new: Origin) -> Option<u8> {
        let others = || self.streams.values();
        let is_root = |origin: &Origin| origin.only.is_none_or(Kind::is_root);
        if is_root(&new) && others().any(|other| other.only == new.only) {
            return None;
        }
        if others().any(|other| other.address == new.address) {
            return Some(2);
        }
        // An aggregated stream usually has the clusters and the listeners.
        let clashes = |other: &Origin| {
            is_root(other) && is_root(&new) && other.only.is_none() != new.only.is_none()
        };
        (!others().any(clashes)).then_some(1)
    }
}

impl Membership {
    pub fn new(
        server: &Arc<Server>,
        node: Node,
        is_envoy: bool,
        origin: Origin,
        outbox: Outbox,
    ) -> Membership {
        let mut sessions = lock(&server.sessions);
        sessions.last_stream += 1;
        let (stream, host) = (sessions.last_stream, origin.address.ip());
        let groups = sessions.groups.entry((node.clone(), host)).or_default();
        let best = groups
            .iter()
            .enumerate()
            .filter_map(|(at, group)| Some((group.fit(origin)?, at)))
            .max();
        let position = best.map(|(_, position)| position).unwrap_or_else(|| {
            let client = Client { is_envoy, drain_time: server.settings.drain_time };
            let session = Session::start(server, node, origin.address, client);
            groups.push(Group { session, streams: BTreeMap::new() });
            groups.len() - 1
        });
        let Group { session, streams } = &mut groups[position];
        streams.insert(stream, origin);
        session.open(stream, outbox);
        Membership { server: server.clone(), session: session.clone(), stream, host }
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let key = (self.session.node.clone(), self.host);
        let mut sessions = lock(&self.server.sessions);
        let groups = sessions.groups.get_mut(&key).expect("a member has a group");
        groups.retain_mut(|group| {
            group.streams.remove(&self.stream).is_none() || !group.streams.is_empty()
        });
        if groups.is_empty() {
            sessions.groups.remove(&key);
        }
        drop(sessions);
        self.session.close(self.stream);
    }
}
