//! What the server does with one object on a create, up to its admission policies.

use bumpalo::Bump;
use jitsonnet_cel::Value;

use crate::builtin;
use crate::catalog::Catalog;
use crate::decode::Decoder;
use crate::fault::Faults;
use crate::json::Json;
use crate::kind::{Kind, Origin};
use crate::view::{Draft, View};

/// A request to create an object.
#[derive(Clone, Copy)]
pub struct Creation<'a> {
    pub catalog: &'a Catalog,
    pub kind: &'a Kind,
    pub json: Json<'a>,
    /// For an object that names none.
    pub namespace: &'a str,
    pub arena: &'a Bump,
}

impl<'a> Creation<'a> {
    /// The object as a policy sees it, or else why the server refuses it.
    pub fn check(self) -> Result<Value<'a>, Faults> {
        let (Creation { catalog, kind, json, .. }, mut faults) = (self, Faults::default());
        let (schemas, hides_values) = (&catalog.schemas, kind.is("", "Secret"));
        Decoder { schemas, faults: &mut faults, hides_values, drops_status: self.drops_status() }
            .check(json, kind.schema);
        if !faults.is_empty() {
            return Err(faults);
        }
        let object = self.view();
        builtin::check(kind, schemas, object, self.arena, &mut faults);
        if faults.is_empty() { Ok(object) } else { Err(faults) }
    }

    /// The object as a policy sees it. Nothing is checked, and next to nothing is read yet.
    pub fn view(self) -> Value<'a> {
        self.draft(self.usual_view()).finish()
    }

    fn drops_status(self) -> bool {
        matches!(self.kind.origin, Origin::Custom { drops_status: true, .. })
    }

    fn usual_view(self) -> View<'a> {
        let Catalog { schemas, defaults, .. } = self.catalog;
        View { arena: self.arena, schemas, defaults, is_subject: true, retype: None }
    }

    fn draft(self, view: View<'a>) -> Draft<'a> {
        let mut root = Draft::root(self.arena.alloc(view), self.json, self.kind.schema);
        root.edit("metadata", |metadata| match self.kind.is_namespaced {
            true => metadata.set_default("namespace", Value::String(self.namespace)),
            false => metadata.remove("namespace"),
        });
        if self.drops_status() {
            root.remove("status");
        }
        builtin::prepare(self.kind, &mut root);
        root
    }
}
