//! The rows in which checks are written.

use jitsonnet_cel::Value;

use super::field::{Field, distinct};
use super::text::Format;
use crate::builtin::read::Read;

/// Go types, some of their fields, and a rule for those. Spaces separate the names.
pub type Row = (&'static str, &'static str, Rule);

#[derive(Clone, Copy)]
pub enum Rule {
    // These apply to a field that is present, or to each item if it is an array.
    Text(Format),
    /// As `Text`, but it may be empty.
    TextOrEmpty(Format),
    OneOf(&'static [&'static str]),
    Between(i64, i64),
    AtLeast(i64),

    // These apply to a field that is present.
    Keys(Format),
    MostItems(usize),
    /// No two items are the same.
    Distinct,
    /// No two items have the same string in this field.
    DistinctIn(&'static str),
    Each(fn(Field)),

    // These apply to the object.
    Required,
    ExactlyOne,
    AtMostOne,
    /// Its row names no field.
    Whole(fn(Field)),

    // These are exceptions to what the schema says.
    /// OpenAPI calls it required, but the server does not insist.
    Optional,
    /// The server looks neither at its `enum` nor inside it.
    Unchecked,
}

impl Rule {
    pub fn check_field(self, field: Field) {
        match (self, field.value) {
            (Rule::Keys(format), _) => field.has_keys(format),
            (Rule::MostItems(most), _) => field.has_at_most(most),
            (Rule::Distinct, _) => distinct(field.items()),
            (Rule::DistinctIn(key), _) => distinct(field.items().map(|item| item.get(key))),
            (Rule::Each(check), _) => check(field),
            (_, Value::List(_)) => field.items().for_each(|item| self.check_field(item)),
            (Rule::Text(format), _) => field.has_format(format),
            (Rule::TextOrEmpty(format), _) if !field.is_blank() => field.has_format(format),
            (Rule::OneOf(choices), _) => field.is_one_of(choices),
            (Rule::Between(least, most), _) => field.is_between(least, most),
            (Rule::AtLeast(least), _) => field.is_at_least(least),
            _ => {}
        }
    }

    pub fn check_object<'a>(self, object: Field<'a>, names: &[&'a str]) {
        match self {
            Rule::ExactlyOne => object.has_one_of(names),
            Rule::AtMostOne => _ = object.has_at_most_one_of(names),
            Rule::Whole(check) => check(object),
            _ => {}
        }
    }
}
