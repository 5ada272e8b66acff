//! Turning written schemas into the table's.

use std::collections::BTreeMap;
use std::sync::Arc;

use jitsonnet_cel::{Path, Step};
use jitsonnet_formats::openapi;
use jitsonnet_stdlib::natives::Pattern;
use rustc_hash::FxHashMap;

use super::{
    Additional, Constraints, Property, Schema, SchemaId, Schemas, Shape, Uniqueness, Written,
};
use crate::fault::{Faults, shown};

/// Definitions in these packages are Go types of the API server itself.
const GO_MODULES: [&str; 4] = [
    "io.k8s.api.",
    "io.k8s.apimachinery.",
    "io.k8s.apiextensions-apiserver.",
    "io.k8s.kube-aggregator.",
];

/// `core.v1.Pod` for `io.k8s.api.core.v1.Pod`, and nothing for a custom resource.
fn go_name(definition: &str) -> Option<&str> {
    let (dot, _) = definition.rmatch_indices('.').nth(2)?;
    GO_MODULES.iter().any(|module| definition.starts_with(module)).then(|| &definition[dot + 1..])
}

/// OpenAPI describes these Go types only loosely.
fn special_shape(go_name: &str) -> Option<Shape> {
    match go_name {
        "api.resource.Quantity" => Some(Shape::Quantity),
        "util.intstr.IntOrString" => Some(Shape::IntOrString),
        "meta.v1.Time" => Some(Shape::Time),
        "meta.v1.MicroTime" => Some(Shape::MicroTime),
        "meta.v1.FieldsV1" | "pkg.runtime.RawExtension" => Some(Shape::Any),
        _ => None,
    }
}

pub struct Reader<'a> {
    schemas: &'a mut Schemas,
    faults: &'a mut Faults,
    definitions: FxHashMap<String, SchemaId>,
    patterns: FxHashMap<String, Arc<Pattern>>,
    is_go: bool,
}

impl<'a> Reader<'a> {
    pub fn new(schemas: &'a mut Schemas, faults: &'a mut Faults) -> Reader<'a> {
        let (definitions, patterns) = Default::default();
        Reader { schemas, faults, definitions, patterns, is_go: false }
    }

    /// Reads those of an OpenAPI document. In our own table every name is a Go type's short one.
    pub fn definitions(
        mut self,
        all: &BTreeMap<String, Written>,
        is_own_table: bool,
    ) -> FxHashMap<String, SchemaId> {
        for name in all.keys() {
            self.definitions.insert(name.clone(), self.schemas.add(Schema::default()));
        }
        for (name, written) in all {
            let go_name = if is_own_table { Some(&**name) } else { go_name(name) };
            let (id, path) =
                (self.definitions[&**name], Path::Under(&Path::Root, Step::Field(name)));
            self.is_go = go_name.is_some();
            self.schemas[id] = match go_name {
                Some(go_name) => self.go_type(go_name, written, id, &path),
                None => self.build(written, !written.kinds.is_empty(), &path),
            };
        }
        self.definitions
    }

    /// Reads the `openAPIV3Schema` of a custom resource.
    pub fn resource(&mut self, written: &Written, path: &Path) -> SchemaId {
        let schema = self.build(written, true, path);
        self.schemas.add(schema)
    }

    fn go_type(&mut self, name: &str, written: &Written, id: SchemaId, path: &Path) -> Schema {
        let earlier = self.schemas.go_types.insert(name.into(), id);
        if let Some(shape) = special_shape(name) {
            return Schema { shape, is_go: true, keeps_unknown_fields: true, ..Schema::default() };
        }
        let mut schema = Schema { name: Some(name.into()), ..self.build(written, false, path) };
        // A cluster's file does not say what Go leaves out. Our table does, for the fields that it has.
        let earlier = earlier.map_or(&[][..], |earlier| &self.schemas[earlier].properties);
        for Property { name, presence, default, .. } in earlier {
            if let Some(own) = schema.property(name) {
                let (name, presence, default) = (name.clone(), *presence, default.clone());
                schema.add_property(Property { name, schema: own.schema, presence, default });
            }
        }
        schema
    }

    fn read(&mut self, written: &Written, path: &Path) -> SchemaId {
        if let Some(name) = written.referred() {
            return self.definitions.get(name).copied().unwrap_or_else(|| {
                self.faults.add(path, format!("refers to {}, which is not defined", shown(name)));
                SchemaId::ANY
            });
        }
        let schema = self.build(written, written.is_resource == Some(true), path);
        self.schemas.add(schema)
    }

    fn shape(&self, written: &Written) -> Shape {
        match (written.type_name.as_deref(), written.format.as_deref()) {
            _ if written.is_int_or_string == Some(true) => Shape::IntOrString,
            (Some("boolean"), _) => Shape::Bool,
            (Some("integer"), Some("int32")) => Shape::Int32,
            (Some("integer"), _) => Shape::Int64,
            (Some("number"), _) => Shape::Number,
            (Some("string"), Some("byte")) if self.is_go => Shape::Bytes,
            (Some("string"), _) => Shape::String,
            (Some("array"), _) => Shape::Array,
            (Some("object"), _) => Shape::Object,
            _ => Shape::Any,
        }
    }

    fn build(&mut self, written: &Written, is_resource: bool, path: &Path) -> Schema {
        let shape = self.shape(written);
        let mut schema = Schema {
            shape,
            is_go: self.is_go,
            keeps_unknown_fields: written.keeps_unknown_fields.unwrap_or(shape == Shape::Any),
            is_nullable: written.nullable == Some(true),
            is_resource,
            format: written.format.as_deref().map(Box::from),
            constraints: self.constraints(written, path),
            rules: written.rules.clone().unwrap_or_default(),
            ..Schema::default()
        };
        let properties = Path::Under(path, Step::Field("properties"));
        for (name, field) in written.properties.iter().flatten() {
            // For a Go type, OpenAPI gives zero values as defaults.
            let is_zero = |text: &str| matches!(text, "\"\"" | "0" | "false");
            schema.add_property(Property {
                name: name.as_str().into(),
                schema: self.read(field, &Path::Under(&properties, Step::Field(name))),
                presence: field.presence.unwrap_or_default(),
                default: field.default_text().filter(|text| !(self.is_go && is_zero(text))),
            });
        }
        if let Some((name, inner)) = written.inner() {
            schema.inner = Some(self.read(inner, &Path::Under(path, Step::Field(name))));
            schema.inner_default = inner.default_text().filter(|_| !self.is_go);
        } else if let Some(Additional::Allowed(true)) = written.additional_properties {
            schema.inner = Some(SchemaId::ANY);
        }
        if is_resource {
            self.add_header(&mut schema);
        }
        let parts = schema.properties.iter().map(|property| property.schema).chain(schema.inner);
        let mut parts = parts.map(|part| &self.schemas[part]);
        schema.is_constrained = schema.constraints.is_some()
            || is_resource
            || parts.any(|part| part.is_constrained && !part.is_go);
        schema
    }

    /// The server reads `metadata` as its Go type. What the schema says of it applies as well.
    fn add_header(&mut self, schema: &mut Schema) {
        let plain = |name: &str, schema| Property {
            name: name.into(),
            schema,
            presence: Default::default(),
            default: None,
        };
        for name in ["apiVersion", "kind"] {
            if schema.property(name).is_none() {
                let text = self.schemas.add(Schema { shape: Shape::String, ..Schema::default() });
                schema.add_property(plain(name, text));
            }
        }
        schema.own_metadata = schema.property("metadata").map(|property| property.schema);
        let metadata = self.schemas.go_type("meta.v1.ObjectMeta").unwrap_or(SchemaId::ANY);
        schema.add_property(plain("metadata", metadata));
    }

    fn constraints(&mut self, written: &Written, path: &Path) -> Option<Box<Constraints>> {
        let sizes = |sizes: [Option<i64>; 2]| sizes.map(|size| Some(size?.max(0) as usize));
        let bound = |bound: Option<f64>, is_exclusive| Some((bound?, is_exclusive == Some(true)));
        let not = Path::Under(path, Step::Field("not"));
        let constraints = Constraints {
            required: written.required.clone().unwrap_or_default(),
            choices: written.choices.iter().flatten().map(|choice| choice.get().into()).collect(),
            pattern: written.pattern.as_ref().and_then(|text| self.pattern(text, path)),
            format: (written.format.as_ref())
                .and_then(|name| Some((name.clone(), openapi::check(name)?))),
            minimum: bound(written.minimum, written.exclusive_minimum),
            maximum: bound(written.maximum, written.exclusive_maximum),
            multiple_of: written.multiple_of,
            characters: sizes([written.min_length, written.max_length]),
            items: sizes([written.min_items, written.max_items]),
            fields: sizes([written.min_properties, written.max_properties]),
            uniqueness: match written.list_type.as_deref() {
                Some("set") => Uniqueness::Items,
                Some("map") => Uniqueness::Keys(written.list_keys.clone().unwrap_or_default()),
                _ => Uniqueness::None,
            },
            all_of: self.each(&written.all_of, "allOf", path),
            any_of: self.each(&written.any_of, "anyOf", path),
            one_of: self.each(&written.one_of, "oneOf", path),
            not: written.not.as_ref().map(|inner| self.part(inner, &not)),
        };
        (!constraints.is_empty()).then(|| Box::new(constraints))
    }

    fn each(&mut self, parts: &Option<Vec<Written>>, name: &str, path: &Path) -> Vec<SchemaId> {
        let list = Path::Under(path, Step::Field(name));
        let parts = parts.iter().flatten().enumerate();
        parts
            .map(|(index, part)| self.part(part, &Path::Under(&list, Step::Index(index))))
            .collect()
    }

    /// A reference here could lead back to the same value for ever. No cluster writes one.
    fn part(&mut self, written: &Written, path: &Path) -> SchemaId {
        if written.referred().is_some() { SchemaId::ANY } else { self.read(written, path) }
    }

    /// Generated schemas repeat a few patterns hundreds of times.
    fn pattern(&mut self, text: &str, path: &Path) -> Option<(String, Arc<Pattern>)> {
        if !self.patterns.contains_key(text) {
            let path = Path::Under(path, Step::Field("pattern"));
            let pattern = Pattern::new(text).map_err(|fault| self.faults.add(&path, fault)).ok()?;
            self.patterns.insert(text.to_owned(), Arc::new(pattern));
        }
        Some((text.to_owned(), self.patterns[text].clone()))
    }
}
