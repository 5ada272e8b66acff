//! The defaults that pods and their templates share.

use jitsonnet_cel::Value::{self, Int, String as Text};
use jitsonnet_cel::{Path, Step};

use super::{image, round_resources};
use crate::builtin::read::{Read, Set};
use crate::view::{Defaults, Draft};

pub fn of(go_type: &str) -> Option<Defaults> {
    Some(match go_type.strip_prefix("core.v1.")? {
        "PodSpec" => pod_spec,
        "Container" | "EphemeralContainer" => container,
        "Probe" => |probe| {
            probe.fill(&[("timeoutSeconds", Int(1)), ("periodSeconds", Int(10))]);
            probe.fill(&[("successThreshold", Int(1)), ("failureThreshold", Int(3))]);
        },
        "HTTPGetAction" => |get| get.fill(&[("path", Text("/")), ("scheme", Text("HTTP"))]),
        "GRPCAction" => |call| call.set_default("service", Text("")),

        "EnvVarSource" => |source| source.remove("fileKeyRef"),
        "ObjectFieldSelector" => |selector| selector.set_default("apiVersion", Text("v1")),
        "ResourceRequirements" | "VolumeResourceRequirements" => {
            |resources| round_resources(resources, &["limits", "requests"])
        }
        "Volume" => |volume| {
            if volume.values_mut().all(|(name, _)| name == "name") {
                volume.set_json("emptyDir", "{}");
            }
        },
        "ConfigMapVolumeSource"
        | "DownwardAPIVolumeSource"
        | "ProjectedVolumeSource"
        | "SecretVolumeSource" => |source| source.set_default("defaultMode", Int(0o644)),
        "VolumeProjection" => |source| source.remove_all(&["clusterTrustBundle", "podCertificate"]),
        "ServiceAccountTokenProjection" => {
            |token| token.set_default("expirationSeconds", Int(3600))
        }
        "HostPathVolumeSource" => |source| source.set_default("type", Text("")),
        "AzureDiskVolumeSource" => |disk| disk.set_default("readOnly", Value::Bool(false)),
        _ => return None,
    })
}

fn pod_spec(spec: &mut Draft) {
    spec.fill(&[
        ("dnsPolicy", Text("ClusterFirst")),
        ("restartPolicy", Text("Always")),
        ("schedulerName", Text("default-scheduler")),
        ("terminationGracePeriodSeconds", Int(30)),
    ]);
    spec.set_default_json("securityContext", "{}");
    let account = ["serviceAccountName", "serviceAccount"].map(|name| spec.get(name));
    if let Some(account) = account.into_iter().find(|name| name.is_set()) {
        spec.set("serviceAccountName", account);
        spec.set("serviceAccount", account);
    }
    spec.remove("hostnameOverride");
    round_resources(spec, &["overhead"]);
    drop_image_volumes(spec);
}

/// Their mounts go with them.
fn drop_image_volumes(spec: &mut Draft) {
    let images = spec.get("volumes").elements().iter().filter(|volume| volume.has("image"));
    if images.clone().next().is_none() {
        return;
    }
    let names = Set::new(images.map(|volume| volume.at("name").text()), spec.arena());
    spec.retain("volumes", |volume| !volume.has("image"));
    for list in ["containers", "initContainers"] {
        spec.edit_each(list, |container| {
            container.retain("volumeMounts", |mount| !names.contains(mount.at("name").text()));
        });
    }
}

fn container(container: &mut Draft) {
    if !container.has("imagePullPolicy") {
        container.set("imagePullPolicy", Text(image::pull_policy(container.get("image").text())));
    }
    container.set_default("terminationMessagePath", Text("/dev/termination-log"));
    container.set_default("terminationMessagePolicy", Text("File"));
    container.remove("restartPolicyRules");
    let is_init =
        matches!(container.path(), Path::Under(Path::Under(_, Step::Field("initContainers")), _));
    if !is_init || container.get("restartPolicy").text() != "Always" {
        container.remove("restartPolicy");
    }
    let lifecycle = container.get("lifecycle");
    if lifecycle.has("stopSignal") {
        match lifecycle.members().count() {
            1 => container.remove("lifecycle"),
            _ => container.edit("lifecycle", |lifecycle| lifecycle.remove("stopSignal")),
        }
    }
}
