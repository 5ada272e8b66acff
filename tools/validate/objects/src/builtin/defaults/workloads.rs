//! The defaults of the kinds that run pods, and of those that scale them.

use jitsonnet_cel::Value::{self, Bool, Int, String as Text};

use super::UID;
use crate::builtin::read::Read;
use crate::view::{Defaults, Draft};

const ROLLING: Value = Text("RollingUpdate");
const CPU_METRIC: &str = r#"[{"type": "Resource",
    "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}}}]"#;
const SCALING_UP: &str = r#"[{"type": "Pods", "value": 4, "periodSeconds": 15},
    {"type": "Percent", "value": 100, "periodSeconds": 15}]"#;
const SCALING_DOWN: &str = r#"[{"type": "Percent", "value": 100, "periodSeconds": 15}]"#;

pub fn of(go_type: &str) -> Option<Defaults> {
    Some(match go_type {
        "apps.v1.DeploymentSpec" => |spec| {
            spec.fill(&[("replicas", Int(1)), ("revisionHistoryLimit", Int(10))]);
            spec.set_default("progressDeadlineSeconds", Int(600));
        },
        "apps.v1.DeploymentStrategy" => |strategy| roll(strategy, Text("25%"), Text("25%")),
        "apps.v1.DaemonSetSpec" => |spec| spec.set_default("revisionHistoryLimit", Int(10)),
        "apps.v1.DaemonSetUpdateStrategy" => |strategy| {
            roll(strategy, Int(1), Int(0));
            if strategy.has("rollingUpdate") {
                let zeros = [("maxUnavailable", Int(0)), ("maxSurge", Int(0))];
                strategy.edit("rollingUpdate", |update| update.fill(&zeros));
            }
        },
        "apps.v1.ReplicaSetSpec" => |spec| spec.set_default("replicas", Int(1)),
        "apps.v1.StatefulSetSpec" => stateful_set,
        "apps.v1.StatefulSetUpdateStrategy" => stateful_set_strategy,
        "apps.v1.StatefulSetPersistentVolumeClaimRetentionPolicy" => {
            |policy| policy.fill(&[("whenDeleted", Text("Retain")), ("whenScaled", Text("Retain"))])
        }
        "apps.v1.RollingUpdateStatefulSetStrategy" => |update| update.remove("maxUnavailable"),
        "core.v1.ReplicationController" => |controller| {
            let labels = template_labels(controller);
            controller.edit("spec", |spec| spec.set_default("selector", labels));
            controller.edit("metadata", |metadata| metadata.set_default("labels", labels));
        },
        "batch.v1.CronJobSpec" => |spec| {
            spec.fill(&[("concurrencyPolicy", Text("Allow")), ("suspend", Bool(false))]);
            spec.fill(&[
                ("successfulJobsHistoryLimit", Int(3)),
                ("failedJobsHistoryLimit", Int(1)),
            ]);
        },
        "batch.v1.PodFailurePolicyOnPodConditionsPattern" => {
            |pattern| pattern.replace_blank("status", Text("True"))
        }
        "autoscaling.v1.HorizontalPodAutoscalerSpec" => |spec| {
            spec.fill(&[("minReplicas", Int(1)), ("targetCPUUtilizationPercentage", Int(80))])
        },
        "autoscaling.v2.HorizontalPodAutoscalerSpec" => |spec| {
            spec.set_default("minReplicas", Int(1));
            spec.set_default_json("metrics", CPU_METRIC);
        },
        "autoscaling.v2.HorizontalPodAutoscalerBehavior" => scaling_behavior,
        _ => return None,
    })
}

fn roll<'a>(strategy: &mut Draft<'a>, unavailable: Value<'a>, surge: Value<'a>) {
    strategy.set_default("type", ROLLING);
    if strategy.get("type").text() == ROLLING.text() {
        let limits = [("maxUnavailable", unavailable), ("maxSurge", surge)];
        strategy.edit("rollingUpdate", |update| update.fill(&limits));
    }
}

fn stateful_set(spec: &mut Draft) {
    spec.fill(&[("replicas", Int(1)), ("revisionHistoryLimit", Int(10))]);
    spec.set_default("podManagementPolicy", Text("OrderedReady"));
    spec.set_default_json("persistentVolumeClaimRetentionPolicy", "{}");
    spec.edit_each("volumeClaimTemplates", |claim| {
        claim.set("apiVersion", Text("v1"));
        claim.set("kind", Text("PersistentVolumeClaim"));
        claim.edit("status", |status| status.set_default("phase", Text("Pending")));
    });
}

fn stateful_set_strategy(strategy: &mut Draft) {
    if !strategy.has("type") {
        strategy.set("type", ROLLING);
        strategy.set_default_json("rollingUpdate", "{}");
    }
    if strategy.get("type").text() == ROLLING.text() && strategy.has("rollingUpdate") {
        strategy.edit("rollingUpdate", |update| update.set_default("partition", Int(0)));
    }
}

fn scaling_behavior(behavior: &mut Draft) {
    for (direction, policies) in [("scaleUp", SCALING_UP), ("scaleDown", SCALING_DOWN)] {
        behavior.edit(direction, |rules| {
            rules.set_default("selectPolicy", Text("Max"));
            rules.set_default_json("policies", policies);
            rules.remove("tolerance");
        });
    }
    behavior.edit("scaleUp", |rules| rules.set_default("stabilizationWindowSeconds", Int(0)));
}

fn template_labels<'a>(workload: &Draft<'a>) -> Value<'a> {
    workload.get("spec").at("template").at("metadata").at("labels")
}

pub fn prepare_daemon_set(set: &mut Draft) {
    const KEY: &str = "deprecated.daemonset.template.generation";
    set.edit("metadata", |metadata| {
        metadata.edit("annotations", |annotations| annotations.set_default(KEY, Text("1")));
    });
}

/// A CronJob's template gets none of this.
pub fn prepare_job(job: &mut Draft) {
    let (name, had_labels) = (job.get("metadata").at("name"), template_labels(job).is_set());
    job.edit("spec", |spec| {
        if !spec.has("parallelism") {
            spec.fill(&[("completions", Int(1)), ("parallelism", Int(1))]);
        }
        let retries = if spec.has("backoffLimitPerIndex") { i32::MAX.into() } else { 6 };
        let replaced = if spec.has("podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" };
        spec.fill(&[("backoffLimit", Int(retries)), ("podReplacementPolicy", Text(replaced))]);
        spec.set_default("completionMode", Text("NonIndexed"));
        spec.fill(&[("suspend", Bool(false)), ("manualSelector", Bool(false))]);
        if !spec.get("manualSelector").is_true() {
            generate_selector(spec, name);
        }
    });
    // The server shares the template's map, so the Job gets the generated labels too.
    if had_labels {
        let labels = template_labels(job);
        job.edit("metadata", |metadata| metadata.set_default("labels", labels));
    }
}

fn generate_selector<'a>(spec: &mut Draft<'a>, name: Value<'a>) {
    let owner = ("batch.kubernetes.io/controller-uid", UID);
    let labels = [
        owner,
        ("controller-uid", UID),
        ("batch.kubernetes.io/job-name", name),
        ("job-name", name),
    ];
    spec.edit("selector", |selector| selector.edit("matchLabels", |own| own.fill(&[owner])));
    spec.edit("template", |template| {
        template.edit("metadata", |metadata| metadata.edit("labels", |own| own.fill(&labels)));
    });
}
