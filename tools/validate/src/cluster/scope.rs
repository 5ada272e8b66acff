//! A cluster with the definitions and the namespaces that come with the objects to be judged.

use std::borrow::Cow;
use std::sync::LazyLock;

use jitsonnet_objects::{Catalog, Json};
use memchr::memmem::Finder;
use rustc_hash::FxHashMap;

use super::{Cluster, Namespaces, copy_of, is_definition, is_of_kind};
use crate::input::Source;

pub struct Scope<'c> {
    pub(crate) cluster: &'c Cluster,
    pub(crate) catalog: Cow<'c, Catalog>,
    /// The latest `spec` of each name. An input for many clusters repeats them, which must not add up.
    definitions: FxHashMap<String, String>,
    namespaces: Namespaces,
    /// Otherwise none is kept, however many the input has.
    needs_namespaces: bool,
}

/// A quick test of JSON text, which spares reading most of it twice.
pub fn may_add_to_scope(text: &[u8]) -> bool {
    static KINDS: LazyLock<[Finder; 2]> =
        LazyLock::new(|| ["\"CustomResourceDefinition\"", "\"Namespace\""].map(Finder::new));
    KINDS.iter().any(|kind| kind.find(text).is_some())
}

impl<'c> Scope<'c> {
    pub fn new(cluster: &'c Cluster) -> Scope<'c> {
        Scope {
            cluster,
            catalog: Cow::Borrowed(&cluster.catalog),
            definitions: FxHashMap::default(),
            namespaces: Namespaces::default(),
            needs_namespaces: cluster.policies.iter().any(|one| one.policy.looks_at_namespaces()),
        }
    }

    pub fn add(&mut self, source: &Source) {
        for object in source.objects.iter().map(|found| source.json_of(found)) {
            if is_definition(object) {
                self.define(object);
            } else if self.needs_namespaces
                && is_of_kind(object, "v1", "Namespace")
                && let Some(name) = object.metadata_text("name")
            {
                self.namespaces.insert(name.into_owned(), copy_of(object));
            }
        }
    }

    /// Its faults are reported when it is judged.
    fn define(&mut self, definition: Json) {
        let name = definition.metadata_text("name").unwrap_or_default().into_owned();
        let spec = definition.get("spec").map_or("", Json::source);
        if self.definitions.insert(name, spec.to_owned()).is_none_or(|earlier| earlier != spec) {
            self.catalog.to_mut().add_definition(definition);
        }
    }

    /// The cluster's own comes first, since it has the labels that others have put on it.
    pub(crate) fn namespace(&self, name: &str) -> Option<Json<'_>> {
        let found = self.cluster.namespaces.get(name).or_else(|| self.namespaces.get(name));
        found.map(|json| json.root())
    }
}
