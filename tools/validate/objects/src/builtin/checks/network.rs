//! Ingresses, network policies and EndpointSlices.

use std::net::IpAddr;

use jitsonnet_formats::ip::{self, Cidr};

use super::container::port;
use super::field::Field;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

pub const RULES: &[Row] = &[
    ("Ingress", "", Whole(ingress)),
    ("IngressSpec", "ingressClassName", Text(subdomain)),
    ("IngressRule", "host", Text(host)),
    ("IngressRule", "host", Text(not_an_address)),
    ("IngressTLS", "hosts", Text(host)),
    ("IngressTLS", "secretName", Text(subdomain)),
    ("HTTPIngressPath", "", Whole(path)),
    ("IngressBackend", "service resource", ExactlyOne),
    ("IngressBackend", "resource", Each(reference)),
    ("IngressServiceBackend", "name", Text(dns1035_label)),
    ("ServiceBackendPort", "name number", ExactlyOne),
    ("ServiceBackendPort", "name number", Each(port)),
    ("IngressClassSpec", "controller", Required),
    ("IngressClassSpec", "controller", Text(domain_and_path)),
    ("IngressClassSpec", "parameters", Each(class_parameters)),
    ("NetworkPolicySpec", "policyTypes", MostItems(2)),
    ("NetworkPolicyPort", "port endPort", Each(port)),
    ("NetworkPolicyPort", "", Whole(port_range)),
    ("NetworkPolicyPeer", "", Whole(peer)),
    ("IPBlock", "cidr except", Text(network)),
    ("IPBlock", "", Whole(exceptions)),
    ("ServiceCIDRSpec", "cidrs", Required),
    ("ServiceCIDRSpec", "cidrs", MostItems(2)),
    ("ServiceCIDRSpec", "cidrs", Text(exact_network)),
    ("IPAddress", "", Whole(|it| it.get("metadata").get("name").has_format(exact_address))),
    ("ParentReference", "group", Text(subdomain)),
    ("ParentReference", "name namespace resource", Text(path_segment)),
];

pub const DISCOVERY: &[Row] = &[
    ("EndpointSlice", "endpoints", Optional),
    ("EndpointSlice", "endpoints", MostItems(1000)),
    ("EndpointSlice", "ports", DistinctIn("name")),
    ("EndpointSlice", "", Whole(slice)),
    ("Endpoint", "addresses", MostItems(100)),
    ("Endpoint", "hostname", Text(label)),
    ("Endpoint", "nodeName", Text(subdomain)),
    ("EndpointHints", "forNodes forZones", MostItems(8)),
    ("EndpointHints", "forNodes forZones", DistinctIn("name")),
    ("ForNode", "name", Text(subdomain)),
    ("ForZone", "name", Optional),
    ("ForZone", "name", Text(label_value)),
    ("EndpointPort", "name", TextOrEmpty(label)),
    ("EndpointPort", "appProtocol", Text(qualified_name)),
];

fn host(name: &str) -> Verdict {
    subdomain(name.strip_prefix("*.").unwrap_or(name))
}

fn not_an_address(name: &str) -> Verdict {
    let is_address = name.split('.').all(is_digits) && ip::parse_lenient(name).is_some();
    ensure(!is_address, "must be a name, not an IP address")
}

fn exact_address(text: &str) -> Verdict {
    ensure(ip::parse(text).is_some(), "is not an IP address")
}

fn exact_network(text: &str) -> Verdict {
    let is_exact = Cidr::parse(text).is_some_and(|network| network == network.masked());
    ensure(is_exact, "is not a network with no bits after its prefix, such as 10.0.0.0/8")
}

fn ingress(ingress: Field) {
    let spec = ingress.get("spec");
    spec.refuse_if(
        !spec.has("rules") && !spec.has("defaultBackend"),
        "needs rules or defaultBackend",
    );
    let annotation = ingress.get("metadata").get("annotations").get("kubernetes.io/ingress.class");
    let class = spec.get("ingressClassName");
    let differs = class.is_set() && class.text() != annotation.text();
    annotation.refuse_if(differs, format_args!("differs from the ingressClassName of {class}"));
}

fn path(owner: Field) {
    let path = owner.get("path");
    path.has_format(absolute_path);
    if let kind @ ("Exact" | "Prefix") = owner.at("pathType").text() {
        path.require_if(true, format_args!("when pathType is {kind}"));
        let is_odd = ["//", "%2f", "%2F"].iter().any(|part| path.text().contains(part))
            || path.text().split('/').any(|step| matches!(step, "." | ".."));
        path.refuse_if(is_odd, "must not have '//', '%2f', or '.' or '..' as a step");
    }
}

fn reference(reference: Field) {
    reference.get("apiGroup").has_format(subdomain);
    reference.get("kind").has_format(path_segment);
    reference.get("name").has_format(path_segment);
}

fn class_parameters(parameters: Field) {
    reference(parameters);
    parameters.get("scope").is_one_of(&["Cluster", "Namespace"]);
    parameters.get("namespace").goes_with(parameters, "scope", "Namespace");
    parameters.get("namespace").has_format(label);
}

fn port_range(range: Field) {
    let (first, last) = (range.at("port").integer(), range.get("endPort"));
    last.forbid_if(first.is_none(), "unless port is a number");
    last.refuse_if(last.integer() < first, "is less than port");
}

fn peer(peer: Field) {
    let has_selector = peer.has("podSelector") || peer.has("namespaceSelector");
    peer.get("ipBlock").forbid_if(has_selector, "beside a selector");
    peer.refuse_if(!has_selector && !peer.has("ipBlock"), "needs a selector or an ipBlock");
}

fn exceptions(block: Field) {
    let Some(whole) = Cidr::parse_lenient(block.at("cidr").text()) else { return };
    for exception in block.each("except") {
        let is_inside =
            |it: Cidr| whole.contains(it.address) && it.prefix_length > whole.prefix_length;
        let is_wrong = !Cidr::parse_lenient(exception.text()).is_some_and(is_inside);
        exception.refuse_if(is_wrong, format_args!("is not a smaller part of {whole}"));
    }
}

fn slice(slice: Field) {
    let kind = slice.at("addressType").text();
    for address in slice.each("endpoints").flat_map(|endpoint| endpoint.each("addresses")) {
        match kind {
            "FQDN" => address.has_format(|name| domain(name.strip_suffix('.').unwrap_or(name), 2)),
            "IPv4" | "IPv6" => {
                address.has_format(routable_address);
                let parsed = ip::parse_lenient(address.text()).map(|own| own.to_canonical());
                let differs = matches!(parsed, Some(IpAddr::V4(_))) != (kind == "IPv4");
                address.refuse_if(differs, format_args!("is not an {kind} address"));
            }
            _ => {}
        }
    }
}
