//! The server's hand-written validation of an object with its defaults.
//!
//! Each topic has a table of rules by Go type and field. One walk visits the fields that an object
//! has, so a rule for a field that is absent costs nothing.

mod access;
mod admission;
mod autoscaling;
mod batch;
mod cluster;
mod configuration;
mod container;
mod definition;
mod devices;
mod field;
mod metadata;
mod network;
mod pod;
mod quota;
mod resources;
mod rule;
mod schedule;
mod scheduling;
mod security;
mod service;
mod storage;
mod text;
mod volumes;
mod walk;
mod workloads;

use std::mem;

use bumpalo::Bump;
use field::{Field, Report};
use jitsonnet_cel::Value;
use rule::{Row, Rule};

use crate::fault::Faults;
use crate::kind::{Kind, Origin};
use crate::schema::Schemas;

/// Each table, with the Go package of its types.
const TABLES: &[(&str, &[Row])] = &[
    ("meta.v1", metadata::RULES),
    ("core.v1", pod::RULES),
    ("core.v1", container::RULES),
    ("core.v1", resources::RULES),
    ("core.v1", security::RULES),
    ("core.v1", scheduling::RULES),
    ("core.v1", volumes::RULES),
    ("core.v1", service::RULES),
    ("core.v1", workloads::CORE),
    ("apps.v1", workloads::APPS),
    ("policy.v1", workloads::POLICY),
    ("batch.v1", batch::RULES),
    ("core.v1", configuration::RULES),
    ("core.v1", quota::RULES),
    ("core.v1", storage::CORE),
    ("storage.v1", storage::CLASSES),
    ("networking.v1", network::RULES),
    ("discovery.v1", network::DISCOVERY),
    ("autoscaling.v1", autoscaling::EVERY_VERSION),
    ("autoscaling.v2", autoscaling::EVERY_VERSION),
    ("autoscaling.v1", autoscaling::V1),
    ("autoscaling.v2", autoscaling::V2),
    ("rbac.v1", access::RBAC),
    ("certificates.v1", access::CERTIFICATES),
    ("flowcontrol.v1", access::FLOW_CONTROL),
    ("admissionregistration.v1", admission::RULES),
    ("admissionregistration.v1", admission::CLIENTS),
    ("apiextensions.v1", admission::CLIENTS),
    ("apiextensions.v1", definition::RULES),
    ("apiregistration.v1", definition::SERVICES),
    ("resource.v1", devices::RULES),
    ("core.v1", cluster::CORE),
    ("coordination.v1", cluster::LEASES),
    ("events.v1", cluster::EVENTS),
    ("node.v1", cluster::RUNTIMES),
    ("scheduling.v1", cluster::PRIORITIES),
];

/// Checks an object that has been decoded without a fault. Of a custom resource, that is its metadata.
pub fn check<'a>(
    kind: &Kind,
    schemas: &Schemas,
    object: Value<'a>,
    arena: &'a Bump,
    faults: &mut Faults,
) {
    let report = Report { arena, faults: mem::take(faults).into(), faulty_paths: <_>::default() };
    let root = Field::root(object, &report);
    metadata::check_root(kind, root.get("metadata"));
    if kind.origin == Origin::BuiltIn {
        walk::check_struct(schemas, &schemas[kind.schema], root, 0);
    }
    *faults = report.faults.take();
}

/// Each Go type that a row names, with the row's fields and rule.
fn rows() -> impl Iterator<Item = (String, &'static str, Rule)> {
    TABLES.iter().flat_map(|&(package, rows)| {
        rows.iter().flat_map(move |&(types, fields, rule)| {
            types.split_whitespace().map(move |name| (format!("{package}.{name}"), fields, rule))
        })
    })
}

#[cfg(test)]
mod tests {
    use crate::Catalog;

    /// A cluster's own schemas may lack a type or a field, so filing the rules passes over a typo.
    #[test]
    fn every_row_names_bundled_types_and_fields() {
        let schemas = Catalog::bundled().schemas;
        for (go_type, fields, _) in super::rows() {
            let id = schemas.go_type(&go_type).unwrap_or_else(|| panic!("no type {go_type}"));
            for field in fields.split_whitespace() {
                assert!(schemas[id].position(field).is_some(), "{go_type} has no {field}");
            }
        }
    }
}
