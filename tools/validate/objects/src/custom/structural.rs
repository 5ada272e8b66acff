//! What the server asks of a custom resource's schema before it takes the definition.

use jitsonnet_cel::{Path, Step};

use crate::fault::{Faults, shown};
use crate::schema::{Additional, Written};

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];

pub fn check_root(schema: &Written, path: &Path, faults: &mut Faults) {
    let names = schema.property("metadata").into_iter().flat_map(Written::property_names);
    let refusals = [
        ("type", !matches!(schema.type_name(), "" | "object"), "must be `object` at the root"),
        ("nullable", schema.nullable == Some(true), "cannot be true at the root"),
        ("additionalProperties", schema.additional_properties.is_some(), "cannot be at the root"),
        (
            "properties",
            { names }.any(|name| !matches!(name, "name" | "generateName")),
            "may describe only `name` and `generateName` of `metadata`",
        ),
    ];
    refuse(&refusals, path, faults);
    check(schema, path, faults);
}

/// Each has a field, whether it is at fault, and the message.
fn refuse(refusals: &[(&str, bool, &str)], path: &Path, faults: &mut Faults) {
    for (name, _, message) in refusals.iter().filter(|(_, is_refused, _)| *is_refused) {
        faults.add(&Path::Under(path, Step::Field(name)), *message);
    }
}

fn check(schema: &Written, path: &Path, faults: &mut Faults) {
    let (type_name, has_fields) = (schema.type_name(), schema.property_names().next().is_some());
    let is_open = schema.keeps_unknown_fields == Some(true);
    let is_resource = schema.is_resource == Some(true);
    let needs_type = !is_open && schema.is_int_or_string != Some(true);
    let is_map = !matches!(schema.additional_properties, None | Some(Additional::Allowed(true)));
    let refusals = [
        ("type", type_name.is_empty() && needs_type, "is required"),
        (
            "type",
            !type_name.is_empty() && !TYPES.contains(&type_name),
            "must be array, boolean, integer, number, object or string",
        ),
        ("type", is_resource && type_name != "object", "must be `object` for an embedded resource"),
        ("items", type_name == "array" && schema.items.is_none(), "is required for an array"),
        ("$ref", schema.reference.is_some(), "is not supported in a custom resource"),
        ("additionalProperties", has_fields && is_map, "cannot stand beside `properties`"),
        (
            "properties",
            is_resource && !is_open && !has_fields,
            "is required for an embedded resource that does not keep unknown fields",
        ),
        (
            "uniqueItems",
            schema.unique_items == Some(true),
            "cannot be true; use `x-kubernetes-list-type: set`",
        ),
        (
            "x-kubernetes-preserve-unknown-fields",
            schema.keeps_unknown_fields == Some(false),
            "must be true or left out",
        ),
    ];
    refuse(&refusals, path, faults);
    check_list(schema, path, faults);
    let properties = Path::Under(path, Step::Field("properties"));
    for (name, property) in schema.properties.iter().flatten() {
        check(property, &Path::Under(&properties, Step::Field(name)), faults);
    }
    if let Some((name, inner)) = schema.inner() {
        check(inner, &Path::Under(path, Step::Field(name)), faults);
    }
}

fn check_list(schema: &Written, path: &Path, faults: &mut Faults) {
    const TYPE: &str = "x-kubernetes-list-type";
    const KEYS: &str = "x-kubernetes-list-map-keys";
    let (list_type, keys) = (schema.list_type.as_deref(), schema.list_keys.as_deref());
    let (keys, is_keyed) = (keys.unwrap_or_default(), list_type == Some("map"));
    let is_known = matches!(list_type, None | Some("atomic" | "set" | "map"));
    let refusals = [
        (TYPE, !is_known, "must be atomic, set or map"),
        (TYPE, list_type.is_some() && schema.type_name() != "array", "is only for an array"),
        (TYPE, !keys.is_empty() && !is_keyed, "must be `map` for a list that has keys"),
        (KEYS, keys.is_empty() && is_keyed, "is required for a list of type `map`"),
    ];
    refuse(&refusals, path, faults);
    let Some(items) = &schema.items else { return };
    for key in keys {
        let is_required = items.required.iter().flatten().any(|name| name == key);
        let fault = match items.property(key) {
            None => "is no property of the items",
            Some(own) if matches!(own.type_name(), "array" | "object") => "must be a scalar",
            Some(own) if own.default.is_none() && !is_required => {
                "must be required or have a default"
            }
            Some(_) => continue,
        };
        faults.add(&Path::Under(path, Step::Field(KEYS)), format!("{} {fault}", shown(key)));
    }
}
