//! Jobs and CronJobs.

use super::field::{Field, distinct_by};
use super::metadata::selects;
use super::pod::containers;
use super::rule::{Row, Rule::*};
use super::text::*;
use super::{schedule, volumes};
use crate::builtin::read::Read;

/// A CronJob adds a dash and ten digits to name a Job, whose name becomes a label's value.
const LONGEST_CRON_JOB_NAME: usize = 52;
const MOST_INDEXES: i64 = 100_000;

pub const RULES: &[Row] = &[
    ("Job", "", Whole(job)),
    ("JobSpec", "template", Each(super::pod::host_name)),
    ("JobSpec", "parallelism completions backoffLimit backoffLimitPerIndex", AtLeast(0)),
    ("JobSpec", "activeDeadlineSeconds ttlSecondsAfterFinished", AtLeast(0)),
    ("JobSpec", "maxFailedIndexes", Between(0, MOST_INDEXES)),
    ("JobSpec", "managedBy", Text(domain_and_path)),
    ("JobSpec", "managedBy", Text(|it| ensure(it.len() <= 63, "must have at most 63 characters"))),
    ("JobSpec", "", Whole(spec)),
    ("JobSpec", "", Whole(indexes)),
    ("PodFailurePolicy", "rules", Optional),
    ("PodFailurePolicy SuccessPolicy", "rules", MostItems(20)),
    ("PodFailurePolicyRule", "onExitCodes onPodConditions", ExactlyOne),
    ("PodFailurePolicyRule", "onPodConditions", MostItems(20)),
    ("PodFailurePolicyOnExitCodesRequirement", "values", MostItems(255)),
    ("PodFailurePolicyOnExitCodesRequirement", "", Whole(exit_codes)),
    ("PodFailurePolicyOnPodConditionsPattern", "type", Text(qualified_name)),
    ("PodFailurePolicyOnPodConditionsPattern", "status", OneOf(&["True", "False", "Unknown"])),
    ("SuccessPolicyRule", "succeededCount", AtLeast(0)),
    ("CronJob", "", Whole(cron_job)),
    ("CronJobSpec", "schedule", Text(schedule::cron)),
    ("CronJobSpec", "timeZone", Text(schedule::time_zone)),
    ("CronJobSpec", "startingDeadlineSeconds", AtLeast(0)),
    ("CronJobSpec", "successfulJobsHistoryLimit failedJobsHistoryLimit", AtLeast(0)),
];

fn job(job: Field) {
    let (metadata, spec) = (job.get("metadata"), job.get("spec"));
    let (name, selector) = (metadata.get("name"), spec.get("selector"));
    let labels = spec.get("template").get("metadata").get("labels");
    selector.require();
    selects(selector, labels);
    if !spec.at("manualSelector").is_true() {
        let generated = |key: &str| match key.strip_prefix("batch.kubernetes.io/").unwrap_or(key) {
            "job-name" => Some(name.text()),
            "controller-uid" => Some(metadata.at("uid").text()),
            _ => None,
        };
        for (key, label) in labels.entries() {
            let differs = generated(key).is_some_and(|own| own != label.text());
            label.refuse_if(differs, "is for the server to set, unless manualSelector is true");
        }
        let positive = selector.each("matchExpressions");
        let positive = positive.filter(|it| matches!(it.at("operator").text(), "In" | "Exists"));
        let positive = positive.map(|requirement| (requirement.at("key").text(), requirement));
        for (key, part) in selector.get("matchLabels").entries().chain(positive) {
            part.forbid_if(generated(key).is_none(), "unless manualSelector is true");
        }
    }
    if let Some(count @ 1..) = spec.at("completions").integer().filter(|_| is_indexed(spec)) {
        let digits = (count - 1).checked_ilog10().unwrap_or(0) as usize + 1;
        let is_wrong = name.text().len() + 1 + digits > 63 || name.text().contains('.');
        name.refuse_if(is_wrong, "must make a host's name when a dash and an index are added");
    }
}

fn is_indexed(spec: Field) -> bool {
    spec.at("completionMode").text() == "Indexed"
}

fn spec(spec: Field) {
    let pod = spec.get("template").get("spec");
    volumes::are_mounted(pod, None);
    let restart = pod.get("restartPolicy");
    if restart.text() == "Always" {
        restart.fault("must be set to OnFailure or Never in a Job");
    }
    if !spec.has("podFailurePolicy") {
        return;
    }
    restart.refuse_if(restart.text() != "Never", "must be Never with a podFailurePolicy");
    spec.get("podReplacementPolicy").is_one_of(&["Failed"]);
    let names = spec.set_of(containers(pod).map(|container| container.at("name").text()));
    for rule in spec.get("podFailurePolicy").each("rules") {
        let (action, name) = (rule.get("action"), rule.get("onExitCodes").get("containerName"));
        let lacks_limit = action.text() == "FailIndex" && !spec.has("backoffLimitPerIndex");
        action.refuse_if(lacks_limit, "needs backoffLimitPerIndex");
        name.refuse_if(!names.contains(name.text()), "is not among the pod's containers");
    }
}

fn exit_codes(requirement: Field) {
    let codes = requirement.each("values");
    distinct_by(codes.clone().map(|code| (code.integer(), code)));
    for (before, code) in codes.clone().zip(codes.clone().skip(1)) {
        code.refuse_if(code.integer() < before.integer(), "must not follow a larger code");
    }
    for code in codes.filter(|_| requirement.at("operator").text() == "In") {
        code.refuse_if(code.integer() == Some(0), "is success, and so cannot be matched");
    }
}

fn indexes(spec: Field) {
    let most_failed = spec.get("maxFailedIndexes");
    most_failed.forbid_if(!spec.has("backoffLimitPerIndex"), "without backoffLimitPerIndex");
    if !is_indexed(spec) {
        for name in ["backoffLimitPerIndex", "successPolicy"] {
            spec.get(name).forbid_if(true, "unless completionMode is Indexed");
        }
        return;
    }
    spec.get("completions").require_if(true, "when completionMode is Indexed");
    spec.get("parallelism").is_between(0, MOST_INDEXES);
    let Some(count) = spec.at("completions").integer() else { return };
    let within = |it: Field| {
        it.refuse_if(
            it.integer() > Some(count),
            format_args!("is more than the {count} completions"),
        );
    };
    within(most_failed);
    if count > MOST_INDEXES && spec.has("backoffLimitPerIndex") {
        most_failed.require_if(true, "with so many completions");
        most_failed.is_between(0, 10_000);
        spec.get("parallelism").is_between(0, 10_000);
    }
    for rule in spec.get("successPolicy").each("rules") {
        let (needed, listed) = (rule.get("succeededCount"), rule.get("succeededIndexes"));
        rule.refuse_if(
            !needed.is_set() && !listed.is_set(),
            "needs succeededCount or succeededIndexes",
        );
        within(needed);
        if listed.is_set() {
            let total = count_indexes(listed.text(), count);
            let reason = format_args!("must list rising indexes below {count}, such as 0,2-4");
            listed.refuse_if(total.is_none(), reason);
            needed
                .refuse_if(total.is_some() && needed.integer() > total, "is more than are listed");
        }
    }
}

fn count_indexes(list: &str, completions: i64) -> Option<i64> {
    let (mut total, mut latest) = (0, -1);
    for range in list.split(',').filter(|_| !list.is_empty()) {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
        let is_rising = latest < first && (first < last || !range.contains('-'));
        latest = Some(last).filter(|last| is_rising && *last < completions)?;
        total += last - first + 1;
    }
    Some(total)
}

fn cron_job(cron_job: Field) {
    let name = cron_job.get("metadata").get("name");
    let reason = format_args!("must have at most {LONGEST_CRON_JOB_NAME} characters");
    name.refuse_if(name.text().len() > LONGEST_CRON_JOB_NAME, reason);
    let job = cron_job.get("spec").get("jobTemplate").get("spec");
    job.get("selector").forbid_if(true, "in a CronJob");
    job.get("manualSelector").forbid_if(job.at("manualSelector").is_true(), "in a CronJob");
}
