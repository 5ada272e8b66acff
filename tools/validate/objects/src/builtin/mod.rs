//! What the server's own code does to objects, beyond their schemas.

use bumpalo::Bump;
use jitsonnet_cel::Value;

use crate::fault::Faults;
use crate::kind::Kind;
use crate::schema::Schemas;
use crate::view::{Defaults, Draft};

/// The defaults of a Go type such as `core.v1.Container`, wherever it occurs.
pub fn defaults_for(_go_type: &str) -> Option<Defaults> {
    None
}

/// What a create changes in an object of any kind. Its namespace has been settled.
pub fn prepare(_kind: &Kind, _root: &mut Draft) {}

/// Checks an object that has been decoded without a fault. Of a custom resource, that is its metadata.
pub fn check<'a>(
    _kind: &Kind,
    _schemas: &Schemas,
    _object: Value<'a>,
    _arena: &'a Bump,
    _faults: &mut Faults,
) {
}
