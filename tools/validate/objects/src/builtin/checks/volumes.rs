//! The volumes of a pod, their sources, and how containers mount them.

use super::container::pod_field;
use super::field::{Field, distinct};
use super::metadata::labels_and_annotations;
use super::pod::containers;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

pub const RULES: &[Row] = &[
    ("Volume", "name", Text(label)),
    ("Volume", "", Whole(|volume| one_source(volume, &["name"]))),
    ("VolumeMount", "subPath subPathExpr", Text(descending_path)),
    ("VolumeMount", "subPath subPathExpr", AtMostOne),
    ("VolumeMount", "recursiveReadOnly", OneOf(&["Disabled", "IfPossible", "Enabled"])),
    ("VolumeDevice", "devicePath", Text(no_parent_steps)),
    ("Container", "volumeDevices", DistinctIn("name")),
    ("Container", "", Whole(mounts)),
    ("EmptyDirVolumeSource", "sizeLimit", AtLeast(0)),
    ("HostPathVolumeSource LocalVolumeSource", "path", Text(no_parent_steps)),
    ("SecretVolumeSource", "secretName", Required),
    ("ConfigMapVolumeSource ConfigMapProjection SecretProjection", "name", Required),
    ("ConfigMapVolumeSource SecretVolumeSource", "defaultMode", Each(file_mode)),
    ("DownwardAPIVolumeSource ProjectedVolumeSource", "defaultMode", Each(file_mode)),
    ("KeyToPath DownwardAPIVolumeFile", "mode", Each(file_mode)),
    ("KeyToPath DownwardAPIVolumeFile ServiceAccountTokenProjection", "path", Text(file_path)),
    ("DownwardAPIVolumeFile", "fieldRef resourceFieldRef", ExactlyOne),
    ("DownwardAPIVolumeFile", "fieldRef", Each(|selector| pod_field(selector, FILE_FIELDS))),
    ("DownwardAPIVolumeFile", "resourceFieldRef", Each(|it| it.get("containerName").require())),
    ("ProjectedVolumeSource", "sources", Each(projections)),
    ("VolumeProjection", "configMap downwardAPI secret serviceAccountToken", AtMostOne),
    ("ServiceAccountTokenProjection", "expirationSeconds", Between(600, 1 << 32)),
    ("EphemeralVolumeSource", "volumeClaimTemplate", Required),
    ("PersistentVolumeClaimTemplate", "", Whole(claim_template)),
    ("CSIVolumeSource CSIPersistentVolumeSource", "driver", Text(csi_driver)),
    ("CSIVolumeSource", "nodePublishSecretRef", Each(secret_name)),
    ("CinderVolumeSource StorageOSVolumeSource", "secretRef", Each(|it| it.get("name").require())),
    ("AzureDiskVolumeSource", "", Whole(azure_disk)),
    ("NFSVolumeSource", "path", Text(absolute_path)),
    ("GitRepoVolumeSource", "directory", Text(descending_path)),
    (
        "AWSElasticBlockStoreVolumeSource GCEPersistentDiskVolumeSource",
        "partition",
        Between(0, 255),
    ),
    ("ISCSIVolumeSource ISCSIPersistentVolumeSource FCVolumeSource", "lun", Between(0, 255)),
    ("ISCSIVolumeSource ISCSIPersistentVolumeSource", "iqn initiatorName", Text(iscsi_name)),
    ("FCVolumeSource", "targetWWNs wwids", ExactlyOne),
    ("FCVolumeSource", "", Whole(|it| it.get("lun").require_if(it.has("targetWWNs"), "with WWNs"))),
    ("FlockerVolumeSource", "datasetName datasetUUID", ExactlyOne),
    ("ScaleIOVolumeSource ScaleIOPersistentVolumeSource", "secretRef", Optional),
    ("ScaleIOVolumeSource ScaleIOPersistentVolumeSource", "volumeName", Required),
    ("StorageOSVolumeSource StorageOSPersistentVolumeSource", "volumeName", Required),
    ("StorageOSVolumeSource StorageOSPersistentVolumeSource", "volumeName", Text(label)),
];

const FILE_FIELDS: &[&str] = &[
    "metadata.annotations",
    "metadata.labels",
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
];

/// Every field but `others` is a source, so that one which a later release adds counts too.
pub fn one_source(volume: Field, others: &[&str]) {
    let mut sources = volume.entries().filter(|(name, _)| !others.contains(name));
    match sources.next() {
        Some((first, _)) => {
            sources.for_each(|it| it.1.forbid_if(true, format_args!("beside {first}")))
        }
        None => volume.fault("needs a source, such as csi, nfs or hostPath"),
    }
}

fn file_mode(mode: Field) {
    let is_wrong = !matches!(mode.integer(), Some(0..=0o777));
    mode.refuse_if(is_wrong, "is not between 0 and 511, which is 777 in octal");
}

fn file_path(path: &str) -> Verdict {
    descending_path(path)?;
    ensure(!path.starts_with(".."), "must not start with '..'")
}

pub fn secret_name(reference: Field) {
    reference.get("name").require();
    reference.get("name").has_format(subdomain);
}

fn azure_disk(disk: Field) {
    let start = if disk.at("kind").text() == "Managed" { "/subscriptions/" } else { "https://" };
    let uri = disk.get("diskURI");
    uri.refuse_if(!uri.text().starts_with(start), format_args!("must start with {start}"));
}

fn iscsi_name(name: &str) -> Verdict {
    let is_known = ["iqn", "eui", "naa"].iter().any(|prefix| name.starts_with(prefix));
    ensure(is_known, "must start with iqn, eui or naa")
}

fn projections(sources: Field) {
    let lists = sources.items().flat_map(Field::entries).map(|(_, source)| source.each("items"));
    distinct(lists.flatten().map(|file| file.get("path")));
}

pub fn claim_template(template: Field) {
    let metadata = template.get("metadata");
    labels_and_annotations(metadata);
    for (name, field) in metadata.entries() {
        field.forbid_if(!matches!(name, "labels" | "annotations"), "in a template of a claim");
    }
}

fn mounts(container: Field) {
    let (mounts, devices) = (container.get("volumeMounts"), container.get("volumeDevices"));
    let paths = mounts.items().map(|mount| mount.get("mountPath"));
    distinct(paths.chain(devices.items().map(|device| device.get("devicePath"))));
    let device_names = devices.names();
    for mount in mounts.items() {
        let (name, propagation) = (mount.get("name"), mount.get("mountPropagation"));
        name.refuse_if(device_names.contains(name.text()), "is among volumeDevices too");
        if propagation.text() == "Bidirectional" {
            let is_privileged = container.at("securityContext").at("privileged").is_true();
            propagation.refuse_if(!is_privileged, "needs a privileged container");
        }
        if matches!(mount.at("recursiveReadOnly").text(), "Enabled" | "IfPossible") {
            let recursive = mount.get("recursiveReadOnly");
            recursive.refuse_if(!mount.has("readOnly"), "needs readOnly to be true");
            let propagates = !matches!(propagation.text(), "" | "None");
            recursive.refuse_if(propagates, "needs mountPropagation to be None");
        }
    }
}

/// Checks that what containers mount exists. A StatefulSet's `claims` are volumes too.
pub fn are_mounted<'a>(spec: Field<'a>, claims: Option<Field<'a>>) {
    let claims = claims.map_or(&[][..], |claims| claims.elements());
    let claimed = claims.iter().map(|claim| claim.at("metadata").at("name").text());
    let volumes = spec.at("volumes").elements().iter();
    let names = volumes.clone().map(|volume| volume.at("name").text()).chain(claimed.clone());
    let known = spec.set_of(names);
    let blocks = volumes.filter(|it| it.has("persistentVolumeClaim") || it.has("ephemeral"));
    let blocks = spec.set_of(blocks.map(|volume| volume.at("name").text()).chain(claimed));
    for container in containers(spec) {
        for name in container.each("volumeMounts").map(|mount| mount.get("name")) {
            name.refuse_if(!known.contains(name.text()), "is not among the pod's volumes");
        }
        for name in container.each("volumeDevices").map(|device| device.get("name")) {
            name.refuse_if(!blocks.contains(name.text()), "is not among the pod's claimed volumes");
        }
    }
}
