//! What the server does with one object on a create, up to its admission policies.

use bumpalo::Bump;
use jitsonnet_cel::{Path, Value};
use jitsonnet_runtime::json::without_spaces;

use crate::builtin;
use crate::catalog::Catalog;
use crate::custom::{self, Constrainer};
use crate::decode::Decoder;
use crate::fault::Faults;
use crate::json::Json;
use crate::kind::{Kind, Origin};
use crate::schema::SchemaId;
use crate::view::{Draft, View};

/// The server's limit on the body of a request, in mebibytes.
const LARGEST_REQUEST: usize = 3;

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
        let mut faults = Faults::default();
        self.decode(&mut faults);
        if !faults.is_empty() {
            return Err(faults);
        }
        let (Creation { catalog, kind, json, arena, .. }, object) = (self, self.view());
        if kind.origin != Origin::Undefined {
            builtin::check(kind, &catalog.schemas, object, arena, &mut faults);
        }
        if let Origin::Custom { .. } = kind.origin {
            self.check_custom(object, &mut faults);
        } else if kind.is("apiextensions.k8s.io", "CustomResourceDefinition") {
            custom::define(json, &mut Default::default(), &mut Default::default(), &mut faults);
        }
        if faults.is_empty() { Ok(object) } else { Err(faults) }
    }

    fn decode(self, faults: &mut Faults) {
        let (schemas, hides_values) = (&self.catalog.schemas, self.kind.is("", "Secret"));
        let text = Decoder { schemas, faults, hides_values, drops_status: self.drops_status() }
            .check(self.json, self.kind.schema);
        let is_too_long = |text: &str| text.len() > LARGEST_REQUEST << 20;
        if is_too_long(text) && is_too_long(&without_spaces(text)) {
            faults.add(
                &Path::Root,
                format!("is larger than a request may be, {LARGEST_REQUEST} MiB"),
            );
        }
    }

    fn check_custom(self, object: Value<'a>, faults: &mut Faults) {
        let (Catalog { schemas, rules, .. }, root) = (self.catalog, self.kind.schema);
        let view = self.arena.alloc(self.usual_view());
        Constrainer { view, faults }.check(object, root, &Path::Root);
        if faults.is_empty() && rules.apply_to(root) {
            let typed = self.draft(View { retype: Some(custom::retype), ..self.usual_view() });
            rules.check((typed.finish(), root), schemas, self.arena, faults);
        }
    }

    /// The object as a policy sees it. Nothing is checked, and next to nothing is read yet.
    pub fn view(self) -> Value<'a> {
        self.draft(self.usual_view()).finish()
    }

    /// As [`Creation::view`], in another version of a custom resource that no webhook converts.
    pub fn converted(self, version: &Kind) -> Value<'a> {
        let mut root = self.draft(self.usual_view());
        root.set("apiVersion", Value::String(self.arena.alloc_str(&version.api_version())));
        root.finish()
    }

    /// As [`Creation::view`], for an object that is in the cluster already.
    pub fn stored(self) -> Value<'a> {
        let view = View { is_subject: false, ..self.usual_view() };
        let mut root = self.draft(view);
        if let Some(status) = self.json.get("status").filter(|status| !status.is_empty()) {
            root.set_json("status", status.source());
        }
        root.finish()
    }

    /// The view of a Secret in which each character of each value is another.
    pub fn disguised(self) -> Value<'a> {
        let other = |letter| {
            if letter == 'A' {
                'B'
            } else if letter == '=' {
                '='
            } else {
                'A'
            }
        };
        let disguise = |strings: &mut Draft<'a>| {
            for (_, value) in strings.values_mut() {
                if let Value::String(text) = value {
                    *text = self.arena.alloc_str(&text.chars().map(other).collect::<String>());
                }
            }
        };
        let mut root = self.draft(self.usual_view());
        for name in ["data", "stringData"] {
            if root.has(name) {
                root.edit(name, disguise);
            }
        }
        // kubectl keeps a copy of the whole object here.
        const COPY: &str = "kubectl.kubernetes.io/last-applied-configuration";
        root.edit("metadata", |metadata| {
            if matches!(metadata.get("annotations"), Value::Map(all) if all.field(COPY).is_some()) {
                metadata.edit("annotations", |all| all.set(COPY, Value::String("")));
            }
        });
        root.finish()
    }

    fn drops_status(self) -> bool {
        matches!(self.kind.origin, Origin::Custom { drops_status: true, .. })
    }

    fn usual_view(self) -> View<'a> {
        self.catalog.view(self.arena, true)
    }

    fn draft(self, view: View<'a>) -> Draft<'a> {
        let mut root = Draft::root(self.arena.alloc(view), self.json, self.kind.schema);
        if self.drops_status() {
            root.remove("status");
        }
        builtin::prepare(self.kind, self.namespace, &mut root);
        root
    }
}

impl Catalog {
    fn view<'a>(&'a self, arena: &'a Bump, is_subject: bool) -> View<'a> {
        View { arena, schemas: &self.schemas, defaults: &self.defaults, is_subject, retype: None }
    }

    /// A valid JSON text as it stands, with no schema.
    pub fn plain<'a>(&'a self, json: &'a str, arena: &'a Bump) -> Value<'a> {
        arena.alloc(self.view(arena, false)).read_text(json, SchemaId::ANY, Path::Root)
    }
}
