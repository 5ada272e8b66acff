//! LimitRanges and ResourceQuotas.

use super::field::Field;
use super::metadata::values_suit_operator;
use super::resources::{amount, container_resource};
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;
use crate::builtin::resources::is_huge_pages;

pub const RULES: &[Row] = &[
    ("LimitRangeSpec", "limits", Optional),
    ("LimitRangeSpec", "limits", DistinctIn("type")),
    ("LimitRangeItem", "type", Text(limit_type)),
    ("LimitRangeItem", "", Whole(limit)),
    ("ResourceQuotaSpec", "hard", Keys(any_resource)),
    ("ResourceQuotaSpec", "", Whole(quota)),
    ("ScopedResourceSelectorRequirement", "", Whole(scope_requirement)),
];

/// Each may be no larger than those after it.
const BOUNDS: [&str; 4] = ["min", "defaultRequest", "default", "max"];
const COUNTED: &[&str] = &[
    "configmaps",
    "persistentvolumeclaims",
    "pods",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
    "services.loadbalancers",
    "services.nodeports",
];
const OPPOSITE_SCOPES: [(&str, &str); 2] =
    [("BestEffort", "NotBestEffort"), ("Terminating", "NotTerminating")];

fn limit_type(name: &str) -> Verdict {
    qualified_name(name)?;
    let is_known = matches!(name, "Pod" | "Container" | "PersistentVolumeClaim");
    ensure(is_known || name.contains('/'), "must be Pod, Container or PersistentVolumeClaim")
}

fn without_side(name: &str) -> &str {
    name.strip_prefix("requests.").or(name.strip_prefix("limits.")).unwrap_or(name)
}

fn any_resource(name: &str) -> Verdict {
    qualified_name(name)?;
    let plain = name.strip_prefix("requests.").unwrap_or(name);
    let is_known = matches!(without_side(name), "cpu" | "memory" | "ephemeral-storage")
        || plain == "storage"
        || is_huge_pages(plain)
        || COUNTED.contains(&name);
    ensure(is_known || name.contains('/'), "must be a standard resource, or have a domain")
}

fn limit(item: Field) {
    let (kind, ratios) = (item.at("type").text(), item.get("maxLimitRequestRatio"));
    let bounds = BOUNDS.map(|name| item.get(name));
    let [min, request, default, max] = bounds;
    let format =
        if matches!(kind, "Pod" | "Container") { container_resource } else { any_resource };
    bounds.into_iter().chain([ratios]).for_each(|list| list.has_keys(format));
    [request, default].iter().for_each(|list| list.forbid_if(kind == "Pod", "when type is Pod"));
    let is_unbounded =
        kind == "PersistentVolumeClaim" && !min.has("storage") && !max.has("storage");
    item.refuse_if(is_unbounded, "needs min.storage or max.storage");
    for (position, lower) in bounds.into_iter().enumerate() {
        for (name, own) in lower.entries() {
            for upper in &BOUNDS[position + 1..] {
                let most = item.get(upper).get(name);
                let is_over = most.is_set() && own.quantity() > most.quantity();
                own.refuse_if(is_over, format_args!("is more than the {upper} of {most}"));
            }
        }
    }
    for (name, own) in request.entries() {
        let is_exact =
            is_huge_pages(name) || name.contains('/') && !name.contains("kubernetes.io/");
        let differs = default.has(name) && own.quantity() != default.at(name).quantity();
        own.refuse_if(is_exact && differs, "must equal the default, as it cannot be overcommitted");
    }
    for (name, ratio) in ratios.entries() {
        ratio.is_at_least(1);
        let number = |list: Field| list.at(name).quantity().map(|amount| amount.as_float());
        let widest = number(max).zip(number(min)).map(|(max, min)| max / min);
        ratio.refuse_if(widest.is_some() && number(ratios) > widest, "is more than max over min");
    }
}

fn quota(spec: Field) {
    let hard = spec.get("hard");
    hard.entries().for_each(|(name, own)| amount(name, own, COUNTED.contains(&name)));
    let selected = spec.get("scopeSelector").each("matchExpressions").map(|it| it.get("scopeName"));
    scopes(spec.each("scopes"), hard);
    scopes(selected, hard);
}

fn scopes<'a>(scopes: impl Iterator<Item = Field<'a>> + Clone, hard: Field) {
    let names = hard.set_of(scopes.clone().map(|scope| scope.text()));
    let standard =
        || hard.members().map(|it| it.0).filter(|name| !name.contains('/') && *name != "storage");
    let is_compute = |name| matches!(without_side(name), "cpu" | "memory");
    let for_best_effort = standard().find(|name| *name != "pods");
    let for_pods = standard().find(|name| *name != "pods" && !is_compute(name));
    let for_claims =
        standard().find(|it| !matches!(*it, "persistentvolumeclaims" | "requests.storage"));
    for scope in scopes {
        let foreign = match scope.text() {
            "BestEffort" => for_best_effort,
            "VolumeAttributesClass" => for_claims,
            _ => for_pods,
        };
        scope.refuse_if(
            foreign.is_some(),
            format_args!("does not apply to {}", foreign.unwrap_or("")),
        );
        for (one, other) in OPPOSITE_SCOPES {
            scope.refuse_if(
                scope.text() == other && names.contains(one),
                format_args!("contradicts {one}"),
            );
        }
    }
}

fn scope_requirement(requirement: Field) {
    if !matches!(requirement.at("scopeName").text(), "PriorityClass" | "VolumeAttributesClass") {
        requirement.get("operator").is_one_of(&["Exists"]);
    }
    values_suit_operator(requirement);
}
