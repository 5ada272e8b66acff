//! The kinds that keep pods running, and the budgets for disrupting them.

use jitsonnet_cel::Value;

use super::field::Field;
use super::metadata::{has_labels, selects};
use super::rule::{Row, Rule::*};
use super::text::*;
use super::volumes;
use crate::builtin::read::Read;

const CONTROLLERS: &str = "DeploymentSpec DaemonSetSpec ReplicaSetSpec StatefulSetSpec";
const RETENTION: &str = "StatefulSetPersistentVolumeClaimRetentionPolicy";

pub const APPS: &[Row] = &[
    (CONTROLLERS, "minReadySeconds", AtLeast(0)),
    (CONTROLLERS, "", Whole(controller)),
    ("DeploymentSpec ReplicaSetSpec StatefulSetSpec", "replicas", AtLeast(0)),
    ("DeploymentSpec DaemonSetSpec", "revisionHistoryLimit", AtLeast(0)),
    ("DeploymentSpec DaemonSetSpec ReplicaSetSpec", "template", Each(super::pod::host_name)),
    ("DeploymentSpec", "", Whole(deployment)),
    ("DeploymentStrategy StatefulSetUpdateStrategy", "", Whole(strategy)),
    ("RollingUpdateDeployment", "", Whole(rolling_deployment)),
    ("DaemonSetUpdateStrategy", "rollingUpdate", Unchecked),
    ("DaemonSetUpdateStrategy", "", Whole(daemon_set_strategy)),
    ("StatefulSetSpec", "serviceName", TextOrEmpty(label)),
    ("StatefulSetSpec", "volumeClaimTemplates", Each(claims_are_named)),
    ("StatefulSetOrdinals", "start", AtLeast(0)),
    ("RollingUpdateStatefulSetStrategy", "partition", AtLeast(0)),
    (RETENTION, "whenDeleted whenScaled", OneOf(&["Retain", "Delete"])),
    ("ControllerRevision", "data", Required),
    ("ControllerRevision", "revision", AtLeast(0)),
];

pub const CORE: &[Row] = &[
    ("ReplicationControllerSpec", "selector template", Required),
    ("ReplicationControllerSpec", "replicas minReadySeconds", AtLeast(0)),
    ("ReplicationControllerSpec", "", Whole(replication_controller)),
];

pub const POLICY: &[Row] = &[
    ("PodDisruptionBudgetSpec", "minAvailable maxUnavailable", Each(share)),
    ("PodDisruptionBudgetSpec", "minAvailable maxUnavailable", AtMostOne),
];

fn controller(spec: Field) {
    let selector = spec.get("selector");
    selector.refuse_if(selector.members().next().is_none(), "must not be empty");
    selects(selector, spec.get("template").get("metadata").get("labels"));
    runs_for_ever(spec);
}

fn replication_controller(spec: Field) {
    if spec.has("template") {
        has_labels(spec.get("template").get("metadata").get("labels"), spec.at("selector"));
        runs_for_ever(spec);
    }
}

fn runs_for_ever(spec: Field) {
    let pod = spec.get("template").get("spec");
    pod.get("restartPolicy").is_one_of(&["Always"]);
    pod.get("activeDeadlineSeconds").forbid_if(true, "for pods that are kept running");
    volumes::are_mounted(pod, Some(spec.get("volumeClaimTemplates")));
}

/// Each becomes a volume of that name.
fn claims_are_named(claims: Field) {
    for name in claims.items().map(|claim| claim.get("metadata").get("name")) {
        name.require();
        name.has_format(label);
    }
}

fn deployment(spec: Field) {
    let (deadline, ready) = (spec.get("progressDeadlineSeconds"), spec.at("minReadySeconds"));
    let ready = ready.integer().unwrap_or(0);
    let reason = format_args!("must be more than minReadySeconds, which is {ready}");
    deadline.refuse_if(deadline.integer() <= Some(ready), reason);
}

fn strategy(strategy: Field) {
    let is_other = matches!(strategy.at("type").text(), "Recreate" | "OnDelete");
    strategy.get("rollingUpdate").forbid_if(is_other, "unless type is RollingUpdate");
}

/// The number in a count or a percentage.
fn number(amount: Value) -> Option<i64> {
    let digits = || amount.text().strip_suffix('%').filter(|digits| is_digits(digits));
    amount.integer().or_else(|| Some(digits()?.parse().unwrap_or(i64::MAX)))
}

fn count_or_percentage(amount: Field) {
    amount.refuse_if(number(*amount).is_none(), "must be a number without quotes, or a percentage");
    amount.refuse_if(amount.integer().is_some_and(i64::is_negative), "must not be negative");
}

/// A part of all the pods.
fn share(amount: Field) {
    count_or_percentage(amount);
    amount
        .refuse_if(amount.integer().is_none() && number(*amount) > Some(100), "is more than 100%");
}

fn rolling_deployment(update: Field) {
    let (unavailable, surge) = (update.get("maxUnavailable"), update.get("maxSurge"));
    share(unavailable);
    count_or_percentage(surge);
    let is_stuck = number(*unavailable) == Some(0) && number(*surge) == Some(0);
    unavailable.refuse_if(is_stuck, "must not be zero when maxSurge is too");
}

fn daemon_set_strategy(strategy: Field) {
    if strategy.at("type").text() == "RollingUpdate" {
        let update = strategy.get("rollingUpdate");
        let surge = update.get("maxSurge");
        rolling_deployment(update);
        share(surge);
        let has_both = number(*surge) > Some(0) && number(update.at("maxUnavailable")) > Some(0);
        surge.refuse_if(has_both, "must be zero unless maxUnavailable is");
    }
}
