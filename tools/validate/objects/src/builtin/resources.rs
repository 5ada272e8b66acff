//! The arithmetic of a pod's resources, which both its defaults and its checks need.

use jitsonnet_cel::Value;
use jitsonnet_formats::Quantity;

use super::read::Read;

pub const CPU_AND_MEMORY: [&str; 2] = ["cpu", "memory"];

pub fn is_huge_pages(resource: &str) -> bool {
    resource.starts_with("hugepages-")
}

/// Whether an init container keeps running beside the others.
pub fn is_sidecar(container: Value) -> bool {
    container.at("restartPolicy").text() == "Always"
}

/// The most that a pod's containers need at one time. `side` is `requests` or `limits`.
pub fn peak(init_containers: Value, containers: Value, side: &str, name: &str) -> Option<Quantity> {
    let amount = |container: &Value| container.at("resources").at(side).at(name).quantity();
    let add = |sum: Option<Quantity>, more: Quantity| Some(sum.map_or(more, |sum| sum + more));
    let (mut running, mut starting) = (None, None);
    for container in init_containers.elements() {
        let Some(own) = amount(container) else { continue };
        match is_sidecar(*container) {
            true => running = add(running, own),
            false => starting = starting.max(add(running, own)),
        }
    }
    starting.max(containers.elements().iter().filter_map(amount).fold(running, add))
}

pub fn quality_of_service(spec: Value) -> &'static str {
    let (mut has_any, mut is_guaranteed) = (false, true);
    let mut count = |resources: Value| {
        for name in CPU_AND_MEMORY {
            let positive = |side| resources.at(side).at(name).quantity().filter(|it| it.sign() > 0);
            let (request, limit) = (positive("requests"), positive("limits"));
            has_any |= request.or(limit).is_some();
            is_guaranteed &= limit.is_some() && request == limit;
        }
    };
    match spec.at("resources") {
        Value::Null => {
            let all = ["containers", "initContainers"].iter().flat_map(|it| spec.at(it).elements());
            all.for_each(|container| count(container.at("resources")));
        }
        own => count(own),
    }
    match (has_any, is_guaranteed) {
        (false, _) => "BestEffort",
        (true, false) => "Burstable",
        (true, true) => "Guaranteed",
    }
}
