//! Measures one case: a checked first run of each contender, then interleaved rounds.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::case::Case;
use crate::check;
use crate::contender::Contender;
use crate::group::Group;
use crate::options::Options;
use crate::peers::Peers;
use crate::process::{Failure, Outcome, Sample};
use crate::results::{Measurement, Row};
use crate::runner::{Runner, Setting};

/// The output that a case's runs are held to.
struct Reference {
    file: PathBuf,
    author: Contender,
}

struct Series<'a> {
    runner: Runner<'a>,
    samples: Result<Vec<Sample>, Failure>,
    planned_runs: u32,
}

pub fn case(
    group: Group,
    case: &Case,
    peers: &Peers,
    options: &Options,
    scratch: &Path,
) -> Result<Row> {
    let setting = Setting {
        case,
        scratch,
        static_release: options.static_release.as_deref(),
        timeout: options.timeout,
        budget: options.budget,
        heavy: group.is_heavy(),
        deep: group.is_deep(),
    };
    let mut reference =
        case.expected.clone().map(|file| Reference { file, author: Contender::GoJsonnet });
    let mut notes = Vec::new();
    // Starting a process is most of the one-line case, and its time varies the most.
    let rounds = options.runs.saturating_mul(if group == Group::OneLine { 10 } else { 1 });

    // Peers go first, since one of them may have to supply the reference.
    let mut contenders = group.contenders().to_vec();
    contenders.retain(|&contender| case.scales || contender.scale() == 1);
    contenders.retain(|contender| options.static_release.is_some() || !contender.is_static());
    contenders.sort_by_key(|contender| contender.is_ours());

    let mut all_series = Vec::new();
    for contender in contenders {
        let peer = peers.get(contender);
        let skipped = options.skipped.contains(&contender);
        let supplies_reference = peer.is_some() && reference.is_none();
        if (skipped && !supplies_reference) || (peer.is_none() && !contender.is_ours()) {
            continue;
        }
        let mut runner = Runner::new(contender, peer, &setting)?;
        let first = match runner.prepare()? {
            Some(failure) => Err(failure),
            None => checked_run(&mut runner, reference.as_ref())?,
        };
        if first.is_ok() && peer.is_some() {
            if let Some(reference) = &reference {
                if let Some(difference) = reference.disagreement(&runner)? {
                    notes.push(format!(
                        "{} {difference}; it is timed all the same",
                        contender.name()
                    ));
                }
            } else {
                let file = scratch.join("reference");
                fs::copy(runner.stdout(), &file)?;
                reference = Some(Reference { file, author: contender });
            }
        }
        if !skipped {
            all_series.push(Series::new(runner, first, rounds));
        }
    }
    match &reference {
        _ if case.is_repository => {
            notes.push("each export is checked only against an earlier one".into())
        }
        None => notes.push("outputs are unchecked, as no peer gave one".into()),
        Some(Reference { author: Contender::GoJsonnet, .. }) => {}
        Some(Reference { author, .. }) => {
            notes.push(format!("outputs are checked only as JSON, against {}", author.name()))
        }
    }

    for round in 0..rounds {
        for series in &mut all_series {
            if series.is_due(round, rounds) {
                series.run(reference.as_ref())?;
            }
        }
        // So that the same contender does not always lead.
        if !all_series.is_empty() {
            all_series.rotate_left(1);
        }
    }

    let measurements = all_series
        .into_iter()
        .map(|series| (series.runner.contender, Measurement::new(series.samples)));
    Ok(Row::new(group, &case.name, measurements.collect(), notes))
}

/// Every run of ours is checked, since each may find the cache in a different state.
fn checked_run(runner: &mut Runner, reference: Option<&Reference>) -> Result<Outcome> {
    let outcome = runner.run()?;
    if outcome.is_ok()
        && runner.contender.is_ours()
        && runner.contender.is_checkable()
        && let Some(reference) = reference
        && let Some(difference) = reference.disagreement(runner)?
    {
        return Ok(Err(Failure::WrongOutput(difference)));
    }
    Ok(outcome)
}

impl Reference {
    fn disagreement(&self, runner: &Runner) -> Result<Option<String>> {
        let output = runner.stdout();
        let Some(line) = check::first_difference(&self.file, &output)? else {
            return Ok(None);
        };
        // The Rust peers spell numbers in their own way, but we promise go-jsonnet's bytes.
        let author = self.author.name();
        Ok(if runner.contender.is_ours() && self.author == Contender::GoJsonnet {
            Some(format!("differs from {author} at line {line}"))
        } else {
            (!check::same_json(&self.file, &output)?)
                .then(|| format!("differs from {author} even as JSON"))
        })
    }
}

impl<'a> Series<'a> {
    /// The first run is a warm-up, unless it is too slow to repeat within the budget.
    fn new(runner: Runner<'a>, first: Outcome, rounds: u32) -> Self {
        let budget = runner.budget();
        let affordable =
            first.as_ref().map_or(0, |sample| (budget.as_secs_f64() / sample.seconds) as u32);
        let samples = first.map(|sample| if affordable == 0 { vec![sample] } else { Vec::new() });
        Self { runner, samples, planned_runs: affordable.min(rounds) }
    }

    /// Spreads a slow command's few runs over all the rounds.
    fn is_due(&self, round: u32, rounds: u32) -> bool {
        let due = (u64::from(round + 1) * u64::from(self.planned_runs)).div_ceil(rounds.into());
        self.samples.as_ref().is_ok_and(|samples| (samples.len() as u64) < due)
    }

    fn run(&mut self, reference: Option<&Reference>) -> Result<()> {
        match (checked_run(&mut self.runner, reference)?, &mut self.samples) {
            (Ok(sample), Ok(samples)) => samples.push(sample),
            (Err(failure), samples) => *samples = Err(failure),
            (Ok(_), Err(_)) => {}
        }
        Ok(())
    }
}
