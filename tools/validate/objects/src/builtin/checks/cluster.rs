//! Namespaces, nodes, events, leases, and the classes of runtimes and priorities.

use super::field::{Field, distinct_by};
use super::metadata::{finalizer, labels};
use super::resources::overhead;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

const HIGHEST_USER_PRIORITY: i64 = 1_000_000_000;

pub const CORE: &[Row] = &[
    ("NamespaceSpec", "finalizers", Text(finalizer)),
    ("NodeSpec", "podCIDRs", Text(network)),
    ("NodeSpec", "podCIDRs", MostItems(2)),
    ("NodeSpec", "taints", Each(taints)),
    ("Taint", "key", Text(qualified_name)),
    ("Taint", "value", Text(label_value)),
    ("Event", "", Whole(event)),
];

pub const EVENTS: &[Row] = &[
    ("Event", "action reason reportingController reportingInstance type", Required),
    ("Event", "reportingController", Text(qualified_name)),
    ("Event", "type", OneOf(&["Normal", "Warning"])),
    ("EventSeries", "count", AtLeast(2)),
];

pub const LEASES: &[Row] = &[
    ("LeaseSpec", "leaseDurationSeconds", AtLeast(1)),
    ("LeaseSpec", "leaseTransitions", AtLeast(0)),
];

pub const RUNTIMES: &[Row] = &[
    ("RuntimeClass", "handler", Text(label)),
    ("Overhead", "podFixed", Each(overhead)),
    ("Scheduling", "nodeSelector", Each(labels)),
];

pub const PRIORITIES: &[Row] = &[("PriorityClass", "", Whole(priority_class))];

fn taints(taints: Field) {
    distinct_by(taints.items().map(|it| ((it.at("key").text(), it.at("effect").text()), it)));
}

fn event(event: Field) {
    if !event.has("eventTime") {
        let (own, involved) =
            (event.at("metadata").at("namespace").text(), event.get("involvedObject"));
        let namespace = involved.get("namespace");
        namespace.require_if(own != "default", "outside the default namespace");
        namespace.refuse_if(namespace.text() != own, "is not the namespace of the event");
    }
}

fn priority_class(class: Field) {
    let (name, value) = (class.get("metadata").get("name"), class.get("value"));
    match name.text() {
        "system-cluster-critical" | "system-node-critical" => {}
        own if own.starts_with("system-") => name.refuse("must not start with 'system-'"),
        _ => value.is_between(i32::MIN.into(), HIGHEST_USER_PRIORITY),
    }
}
