//! The defaults of the network's kinds, and stand-ins for what a Service is allocated.

use jitsonnet_cel::Value::{self, Bool, Int, String as Text};

use crate::builtin::read::{Read, Set};
use crate::view::{Defaults, Draft};

const IPV4_STAND_IN: Value = Text("10.96.0.100");
const IPV6_STAND_IN: Value = Text("fd00:10:96::100");
const FIRST_NODE_PORT: i64 = 30_000;

pub fn of(go_type: &str) -> Option<Defaults> {
    Some(match go_type {
        "core.v1.ServiceSpec" => service,
        "core.v1.ServicePort" => |port| {
            if matches!(port.get("targetPort"), Int(0) | Text("")) {
                port.set("targetPort", port.get("port"));
            }
        },
        "core.v1.EndpointPort" | "networking.v1.NetworkPolicyPort" => {
            |port| port.set_default("protocol", Text("TCP"))
        }
        "discovery.v1.EndpointPort" => {
            |port| port.fill(&[("name", Text("")), ("protocol", Text("TCP"))])
        }
        "discovery.v1.Endpoint" => |endpoint| endpoint.remove("deprecatedTopology"),
        "networking.v1.NetworkPolicySpec" => |spec| {
            let types =
                if spec.has("egress") { r#"["Ingress", "Egress"]"# } else { r#"["Ingress"]"# };
            spec.set_default_json("policyTypes", types);
        },
        "networking.v1.IngressClassParametersReference" => {
            |reference| reference.set_default("scope", Text("Cluster"))
        }
        _ => return None,
    })
}

fn service(spec: &mut Draft) {
    spec.fill(&[("type", Text("ClusterIP")), ("sessionAffinity", Text("None"))]);
    match spec.get("sessionAffinity").text() {
        "ClientIP" => spec.edit("sessionAffinityConfig", |config| {
            config.edit("clientIP", |client| client.set_default("timeoutSeconds", Int(10_800)));
        }),
        _ => spec.remove("sessionAffinityConfig"),
    }
    let kind = spec.get("type").text();
    if matches!(kind, "NodePort" | "LoadBalancer") || kind == "ClusterIP" && spec.has("externalIPs")
    {
        spec.set_default("externalTrafficPolicy", Text("Cluster"));
    }
    if kind != "ExternalName" {
        spec.set_default("internalTrafficPolicy", Text("Cluster"));
    }
    if kind == "LoadBalancer" {
        spec.set_default("allocateLoadBalancerNodePorts", Bool(true));
    }
}

/// As in a cluster whose first family of addresses is IPv4.
pub fn allocate(spec: &mut Draft) {
    if spec.has("clusterIP") && !spec.has("clusterIPs") {
        spec.set_items("clusterIPs", [spec.get("clusterIP")]);
    }
    if spec.get("type").text() != "ExternalName" {
        allocate_addresses(spec);
        allocate_node_ports(spec);
    }
}

fn allocate_addresses(spec: &mut Draft) {
    let is_manual = spec.get("clusterIP").text() == "None" && !spec.has("selector");
    let policy = if is_manual { "RequireDualStack" } else { "SingleStack" };
    spec.set_default("ipFamilyPolicy", Text(policy));

    let (given, addresses) = (spec.get("ipFamilies").elements(), spec.get("clusterIPs").elements());
    let family = |address: &Value| Text(if address.text().contains(':') { "IPv6" } else { "IPv4" });
    let implied = addresses.iter().skip(given.len()).map(family);
    spec.set_items("ipFamilies", given.iter().copied().chain(implied));
    spec.set_default_json("ipFamilies", r#"["IPv4"]"#);
    if let [only] = *spec.get("ipFamilies").elements()
        && is_manual
        && spec.get("ipFamilyPolicy").text() != "SingleStack"
    {
        let other = if only.text() == "IPv4" { "IPv6" } else { "IPv4" };
        spec.set_items("ipFamilies", [only, Text(other)]);
    }

    if addresses.is_empty() {
        let stand_in = |it: &Value| if it.text() == "IPv6" { IPV6_STAND_IN } else { IPV4_STAND_IN };
        let families = spec.get("ipFamilies").elements();
        spec.set_items("clusterIPs", families.iter().map(stand_in));
        spec.set("clusterIP", families.first().map_or(IPV4_STAND_IN, stand_in));
    }
}

fn allocate_node_ports(spec: &mut Draft) {
    let kind = spec.get("type").text();
    if !matches!(kind, "NodePort" | "LoadBalancer") {
        return;
    }
    let given = spec.get("ports").elements().iter().map(|port| port.at("nodePort"));
    let given = given.chain([spec.get("healthCheckNodePort")]).filter_map(Read::integer);
    let taken = Set::new(given, spec.arena());
    let mut free = (FIRST_NODE_PORT..).filter(|port| !taken.contains(*port)).map(Int);
    let mut next = || free.next().unwrap_or(Value::Null);
    if !spec.get("allocateLoadBalancerNodePorts").is_false() {
        spec.edit_each("ports", |port| port.set_default("nodePort", next()));
    }
    if kind == "LoadBalancer" && spec.get("externalTrafficPolicy").text() == "Local" {
        spec.set_default("healthCheckNodePort", next());
    }
}
