//! Statistics and ratios, in the shape of `results.json`.

use std::collections::BTreeMap;
use std::{env, fmt, fs, thread};

use serde::Serialize;

use crate::comparison::{Comparison, Metric};
use crate::contender::Contender;
use crate::group::Group;
use crate::process::{Failure, Sample};

#[derive(Serialize)]
pub struct Report {
    pub machine: String,
    pub versions: BTreeMap<&'static str, Option<String>>,
    pub groups: Vec<GroupResult>,
}

#[derive(Serialize)]
pub struct GroupResult {
    #[serde(skip)]
    pub group: Group,
    pub name: &'static str,
    pub cases: Vec<Row>,
    pub overall: BTreeMap<&'static str, Overall>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    pub measurements: BTreeMap<Contender, Measurement>,
    pub ratios: BTreeMap<&'static str, Ratio>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Measurement {
    Timed(Summary),
    Failed(Failure),
}

#[derive(Serialize)]
pub struct Summary {
    pub median_seconds: f64,
    /// Half the interquartile range as a share of the median, given three runs or more.
    pub spread: Option<f64>,
    pub peak_bytes: u64,
    pub runs: Vec<Sample>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Ratio {
    pub value: f64,
    /// Set when a time limit stands in for a time.
    pub lower_bound: bool,
}

/// One ratio over several cases.
#[derive(Serialize)]
pub struct Overall {
    pub geometric_mean: Ratio,
    pub worst: Ratio,
    pub worst_case: String,
    /// How many cases have this ratio.
    pub cases: usize,
}

impl Report {
    pub fn new(versions: BTreeMap<&'static str, Option<String>>) -> Self {
        let cpuinfo = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model =
            cpuinfo.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
        let processor = model.map_or(env::consts::ARCH, |(_, name)| name);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let machine = format!("{processor}, {cores} cores, {}", env::consts::OS);
        Self { machine, versions, groups: Vec::new() }
    }

    pub fn jitsonnet_failed(&self) -> bool {
        self.groups
            .iter()
            .flat_map(|group| &group.cases)
            .flat_map(|row| &row.measurements)
            .any(|(contender, measurement)| contender.is_ours() && measurement.summary().is_none())
    }
}

impl GroupResult {
    pub fn new(group: Group, cases: Vec<Row>) -> Self {
        let overall = group
            .comparisons()
            .iter()
            .filter_map(|comparison| Some((comparison.label, Overall::of(&cases, comparison)?)))
            .collect();
        Self { group, name: group.name(), cases, overall }
    }
}

impl Overall {
    pub fn of<'a>(
        rows: impl IntoIterator<Item = &'a Row>,
        comparison: &Comparison,
    ) -> Option<Self> {
        let ratios: Vec<_> = rows
            .into_iter()
            .filter_map(|row| Some((&row.name, *row.ratios.get(comparison.label)?)))
            .collect();
        let merit = |ratio: &Ratio| if comparison.is_cost() { -ratio.value } else { ratio.value };
        let &(worst_case, worst) =
            ratios.iter().min_by(|a, b| merit(&a.1).total_cmp(&merit(&b.1)))?;
        let logarithms: f64 = ratios.iter().map(|(_, ratio)| ratio.value.ln()).sum();
        let geometric_mean = Ratio {
            value: (logarithms / ratios.len() as f64).exp(),
            lower_bound: ratios.iter().any(|(_, ratio)| ratio.lower_bound),
        };
        Some(Self { geometric_mean, worst, worst_case: worst_case.clone(), cases: ratios.len() })
    }
}

impl Row {
    pub fn new(
        group: Group,
        name: &str,
        measurements: BTreeMap<Contender, Measurement>,
        notes: Vec<String>,
    ) -> Self {
        let ratios = group
            .comparisons()
            .iter()
            .filter_map(|comparison| Some((comparison.label, ratio(comparison, &measurements)?)))
            .collect();
        Self { name: name.into(), measurements, ratios, notes }
    }
}

fn ratio(
    comparison: &Comparison,
    measurements: &BTreeMap<Contender, Measurement>,
) -> Option<Ratio> {
    let cost = |summary: &Summary| match comparison.metric {
        Metric::Time => summary.median_seconds,
        Metric::Memory => summary.peak_bytes as f64,
    };
    let below: f64 = comparison
        .below
        .iter()
        .map(|contender| measurements.get(contender)?.summary().map(cost))
        .sum::<Option<_>>()?;
    comparison
        .above
        .iter()
        .filter_map(|contender| match measurements.get(contender)? {
            Measurement::Timed(summary) => Some((cost(summary), false)),
            Measurement::Failed(Failure::TimedOut { seconds })
                if comparison.metric == Metric::Time =>
            {
                Some((*seconds, true))
            }
            Measurement::Failed(_) => None,
        })
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(above, lower_bound)| Ratio { value: above / below, lower_bound })
}

impl Measurement {
    pub fn new(samples: Result<Vec<Sample>, Failure>) -> Self {
        samples.map_or_else(Self::Failed, |runs| Self::Timed(Summary::new(runs)))
    }

    pub fn summary(&self) -> Option<&Summary> {
        match self {
            Self::Timed(summary) => Some(summary),
            Self::Failed(_) => None,
        }
    }
}

impl Summary {
    fn new(runs: Vec<Sample>) -> Self {
        let mut times: Vec<_> = runs.iter().map(|run| run.seconds).collect();
        times.sort_by(f64::total_cmp);
        let [lower, median, upper] = [0.25, 0.5, 0.75].map(|share| quantile(&times, share));
        Self {
            median_seconds: median,
            spread: (runs.len() >= 3).then(|| (upper - lower) / 2.0 / median),
            peak_bytes: runs.iter().map(|run| run.peak_bytes).max().unwrap_or(0),
            runs,
        }
    }
}

fn quantile(sorted: &[f64], share: f64) -> f64 {
    let position = (sorted.len() - 1) as f64 * share;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

impl fmt::Display for Ratio {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let prefix = if self.lower_bound { "over " } else { "" };
        write!(formatter, "{prefix}{}×", rounded(self.value))
    }
}

/// Drops the decimals that noise makes meaningless.
pub fn rounded(value: f64) -> String {
    match value {
        100.0.. => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    }
}
