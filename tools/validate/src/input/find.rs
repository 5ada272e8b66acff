//! The Kubernetes objects in a document.

use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_objects::{Json, Token};

/// Objects are not sought further down than this.
const DEEPEST: usize = 100;

/// A value of a source.
pub struct Found {
    /// In the source's JSON.
    pub offset: usize,
    /// In the document, or in the program's result.
    pub path: ValuePath,
}

#[derive(Default)]
pub struct Search {
    pub objects: Vec<Found>,
    /// What stands among the objects and is none.
    pub strays: Vec<Found>,
    path: Vec<Key>,
}

enum Role<'a> {
    Object,
    List(Json<'a>),
    /// One of Tanka's inline environments, with its `data`.
    Environment(Json<'a>),
    Container,
}

/// Two of the three usual fields make an object, so that one which lacks the third is reported.
fn role(object: Json) -> Role {
    let (mut usual, mut items, mut is_list) = (0, None, None);
    for (name, value) in object.members() {
        match (&*name, value.peek()) {
            ("apiVersion", Token::String(version)) if version.text().starts_with("tanka.dev/") => {
                return object.get("data").map_or(Role::Container, Role::Environment);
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
        Some(items) if is_list == Some(true) => Role::List(items),
        _ if usual >= 2 => Role::Object,
        _ => Role::Container,
    }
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
        Found { offset: json.offset(), path: ValuePath(self.path.clone()) }
    }

    fn within(&mut self, key: Key, search: impl FnOnce(&mut Search)) {
        self.path.push(key);
        search(self);
        self.path.pop();
    }

    fn items(&mut self, array: Json, visit: fn(&mut Search, Json)) {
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
    fn item(&mut self, json: Json) {
        self.take(json, role(json));
    }

    fn take(&mut self, json: Json, role: Role) {
        match role {
            Role::Environment(data) => {
                self.within(Key::Field("data".into()), |search| search.value(data));
            }
            Role::List(items) if self.path.len() < DEEPEST => {
                self.within(Key::Field("items".into()), |search| search.items(items, Search::item));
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
