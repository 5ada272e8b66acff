//! What the server fills in, rewrites and drops before an admission policy sees an object.
//!
//! The defaults of a Go type apply wherever it occurs. `prepare` adds what only a create does, to
//! the object as a whole. A field behind a feature gate that is off by default is dropped.

mod cluster;
mod image;
mod pod;
mod pod_parts;
mod service;
mod storage;
mod workloads;

use jitsonnet_cel::Value::{self, Int, String as Text};

use super::read::{Read, Set};
use crate::kind::{Kind, Origin};
use crate::view::{Defaults, Draft};

// These stand in for what differs from one request to the next.
const UID: Value = Text("00000000-0000-4000-8000-000000000000");
const NOW: Value = Text("2026-01-01T00:00:00Z");
const NAME_SUFFIX: &str = "xxxxx";

/// A generated name keeps this much of its prefix.
const LONGEST_PREFIX: usize = 63 - NAME_SUFFIX.len();

/// The defaults of a Go type such as `core.v1.Container`, wherever it occurs.
pub fn defaults_for(go_type: &str) -> Option<Defaults> {
    [pod_parts::of, workloads::of, service::of, storage::of, cluster::of]
        .iter()
        .find_map(|of| of(go_type))
}

/// What a create changes in an object of any kind. `namespace` is for one that names none.
pub fn prepare<'a>(kind: &Kind, namespace: &'a str, root: &mut Draft<'a>) {
    let is_built_in = kind.origin == Origin::BuiltIn;
    root.edit("metadata", |metadata| {
        match kind.is_namespaced {
            true => metadata.replace_blank("namespace", Text(namespace)),
            false => metadata.remove("namespace"),
        }
        identify(metadata);
        if !is_built_in || counts_generations(&kind.name) {
            metadata.set("generation", Int(1));
        }
    });
    if !is_built_in {
        return;
    }
    // These kinds keep some or all of a status that they are given.
    if root.has("status") && !matches!(&*kind.name, "Node" | "Pod" | "ServiceCIDR") {
        root.set_json("status", "{}");
    }
    match &*kind.name {
        "Pod" => pod::prepare(root),
        "Service" => root.edit("spec", service::allocate),
        "DaemonSet" => workloads::prepare_daemon_set(root),
        "Job" => workloads::prepare_job(root),
        "PersistentVolume" => storage::prepare_volume(root),
        "PersistentVolumeClaim" => root.edit("spec", storage::reconcile_data_sources),
        name => cluster::prepare(name, root),
    }
}

fn identify(metadata: &mut Draft) {
    let prefix = metadata.get("generateName").text();
    if !prefix.is_empty() {
        let kept = &prefix[..prefix.floor_char_boundary(LONGEST_PREFIX)];
        metadata.set_default("name", metadata.format(format_args!("{kept}{NAME_SUFFIX}")));
    }
    drop_repeated_owners(metadata);
    metadata.set("uid", UID);
    metadata.set("creationTimestamp", NOW);
    metadata.remove_all(&["deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"]);
}

fn drop_repeated_owners(metadata: &mut Draft) {
    let owners = metadata.get("ownerReferences").elements();
    if owners.len() > 1 {
        let keyed = owners.iter().enumerate().map(|(index, owner)| {
            let names = ["uid", "apiVersion", "kind", "name"].map(|name| owner.at(name).text());
            let flags = ["controller", "blockOwnerDeletion"].map(|name| owner.at(name).is_true());
            ((names, flags), index)
        });
        let (sorted, mut latest) = (Set::new(keyed, metadata.arena()), None);
        let firsts = sorted.iter().filter(|(key, _)| latest.replace(*key) != Some(*key));
        let kept = Set::new(firsts.map(|(_, index)| index), metadata.arena());
        metadata.set_items("ownerReferences", kept.iter().map(|index| owners[index]));
    }
}

fn counts_generations(kind: &str) -> bool {
    const KINDS: &[&str] = &[
        "CronJob",
        "CustomResourceDefinition",
        "DaemonSet",
        "Deployment",
        "DeviceClass",
        "EndpointSlice",
        "FlowSchema",
        "Ingress",
        "IngressClass",
        "Job",
        "MutatingWebhookConfiguration",
        "NetworkPolicy",
        "Pod",
        "PodDisruptionBudget",
        "PodTemplate",
        "PriorityClass",
        "PriorityLevelConfiguration",
        "ReplicaSet",
        "ReplicationController",
        "ResourceSlice",
        "StatefulSet",
        "ValidatingAdmissionPolicy",
        "ValidatingAdmissionPolicyBinding",
        "ValidatingWebhookConfiguration",
    ];
    KINDS.contains(&kind)
}

/// Rounds the quantities of the maps in these fields up to whole thousandths.
fn round_resources(draft: &mut Draft, names: &[&'static str]) {
    let is_finer =
        |amount: Value| amount.text().ends_with(['u', 'n']) || amount.text().contains("e-");
    for name in names {
        if !draft.get(name).members().any(|(_, amount)| is_finer(amount)) {
            continue;
        }
        draft.edit(name, |list| {
            let arena = list.arena();
            for (_, amount) in list.values_mut() {
                let Some(exact) = amount.quantity() else { continue };
                let rounded = bumpalo::format!(in arena, "{}", exact.rounded_up_to_milli());
                *amount = Text(rounded.into_bump_str());
            }
        });
    }
}

/// Gives the map in the field `to` each entry of the one in `from` that it lacks.
fn inherit(draft: &mut Draft, to: &'static str, from: &str) {
    let (own, other) = (draft.get(to), draft.get(from));
    let mut missing = other.members().filter(|(name, _)| !own.has(name)).peekable();
    if missing.peek().is_some() {
        draft.edit(to, |map| map.extend(missing));
    }
}
