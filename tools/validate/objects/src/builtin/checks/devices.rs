//! Claims for devices, and the classes and slices that meet them.

use super::field::Field;
use super::rule::{Row, Rule::*};
use super::text::*;
use super::volumes::claim_template;
use crate::builtin::read::Read;

const REQUESTS: &str = "ExactDeviceRequest DeviceSubRequest";

pub const RULES: &[Row] = &[
    ("ResourceClaimTemplateSpec", "", Whole(claim_template)),
    ("DeviceClaim", "requests constraints config", MostItems(32)),
    ("DeviceClaim", "requests", DistinctIn("name")),
    ("DeviceRequest DeviceSubRequest Device", "name", Text(label)),
    ("DeviceRequest", "exactly firstAvailable", ExactlyOne),
    ("DeviceRequest", "firstAvailable", DistinctIn("name")),
    (REQUESTS, "deviceClassName", Text(subdomain)),
    (REQUESTS, "allocationMode", OneOf(&["All", "ExactCount"])),
    (REQUESTS, "count", AtLeast(1)),
    (REQUESTS, "", Whole(request)),
    ("DeviceConstraint", "matchAttribute", Required),
    ("DeviceSelector", "cel", Required),
    ("DeviceClaimConfiguration DeviceClassConfiguration", "opaque", Required),
    ("OpaqueDeviceConfiguration ResourceSliceSpec", "driver", Text(csi_driver)),
    ("ResourceSliceSpec", "allNodes nodeName nodeSelector", ExactlyOne),
    ("ResourceSliceSpec", "nodeName", Text(subdomain)),
    ("ResourceSliceSpec", "devices", DistinctIn("name")),
    ("ResourceSliceSpec", "devices", MostItems(128)),
    ("ResourcePool", "name", Text(|name| name.split('/').try_for_each(subdomain))),
    ("ResourcePool", "generation", AtLeast(0)),
    ("ResourcePool", "resourceSliceCount", AtLeast(1)),
];

fn request(request: Field) {
    let is_for_all = request.at("allocationMode").text() == "All";
    request.get("count").forbid_if(is_for_all, "when allocationMode is All");
}
