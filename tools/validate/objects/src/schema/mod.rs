//! What a kind's objects may hold. Built-in kinds and custom resources share one form.

mod constraints;
mod read;
mod written;

use std::ops::{Index, IndexMut};

pub use constraints::{Constraints, Uniqueness};
use jitsonnet_cel::is_same_name;
pub use read::Reader;
use rustc_hash::FxHashMap;
pub use written::{Additional, GroupVersionKind, Rule, Written};

/// With more properties than this, hashing a name is quicker than comparing it with each.
const SEARCHED_IN_ORDER: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SchemaId(pub u32);

impl SchemaId {
    /// Any JSON at all.
    pub const ANY: SchemaId = SchemaId(0);
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Any,
    Bool,
    Int32,
    Int64,
    Number,
    String,
    IntOrString,
    Array,
    Object,
    // The rest are Go types with a text of their own.
    Bytes,
    Quantity,
    Time,
    MicroTime,
}

/// What the server's Go type makes of a field that is left out, null or zero.
#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Presence {
    /// A zero stays, and nothing stands for the field if it is left out.
    #[default]
    AsGiven,
    UnlessZero,
    OrZero,
    OrNull,
}

#[derive(Clone)]
pub struct Property {
    pub name: Box<str>,
    pub schema: SchemaId,
    pub presence: Presence,
    /// As JSON.
    pub default: Option<Box<str>>,
}

#[derive(Clone, Default)]
pub struct Schema {
    pub shape: Shape,
    /// The server decodes it into a Go type. Otherwise it is part of a custom resource.
    pub is_go: bool,
    /// That of a Go struct, such as `core.v1.Container`.
    pub name: Option<Box<str>>,
    pub properties: Vec<Property>,
    positions: FxHashMap<Box<str>, usize>,
    /// The positions of the properties that stand for something when they are left out.
    pub implied: Vec<usize>,
    /// An array's items, or a map's values.
    pub inner: Option<SchemaId>,
    /// What takes the place of a null among those, as JSON.
    pub inner_default: Option<Box<str>>,
    pub keeps_unknown_fields: bool,
    pub is_nullable: bool,
    /// It has `apiVersion`, `kind` and `metadata`, whether or not it says so.
    pub is_resource: bool,
    /// What a resource's own schema says of its `metadata`.
    pub own_metadata: Option<SchemaId>,
    pub format: Option<Box<str>>,
    pub constraints: Option<Box<Constraints>>,
    pub rules: Vec<Rule>,
    /// It or a part of it has constraints.
    pub is_constrained: bool,
}

impl Schema {
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        if self.properties.len() <= SEARCHED_IN_ORDER {
            return self.properties.iter().position(|own| is_same_name(&own.name, name));
        }
        self.positions.get(name).copied()
    }

    #[inline]
    pub fn property(&self, name: &str) -> Option<&Property> {
        self.position(name).map(|position| &self.properties[position])
    }

    /// The schema of the field `name`, unless it is unknown.
    pub fn of_field(&self, name: &str) -> Option<SchemaId> {
        self.property(name).map(|property| property.schema).or(self.inner)
    }

    /// As [`Schema::of_field`], for constraints and rules, which `metadata` gets from the resource.
    pub fn constraining(&self, name: &str) -> Option<SchemaId> {
        self.own_metadata.filter(|_| name == "metadata").or_else(|| self.of_field(name))
    }

    /// It replaces one of the same name.
    fn add_property(&mut self, property: Property) {
        let position =
            *self.positions.entry(property.name.clone()).or_insert(self.properties.len());
        self.implied.retain(|&implied| implied != position);
        if property.default.is_some()
            || matches!(property.presence, Presence::OrZero | Presence::OrNull)
        {
            self.implied.push(position);
        }
        match self.properties.get_mut(position) {
            Some(known) => *known = property,
            None => self.properties.push(property),
        }
    }
}

/// Schemas refer to each other, sometimes in a circle, and so live in one table.
#[derive(Clone)]
pub struct Schemas {
    all: Vec<Schema>,
    /// The latest Go type of each name.
    go_types: FxHashMap<Box<str>, SchemaId>,
}

impl Default for Schemas {
    fn default() -> Schemas {
        let any = Schema { keeps_unknown_fields: true, is_nullable: true, ..Schema::default() };
        Schemas { all: vec![any], go_types: FxHashMap::default() }
    }
}

impl Schemas {
    fn add(&mut self, schema: Schema) -> SchemaId {
        self.all.push(schema);
        SchemaId(self.all.len() as u32 - 1)
    }

    pub fn go_type(&self, name: &str) -> Option<SchemaId> {
        self.go_types.get(name).copied()
    }

    pub fn go_types(&self) -> impl Iterator<Item = (&str, SchemaId)> {
        self.go_types.iter().map(|(name, id)| (&**name, *id))
    }
}

impl Index<SchemaId> for Schemas {
    type Output = Schema;

    #[inline]
    fn index(&self, SchemaId(id): SchemaId) -> &Schema {
        &self.all[id as usize]
    }
}

impl IndexMut<SchemaId> for Schemas {
    fn index_mut(&mut self, SchemaId(id): SchemaId) -> &mut Schema {
        &mut self.all[id as usize]
    }
}
