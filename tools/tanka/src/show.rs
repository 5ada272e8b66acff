//! `tk show`: one environment as a stream, in the order to apply it.

use std::path::Path;

use jitsonnet_launcher::kubernetes::text_field;
use jitsonnet_repository::Evaluator;
use jitsonnet_runtime::{Error, Str};

use crate::environment::Environment;
use crate::{Targets, Vetting, layout, objects};

/// What others depend on comes first. The remaining kinds follow by name.
const FIRST_KINDS: [&str; 33] = [
    "Namespace",
    "NetworkPolicy",
    "ResourceQuota",
    "LimitRange",
    "PodSecurityPolicy",
    "PodDisruptionBudget",
    "ServiceAccount",
    "Secret",
    "ConfigMap",
    "StorageClass",
    "PersistentVolume",
    "PersistentVolumeClaim",
    "CustomResourceDefinition",
    "ClusterRole",
    "ClusterRoleList",
    "ClusterRoleBinding",
    "ClusterRoleBindingList",
    "Role",
    "RoleList",
    "RoleBinding",
    "RoleBindingList",
    "Service",
    "DaemonSet",
    "Pod",
    "ReplicationController",
    "ReplicaSet",
    "Deployment",
    "HorizontalPodAutoscaler",
    "StatefulSet",
    "Job",
    "CronJob",
    "Ingress",
    "APIService",
];

/// A `path` that does not exist is the name of an environment in the working folder.
pub fn show(
    path: &Path,
    name: &str,
    targets: &Targets,
    evaluator: &Evaluator,
    vetting: &Vetting,
) -> Result<String, Error> {
    let (entry, name) = match (path.exists(), path.to_str()) {
        (false, Some(name)) => {
            let missing =
                |_| Error::io(format!("cannot read {name}: there is no such file or folder"));
            let entry = layout::entry_at(".".as_ref(), &|_| {}).map_err(missing)?;
            (entry, name)
        }
        _ => (layout::entry_at(path, &|_| {})?, name),
    };
    let environment = Environment::only_one(Environment::all_in(&entry, evaluator)?, name)
        .map_err(|error| Error::io(format!("{}: {}", entry.name, error.message)))?;
    let (mut documents, mut total) = (Vec::new(), 0);
    vetting.each_object(&environment, (&entry, evaluator), targets, |cx, manifest| {
        let objects::Manifest { identity, place, text, .. } = manifest;
        if identity.kind.eq_ignore_ascii_case("Environment") {
            return cx.fail(format!(
                "the Environment at {place} is within another; a folder with inline environments must have no spec.json"
            ));
        }
        let rank = FIRST_KINDS.iter().position(|kind| *kind == &*identity.kind);
        let namespace = text_field(cx, identity.metadata, "namespace")?;
        let owned = |text: Option<Str>| text.as_deref().unwrap_or_default().to_owned();
        let names = [Some(identity.kind), namespace, identity.name, identity.generated_name];
        documents.push(((rank.unwrap_or(usize::MAX), names.map(owned)), text.to_owned()));
        total += text.len();
        cx.check_string_length(total)
    })?;
    documents.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(documents.iter().map(|(_, text)| &**text).collect::<Vec<_>>().join("---\n"))
}
