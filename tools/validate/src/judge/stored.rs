//! The views of what the cluster holds, which many objects share.

use std::cell::RefCell;

use bumpalo::Bump;
use jitsonnet_cel::Value;
use jitsonnet_objects::{Creation, Json, Kind};
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::cluster::{Scope, Stored};

/// Every cluster has these. Unless they are given, they are taken to be as the server makes them.
const FIRST_NAMESPACES: [&str; 4] = ["default", "kube-node-lease", "kube-public", "kube-system"];

#[derive(Clone, Copy)]
pub struct Namespace<'a> {
    pub value: Value<'a>,
    /// Otherwise `value` has only the name.
    pub is_known: bool,
}

pub struct Views<'l> {
    scope: &'l Scope<'l>,
    arena: &'l Bump,
    parameters: RefCell<FxHashMap<*const Stored, Value<'l>>>,
    namespaces: RefCell<FxHashMap<&'l str, Namespace<'l>>>,
}

impl<'l> Views<'l> {
    pub fn new(scope: &'l Scope<'l>, arena: &'l Bump) -> Views<'l> {
        Views { scope, arena, parameters: RefCell::default(), namespaces: RefCell::default() }
    }

    fn creation(&self, kind: &'l Kind, json: Json<'l>) -> Creation<'l> {
        let Scope { catalog, cluster, .. } = self.scope;
        Creation { catalog, kind, json, namespace: &cluster.namespace, arena: self.arena }
    }

    pub fn parameter(&self, stored: &'l Stored) -> Value<'l> {
        let view = || self.creation(&stored.kind, stored.json.root()).stored();
        *self.parameters.borrow_mut().entry(stored).or_insert_with(view)
    }

    pub fn namespace(&self, name: &str) -> Namespace<'l> {
        if let Some(&known) = self.namespaces.borrow().get(name) {
            return known;
        }
        let given = self.scope.namespace(name);
        let json = given.unwrap_or_else(|| {
            Json::trusted(self.arena.alloc_str(&json!({"metadata": {"name": name}}).to_string()))
        });
        let value = match self.scope.catalog.find("v1", "Namespace") {
            Some(kind) => self.creation(kind, json).stored(),
            None => self.scope.catalog.plain(json.source(), self.arena),
        };
        let namespace =
            Namespace { value, is_known: given.is_some() || FIRST_NAMESPACES.contains(&name) };
        self.namespaces.borrow_mut().insert(self.arena.alloc_str(name), namespace);
        namespace
    }
}
