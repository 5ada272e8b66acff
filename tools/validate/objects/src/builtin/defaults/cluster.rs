//! The defaults of configuration, access control, and what extends the server.

use jitsonnet_cel::Value::{self, Int, String as Text};

use super::{NOW, UID, inherit, round_resources};
use crate::builtin::read::Read;
use crate::scalar::BASE64;
use crate::view::{Defaults, Draft};

const RBAC: Value = Text("rbac.authorization.k8s.io");
const LOCAL_SERVICE: &str = r#"[{"type": "Available", "status": "True", "reason": "Local",
    "message": "Local APIServices are always available"}]"#;

pub fn of(go_type: &str) -> Option<Defaults> {
    Some(match go_type {
        "core.v1.Secret" => secret,
        "core.v1.LimitRangeItem" => limit_range_item,
        "core.v1.ResourceQuotaSpec" => |spec| round_resources(spec, &["hard"]),
        "core.v1.NodeSpec" => |spec| {
            match spec.get("podCIDR") {
                Value::Null => spec.set_default("podCIDR", first(spec.get("podCIDRs"))),
                own if own.text() == first(spec.get("podCIDRs")).text() => {}
                own => spec.set_items("podCIDRs", [own]),
            }
            spec.remove("configSource");
        },
        "core.v1.NodeStatus" => |status| {
            round_resources(status, &["capacity", "allocatable"]);
            status.set_default("allocatable", status.get("capacity"));
            status.remove("config");
        },
        "coordination.v1.LeaseSpec" => |spec| spec.remove_all(&["strategy", "preferredHolder"]),
        "scheduling.v1.PriorityClass" => {
            |class| class.set_default("preemptionPolicy", Text("PreemptLowerPriority"))
        }
        "rbac.v1.RoleRef" => |role| role.replace_blank("apiGroup", RBAC),
        "rbac.v1.Subject" => |subject| {
            if matches!(subject.get("kind").text(), "User" | "Group") {
                subject.set_default("apiGroup", RBAC);
            }
        },
        "admissionregistration.v1.ValidatingWebhook" => webhook,
        "admissionregistration.v1.MutatingWebhook" => |hook| {
            webhook(hook);
            hook.set_default("reinvocationPolicy", Text("Never"));
        },
        "admissionregistration.v1.MatchResources" => match_everything,
        "admissionregistration.v1.RuleWithOperations"
        | "admissionregistration.v1.NamedRuleWithOperations" => {
            |rule| rule.set_default("scope", Text("*"))
        }
        "admissionregistration.v1.ValidatingAdmissionPolicySpec" => {
            |spec| spec.set_default("failurePolicy", Text("Fail"))
        }
        "admissionregistration.v1.ServiceReference"
        | "apiextensions.v1.ServiceReference"
        | "apiregistration.v1.ServiceReference" => |service| service.set_default("port", Int(443)),
        "apiextensions.v1.CustomResourceDefinitionSpec" => {
            |spec| spec.set_default_json("conversion", r#"{"strategy": "None"}"#)
        }
        "apiextensions.v1.CustomResourceDefinitionNames" => resource_names,
        "flowcontrol.v1.FlowSchemaSpec" => |spec| {
            if spec.get("matchingPrecedence").integer() == Some(0) {
                spec.set("matchingPrecedence", Int(1000));
            }
        },
        "flowcontrol.v1.LimitedPriorityLevelConfiguration" => |level| {
            level.fill(&[("nominalConcurrencyShares", Int(30)), ("lendablePercent", Int(0))])
        },
        "flowcontrol.v1.ExemptPriorityLevelConfiguration" => {
            |level| level.fill(&[("nominalConcurrencyShares", Int(0)), ("lendablePercent", Int(0))])
        }
        "flowcontrol.v1.QueuingConfiguration" => |queuing| {
            for (name, size) in [("queues", 64), ("handSize", 8), ("queueLengthLimit", 50)] {
                if queuing.get(name).integer() == Some(0) {
                    queuing.set(name, Int(size));
                }
            }
        },
        _ => return None,
    })
}

fn first(list: Value) -> Value {
    list.elements().first().copied().unwrap_or(Value::Null)
}

fn secret(secret: &mut Draft) {
    secret.set_default("type", Text("Opaque"));
    if secret.has("stringData") {
        let arena = secret.arena();
        secret.edit("stringData", |plain| {
            for (_, value) in plain.values_mut() {
                let encoded = base64::display::Base64Display::new(value.text().as_bytes(), &BASE64);
                *value = Text(bumpalo::format!(in arena, "{}", encoded).into_bump_str());
            }
        });
        inherit(secret, "stringData", "data");
        secret.set("data", secret.get("stringData"));
        secret.remove("stringData");
    }
}

fn limit_range_item(item: &mut Draft) {
    round_resources(item, &["max", "min", "default", "defaultRequest", "maxLimitRequestRatio"]);
    if item.get("type").text() == "Container" {
        inherit(item, "default", "max");
        inherit(item, "defaultRequest", "default");
        inherit(item, "defaultRequest", "min");
    }
}

fn match_everything(matcher: &mut Draft) {
    matcher.set_default("matchPolicy", Text("Equivalent"));
    matcher.set_default_json("namespaceSelector", "{}");
    matcher.set_default_json("objectSelector", "{}");
}

fn webhook(hook: &mut Draft) {
    match_everything(hook);
    hook.fill(&[("failurePolicy", Text("Fail")), ("timeoutSeconds", Int(10))]);
}

fn resource_names(names: &mut Draft) {
    let kind = names.get("kind").text();
    if !kind.is_empty() {
        let singular = names.arena().alloc_str(kind);
        singular.make_ascii_lowercase();
        names.set_default("singular", Text(singular));
        names.set_default("listKind", names.format(format_args!("{kind}List")));
    }
}

pub fn prepare(kind: &str, root: &mut Draft) {
    match kind {
        "Namespace" => prepare_namespace(root),
        "LimitRange" => root.edit("metadata", |metadata| metadata.set_default("name", UID)),
        "ServiceAccount" => root.edit_each("secrets", |secret| {
            secret.remove_all(&["apiVersion", "kind", "namespace"]);
            secret.remove_all(&["fieldPath", "resourceVersion", "uid"]);
        }),
        "APIService" if !root.get("spec").has("service") => root.edit("status", |status| {
            status.set_json("conditions", LOCAL_SERVICE);
            status.edit_each("conditions", |condition| condition.set("lastTransitionTime", NOW));
        }),
        "CustomResourceDefinition" => {
            let versions = root.get("spec").at("versions").elements();
            let stored = versions.iter().find(|version| version.at("storage").is_true());
            let stored = stored.map(|version| version.at("name"));
            root.edit("status", |status| status.set_items("storedVersions", stored));
        }
        // The server puts the requester here, whom we do not know.
        "CertificateSigningRequest" => {
            root.edit("spec", |spec| spec.remove_all(&["username", "uid", "groups", "extra"]));
        }
        _ => {}
    }
}

fn prepare_namespace(namespace: &mut Draft) {
    namespace.edit("metadata", |metadata| {
        let name = metadata.get("name");
        metadata.edit("labels", |labels| labels.set("kubernetes.io/metadata.name", name));
    });
    namespace.edit("spec", |spec| {
        let given = spec.get("finalizers");
        if !given.has_text("kubernetes") {
            let all = given.elements().iter().copied().chain([Text("kubernetes")]);
            spec.set_items("finalizers", all);
        }
    });
    namespace.edit("status", |status| status.set("phase", Text("Active")));
}
