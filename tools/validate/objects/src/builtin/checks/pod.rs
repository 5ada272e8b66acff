//! Pods and their templates: what concerns the whole of one.

use super::field::{Field, distinct, distinct_by};
use super::metadata::{labels, labels_and_annotations};
use super::rule::{Row, Rule::*};
use super::text::*;
use super::{security, volumes};
use crate::builtin::read::Read;
use crate::builtin::resources::is_sidecar;

pub const RULES: &[Row] = &[
    ("Pod", "", Whole(pod)),
    ("PodTemplateSpec", "", Whole(template)),
    ("PodTemplate", "template", Each(|template| volumes::are_mounted(template.get("spec"), None))),
    ("PodTemplate ReplicationControllerSpec", "template", Each(host_name)),
    ("PodSpec", "nodeName priorityClassName runtimeClassName serviceAccountName", Text(subdomain)),
    ("PodSpec", "activeDeadlineSeconds", Between(1, i32::MAX as i64)),
    ("PodSpec", "nodeSelector", Each(labels)),
    ("PodSpec", "ephemeralContainers", Unchecked),
    ("PodSpec", "ephemeralContainers", Each(|all| all.fault("can be added only to a running pod"))),
    ("PodSpec", "resourceClaims schedulingGates volumes", DistinctIn("name")),
    ("PodSpec", "", Whole(spec)),
    ("PodOS", "name", OneOf(&["linux", "windows"])),
    ("PodReadinessGate", "conditionType", Text(qualified_name)),
    ("PodSchedulingGate", "name", Text(qualified_name)),
    ("PodResourceClaim", "name", Text(label)),
    ("PodResourceClaim", "resourceClaimName resourceClaimTemplateName", Text(subdomain)),
    ("PodResourceClaim", "resourceClaimName resourceClaimTemplateName", ExactlyOne),
    ("PodDNSConfig", "nameservers", Text(address)),
    ("PodDNSConfig", "nameservers", MostItems(3)),
    ("PodDNSConfig", "searches", Text(search_domain)),
    ("PodDNSConfig", "searches", MostItems(32)),
    ("PodDNSConfig", "searches", Each(search_list)),
    ("PodDNSConfigOption", "name", Required),
    ("HostAlias", "ip", Text(address)),
    ("HostAlias", "hostnames", Text(subdomain)),
];

pub fn containers<'a>(spec: Field<'a>) -> impl Iterator<Item = Field<'a>> + Clone {
    spec.each("containers").chain(spec.each("initContainers"))
}

fn pod(pod: Field) {
    let spec = pod.get("spec");
    host_name(pod);
    annotations(pod.get("metadata").get("annotations"), spec);
    volumes::are_mounted(spec, None);
    containers(spec).for_each(|container| container.get("image").has_format(trimmed));
    spec.get("nodeName").forbid_if(spec.has("schedulingGates"), "beside schedulingGates");
    if !spec.has("serviceAccountName") {
        let sources = spec.each("volumes").flat_map(|it| it.get("projected").each("sources"));
        for token in sources.map(|source| source.get("serviceAccountToken")) {
            // A cluster's admission plugin would name the default account, but ours is off.
            token.forbid_if(true, "without a serviceAccountName");
        }
    }
}

/// For a pod or a template, except that of a StatefulSet, which gives its pods their names itself.
pub fn host_name(pod: Field) {
    ["hostname", "subdomain"].iter().for_each(|name| pod.get("spec").get(name).has_format(label));
}

fn template(template: Field) {
    labels_and_annotations(template.get("metadata"));
    annotations(template.get("metadata").get("annotations"), template.get("spec"));
}

fn annotations(annotations: Field, spec: Field) {
    if !annotations.is_set() {
        return;
    }
    annotations.get("controller.kubernetes.io/pod-deletion-cost").has_format(|cost| {
        let is_plain = cost == "0" || !cost.starts_with(['+', '0']);
        ensure(is_plain && cost.parse::<i32>().is_ok(), "must be a 32-bit integer")
    });
    let mirror = annotations.get("kubernetes.io/config.mirror");
    mirror.forbid_if(!spec.has("nodeName"), "without a nodeName");
    security::annotations(annotations, spec);
}

fn spec(spec: Field) {
    distinct(containers(spec).map(|container| container.get("name")));
    host_ports(spec.each("containers"));
    for container in spec.each("containers") {
        let ports = container.each("ports").filter(|_| spec.has("hostNetwork"));
        for (host, own) in ports.map(|port| (port.get("hostPort"), port.at("containerPort"))) {
            host.refuse_if(
                host.integer() != own.integer(),
                "must equal containerPort with hostNetwork",
            );
        }
    }
    for container in spec.each("initContainers") {
        host_ports([container].into_iter());

        for name in ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"] {
            let circumstance = "in an init container, unless its restartPolicy is Always";
            container.get(name).forbid_if(!is_sidecar(*container), circumstance);
        }
    }
    containers(spec).for_each(|container| suits_pod(container, spec));
    if spec.at("dnsPolicy").text() == "None" {
        spec.get("dnsConfig").get("nameservers").require_if(true, "when dnsPolicy is None");
    }
}

/// Of containers that run at the same time.
fn host_ports<'a>(containers: impl Iterator<Item = Field<'a>>) {
    let ports = containers.flat_map(|container| container.each("ports"));
    distinct_by(ports.filter(|port| port.has("hostPort")).map(|port| {
        let number = port.get("hostPort");
        ((number.integer(), port.at("protocol").text(), port.at("hostIP").text()), number)
    }));
}

fn suits_pod(container: Field, spec: Field) {
    if container.has("lifecycle") {
        let grace = spec.at("terminationGracePeriodSeconds").integer().unwrap_or(0);
        for (_, hook) in container.get("lifecycle").entries() {
            let seconds = hook.get("sleep").get("seconds");
            let reason = format_args!("is more than the grace period of {grace} seconds");
            seconds.refuse_if(seconds.integer() > Some(grace), reason);
        }
    }
    for policy in container.each("resizePolicy").map(|policy| policy.get("restartPolicy")) {
        let is_wrong = spec.at("restartPolicy").text() == "Never" && policy.text() != "NotRequired";
        policy.refuse_if(is_wrong, "must be NotRequired when the pod's restartPolicy is Never");
    }
}

/// It may end in a dot, and its parts may have underscores.
fn search_domain(domain: &str) -> Verdict {
    if domain == "." {
        return Ok(());
    }
    let domain = domain.strip_suffix('.').unwrap_or(domain);
    let is_part = |part: &str| {
        let part = part.strip_prefix('_').unwrap_or(part);
        label_value(part).is_ok() && !part.is_empty() || part.len() > 63 && is_made_of(part, b"-_")
    };
    let is_lowercase = !domain.bytes().any(|byte| byte.is_ascii_uppercase());
    let is_valid = domain.len() <= 253 && is_lowercase && domain.split('.').all(is_part);
    ensure(is_valid, "is not a lowercase domain name")
}

fn search_list(searches: Field) {
    let length: usize = searches.elements().iter().map(|domain| domain.text().len() + 1).sum();
    searches.refuse_if(length > 2049, "must have at most 2048 characters in all");
}
