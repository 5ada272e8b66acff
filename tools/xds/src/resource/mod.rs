//! Resources as they go on the wire, each with its version and the names of those that it needs.

mod block;
mod set;

use std::fmt;
use std::ops::{Index, IndexMut};

pub use block::{Builder, Resource};
pub use set::Set;

/// In the order in which a change is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Clusters,
    Endpoints,
    Secrets,
    Listeners,
    Routes,
}

impl Kind {
    pub const ALL: [Kind; 5] =
        [Kind::Clusters, Kind::Endpoints, Kind::Secrets, Kind::Listeners, Kind::Routes];

    /// The field of a program's result.
    pub fn name(self) -> &'static str {
        ["clusters", "endpoints", "secrets", "listeners", "routes"][self as usize]
    }

    pub fn type_url(self) -> &'static str {
        [
            "type.googleapis.com/envoy.config.cluster.v3.Cluster",
            "type.googleapis.com/envoy.config.endpoint.v3.ClusterLoadAssignment",
            "type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret",
            "type.googleapis.com/envoy.config.listener.v3.Listener",
            "type.googleapis.com/envoy.config.route.v3.RouteConfiguration",
        ][self as usize]
    }

    /// A proxy asks for these of its own accord, and one that a full response leaves out is deleted. It
    /// learns the names of the other kinds from them.
    pub fn is_root(self) -> bool {
        matches!(self, Kind::Clusters | Kind::Listeners)
    }
}

#[derive(Clone, Default)]
pub struct PerKind<T>([T; Kind::ALL.len()]);

impl<T> PerKind<T> {
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> PerKind<U> {
        PerKind(self.0.map(change))
    }
}

impl<T> Index<Kind> for PerKind<T> {
    type Output = T;

    fn index(&self, kind: Kind) -> &T {
        &self.0[kind as usize]
    }
}

impl<T> IndexMut<Kind> for PerKind<T> {
    fn index_mut(&mut self, kind: Kind) -> &mut T {
        &mut self.0[kind as usize]
    }
}

/// A hash of content, and so the same on every server.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Version([u8; 16]);

impl Version {
    pub fn of(content: &[u8]) -> Version {
        Version(*blake3::hash(content).as_bytes().first_chunk().expect("a hash is longer"))
    }

    pub fn digits(self) -> [u8; 32] {
        std::array::from_fn(|at| {
            b"0123456789abcdef"[usize::from(self.0[at / 2] >> (4 - at % 2 * 4) & 15)]
        })
    }

    /// Gives `None` for another server's.
    pub fn parse(text: &str) -> Option<Version> {
        u128::from_str_radix(text, 16).ok().map(|number| Version(number.to_be_bytes()))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(str::from_utf8(&self.digits()).expect("digits are text"))
    }
}

pub type Name = Box<str>;
/// Identifies a resource.
pub type Key = (Kind, Name);

/// Where a proxy is told to ask for a resource.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Aggregated,
    /// A stream for that kind alone, which may lead to another server.
    OwnStream,
    /// Wherever the resource that names it came from.
    Same,
    /// A file or the bootstrap. A cluster has no source either, since it is just named.
    Elsewhere,
}

/// One resource's need of another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use<'a> {
    pub kind: Kind,
    pub name: &'a str,
    pub source: Source,
}

impl Use<'_> {
    pub fn key(self) -> Key {
        (self.kind, self.name.into())
    }
}

/// All that a program gives one node.
pub type Configuration = PerKind<Set>;
