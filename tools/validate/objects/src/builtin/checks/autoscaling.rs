//! HorizontalPodAutoscalers.

use super::field::Field;
use super::metadata::group_and_version;
use super::rule::{Row, Rule::*};
use super::text::*;
use crate::builtin::read::Read;

pub const EVERY_VERSION: &[Row] = &[
    ("HorizontalPodAutoscalerSpec", "minReplicas maxReplicas", AtLeast(1)),
    ("HorizontalPodAutoscalerSpec", "", Whole(spec)),
    ("CrossVersionObjectReference", "kind name", Text(path_segment)),
    ("CrossVersionObjectReference", "apiVersion", Text(api_version)),
];

pub const V1: &[Row] =
    &[("HorizontalPodAutoscalerSpec", "targetCPUUtilizationPercentage", AtLeast(1))];

pub const V2: &[Row] = &[
    ("MetricSpec", "type", OneOf(&["ContainerResource", "External", "Object", "Pods", "Resource"])),
    ("MetricSpec", "", Whole(metric)),
    ("MetricIdentifier", "name", Text(path_segment)),
    ("MetricIdentifier", "selector", Unchecked),
    ("MetricTarget", "type", OneOf(&["AverageValue", "Utilization", "Value"])),
    ("MetricTarget", "value averageValue", Each(|amount| amount.is_positive())),
    ("MetricTarget", "averageUtilization", AtLeast(1)),
    ("ContainerResourceMetricSource", "container", Text(label)),
    ("ContainerResourceMetricSource", "name", Text(super::resources::container_resource)),
    ("ContainerResourceMetricSource ResourceMetricSource", "target", Each(resource_target)),
    ("ExternalMetricSource", "target", Each(|it| it.has_one_of(&["value", "averageValue"]))),
    ("ObjectMetricSource", "target", Each(object_target)),
    ("PodsMetricSource", "target", Each(|target| target.get("averageValue").require())),
    ("HPAScalingRules", "stabilizationWindowSeconds", Between(0, 3600)),
    ("HPAScalingRules", "selectPolicy", OneOf(&["Disabled", "Max", "Min"])),
    ("HPAScalingPolicy", "type", OneOf(&["Percent", "Pods"])),
    ("HPAScalingPolicy", "value", AtLeast(1)),
    ("HPAScalingPolicy", "periodSeconds", Between(1, 1800)),
];

const SOURCES: [(&str, &str); 5] = [
    ("ContainerResource", "containerResource"),
    ("External", "external"),
    ("Object", "object"),
    ("Pods", "pods"),
    ("Resource", "resource"),
];

fn api_version(text: &str) -> Verdict {
    ensure(group_and_version(text).is_some(), "must have at most one '/'")
}

fn spec(spec: Field) {
    let (least, most) = (spec.get("minReplicas"), spec.get("maxReplicas"));
    most.refuse_if(
        most.integer() < least.integer(),
        format_args!("is less than the minReplicas of {least}"),
    );
    let target = spec.get("scaleTargetRef");
    let version = target.get("apiVersion");
    if target.at("kind").text() != "ReplicationController" {
        version.require();
        let lacks_group = group_and_version(version.text()).is_some_and(|it| it.0.is_empty());
        version.refuse_if(lacks_group, "needs a group, as in apps/v1");
    }
}

fn metric(metric: Field) {
    SOURCES.iter().for_each(|(kind, name)| metric.get(name).goes_with(metric, "type", kind));
}

fn resource_target(target: Field) {
    target.has_one_of(&["averageUtilization", "averageValue"]);
}

fn object_target(target: Field) {
    target.refuse_if(
        !target.has("value") && !target.has("averageValue"),
        "needs value or averageValue",
    );
}
