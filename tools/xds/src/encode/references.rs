//! Noting which resources the one being written needs, and checking that they exist.

use jitsonnet_runtime::closest_name;
use jitsonnet_runtime::json::quoted;
use rustc_hash::FxHashMap;

use super::fault::{Encoded, Stop};
use super::roles::Role;
use crate::resource::{Kind, Name, PerKind, Source, Use};

pub struct References<'a> {
    /// The position of each resource of the result in its array.
    pub positions: PerKind<FxHashMap<Name, usize>>,
    static_clusters: &'a [String],
    /// The name of the resource being written.
    owner: Name,
    uses: Vec<Use>,
    /// The parts of the reference being written. None holds another.
    name: Option<Name>,
    source: Source,
}

impl<'a> References<'a> {
    pub fn new(static_clusters: &'a [String]) -> References<'a> {
        References {
            positions: PerKind::default(),
            static_clusters,
            owner: Name::default(),
            uses: Vec::new(),
            name: None,
            source: Source::Elsewhere,
        }
    }

    pub fn start(&mut self, owner: Name) {
        self.owner = owner;
        self.uses.clear();
    }

    pub fn finish(&mut self) -> Box<[Use]> {
        self.uses.sort_unstable();
        self.uses.dedup();
        self.uses.drain(..).collect()
    }

    pub fn open(&mut self) {
        (self.name, self.source) = (None, Source::Elsewhere);
    }

    pub fn note_source(&mut self, source: Source) {
        self.source = source;
    }

    pub fn note_name(&mut self, role: Role, name: &str) -> Encoded {
        match role {
            _ if name.is_empty() => Ok(()),
            Role::Destination => self.add(Kind::Clusters, name, Source::Elsewhere, true),
            Role::Service => self.add(Kind::Clusters, name, Source::Elsewhere, false),
            Role::ReferenceName | Role::ReferenceSource(_) => {
                self.name = Some(name.into());
                Ok(())
            }
        }
    }

    pub fn close(&mut self, kind: Kind) -> Encoded {
        let default = (kind == Kind::Endpoints).then(|| self.owner.clone());
        let (name, source) = (self.name.take().or(default).unwrap_or_default(), self.source);
        match source {
            Source::Elsewhere => Ok(()),
            Source::OwnStream => self.add(kind, &name, source, false),
            Source::Aggregated | Source::Same => self.add(kind, &name, source, true),
        }
    }

    fn add(&mut self, kind: Kind, name: &str, source: Source, must_exist: bool) -> Encoded {
        let is_static =
            || kind == Kind::Clusters && self.static_clusters.iter().any(|it| it == name);
        let name = match self.positions[kind].get_key_value(name) {
            Some((name, _)) => name.clone(),
            None if must_exist && !is_static() => return Err(self.missing(kind, name)),
            None => name.into(),
        };
        self.uses.push(Use { kind, name, source });
        Ok(())
    }

    #[cold]
    fn missing(&self, kind: Kind, name: &str) -> Stop {
        let mut known: Vec<_> = self.positions[kind].keys().map(|known| &**known).collect();
        known.sort_unstable();
        let advice = "if the proxy's bootstrap has it, name it with --static-cluster";
        let help =
            closest_name(name, known).or((kind == Kind::Clusters).then(|| advice.to_owned()));
        Stop::at_value(format!("there is no {} among the {}", quoted(name), kind.name()), help)
    }
}
