//! The objects of an environment, with what Tanka adds to them.

use jitsonnet_launcher::kubernetes::{self, Identity, Rules, field, text_field};
use jitsonnet_runtime::{Eval, Frame, Object, ObjectBuilder, Selection, Str, Value};
use jitsonnet_stdlib::yaml;

use crate::Targets;
use crate::spec::{Spec, Strings};

const ENVIRONMENT_LABEL: &str = "tanka.dev/environment";
/// `"true"` gives an object the default namespace whatever its kind, and any other value withholds it.
const NAMESPACED_ANNOTATION: &str = "tanka.dev/namespaced";

/// The kinds that Tanka knows to have no namespace. Newer ones get one there, and so they do here.
const CLUSTER_WIDE: [&str; 23] = [
    "APIService",
    "CSIDriver",
    "CSINode",
    "CertificateSigningRequest",
    "ClusterRole",
    "ClusterRoleBinding",
    "ComponentStatus",
    "CustomResourceDefinition",
    "MutatingWebhookConfiguration",
    "Namespace",
    "Node",
    "NodeMetrics",
    "PersistentVolume",
    "PodSecurityPolicy",
    "PriorityClass",
    "RuntimeClass",
    "SelfSubjectAccessReview",
    "SelfSubjectRulesReview",
    "StorageClass",
    "SubjectAccessReview",
    "TokenReview",
    "ValidatingWebhookConfiguration",
    "VolumeAttachment",
];

pub struct Manifest<'a, 'v> {
    /// Where the object is in the result.
    pub place: &'a str,
    pub object: Object<'v>,
    pub identity: Identity<'v>,
    pub text: &'a str,
}

/// Gives `visit` each object of `data` that `targets` choose. `path` says where `data` is.
pub fn each<'v>(
    cx: &Frame<'v>,
    (data, path): (Value<'v>, &str),
    spec: &Spec,
    targets: &Targets,
    mut visit: impl FnMut(Manifest<'_, 'v>) -> Eval<()>,
) -> Eval<()> {
    let mut text = String::new();
    kubernetes::find(cx, data, path, Rules::Tanka, &mut |place, object| {
        let mut identity = Identity::of(cx, object, place)?;
        if !targets.choose(&identity) {
            return Ok(());
        }
        let completed = complete(cx, &identity, spec);
        identity.metadata = completed.map_err(|raised| cx.in_field(raised, "metadata"))?;
        let changes = [("metadata", Some(identity.metadata.into())), ("__ksonnet", None)];
        let object = with_fields(cx, object, &changes)?;
        text.clear();
        yaml::write_as(cx, object.into(), yaml::Dialect::V2Floats, &mut text)?;
        visit(Manifest { place, object, identity, text: &text })
    })
}

/// The metadata with its namespace, labels and annotations.
fn complete<'v>(cx: &Frame<'v>, identity: &Identity<'v>, spec: &Spec) -> Eval<Object<'v>> {
    let mut metadata = identity.metadata;
    if !spec.namespace.is_empty() {
        let annotations = field(cx, metadata, "annotations")?.and_then(Value::as_object);
        let said = annotations.map(|all| text_field(cx, all, NAMESPACED_ANNOTATION)).transpose()?;
        let is_namespaced = match said.flatten() {
            Some(said) => &*said == "true",
            None => !CLUSTER_WIDE.contains(&&*identity.kind),
        };
        if is_namespaced && text_field(cx, metadata, "namespace")?.is_none() {
            let namespace = Str::new(cx, &spec.namespace)?;
            metadata = with_fields(cx, metadata, &[("namespace", Some(namespace.into()))])?;
        }
        let has_some = |all: Object<'v>| Ok(all.fields(cx, Selection::Visible)?.len() > 0);
        if !annotations.map_or(Ok(false), has_some)? {
            metadata = with_fields(cx, metadata, &[("annotations", None)])?;
        }
    }
    let injected = spec.injected_label.as_deref().map(|value| (ENVIRONMENT_LABEL, value));
    let metadata = with_strings(cx, metadata, "labels", &spec.default_labels, injected)?;
    with_strings(cx, metadata, "annotations", &spec.default_annotations, None)
}

/// The object's own strings in `section` win over `defaults`, and `forced` wins over both.
fn with_strings<'v>(
    cx: &Frame<'v>,
    metadata: Object<'v>,
    section: &str,
    defaults: &Strings,
    forced: Option<(&str, &str)>,
) -> Eval<Object<'v>> {
    if defaults.is_empty() && forced.is_none() {
        return Ok(metadata);
    }
    let own = field(cx, metadata, section)?.and_then(Value::as_object);
    let own = own.map(|own| own.fields(cx, Selection::Visible)).transpose()?;
    let count = defaults.len() + own.as_ref().map_or(0, ExactSizeIterator::len) + 1;
    let mut strings = ObjectBuilder::with_capacity(cx, count)?;
    for (name, value) in defaults {
        strings.insert(Str::new(cx, name)?, Str::new(cx, value)?);
    }
    for field in own.into_iter().flatten() {
        strings.insert(field.name, field.read(cx)?);
    }
    if let Some((name, value)) = forced {
        strings.insert(Str::new(cx, name)?, Str::new(cx, value)?);
    }
    with_fields(cx, metadata, &[(section, Some(strings.finish().into()))])
}

/// A copy with some fields set or removed. With `+`, the other fields would see the change in `self`.
fn with_fields<'v>(
    cx: &Frame<'v>,
    object: Object<'v>,
    changes: &[(&str, Option<Value<'v>>)],
) -> Eval<Object<'v>> {
    let fields = object.fields(cx, Selection::Visible)?;
    let mut copy = ObjectBuilder::with_capacity(cx, fields.len() + changes.len())?;
    for field in fields.filter(|field| changes.iter().all(|(name, _)| *name != &*field.name)) {
        copy.insert(field.name, field.read(cx).map_err(|raised| cx.in_field(raised, &field.name))?);
    }
    for &(name, value) in changes {
        if let Some(value) = value {
            copy.insert(Str::new(cx, name)?, value);
        }
    }
    Ok(copy.finish())
}
