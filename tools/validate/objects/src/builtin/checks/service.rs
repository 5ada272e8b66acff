//! Services and their Endpoints.

use super::container::port;
use super::field::{Field, distinct_by};
use super::metadata::labels;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

const DISTRIBUTIONS: &[&str] = &["PreferClose", "PreferSameZone", "PreferSameNode"];

pub const RULES: &[Row] = &[
    ("Service", "", Whole(source_ranges)),
    ("ServiceSpec", "selector", Each(labels)),
    ("ServiceSpec", "externalIPs", Text(routable_address)),
    ("ServiceSpec", "loadBalancerClass", Text(qualified_name)),
    ("ServiceSpec", "loadBalancerSourceRanges", Text(|range| network(range.trim()))),
    ("ServiceSpec", "trafficDistribution", OneOf(DISTRIBUTIONS)),
    ("ServiceSpec", "clusterIPs ipFamilies", MostItems(2)),
    ("ServiceSpec", "ipFamilies", Distinct),
    ("ServiceSpec", "ports", DistinctIn("name")),
    ("ServiceSpec", "", Whole(suits_type)),
    ("ServiceSpec", "", Whole(ports)),
    ("ServiceSpec", "", Whole(addresses)),
    ("ServiceSpec EndpointSubset", "ports", Each(are_named)),
    ("ServicePort EndpointPort", "name", Text(label)),
    ("ServicePort EndpointPort", "port", Between(1, 65535)),
    ("ServicePort EndpointPort", "appProtocol", Text(qualified_name)),
    ("ClientIPConfig", "timeoutSeconds", Between(1, 86_400)),
    ("EndpointSubset", "", Whole(subset)),
    ("EndpointAddress", "ip", Text(routable_address)),
    ("EndpointAddress", "hostname", Text(label)),
    ("EndpointAddress", "nodeName", Text(subdomain)),
];

fn are_named(ports: Field) {
    let is_needed = ports.elements().len() > 1;
    ports.items().for_each(|port| port.get("name").require_if(is_needed, "among several ports"));
}

fn source_ranges(service: Field) {
    const KEY: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
    let (spec, ranges) = (service.at("spec"), service.get("metadata").get("annotations").get(KEY));
    if ranges.is_set() && !spec.has("loadBalancerSourceRanges") {
        ranges.forbid_if(spec.at("type").text() != "LoadBalancer", "unless type is LoadBalancer");
        let mut listed = ranges.text().split(',').filter(|_| !ranges.text().trim().is_empty());
        let is_wrong = listed.any(|range| network(range.trim()).is_err());
        ranges.refuse_if(is_wrong, "must list networks, such as 10.0.0.0/8");
    }
}

fn suits_type(spec: Field) {
    let kind = spec.at("type").text();
    for name in ["allocateLoadBalancerNodePorts", "loadBalancerClass", "loadBalancerSourceRanges"] {
        spec.get(name).forbid_if(kind != "LoadBalancer", "unless type is LoadBalancer");
    }
    let policy = spec.get("externalTrafficPolicy");
    let is_internal = kind == "ExternalName" || kind == "ClusterIP" && !spec.has("externalIPs");
    policy.forbid_if(is_internal, "for a Service that cannot be reached from outside");
    spec.get("healthCheckNodePort").forbid_if(
        kind != "LoadBalancer" || policy.text() != "Local",
        "unless type is LoadBalancer and externalTrafficPolicy is Local",
    );
    if kind == "ExternalName" {
        let first_address = if spec.has("clusterIP") { "clusterIP" } else { "clusterIPs" };
        for name in [first_address, "ipFamilies", "ipFamilyPolicy"] {
            spec.get(name).forbid_if(true, "when type is ExternalName");
        }
        let name = spec.get("externalName");
        name.require_if(true, "when type is ExternalName");
        name.has_format(|name| subdomain(name.strip_suffix('.').unwrap_or(name)));
    }
}

fn ports(spec: Field) {
    let (kind, ports) = (spec.at("type").text(), spec.get("ports"));
    let is_needed = kind != "ExternalName" && spec.at("clusterIP").text() != "None";
    ports.require_if(is_needed, "unless the Service is headless or an ExternalName");
    for own in ports.items() {
        // A target that is the same as the port may be only its default.
        if own.at("targetPort").integer() != own.at("port").integer() {
            port(own.get("targetPort"));
        }
        own.get("nodePort").forbid_if(kind == "ClusterIP", "when type is ClusterIP");
    }
    for name in ["port", "nodePort"] {
        let keyed =
            |it: Field<'_>| (it.at(name).integer(), it.at("protocol").text().bytes().next());
        distinct_by(ports.items().map(|own| (keyed(own), own.get(name))));
    }
}

fn addresses(spec: Field) {
    let (first, all, families) =
        (spec.get("clusterIP"), spec.get("clusterIPs"), spec.get("ipFamilies"));
    all.forbid_if(!first.is_set(), "without clusterIP");
    let is_single = spec.at("ipFamilyPolicy").text() == "SingleStack";
    for list in [families, all] {
        list.refuse_if(is_single && list.elements().len() > 1, "needs a dual-stack ipFamilyPolicy");
    }
    if let Some(listed) = all.items().next().filter(|_| first.is_set()) {
        listed.refuse_if(listed.text() != first.text(), format_args!("must be clusterIP, {first}"));
    }
    if first.text() == "None" {
        let kind = spec.at("type").text();
        let is_exposed = matches!(kind, "NodePort" | "LoadBalancer");
        first.refuse_if(is_exposed, format_args!("is not allowed when type is {kind}"));
        return all.has_at_most(1);
    }
    first.has_format(address);
    all.items().skip(1).for_each(|other| other.has_format(address));
    for (own, family) in all.items().zip(families.items()) {
        let differs = own.text().contains(':') != (family.text() == "IPv6");
        family.refuse_if(differs, format_args!("is not the family of {own}"));
    }
}

fn subset(subset: Field) {
    let is_empty = !subset.has("addresses") && !subset.has("notReadyAddresses");
    subset.refuse_if(is_empty, "needs addresses or notReadyAddresses");
}
