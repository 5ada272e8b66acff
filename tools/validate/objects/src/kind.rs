//! One kind of object, in one version of its API.

use crate::schema::SchemaId;

#[derive(Clone, PartialEq)]
pub struct Kind {
    pub group: String,
    pub version: String,
    /// As in an object's `kind`.
    pub name: String,
    /// The plural by which rules name it.
    pub resource: String,
    pub is_namespaced: bool,
    pub origin: Origin,
    pub(crate) schema: SchemaId,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    BuiltIn,
    Custom {
        /// It has the `status` subresource, so a create cannot set that field.
        drops_status: bool,
        /// Its versions differ only in name, since no webhook converts between them.
        converts_plainly: bool,
        /// It has `x-kubernetes-validations` that cannot be run.
        lacks_rules: bool,
    },
    /// Nothing defines it, so it is not checked. Its resource and its scope are guesses.
    Undefined,
}

/// The group and the version. The core group has no name.
pub fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

impl Kind {
    pub fn api_version(&self) -> String {
        match &*self.group {
            "" => self.version.clone(),
            group => format!("{group}/{}", self.version),
        }
    }

    pub fn is(&self, group: &str, name: &str) -> bool {
        self.name == name && self.group == group
    }
}
