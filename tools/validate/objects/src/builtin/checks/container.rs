//! A container's ports, environment, probes and hooks.

use jitsonnet_cel::Value;

use super::field::{Alternatives, Field};
use super::metadata::name_prefix;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

pub const RULES: &[Row] = &[
    ("Container", "name", Text(label)),
    ("Container", "image", Required),
    ("Container", "ports", DistinctIn("name")),
    ("Container", "resizePolicy", DistinctIn("resourceName")),
    ("Container", "livenessProbe startupProbe", Each(fatal_probe)),
    ("Container", "readinessProbe", Each(readiness_probe)),
    ("ContainerPort", "name", Text(port_name)),
    ("ContainerPort", "containerPort hostPort", Between(1, 65535)),
    ("ContainerResizePolicy", "resourceName", OneOf(&["cpu", "memory"])),
    ("ContainerResizePolicy", "restartPolicy", OneOf(&["NotRequired", "RestartContainer"])),
    ("EnvVar", "name", Text(variable_name)),
    ("EnvVar", "value valueFrom", AtMostOne),
    ("EnvVarSource", "configMapKeyRef fieldRef resourceFieldRef secretKeyRef", ExactlyOne),
    ("EnvVarSource", "fieldRef", Each(|selector| pod_field(selector, VARIABLE_FIELDS))),
    ("EnvFromSource", "prefix", Text(variable_name)),
    ("EnvFromSource", "configMapRef secretRef", ExactlyOne),
    ("ConfigMapKeySelector SecretKeySelector ConfigMapEnvSource SecretEnvSource", "name", Required),
    ("ConfigMapKeySelector SecretKeySelector", "name", Text(subdomain)),
    ("ConfigMapKeySelector SecretKeySelector", "key", Text(data_key)),
    ("ConfigMapEnvSource SecretEnvSource", "name", Each(|name| name_prefix(name, subdomain))),
    ("ObjectFieldSelector", "apiVersion", OneOf(&["v1"])),
    ("ResourceFieldSelector", "", Whole(resource_field)),
    ("Probe", "exec httpGet tcpSocket grpc", ExactlyOne),
    ("Probe", "initialDelaySeconds timeoutSeconds periodSeconds", AtLeast(0)),
    ("Probe", "successThreshold failureThreshold", AtLeast(0)),
    ("Probe", "terminationGracePeriodSeconds", AtLeast(1)),
    ("LifecycleHandler", "exec httpGet tcpSocket sleep", ExactlyOne),
    ("ExecAction", "command", Required),
    ("SleepAction", "seconds", AtLeast(0)),
    ("HTTPGetAction TCPSocketAction GRPCAction", "port", Each(port)),
    ("HTTPHeader", "name", Text(header_name)),
    ("HTTPHeader", "value", Optional),
];

const VARIABLE_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];
const BYTE_DIVISORS: &[&str] =
    &["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

/// A number or a name.
pub fn port(port: Field) {
    port.is_between(1, 65535);
    port.has_format(port_name);
}

fn variable_name(name: &str) -> Verdict {
    let is_valid = name.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'=');
    ensure(is_valid, "must have only printable ASCII characters other than '='")
}

fn header_name(name: &str) -> Verdict {
    ensure(is_made_of(name, b"-"), "must have only letters, digits and '-'")
}

/// One whose failure restarts the container.
fn fatal_probe(probe: Field) {
    let threshold = probe.get("successThreshold");
    threshold.refuse_if(threshold.integer() != Some(1), "must be 1, except in a readiness probe");
}

fn readiness_probe(probe: Field) {
    probe.get("terminationGracePeriodSeconds").forbid_if(true, "in a readiness probe");
}

/// A selector of one of `fields`, or of one label or annotation.
pub fn pod_field(selector: Field, fields: &[&str]) {
    let path = selector.get("fieldPath");
    match path.text().strip_suffix("']").and_then(|path| path.split_once("['")) {
        Some(("metadata.labels", key)) => {
            path.refuse_if(qualified_name(key).is_err(), "does not name a valid label");
        }
        Some(("metadata.annotations", key)) => {
            let is_wrong = qualified_name_in_any_case(key).is_err();
            path.refuse_if(is_wrong, "does not name a valid annotation");
        }
        _ => {
            let name = if path.text() == "spec.host" { "spec.nodeName" } else { path.text() };
            let reason =
                format_args!("must be like metadata.labels['app'], or {}", Alternatives(fields));
            path.refuse_if(!name.is_empty() && !fields.contains(&name), reason);
        }
    }
}

fn resource_field(selector: Field) {
    let resource = selector.get("resource");
    let divisors = match resource.text().split_once('.') {
        Some(("limits" | "requests", "cpu")) => &["1", "1m"],
        Some(("limits" | "requests", "memory" | "ephemeral-storage")) => BYTE_DIVISORS,
        Some(("limits" | "requests", name)) if name.starts_with("hugepages-") => BYTE_DIVISORS,
        _ => return resource.refuse("must be like limits.cpu or requests.memory"),
    };
    if !matches!(selector.at("divisor"), Value::String("0")) {
        selector.get("divisor").is_one_of(divisors);
    }
}
