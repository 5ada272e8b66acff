//! What a schema asks of a value beyond its type.

use std::sync::Arc;

use jitsonnet_stdlib::natives::Pattern;

use super::SchemaId;

type HasFormat = fn(&str) -> bool;

/// The server enforces these for custom resources. For built-in kinds it only publishes them.
#[derive(Clone, Default)]
pub struct Constraints {
    pub required: Vec<String>,
    /// Those of `enum`, as JSON.
    pub choices: Vec<Box<str>>,
    pub pattern: Option<(String, Arc<Pattern>)>,
    pub format: Option<(String, HasFormat)>,
    /// Each with whether it is exclusive.
    pub minimum: Option<(f64, bool)>,
    pub maximum: Option<(f64, bool)>,
    pub multiple_of: Option<f64>,
    /// The least and the most characters of a string, items of an array and fields of an object.
    pub characters: [Option<usize>; 2],
    pub items: [Option<usize>; 2],
    pub fields: [Option<usize>; 2],
    pub uniqueness: Uniqueness,
    pub all_of: Vec<SchemaId>,
    pub any_of: Vec<SchemaId>,
    pub one_of: Vec<SchemaId>,
    pub not: Option<SchemaId>,
}

#[derive(Clone, Default, PartialEq)]
pub enum Uniqueness {
    #[default]
    None,
    Items,
    /// No two items agree in all these fields.
    Keys(Vec<String>),
}

impl Constraints {
    pub(super) fn is_empty(&self) -> bool {
        let sizes = [self.characters, self.items, self.fields];
        self.required.is_empty()
            && self.choices.is_empty()
            && self.pattern.is_none()
            && self.format.is_none()
            && self.minimum.or(self.maximum).is_none()
            && self.multiple_of.is_none()
            && sizes.as_flattened().iter().all(Option::is_none)
            && self.uniqueness == Uniqueness::None
            && [&self.all_of, &self.any_of, &self.one_of].iter().all(|parts| parts.is_empty())
            && self.not.is_none()
    }
}
