//! The walk that applies the tables, and what the schemas say is required or enumerated.

use std::sync::LazyLock;

use jitsonnet_cel::{Step, Value};
use rustc_hash::FxHashMap;

use super::field::Field;
use super::rule::Rule;
use crate::builtin::read::Read;
use crate::schema::{Schema, Schemas, Shape};

/// No built-in kind nests its structs deeper, but a cluster's own schemas could form a circle.
const DEEPEST: usize = 16;

#[derive(Default)]
struct TypeRules {
    required: Vec<&'static str>,
    optional: Vec<&'static str>,
    fields: FxHashMap<&'static str, FieldRules>,
    whole: Vec<(Rule, Vec<&'static str>)>,
}

#[derive(Default)]
struct FieldRules {
    rules: Vec<Rule>,
    ignores_schema: bool,
}

static RULES: LazyLock<FxHashMap<String, TypeRules>> = LazyLock::new(|| {
    let mut all = FxHashMap::<_, TypeRules>::default();
    for (go_type, names, rule) in super::rows() {
        let (own, names) = (all.entry(go_type).or_default(), names.split_whitespace());
        match rule {
            Rule::Required => own.required.extend(names),
            Rule::Optional => own.optional.extend(names),
            Rule::ExactlyOne | Rule::AtMostOne | Rule::Whole(_) => {
                own.whole.push((rule, names.collect()))
            }
            Rule::Unchecked => {
                names.for_each(|it| own.fields.entry(it).or_default().ignores_schema = true)
            }
            _ => names.for_each(|name| own.fields.entry(name).or_default().rules.push(rule)),
        }
    }
    all
});

pub fn check_struct(schemas: &Schemas, schema: &Schema, object: Field, depth: usize) {
    let Some(go_type) = schema.name.as_deref().filter(|_| depth < DEEPEST) else { return };
    let none = TypeRules::default();
    let own = RULES.get(go_type).unwrap_or(&none);

    let documented = schema.constraints.iter().flat_map(|all| &all.required).map(String::as_str);
    for name in documented.chain(own.required.iter().copied()) {
        if object.at(name).is_blank() && !own.optional.contains(&name) {
            object.get(name).require();
        }
    }
    for (name, value) in object.members().filter(|(_, value)| value.is_set()) {
        let field = || object.part(Step::Field(name), value);
        if let Some(FieldRules { rules, ignores_schema }) = own.fields.get(name) {
            let field = field();
            rules.iter().for_each(|rule| rule.check_field(field));
            if *ignores_schema {
                continue;
            }
        }
        // The rules for metadata vary with its place, and a status is not the user's to write.
        if let Value::String(_) | Value::List(_) | Value::Map(_) = value
            && !matches!(name, "metadata" | "status")
            && let Some(property) = schema.property(name)
        {
            follow_schema(schemas, &schemas[property.schema], field, depth + 1);
        }
    }
    own.whole.iter().for_each(|(rule, names)| rule.check_object(object, names));
}

fn follow_schema<'a>(
    schemas: &Schemas,
    schema: &Schema,
    field: impl Fn() -> Field<'a>,
    depth: usize,
) {
    let items = schema.inner.filter(|_| schema.shape == Shape::Array).map(|id| &schemas[id]);
    let schema = items.unwrap_or(schema);
    let choices = schema.constraints.as_ref().map_or(&[][..], |all| &all.choices);
    let check = |part: Field| match choices {
        [] => check_struct(schemas, schema, part, depth),
        _ => part.is_among(choices.iter().map(|json| json.trim_matches('"'))),
    };
    match items {
        _ if schema.name.is_none() && choices.is_empty() => {}
        Some(_) => field().items().for_each(check),
        None => check(field()),
    }
}
