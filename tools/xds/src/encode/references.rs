//! Noting which resources the one being written needs, and checking that they exist.

use std::borrow::Cow;

use jitsonnet_runtime::closest_name;
use jitsonnet_runtime::json::quoted;
use rustc_hash::FxHashMap;

use super::fault::{Encoded, Stop};
use super::roles::Role;
use crate::resource::{Kind, PerKind, Source, Use};

/// The position of each resource of the result in its array.
pub type Positions<'a> = PerKind<FxHashMap<&'a str, usize>>;

pub struct References<'a> {
    positions: Positions<'a>,
    static_clusters: &'a [String],
    /// The name of the resource being written.
    owner: &'a str,
    uses: Vec<(Kind, Cow<'a, str>, Source)>,
    /// The parts of the reference being written. None holds another.
    name: Option<String>,
    source: Source,
}

impl<'a> References<'a> {
    pub fn new(positions: Positions<'a>, static_clusters: &'a [String]) -> References<'a> {
        let (uses, source) = (Vec::new(), Source::Elsewhere);
        References { positions, static_clusters, owner: "", uses, name: None, source }
    }

    pub fn start(&mut self, owner: &'a str) {
        self.owner = owner;
        self.uses.clear();
    }

    pub fn finish(&mut self) -> impl Iterator<Item = Use<'_>> {
        self.uses.sort_unstable();
        self.uses.dedup();
        self.uses.iter().map(|(kind, name, source)| Use { kind: *kind, name, source: *source })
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
        let (given, source) = (self.name.take(), self.source);
        let name =
            given.as_deref().unwrap_or(if kind == Kind::Endpoints { self.owner } else { "" });
        match source {
            Source::Elsewhere => Ok(()),
            Source::OwnStream => self.add(kind, name, source, false),
            Source::Aggregated | Source::Same => self.add(kind, name, source, true),
        }
    }

    fn add(&mut self, kind: Kind, name: &str, source: Source, must_exist: bool) -> Encoded {
        let is_static =
            || kind == Kind::Clusters && self.static_clusters.iter().any(|it| it == name);
        let name = match self.positions[kind].get_key_value(name) {
            Some((&name, _)) => name.into(),
            None if must_exist && !is_static() => return Err(self.missing(kind, name)),
            None => name.to_owned().into(),
        };
        self.uses.push((kind, name, source));
        Ok(())
    }

    #[cold]
    fn missing(&self, kind: Kind, name: &str) -> Stop {
        let advice = "if the proxy's bootstrap has it, name it with --static-cluster";
        let help = closest_name(name, self.positions[kind].keys().copied())
            .or((kind == Kind::Clusters).then(|| advice.to_owned()));
        Stop::at_value(format!("there is no {} among the {}", quoted(name), kind.name()), help)
    }
}
