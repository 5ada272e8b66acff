//! The variables that a policy's expressions have.

use jitsonnet_cel::{Environment, Type};
use jitsonnet_objects::Kind;
use serde_json::json;

/// What an evaluation says is unknown when it reads a namespace that was not given.
pub const UNKNOWN_NAMESPACE: &str = "metadata";

fn object<const N: usize>(name: &str, texts: &[&str], others: [(&str, Type); N]) -> Type {
    let fields = texts.iter().map(|&name| (name, Type::String)).chain(others);
    Type::object(name, fields.map(|(name, of_type)| (name.to_owned(), of_type)))
}

fn request_type() -> Type {
    let kind = object("GroupVersionKind", &["group", "version", "kind"], []);
    let resource = object("GroupVersionResource", &["group", "version", "resource"], []);
    let texts = Type::list(Type::String);
    let extra = Type::map(Type::String, texts.clone());
    let others = [
        ("kind", kind.clone()),
        ("requestKind", kind),
        ("resource", resource.clone()),
        ("requestResource", resource),
        (
            "userInfo",
            object("UserInfo", &["username", "uid"], [("groups", texts), ("extra", extra)]),
        ),
        ("dryRun", Type::Bool),
        ("options", Type::Dyn),
    ];
    let texts =
        ["name", "namespace", "__namespace__", "operation", "subResource", "requestSubResource"];
    object("AdmissionRequest", &texts, others)
}

fn namespace_type() -> Type {
    let (texts, labels) = (Type::list(Type::String), Type::map(Type::String, Type::String));
    let others = [
        ("labels", labels.clone()),
        ("annotations", labels),
        ("creationTimestamp", Type::Timestamp),
        ("deletionTimestamp", Type::Timestamp),
        ("deletionGracePeriodSeconds", Type::Int),
        ("generation", Type::Int),
        ("finalizers", texts.clone()),
    ];
    let names = ["name", "generateName", "namespace", "__namespace__", "UID", "resourceVersion"];
    let time = [("lastTransitionTime", Type::Timestamp)];
    let condition = object("NamespaceCondition", &["status", "type", "message", "reason"], time);
    let parts = [
        ("metadata", object("NamespaceMetadata", &names, others)),
        ("spec", object("NamespaceSpec", &[], [("finalizers", texts)])),
        ("status", object("NamespaceStatus", &["phase"], [("conditions", Type::list(condition))])),
    ];
    object("Namespace", &[], parts)
}

/// An evaluation takes `object`, `oldObject`, `request`, `namespaceObject` and `params`, in that order.
pub fn environment(has_params: bool, knows_namespace: bool) -> Environment {
    let mut environment = Environment::default();
    environment.declare("object", Type::Dyn);
    environment.declare("oldObject", Type::Dyn);
    environment.declare("request", request_type());
    environment.declare("namespaceObject", namespace_type());
    if has_params {
        environment.declare("params", Type::Dyn);
    }
    environment.declare_steady_field("object", "kind");
    environment.declare_authorizer();
    environment.declare_unknown_field("request", "userInfo");
    if !knows_namespace {
        environment.declare_unknown_field("namespaceObject", UNKNOWN_NAMESPACE);
    }
    environment
}

/// `request` as JSON, for an object that was sent as `sent` and that a policy takes as `taken`.
pub fn request([sent, taken]: [&Kind; 2], name: &str, namespace: Option<&str>) -> String {
    let kind =
        |kind: &Kind| json!({"group": kind.group, "version": kind.version, "kind": kind.name});
    let resource = |kind: &Kind| json!({"group": kind.group, "version": kind.version, "resource": kind.resource});
    let mut request = json!({
        "kind": kind(taken),
        "resource": resource(taken),
        "requestKind": kind(sent),
        "requestResource": resource(sent),
        "name": name,
        "operation": "CREATE",
        "userInfo": {},
        "dryRun": false,
        "options": {"apiVersion": "meta.k8s.io/v1", "kind": "CreateOptions"},
    });
    if let Some(namespace) = namespace {
        request["namespace"] = namespace.into();
    }
    request.to_string()
}
