//! The metadata of every kind, and the selectors that match its labels.

use jitsonnet_cel::Value;

use super::field::Field;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;
use crate::kind::{Kind, Origin};

const MOST_ANNOTATION_BYTES: usize = 256 << 10;

pub const RULES: &[Row] = &[
    ("LabelSelector", "matchLabels", Each(labels)),
    ("LabelSelectorRequirement", "key", Text(qualified_name)),
    ("LabelSelectorRequirement", "operator", OneOf(&["In", "NotIn", "Exists", "DoesNotExist"])),
    ("LabelSelectorRequirement", "values", Text(label_value)),
    ("LabelSelectorRequirement", "", Whole(values_suit_operator)),
];

fn name_format(kind: &Kind) -> Format {
    if kind.origin != Origin::BuiltIn {
        return subdomain;
    }
    match &*kind.name {
        "Namespace" | "StatefulSet" => label,
        "Service" => dns1035_label,
        "CSIDriver" => csi_driver,
        "Event" if kind.group.is_empty() => path_segment,
        "Role" | "ClusterRole" | "RoleBinding" | "ClusterRoleBinding" => path_segment,
        "APIService" | "CertificateSigningRequest" | "PodDisruptionBudget" => path_segment,
        "IPAddress" => path_segment,
        _ => subdomain,
    }
}

pub fn check_root(kind: &Kind, metadata: Field) {
    // A review is a question, and is not stored.
    if kind.origin == Origin::BuiltIn && kind.name.ends_with("Review") {
        return;
    }
    let format = name_format(kind);
    if metadata.has("generateName") {
        name_prefix(metadata.get("generateName"), format);
    }
    metadata.get("name").require();
    metadata.get("name").has_format(format);
    metadata.get("namespace").has_format(label);
    metadata.get("generation").is_at_least(0);
    labels_and_annotations(metadata);
    owners(metadata.get("ownerReferences"));
    let finalizers = metadata.get("finalizers");
    let has_own_finalizers = kind.origin == Origin::BuiltIn && needs_finalizer_domain(kind);
    for item in finalizers.items() {
        item.has_format(if has_own_finalizers { finalizer } else { qualified_name });
    }
    if finalizers.has_text("orphan") && finalizers.has_text("foregroundDeletion") {
        finalizers.fault("cannot have both orphan and foregroundDeletion");
    }
}

fn needs_finalizer_domain(kind: &Kind) -> bool {
    let group = kind.group.strip_suffix(".k8s.io").unwrap_or(&kind.group);
    !matches!(group, "admissionregistration" | "apiextensions" | "apiregistration" | "coordination")
        && !matches!(group, "events" | "node" | "policy")
        && kind.name != "Event"
}

pub fn finalizer(name: &str) -> Verdict {
    qualified_name(name)?;
    let is_standard = matches!(name, "kubernetes" | "orphan" | "foregroundDeletion");
    ensure(is_standard || name.contains('/'), "needs a domain, as in example.com/cleanup")
}

/// A prefix may end in a dash, since more follows.
pub fn name_prefix(prefix: Field, format: Format) {
    let stem = prefix.text().strip_suffix('-').filter(|stem| !stem.is_empty());
    let as_name = |stem: &str| format(stem.trim_end_matches(['-', '.']));
    match stem {
        Some(stem) => _ = as_name(stem).map_err(|reason| prefix.refuse(reason)),
        None => prefix.has_format(format),
    }
}

pub fn labels(labels: Field) {
    labels.has_keys(qualified_name);
    labels.entries().for_each(|(_, value)| value.has_format(label_value));
}

pub fn labels_and_annotations(metadata: Field) {
    labels(metadata.get("labels"));
    let annotations = metadata.get("annotations");
    annotations.has_keys(qualified_name_in_any_case);
    let size: usize =
        annotations.members().map(|(key, value)| key.len() + value.text().len()).sum();
    if size > MOST_ANNOTATION_BYTES {
        annotations
            .fault(format_args!("take {size} bytes, over the limit of {MOST_ANNOTATION_BYTES}"));
    }
}

/// The group and the version, if it has the form of an `apiVersion`.
pub fn group_and_version(text: &str) -> Option<(&str, &str)> {
    Some(text.split_once('/').unwrap_or(("", text))).filter(|(_, version)| !version.contains('/'))
}

fn owners(owners: Field) {
    for owner in owners.items() {
        ["apiVersion", "kind", "name", "uid"].iter().for_each(|name| owner.get(name).require());
        let version = owner.get("apiVersion");
        let has_version = group_and_version(version.text()).is_some_and(|it| !it.1.is_empty());
        version.refuse_if(!has_version, "must be a version, or a group and a version");
        let kind = owner.get("kind");
        kind.refuse_if((version.text(), kind.text()) == ("v1", "Event"), "cannot be an owner");
    }
    for other in owners.items().filter(|owner| owner.at("controller").is_true()).skip(1) {
        other.get("controller").fault("can be true for only one owner");
    }
}

pub fn values_suit_operator(requirement: Field) {
    let (operator, values) = (requirement.at("operator").text(), requirement.get("values"));
    let circumstance = format_args!("when operator is {operator}");
    values.require_if(matches!(operator, "In" | "NotIn" | "Gt" | "Lt"), circumstance);
    values.forbid_if(matches!(operator, "Exists" | "DoesNotExist"), circumstance);
}

/// Reports each part of `selector` that the template's `labels` do not satisfy.
pub fn selects(selector: Field, labels: Field) {
    has_labels(labels, selector.at("matchLabels"));
    for requirement in selector.each("matchExpressions") {
        let label = labels.at(requirement.at("key").text());
        let is_listed = label.is_set() && requirement.at("values").has_text(label.text());
        let is_met = match requirement.at("operator").text() {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => label.is_set(),
            "DoesNotExist" => !label.is_set(),
            _ => true,
        };
        requirement.refuse_if(!is_met, "does not match the template's labels");
    }
}

pub fn has_labels<'a>(labels: Field<'a>, selected: Value<'a>) {
    for (key, wanted) in selected.members() {
        if !matches!(labels.at(key), Value::String(own) if own == wanted.text()) {
            let (label, wanted) = (labels.get(key), crate::fault::shown(wanted.text()));
            match label.is_set() {
                true => label.refuse(format_args!("does not match the selector's {wanted}")),
                false => {
                    label.fault(format_args!("is missing, but the selector asks for {wanted}"))
                }
            }
        }
    }
}
