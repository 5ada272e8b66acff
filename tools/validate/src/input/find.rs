//! The Kubernetes objects in a document.

use std::sync::Arc;

use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_objects::{Checked, Json, Token};
use jitsonnet_runtime::json::quoted;

/// Objects are not sought further down than this.
const DEEPEST: usize = 100;

/// A value of a source.
pub struct Found {
    /// In the source's JSON.
    pub offset: usize,
    /// In the document, or in the program's result.
    pub path: ValuePath,
    /// That of the Tanka environment that it is in.
    pub namespace: Option<Arc<str>>,
    /// A copy with the kind that its list gives it, if it names none itself.
    pub(super) completed: Option<Checked<'static>>,
}

impl Found {
    pub(super) fn new(offset: usize, path: ValuePath) -> Found {
        Found { offset, path, namespace: None, completed: None }
    }
}

#[derive(Default)]
pub struct Search {
    pub objects: Vec<Found>,
    /// What stands among the objects and is none.
    pub strays: Vec<Found>,
    path: Vec<Key>,
    namespace: Option<Arc<str>>,
}

enum Role<'a> {
    Object,
    List(Json<'a>),
    /// One of Tanka's environments. An inline one has its objects in `data`.
    Environment,
    Container,
}

/// Two of the three usual fields make an object, so that one which lacks the third is reported.
fn role(object: Json) -> Role {
    let (mut usual, mut items, mut is_list) = (0, None, None);
    for (name, value) in object.members() {
        match (&*name, value.peek()) {
            ("apiVersion", Token::String(version)) if version.text().starts_with("tanka.dev/") => {
                return Role::Environment;
            }
            ("kind", Token::String(kind)) => {
                (usual, is_list) = (usual + 1, Some(kind.text().ends_with("List")));
            }
            ("apiVersion", Token::String(_)) | ("metadata", Token::Object) => usual += 1,
            ("items", Token::Array | Token::Null) => items = Some(value),
            _ => {}
        }
        if usual >= 2 && is_list == Some(false) {
            return Role::Object;
        }
    }
    match items {
        // A custom resource may be called a list too, but it has a name.
        Some(items) if is_list == Some(true) && object.metadata_text("name").is_none() => {
            Role::List(items)
        }
        _ if usual >= 2 => Role::Object,
        _ => Role::Container,
    }
}

/// The server leaves the kind out of the items of a `PodList`, and kubectl puts it back.
fn with_kind_of_list(item: Json, list: Json) -> Option<Checked<'static>> {
    let (version, kind) = (list.text_of("apiVersion")?, list.text_of("kind")?);
    let kind = kind.strip_suffix("List").filter(|kind| !kind.is_empty())?;
    if item.get("kind").or(item.get("apiVersion")).is_some() {
        return None;
    }
    let (version, kind, rest) = (quoted(&version), quoted(kind), item.source().strip_prefix('{')?);
    Checked::new(format!(r#"{{"apiVersion":{version},"kind":{kind},{rest}"#).into()).ok()
}

impl Search {
    /// If nothing in `document` looks like an object and it `must_be_one`, it is taken for one itself.
    pub fn document(&mut self, document: Json, must_be_one: bool) {
        let (objects, strays) = (self.objects.len(), self.strays.len());
        self.value(document);
        let has_only_strays = self.objects.len() == objects && self.strays.len() > strays;
        if has_only_strays && must_be_one && !matches!(document.peek(), Token::Array) {
            self.strays.truncate(strays);
            self.objects.push(self.here(document));
        }
    }

    fn here(&self, json: Json) -> Found {
        let found = Found::new(json.offset(), ValuePath(self.path.clone()));
        Found { namespace: self.namespace.clone(), ..found }
    }

    fn within(&mut self, key: Key, search: impl FnOnce(&mut Search)) {
        self.path.push(key);
        search(self);
        self.path.pop();
    }

    fn items(&mut self, array: Json, visit: impl Fn(&mut Search, Json)) {
        for (index, item) in array.items().enumerate() {
            self.within(Key::Index(index as i64), |search| visit(search, item));
        }
    }

    fn value(&mut self, json: Json) {
        match json.peek() {
            Token::Null => {}
            Token::Array if self.path.len() < DEEPEST => self.items(json, Search::value),
            Token::Object if self.path.len() < DEEPEST => match role(json) {
                Role::Container => self.container(json),
                role => self.take(json, role),
            },
            _ => self.strays.push(self.here(json)),
        }
    }

    /// Whatever a list holds is meant as an object.
    fn item(&mut self, json: Json, list: Json) {
        match with_kind_of_list(json, list) {
            None => self.take(json, role(json)),
            completed => self.objects.push(Found { completed, ..self.here(json) }),
        }
    }

    fn take(&mut self, json: Json, role: Role) {
        match role {
            Role::Environment => {
                let Some(data) = json.get("data") else { return };
                let own = json.get("spec").and_then(|spec| spec.text_of("namespace"));
                let outer = std::mem::replace(&mut self.namespace, own.map(Arc::from));
                self.within(Key::Field("data".into()), |search| search.value(data));
                self.namespace = outer;
            }
            Role::List(items) if self.path.len() < DEEPEST => {
                let visit = |search: &mut Search, item: Json| search.item(item, json);
                self.within(Key::Field("items".into()), |search| search.items(items, visit));
            }
            _ => self.objects.push(self.here(json)),
        }
    }

    fn container(&mut self, json: Json) {
        for (name, value) in json.members().filter(|(name, _)| name != "__ksonnet") {
            self.within(Key::Field(name.into_owned()), |search| search.value(value));
        }
    }
}
