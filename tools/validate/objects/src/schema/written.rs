//! A schema as OpenAPI writes it.

use std::collections::BTreeMap;

use serde::Deserialize;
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
    /// A schema, or a boolean.
    pub additional_properties: Option<Box<RawValue>>,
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

    pub fn default_text(&self) -> Option<Box<str>> {
        self.default.as_ref().map(|default| default.get().into())
    }
}
