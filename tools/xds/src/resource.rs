//! Resources as they go on the wire, each with its version and the names of those that it needs.

use std::fmt;
use std::ops::{Index, IndexMut};
use std::sync::{Arc, OnceLock};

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
pub struct Version(u128);

impl Version {
    pub fn of(content: &[u8]) -> Version {
        let hash = blake3::hash(content);
        Version(u128::from_be_bytes(*hash.as_bytes().first_chunk().expect("a hash is longer")))
    }

    /// Gives `None` for another server's.
    pub fn parse(text: &str) -> Option<Version> {
        u128::from_str_radix(text, 16).ok().map(Version)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:032x}", self.0)
    }
}

pub type Name = Arc<str>;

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
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub kind: Kind,
    pub name: Name,
    pub source: Source,
}

#[derive(Default)]
pub struct Resource {
    pub name: Name,
    pub version: Version,
    /// Empty if a proxy holds this from an earlier stream, and only its name and version are known.
    pub body: Box<[u8]>,
    /// Sorted.
    pub uses: Box<[Use]>,
    /// The values of its sensitive fields.
    pub secrets: Box<[Box<[u8]>]>,
}

impl Resource {
    /// One that was encoded earlier, and whose uses are therefore not known.
    pub fn stored(name: Name, body: Box<[u8]>) -> Resource {
        Resource { name, version: Version::of(&body), body, ..Resource::default() }
    }
}

/// Resources of one kind, in order of name. A clone is cheap.
#[derive(Clone, Default)]
pub struct Set(Arc<(Vec<Arc<Resource>>, OnceLock<Version>)>);

impl Set {
    pub fn items(&self) -> &[Arc<Resource>] {
        &self.0.0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Resource>> {
        self.items().iter()
    }

    pub fn is_empty(&self) -> bool {
        self.items().is_empty()
    }

    /// Whether one is a clone of the other.
    pub fn is(&self, other: &Set) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn get(&self, name: &str) -> Option<&Arc<Resource>> {
        let position = self.items().binary_search_by(|item| (*item.name).cmp(name));
        position.ok().map(|position| &self.items()[position])
    }

    pub fn version(&self) -> Version {
        *self.0.1.get_or_init(|| {
            let versions: Vec<_> = self.iter().map(|item| item.version.0.to_be_bytes()).collect();
            Version::of(versions.as_flattened())
        })
    }

    pub fn filter(&self, keep: impl Fn(&Resource) -> bool) -> Set {
        match self.iter().all(|item| keep(item)) {
            true => self.clone(),
            false => self.iter().filter(|item| keep(item)).cloned().collect(),
        }
    }

    /// Adds those of `other` whose names this set lacks.
    pub fn union(&self, other: &Set) -> Set {
        match other.iter().all(|item| self.get(&item.name).is_some()) {
            true => self.clone(),
            false => self.iter().chain(other.iter()).cloned().collect(),
        }
    }

    /// The resources of this set that `other` lacks, or has in another version.
    pub fn beyond<'a>(&'a self, other: &'a Set) -> impl Iterator<Item = &'a Arc<Resource>> {
        let mut theirs = other.iter().peekable();
        self.iter().filter(move |ours| {
            if theirs.next_if(|next| Arc::ptr_eq(next, ours)).is_some() {
                return false;
            }
            while theirs.next_if(|next| next.name < ours.name).is_some() {}
            theirs
                .next_if(|next| next.name == ours.name)
                .is_none_or(|it| it.version != ours.version)
        })
    }
}

/// Of two with one name, the first is kept.
impl FromIterator<Arc<Resource>> for Set {
    fn from_iter<I: IntoIterator<Item = Arc<Resource>>>(items: I) -> Set {
        let mut items = Vec::from_iter(items);
        items.sort_by(|a, b| a.name.cmp(&b.name));
        items.dedup_by(|a, b| a.name == b.name);
        Set(Arc::new((items, OnceLock::new())))
    }
}

/// All that a program gives one node.
pub type Configuration = PerKind<Set>;
