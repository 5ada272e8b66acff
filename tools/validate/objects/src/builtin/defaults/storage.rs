//! The defaults of volumes, their claims and classes, and of claims for devices.

use jitsonnet_cel::Value::{Bool, Int, String as Text};

use super::{NOW, round_resources};
use crate::builtin::read::Read;
use crate::view::{Defaults, Draft};

pub fn of(go_type: &str) -> Option<Defaults> {
    Some(match go_type {
        "core.v1.PersistentVolumeClaimSpec" => {
            |spec| spec.set_default("volumeMode", Text("Filesystem"))
        }
        "core.v1.PersistentVolumeSpec" => |spec| round_resources(spec, &["capacity"]),
        "storage.v1.StorageClass" => |class| {
            class.set_default("reclaimPolicy", Text("Delete"));
            class.set_default("volumeBindingMode", Text("Immediate"));
        },
        "storage.v1.CSIDriverSpec" => |spec| {
            for name in ["podInfoOnMount", "requiresRepublish", "seLinuxMount", "storageCapacity"] {
                spec.set_default(name, Bool(false));
            }
            spec.set_default("attachRequired", Bool(true));
            spec.set_default("fsGroupPolicy", Text("ReadWriteOnceWithFSType"));
            spec.set_default_json("volumeLifecycleModes", r#"["Persistent"]"#);
            spec.remove("nodeAllocatableUpdatePeriodSeconds");
        },
        "resource.v1.ExactDeviceRequest" | "resource.v1.DeviceSubRequest" => |request| {
            request.set_default("allocationMode", Text("ExactCount"));
            if request.get("allocationMode").text() == "ExactCount" {
                request.set_default("count", Int(1));
            }
            request.remove("capacity");
        },
        "resource.v1.DeviceConstraint" => |constraint| constraint.remove("distinctAttribute"),
        "resource.v1.DeviceClassSpec" => |spec| spec.remove("extendedResourceName"),
        "resource.v1.DeviceCapacity" => |capacity| capacity.remove("requestPolicy"),
        "resource.v1.ResourceSliceSpec" => {
            |spec| spec.remove_all(&["perDeviceNodeSelection", "sharedCounters"])
        }
        "resource.v1.Device" => |device| {
            device.remove_all(&["allNodes", "nodeName", "nodeSelector", "consumesCounters"]);
            device.remove_all(&["bindingConditions", "bindingFailureConditions", "bindsToNode"]);
            device.remove_all(&["allowMultipleAllocations", "taints"]);
        },
        _ => return None,
    })
}

pub fn prepare_volume(volume: &mut Draft) {
    volume.edit("spec", |spec| {
        spec.set_default("persistentVolumeReclaimPolicy", Text("Retain"));
        spec.set_default("volumeMode", Text("Filesystem"));
    });
    volume.edit("status", |status| {
        status.fill(&[("phase", Text("Pending")), ("lastPhaseTransitionTime", NOW)]);
    });
}

/// Each of a claim's two fields for its source is filled from the other.
pub fn reconcile_data_sources(spec: &mut Draft) {
    if !spec.get("dataSourceRef").at("namespace").is_blank() {
        spec.remove("dataSourceRef");
    }
    let source = spec.get("dataSource");
    let is_known = matches!(
        (source.at("apiGroup").text(), source.at("kind").text()),
        ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot")
    );
    if !is_known && !spec.has("dataSourceRef") {
        spec.remove("dataSource");
    }
    spec.set_default("dataSourceRef", spec.get("dataSource"));
    if spec.has("dataSourceRef") && !spec.has("dataSource") {
        spec.set("dataSource", spec.get("dataSourceRef"));
        spec.edit("dataSource", |source| source.remove("namespace"));
    }
}
