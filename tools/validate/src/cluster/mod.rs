//! What the cluster holds before any object is sent to it.

mod load;
mod parameters;
mod scope;

use std::path::PathBuf;

use jitsonnet_objects::{Catalog, Checked, Json};
pub use parameters::{Parameters, Stored};
use rustc_hash::FxHashMap;
pub use scope::{Scope, may_add_to_scope};

use crate::input::Input;
use crate::policy::Policy;

/// What the user has said of the cluster.
pub struct Description {
    /// Policies, bindings, parameters, namespaces and CRDs.
    pub contents: Vec<Input>,
    pub openapi: Vec<PathBuf>,
    /// For the objects that name none.
    pub namespace: String,
}

pub struct Cluster {
    catalog: Catalog,
    /// Those that have a binding, by name.
    pub(crate) policies: Vec<Enforced>,
    namespaces: Namespaces,
    pub(crate) namespace: String,
}

pub struct Enforced {
    pub policy: Policy,
    /// If the policy has a `paramKind`.
    pub parameters: Option<Parameters>,
}

type Namespaces = FxHashMap<String, Checked<'static>>;

/// For an object that must outlive its source.
fn copy_of(object: Json) -> Checked<'static> {
    Checked::new(object.source().to_owned().into()).ok().expect("it is part of a valid text")
}

fn is_of_kind(object: Json, api_version: &str, kind: &str) -> bool {
    let has = |name, wanted| object.text_of(name).is_some_and(|own| own == wanted);
    has("kind", kind) && has("apiVersion", api_version)
}

fn is_definition(object: Json) -> bool {
    is_of_kind(object, "apiextensions.k8s.io/v1", "CustomResourceDefinition")
}
