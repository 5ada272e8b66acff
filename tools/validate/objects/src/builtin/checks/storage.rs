//! Persistent volumes, their claims and classes, and the drivers behind them.

use super::field::Field;
use super::rule::{Row, Rule::*};
use super::text::*;
use super::volumes::{one_source, secret_name};
use crate::builtin::read::Read;

const CLAIM_AND_VOLUME: &str = "PersistentVolumeClaimSpec PersistentVolumeSpec";
const CSI_SECRETS: &str =
    "controllerExpandSecretRef controllerPublishSecretRef nodeExpandSecretRef nodePublishSecretRef";

pub const CORE: &[Row] = &[
    (CLAIM_AND_VOLUME, "accessModes", Required),
    (CLAIM_AND_VOLUME, "accessModes", Each(access_modes)),
    (CLAIM_AND_VOLUME, "storageClassName volumeAttributesClassName", TextOrEmpty(subdomain)),
    ("PersistentVolumeClaimSpec", "dataSource dataSourceRef", Each(data_source)),
    ("PersistentVolumeClaimSpec", "", Whole(claim)),
    ("PersistentVolumeSpec", "volumeAttributesClassName", Text(not_empty)),
    ("PersistentVolume", "spec", Each(volume)),
    ("VolumeNodeAffinity", "required", Required),
    ("CSIPersistentVolumeSource", CSI_SECRETS, Each(csi_secret)),
    ("TopologySelectorTerm", "matchLabelExpressions", DistinctIn("key")),
    ("TopologySelectorLabelRequirement", "key", Text(qualified_name)),
    ("TopologySelectorLabelRequirement", "values", Distinct),
];

pub const CLASSES: &[Row] = &[
    ("StorageClass", "provisioner", Text(qualified_name_in_any_case)),
    ("StorageClass", "reclaimPolicy", Unchecked),
    ("StorageClass", "reclaimPolicy", Each(reclaim_policy)),
    ("StorageClass VolumeAttributesClass", "parameters", Keys(not_empty)),
    ("VolumeAttributesClass", "driverName", Text(qualified_name_in_any_case)),
    ("VolumeAttributesClass", "parameters", Required),
    ("CSIDriverSpec", "fsGroupPolicy", OneOf(&["File", "None", "ReadWriteOnceWithFSType"])),
    ("CSIDriverSpec", "volumeLifecycleModes", OneOf(&["Ephemeral", "Persistent"])),
    ("CSIDriverSpec", "tokenRequests", DistinctIn("audience")),
    ("TokenRequest", "audience", Optional),
    ("TokenRequest", "expirationSeconds", Between(600, 1 << 32)),
    ("CSINodeSpec", "drivers", Optional),
    ("CSINodeSpec", "drivers", DistinctIn("name")),
    ("CSINodeDriver", "name", Text(csi_driver)),
    ("CSINodeDriver", "topologyKeys", Text(qualified_name)),
    ("CSINodeDriver", "topologyKeys", Distinct),
    ("VolumeNodeResources", "count", AtLeast(0)),
    ("CSIStorageCapacity", "storageClassName", Text(subdomain)),
    ("CSIStorageCapacity", "capacity", AtLeast(0)),
    ("VolumeAttachmentSpec", "attacher", Text(csi_driver)),
    ("VolumeAttachmentSpec", "nodeName", Text(subdomain)),
    ("VolumeAttachmentSource", "inlineVolumeSpec persistentVolumeName", ExactlyOne),
    ("VolumeAttachmentSource", "persistentVolumeName", Text(subdomain)),
];

const BESIDES_THE_SOURCE: &[&str] = &[
    "accessModes",
    "capacity",
    "claimRef",
    "mountOptions",
    "nodeAffinity",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "volumeMode",
];

fn reclaim_policy(policy: Field) {
    if !policy.is_blank() {
        policy.is_one_of(&["Delete", "Retain"]);
    }
}

fn access_modes(modes: Field) {
    let is_exclusive = |mode: &Field| mode.text() == "ReadWriteOncePod";
    if let Some(exclusive) = modes.items().find(is_exclusive) {
        exclusive.refuse_if(!modes.items().all(|it| is_exclusive(&it)), "must be the only mode");
    }
}

fn data_source(source: Field) {
    let (group, kind) = (source.get("apiGroup"), source.get("kind"));
    match group.is_blank() {
        true => kind.refuse_if(kind.text() != "PersistentVolumeClaim", "needs an apiGroup"),
        false => group.has_format(subdomain),
    }
}

fn size(storage: Field) {
    storage.require();
    storage.is_positive();
}

fn claim(spec: Field) {
    size(spec.get("resources").get("requests").get("storage"));
    let (source, reference) = (spec.get("dataSource"), spec.get("dataSourceRef"));
    let differs = |name| source.at(name).text() != reference.at(name).text();
    let is_wrong = reference.is_set() && ["apiGroup", "kind", "name"].into_iter().any(differs);
    source.refuse_if(is_wrong, "must be the same as dataSourceRef");
}

fn volume(spec: Field) {
    size(spec.get("capacity").get("storage"));
    spec.get("capacity").has_keys(|name| ensure(name == "storage", "must be storage"));
    one_source(spec, BESIDES_THE_SOURCE);
    spec.get("nodeAffinity").require_if(spec.has("local"), "for a local volume");
    spec.get("volumeAttributesClassName").forbid_if(!spec.has("csi"), "except for a csi volume");
    let (path, policy) =
        (spec.at("hostPath").at("path").text(), spec.get("persistentVolumeReclaimPolicy"));
    let is_root = path.starts_with('/') && path.split('/').all(|step| matches!(step, "" | "."));
    policy.refuse_if(is_root && policy.text() == "Recycle", "would erase the host's root folder");
}

fn csi_secret(reference: Field) {
    secret_name(reference);
    reference.get("namespace").require();
    reference.get("namespace").has_format(label);
}
