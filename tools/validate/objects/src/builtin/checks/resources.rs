//! The resources that containers and pods ask for.

use jitsonnet_formats::Quantity;

use super::field::{Field, distinct_by};
use super::pod::containers;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;
use crate::builtin::resources::{CPU_AND_MEMORY, is_huge_pages, peak};

pub const RULES: &[Row] = &[
    ("ResourceRequirements", "limits requests", Each(amounts)),
    ("ResourceRequirements", "", Whole(requirements)),
    ("ResourceClaim", "request", Text(label)),
    ("PodSpec", "overhead", Each(overhead)),
    ("PodSpec", "", Whole(pod)),
];

/// Whether a resource is one that a device plugin or an operator adds.
fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

pub fn container_resource(name: &str) -> Verdict {
    if matches!(name, "cpu" | "memory" | "ephemeral-storage") {
        return Ok(());
    }
    qualified_name(name)?;
    ensure(
        name.contains('/') || is_huge_pages(name),
        "must be cpu, memory, ephemeral-storage or hugepages-SIZE, or have a domain",
    )?;
    ensure(!is_extended(name) || !name.starts_with("requests."), "must not start with 'requests.'")
}

/// `is_counted` says that the resource comes in whole units, as all extended ones do.
pub fn amount(name: &str, amount: Field, is_counted: bool) {
    amount.refuse_if(amount.text().starts_with('-'), "must not be negative");
    if is_counted || is_extended(name) && !name.starts_with("requests.") {
        amount.refuse_if(amount.text().ends_with('m'), "must be a whole number");
    }
}

fn amounts(list: Field) {
    list.has_keys(container_resource);
    for (name, own) in list.entries() {
        amount(name, own, false);
        if let Some(size) = name.strip_prefix("hugepages-") {
            let size = Quantity::parse(size).ok().and_then(|size| size.exact_integer());
            let bytes = own.quantity().map_or(0, |bytes| bytes.as_float().ceil() as i64);
            let is_multiple = size.is_some_and(|size| size > 0 && bytes % size == 0);
            own.refuse_if(!is_multiple, "must be a multiple of the size of a page");
        }
    }
}

pub fn overhead(list: Field) {
    amounts(list);
    pages_come_with_more(list, list.members().map(|(name, _)| name));
}

fn pages_come_with_more<'a>(owner: Field, mut names: impl Iterator<Item = &'a str> + Clone) {
    if names.clone().any(is_huge_pages) && !names.any(|name| CPU_AND_MEMORY.contains(&name)) {
        owner.fault("has huge pages, and so needs cpu or memory too");
    }
}

fn requirements(resources: Field) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    for (name, request) in requests.entries() {
        let (limit, is_exact) = (limits.get(name), is_extended(name) || is_huge_pages(name));
        limit.require_if(is_exact, "for a resource that cannot be overcommitted");
        if limit.is_set() && limit.text() != request.text() {
            let order = request.quantity().cmp(&limit.quantity());
            request.refuse_if(
                is_exact && order.is_ne(),
                format_args!("must equal the limit of {limit}"),
            );
            request.refuse_if(order.is_gt(), format_args!("is more than the limit of {limit}"));
        }
    }
    pages_come_with_more(resources, limits.members().chain(requests.members()).map(|it| it.0));
    let claims = resources.each("claims");
    // A claim that is used as a whole covers each of its requests.
    let wholes = claims.clone().filter(|claim| !claim.has("request"));
    let wholes = resources.set_of(wholes.map(|claim| claim.at("name").text()));
    distinct_by(claims.map(|claim| {
        let name = claim.at("name").text();
        ((name, if wholes.contains(name) { "" } else { claim.at("request").text() }), claim)
    }));
}

fn pod(spec: Field) {
    let known = spec.get("resourceClaims").names();
    for claim in containers(spec).flat_map(|container| container.get("resources").each("claims")) {
        let name = claim.get("name");
        name.refuse_if(!known.contains(name.text()), "is not among the pod's resourceClaims");
    }
    if spec.has("resources") {
        shared_by_pod(spec.get("resources"), spec);
    }
}

fn shared_by_pod(resources: Field, spec: Field) {
    resources.get("claims").forbid_if(true, "for a whole pod");
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    for list in [limits, requests] {
        list.has_keys(|name| {
            let is_known = CPU_AND_MEMORY.contains(&name) || is_huge_pages(name);
            ensure(is_known, "must be cpu, memory or hugepages-SIZE for a whole pod")
        });
    }
    for name in CPU_AND_MEMORY {
        let request = requests.get(name);
        if let Some(sum) = peak(spec.at("initContainers"), spec.at("containers"), "requests", name)
        {
            let reason = format_args!("is less than the {sum} that the containers request");
            request.refuse_if(request.quantity() < Some(sum), reason);
        }
    }
    for container in spec.each("containers") {
        for (name, own) in container.get("resources").get("limits").entries() {
            let most = limits.get(name);
            let is_over = most.is_set() && own.quantity() > most.quantity();
            own.refuse_if(is_over, format_args!("is more than the pod's limit of {most}"));
        }
    }
}
