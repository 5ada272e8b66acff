//! Where a pod may run: affinity, tolerations and spread.

use super::field::{Field, distinct_by};
use super::metadata::values_suit_operator;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

pub const RULES: &[Row] = &[
    ("NodeSelector", "nodeSelectorTerms", Each(required_terms)),
    ("NodeSelectorTerm", "matchExpressions", Each(|all| all.items().for_each(label_requirement))),
    ("NodeSelectorTerm", "matchFields", Each(|all| all.items().for_each(field_requirement))),
    ("PreferredSchedulingTerm WeightedPodAffinityTerm", "weight", Between(1, 100)),
    ("PodAffinityTerm", "namespaces", Text(label)),
    ("PodAffinityTerm", "topologyKey matchLabelKeys mismatchLabelKeys", Text(qualified_name)),
    ("PodAffinityTerm TopologySpreadConstraint", "", Whole(label_keys)),
    ("Toleration", "key", Text(qualified_name)),
    ("Toleration", "value", Text(label_value)),
    ("Toleration", "", Whole(toleration)),
    ("TopologySpreadConstraint", "maxSkew minDomains", AtLeast(1)),
    ("TopologySpreadConstraint", "matchLabelKeys", Text(qualified_name)),
    ("PodSpec", "topologySpreadConstraints", Each(spread)),
];

/// The server lets a mere preference have any values.
fn required_terms(terms: Field) {
    let requirements = terms.items().flat_map(|term| term.each("matchExpressions"));
    requirements.flat_map(|it| it.each("values")).for_each(|value| value.has_format(label_value));
}

fn label_requirement(requirement: Field) {
    requirement.get("key").has_format(qualified_name);
    values_suit_operator(requirement);
    if matches!(requirement.at("operator").text(), "Gt" | "Lt") {
        requirement.get("values").has_at_most(1);
    }
}

fn field_requirement(requirement: Field) {
    requirement.get("key").is_one_of(&["metadata.name"]);
    requirement.get("operator").is_one_of(&["In", "NotIn"]);
    let values = requirement.get("values");
    values.require();
    values.has_at_most(1);
    values.items().for_each(|name| name.has_format(subdomain));
}

fn label_keys(term: Field) {
    let (matched, mismatched) = (term.get("matchLabelKeys"), term.get("mismatchLabelKeys"));
    for keys in [matched, mismatched] {
        keys.forbid_if(!term.has("labelSelector"), "without a labelSelector");
    }
    if !matched.is_set() {
        return;
    }
    let opposed = term.set_of(mismatched.elements().iter().map(|key| key.text()));
    for key in matched.items() {
        key.refuse_if(opposed.contains(key.text()), "is in mismatchLabelKeys too");
    }
    // A Pod's selector has gained each key once already, so only a second use is the user's.
    let (keys, selector) = (matched.elements(), term.get("labelSelector"));
    let keys = term.set_of(keys.iter().map(|key| key.text()));
    let labels = selector.get("matchLabels").entries();
    let expressions =
        selector.each("matchExpressions").map(|it| (it.at("key").text(), it.get("key")));
    distinct_by(labels.chain(expressions).filter(|(key, _)| keys.contains(key)));
}

fn toleration(toleration: Field) {
    let exists = toleration.at("operator").text() == "Exists";
    toleration.get("key").require_if(!exists, "unless operator is Exists");
    toleration.get("value").forbid_if(exists, "when operator is Exists");
    let evicts = toleration.at("effect").text() == "NoExecute";
    toleration.get("tolerationSeconds").forbid_if(!evicts, "unless effect is NoExecute");
}

fn spread(constraints: Field) {
    distinct_by(constraints.items().map(|constraint| {
        let (key, action) =
            (constraint.get("topologyKey"), constraint.at("whenUnsatisfiable").text());
        let circumstance = "unless whenUnsatisfiable is DoNotSchedule";
        constraint.get("minDomains").forbid_if(action != "DoNotSchedule", circumstance);
        ((key.text(), action), key)
    }));
}
