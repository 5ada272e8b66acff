//! What a Pod gets that a template does not. It waits until `spec` or `status` is read.

use jitsonnet_cel::Value::{self, Bool, Int, String as Text};

use super::{NOW, inherit};
use crate::builtin::read::{Read, Set};
use crate::builtin::resources::{CPU_AND_MEMORY, is_huge_pages, peak, quality_of_service};
use crate::view::Draft;

const APP_ARMOR_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
/// No machine has more, and each takes a pass over the containers.
const MOST_PAGE_SIZES: usize = 16;
const GATED: &str = r#"[{"type": "PodScheduled", "status": "False", "reason": "SchedulingGated",
    "message": "Scheduling is blocked due to non-empty scheduling gates"}]"#;

pub fn prepare(pod: &mut Draft) {
    let metadata = pod.get("metadata");
    pod.edit_later("spec", move |spec| complete_spec(spec, metadata));
    let (spec, given) = (pod.get("spec"), pod.get("status"));
    pod.set_json("status", "{}");
    pod.edit_later("status", move |status| {
        status.set("phase", Text("Pending"));
        status.set_default("qosClass", given.at("qosClass"));
        status.set_default("qosClass", Text(quality_of_service(spec)));
        if spec.has("schedulingGates") {
            status.set_json("conditions", GATED);
            status.edit_each("conditions", |condition| condition.set("lastTransitionTime", NOW));
        }
    });
}

fn complete_spec<'a>(spec: &mut Draft<'a>, metadata: Value<'a>) {
    spec.set_default("enableServiceLinks", Bool(true));
    if spec.get("terminationGracePeriodSeconds").integer() < Some(0) {
        spec.set("terminationGracePeriodSeconds", Int(1));
    }
    let (uses_host_network, annotations) = (spec.has("hostNetwork"), metadata.at("annotations"));
    let reads_app_armor = spec.get("os").at("name").text() != "windows"
        && annotations.members().any(|(key, _)| key.starts_with(APP_ARMOR_PREFIX));
    let pod_profile = spec.get("securityContext").at("appArmorProfile");
    for list in ["containers", "initContainers"] {
        spec.edit_each(list, |container| {
            if container.get("resources").has("limits") {
                container.edit("resources", |resources| inherit(resources, "requests", "limits"));
            }
            if uses_host_network {
                container
                    .edit_each("ports", |it| it.set_default("hostPort", it.get("containerPort")));
            }
            if reads_app_armor {
                adopt_app_armor(container, annotations, pod_profile);
            }
        });
    }
    if spec.get("resources").members().next().is_some() {
        limit_huge_pages(spec);
    }
    if spec.get("resources").has("limits") {
        request_for_whole_pod(spec);
    }
    let labels = metadata.at("labels");
    spec.edit_each("topologySpreadConstraints", |constraint| select_own_labels(constraint, labels));
    for side in ["podAffinity", "podAntiAffinity"] {
        if spec.get("affinity").has(side) {
            spec.edit("affinity", |all| all.edit(side, |terms| complete_affinity(terms, labels)));
        }
    }
}

/// The older annotation becomes the field, unless the pod's own profile says the same.
fn adopt_app_armor<'a>(container: &mut Draft<'a>, annotations: Value<'a>, pod_profile: Value) {
    let key = container.format(format_args!("{APP_ARMOR_PREFIX}{}", container.get("name").text()));
    let (kind, file) = match annotations.at(key.text()).text() {
        "runtime/default" => ("RuntimeDefault", ""),
        "unconfined" => ("Unconfined", ""),
        other => match other.strip_prefix("localhost/") {
            Some(file) if !file.is_empty() && file.trim() == file => ("Localhost", file),
            _ => return,
        },
    };
    let inherited = (pod_profile.at("type").text(), pod_profile.at("localhostProfile").text());
    if inherited == (kind, file) || container.get("securityContext").has("appArmorProfile") {
        return;
    }
    container.edit("securityContext", |context| {
        context.edit("appArmorProfile", |profile| {
            profile.set("type", Text(kind));
            if !file.is_empty() {
                profile.set("localhostProfile", Text(file));
            }
        });
    });
}

/// A pod with resources of its own is limited to the huge pages of its containers.
fn limit_huge_pages(spec: &mut Draft) {
    let (init_containers, containers) = (spec.get("initContainers"), spec.get("containers"));
    let all = init_containers.elements().iter().chain(containers.elements());
    let limits = all.flat_map(|container| container.at("resources").at("limits").members());
    let sizes = Set::new(limits.map(|it| it.0).filter(|name| is_huge_pages(name)), spec.arena());
    let given = spec.get("resources").at("requests");
    for name in sizes.iter().filter(|name| !given.has(name)).take(MOST_PAGE_SIZES) {
        let Some(sum) = peak(init_containers, containers, "limits", name) else { continue };
        let sum = spec.format(format_args!("{sum}"));
        spec.edit("resources", |own| own.edit("limits", |limits| limits.set_default(name, sum)));
    }
}

/// A pod with limits of its own requests what its containers do, or else those limits.
fn request_for_whole_pod(spec: &mut Draft) {
    let (init_containers, containers) = (spec.get("initContainers"), spec.get("containers"));
    spec.edit("resources", |resources| {
        let (limits, given) = (resources.get("limits"), resources.get("requests"));
        resources.edit("requests", |requests| {
            let pages =
                limits.members().filter(|(name, _)| is_huge_pages(name) && !given.has(name));
            for name in CPU_AND_MEMORY {
                let amount = match peak(init_containers, containers, "requests", name) {
                    Some(sum) => requests.format(format_args!("{sum}")),
                    None => limits.at(name),
                };
                requests.set_default(name, amount);
            }
            requests.extend(pages);
        });
    });
}

fn complete_affinity<'a>(terms: &mut Draft<'a>, labels: Value<'a>) {
    let select = |term: &mut Draft<'a>| select_own_labels(term, labels);
    terms.edit_each("requiredDuringSchedulingIgnoredDuringExecution", select);
    terms.edit_each("preferredDuringSchedulingIgnoredDuringExecution", |weighted| {
        weighted.edit("podAffinityTerm", select);
    });
}

/// Adds to a term's selector the pod's own value for each label that the term names.
fn select_own_labels<'a>(term: &mut Draft<'a>, labels: Value<'a>) {
    for (list, operator) in [("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn")] {
        let keys = term.get(list).elements().iter().filter(|key| labels.has(key.text()));
        if !term.has("labelSelector") || keys.clone().next().is_none() {
            continue;
        }
        term.edit("labelSelector", |selector| {
            selector.append_objects("matchExpressions", keys, |expression, key| {
                expression.set("key", *key);
                expression.set("operator", Text(operator));
                expression.set_items("values", [labels.at(key.text())]);
            });
        });
    }
}
