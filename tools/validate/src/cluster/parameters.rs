//! The objects that a policy's bindings can give it as `params`.

use std::collections::BTreeMap;
use std::sync::Arc;

use jitsonnet_objects::{Checked, Kind};

use crate::policy::ParamRef;

pub struct Stored {
    pub kind: Kind,
    pub json: Checked<'static>,
}

/// By namespace and name. A kind that is not namespaced has the empty one.
pub type ByName = BTreeMap<String, BTreeMap<String, Stored>>;

#[derive(Clone)]
pub enum Parameters {
    Served {
        is_namespaced: bool,
        objects: Arc<ByName>,
    },
    /// Nothing defines the kind, and there is no object of it. This is the server's name for it.
    Unserved(String),
}

impl Parameters {
    /// What a binding names, or else all that its selector must be tried on. An error is the server's.
    pub fn candidates<'a>(
        &'a self,
        reference: &'a ParamRef,
        request_namespace: Option<&str>,
    ) -> Result<impl Iterator<Item = &'a Stored>, &'static str> {
        let given = reference.namespace.as_deref().filter(|name| !name.is_empty());
        let found = match self {
            Parameters::Unserved(_) => None,
            Parameters::Served { is_namespaced: true, objects } => {
                objects.get(given.or(request_namespace).ok_or(
                    "cannot use namespaced paramRef in policy binding that matches cluster-scoped resources",
                )?)
            }
            Parameters::Served { .. } if given.is_some() => {
                return Err("paramRef.namespace must not be provided for a cluster-scoped `paramKind`");
            }
            Parameters::Served { objects, .. } => objects.get(""),
        };
        let name = reference.name.as_deref().filter(|name| !name.is_empty());
        let named = found.zip(name).and_then(|(all, name)| all.get(name));
        let others = found.filter(|_| name.is_none()).into_iter().flat_map(BTreeMap::values);
        Ok(named.into_iter().chain(others))
    }
}
