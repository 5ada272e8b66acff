//! A schema as OpenAPI writes it.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::Presence;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Written {
    #[serde(rename = "$ref")]
    pub reference: Option<String>,
    #[serde(rename = "type")]
    pub type_name: Option<String>,
    pub format: Option<String>,
    pub nullable: Option<bool>,
    pub default: Option<Box<RawValue>>,
    pub properties: Option<BTreeMap<String, Box<Written>>>,
    pub additional_properties: Option<Additional>,
    pub items: Option<Box<Written>>,
    pub required: Option<Vec<String>>,
    #[serde(rename = "enum")]
    pub choices: Option<Vec<Box<RawValue>>>,
    pub pattern: Option<String>,
    pub minimum: Option<f64>,
    pub maximum: Option<f64>,
    pub exclusive_minimum: Option<bool>,
    pub exclusive_maximum: Option<bool>,
    pub multiple_of: Option<f64>,
    pub min_length: Option<i64>,
    pub max_length: Option<i64>,
    pub min_items: Option<i64>,
    pub max_items: Option<i64>,
    pub min_properties: Option<i64>,
    pub max_properties: Option<i64>,
    pub unique_items: Option<bool>,
    pub all_of: Option<Vec<Written>>,
    pub any_of: Option<Vec<Written>>,
    pub one_of: Option<Vec<Written>>,
    pub not: Option<Box<Written>>,
    #[serde(rename = "x-kubernetes-preserve-unknown-fields")]
    pub keeps_unknown_fields: Option<bool>,
    #[serde(rename = "x-kubernetes-embedded-resource")]
    pub is_resource: Option<bool>,
    #[serde(rename = "x-kubernetes-int-or-string")]
    pub is_int_or_string: Option<bool>,
    #[serde(rename = "x-kubernetes-list-type")]
    pub list_type: Option<String>,
    #[serde(rename = "x-kubernetes-list-map-keys")]
    pub list_keys: Option<Vec<String>>,
    #[serde(rename = "x-kubernetes-validations")]
    pub rules: Option<Vec<Rule>>,
    #[serde(rename = "x-kubernetes-group-version-kind")]
    pub kinds: Vec<GroupVersionKind>,
    /// Only our own table of the built-in kinds has this.
    #[serde(rename = "x-presence")]
    pub presence: Option<Presence>,
}

pub enum Additional {
    Allowed(bool),
    Schema(Box<Written>),
}

/// An untagged enum would do, but for the raw values inside.
impl<'de> Deserialize<'de> for Additional {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Additional, D::Error> {
        deserializer.deserialize_any(Additional::Allowed(false))
    }
}

impl<'de> Visitor<'de> for Additional {
    type Value = Additional;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a schema or a boolean")
    }

    fn visit_bool<E>(self, is_allowed: bool) -> Result<Additional, E> {
        Ok(Additional::Allowed(is_allowed))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Additional, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(map)).map(Additional::Schema)
    }
}

/// One of `x-kubernetes-validations`.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Rule {
    pub rule: Option<String>,
    pub message: Option<String>,
    pub message_expression: Option<String>,
    pub field_path: Option<String>,
    pub optional_old_self: Option<bool>,
}

#[derive(Clone, Deserialize, PartialEq, Eq, Hash)]
pub struct GroupVersionKind {
    pub group: String,
    pub version: String,
    pub kind: String,
}

impl Written {
    /// The definition that this stands for. OpenAPI 3 wraps a reference that has siblings.
    pub fn referred(&self) -> Option<&str> {
        let reference = match self.all_of.as_deref() {
            Some([only]) => only.reference.as_deref(),
            _ => self.reference.as_deref(),
        };
        reference?.rsplit('/').next()
    }

    /// One beside a reference is a Go type's zero value, and could go on without end.
    pub fn default_text(&self) -> Option<Box<str>> {
        self.default.as_ref().filter(|_| self.referred().is_none()).map(|own| own.get().into())
    }

    pub fn type_name(&self) -> &str {
        self.type_name.as_deref().unwrap_or_default()
    }

    pub fn property(&self, name: &str) -> Option<&Written> {
        self.properties.as_ref()?.get(name).map(|property| &**property)
    }

    pub fn property_names(&self) -> impl Iterator<Item = &str> {
        self.properties.iter().flatten().map(|(name, _)| &**name)
    }

    /// The schema of the items or of the values, and the name of its field.
    pub fn inner(&self) -> Option<(&'static str, &Written)> {
        match (&self.items, &self.additional_properties) {
            (Some(items), _) => Some(("items", items)),
            (_, Some(Additional::Schema(values))) => Some(("additionalProperties", values)),
            _ => None,
        }
    }
}
