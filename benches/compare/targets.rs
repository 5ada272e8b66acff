//! The speeds that the project aims for, and how a run stands against them.

use crate::comparison::*;
use crate::group::Group::{self, *};
use crate::results::{Overall, Report};

pub struct Target {
    pub work: &'static str,
    group: Group,
    /// Without one, it is about every case of the group.
    case: Option<&'static str>,
    pub comparison: &'static Comparison,
    /// A bound on the geometric mean.
    mean: Option<f64>,
    /// A bound on each case.
    each: Option<f64>,
}

const fn target(
    work: &'static str,
    group: Group,
    comparison: &'static Comparison,
    mean: Option<f64>,
    each: Option<f64>,
) -> Target {
    Target { work, group, case: None, comparison, mean, each }
}

pub const ALL: [Target; 18] = [
    target("Real projects, empty cache", Workloads, &COLD, Some(3.0), Some(1.3)),
    target("Real projects, warm cache", Workloads, &WARM, Some(8.0), None),
    target("Real projects, built", Workloads, &BUILT, Some(12.0), Some(7.0)),
    target("Real projects, peak memory", Workloads, &JRSONNET_MEMORY, None, Some(1.0)),
    target("100 environments, empty cache", Repository, &EXPORT, None, Some(5.0)),
    target("1,000 environments", Repository, &EXPORT_GROWTH, None, Some(12.0)),
    target("Programs, built", Programs, &BUILT, Some(14.0), Some(4.0)),
    target("A one-line `-e`, empty cache", OneLine, &JRSONNET_COLD, None, Some(1.0)),
    target("Wide programs, empty cache", Wide, &COLD, None, Some(1.0)),
    target("Cliffs, empty cache", Cliffs, &COLD, None, Some(1.0)),
    target("Cliffs, built", Cliffs, &BUILT, None, Some(1.0)),
    target("Cliffs, ten times the size", Cliffs, &GROWTH, None, Some(20.0)),
    Target {
        case: Some("three_fields_parse_json"),
        ..target(
            "Three fields of 60 MB, `std.parseJson`",
            LargeData,
            &JRSONNET_BUILT,
            None,
            Some(50.0),
        )
    },
    target("YAML under `--std`, empty cache", CustomStd, &GO_COLD, None, Some(0.5)),
    target("Static release, real projects, empty cache", Workloads, &STATIC_COLD, Some(1.1), None),
    target("Static release, real projects, warm cache", Workloads, &STATIC_WARM, Some(1.1), None),
    target("Static release, real projects, built", Workloads, &STATIC_BUILT, Some(1.1), None),
    target("Static release, programs, built", Programs, &STATIC_BUILT, Some(1.1), None),
];

impl Target {
    /// What was measured, and whether every case that was run has a ratio.
    pub fn measured(&self, report: &Report) -> Option<(Overall, bool)> {
        let result = report.groups.iter().find(|result| result.group == self.group)?;
        let rows = result.cases.iter().filter(|row| self.case.is_none_or(|case| row.name == case));
        let overall = Overall::of(rows.clone(), self.comparison)?;
        let is_complete = overall.cases == rows.count();
        Some((overall, is_complete))
    }

    pub fn is_met(&self, overall: &Overall) -> bool {
        [(self.mean, overall.geometric_mean), (self.each, overall.worst)].iter().all(
            |(bound, ratio)| match *bound {
                None => true,
                Some(bound) if self.comparison.is_cost() => {
                    ratio.value <= bound && !ratio.lower_bound
                }
                Some(bound) => ratio.value >= bound,
            },
        )
    }

    pub fn describe(&self) -> String {
        let side = if self.comparison.is_cost() { "over" } else { "under" };
        let mean = self.mean.map(|mean| format!("{mean}×"));
        let each = self.each.map(|each| format!("none {side} {each}×"));
        mean.into_iter().chain(each).collect::<Vec<_>>().join(", ")
    }
}
