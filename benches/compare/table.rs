//! The results as Markdown.

use crate::contender::Contender;
use crate::process::Failure;
use crate::results::{GroupResult, Measurement, Overall, Report, Row, rounded};
use crate::targets;

type Cells = Vec<String>;

pub fn render(result: &GroupResult) -> String {
    let notes: String = result.cases.iter().flat_map(notes).collect();
    let sections = [
        format!("### {}\n", result.name),
        ratios(result),
        measurements(result, "Time, ms", time),
        measurements(result, "Peak memory, MB", memory),
        notes,
    ];
    let sections: Vec<_> = sections.into_iter().filter(|section| !section.is_empty()).collect();
    sections.join("\n")
}

/// Empty if the run measured nothing that has a target.
pub fn targets(report: &Report) -> String {
    let headings =
        ["Work", "Ratio", "Cases", "Geometric mean", "Worst", "Worst case", "Target", "Verdict"];
    let mut lines = vec![headings.map(String::from).to_vec()];
    for target in &targets::ALL {
        let Some((overall, is_complete)) = target.measured(report) else { continue };
        let verdict = match (target.is_met(&overall), is_complete) {
            (false, _) => "missed",
            (true, false) => "cases are missing",
            (true, true) => "met",
        };
        let cells = [
            target.comparison.label.into(),
            overall.cases.to_string(),
            overall.geometric_mean.to_string(),
            overall.worst.to_string(),
            overall.worst_case,
            target.describe(),
            verdict.into(),
        ];
        lines.push(line(target.work, cells.into_iter()));
    }
    if lines.len() == 1 { String::new() } else { format!("### targets\n\n{}\n", markdown(&lines)) }
}

pub fn legend(report: &Report) -> String {
    let versions: Vec<_> = report
        .versions
        .iter()
        .map(|(name, version)| {
            format!("{name} {}", version.as_deref().unwrap_or("(version unknown)"))
        })
        .collect();
    format!(
        "Times are medians, ± half the interquartile range; those without ± rest on one or two runs.\n\
         \"Rust peer\" is the faster of jrsonnet and rsjsonnet on that case.\n\
         \"over\" marks a run that was stopped at its time limit, and a ratio that uses that limit as the time.\n\
         Through its Python binding, go-jsonnet's time leaves Python out and its memory does not.\n\
         Outputs are checked, except at 10n, where only the exit status is.\n\n\
         Machine: {}. Versions: {}.",
        report.machine,
        versions.join(", ")
    )
}

fn measurements(result: &GroupResult, title: &str, cell: fn(&Measurement) -> String) -> String {
    let columns: Vec<_> = Contender::ALL
        .into_iter()
        .filter(|contender| result.cases.iter().any(|row| row.measurements.contains_key(contender)))
        .collect();
    let mut lines = vec![line(title, columns.iter().map(|contender| contender.name().into()))];
    for row in &result.cases {
        let cells = columns
            .iter()
            .map(|contender| row.measurements.get(contender).map_or_else(absent, cell));
        lines.push(line(&row.name, cells));
    }
    markdown(&lines)
}

fn time(measurement: &Measurement) -> String {
    match measurement {
        Measurement::Timed(summary) => {
            let median = rounded(summary.median_seconds * 1e3);
            match summary.spread {
                Some(spread) => format!("{median} ±{:.0}%", spread * 100.0),
                None => median,
            }
        }
        Measurement::Failed(Failure::TimedOut { seconds }) => format!("over {seconds} s"),
        Measurement::Failed(Failure::Error(_)) => "failed".into(),
        Measurement::Failed(Failure::WrongOutput(_)) => "wrong output".into(),
    }
}

fn memory(measurement: &Measurement) -> String {
    measurement
        .summary()
        .map_or_else(absent, |summary| format!("{:.1}", summary.peak_bytes as f64 / 1e6))
}

fn ratios(result: &GroupResult) -> String {
    let labels: Vec<_> = result
        .group
        .comparisons()
        .iter()
        .map(|comparison| comparison.label)
        .filter(|label| result.overall.contains_key(label))
        .collect();
    let mut lines = vec![line("Ratio", labels.iter().map(|&label| label.into()))];
    for row in &result.cases {
        let cells = labels
            .iter()
            .map(|label| row.ratios.get(label).map_or_else(absent, ToString::to_string));
        lines.push(line(&row.name, cells));
    }
    let total = result.cases.len();
    if total > 1 {
        let overall = || labels.iter().map(|label| &result.overall[label]);
        let means = overall().map(|Overall { geometric_mean, cases, .. }| match *cases == total {
            true => format!("**{geometric_mean}**"),
            false => format!("**{geometric_mean}** ({cases} of {total})"),
        });
        lines.push(line("**geometric mean**", means));
        lines.push(line("**worst**", overall().map(|overall| format!("**{}**", overall.worst))));
    }
    markdown(&lines)
}

fn notes(row: &Row) -> impl Iterator<Item = String> {
    let failures = row.measurements.iter().filter_map(|(contender, measurement)| {
        let name = contender.name();
        match measurement {
            Measurement::Failed(Failure::Error(message)) => {
                Some(format!("{name} failed ({message})"))
            }
            Measurement::Failed(Failure::WrongOutput(message)) => Some(format!("{name} {message}")),
            Measurement::Failed(Failure::TimedOut { .. }) if contender.is_ours() => {
                Some(format!("{name} ran out of time"))
            }
            _ => None,
        }
    });
    failures.chain(row.notes.iter().cloned()).map(|note| format!("- {}: {note}.\n", row.name))
}

fn absent() -> String {
    "-".into()
}

fn line(heading: &str, cells: impl Iterator<Item = String>) -> Cells {
    [heading.into()].into_iter().chain(cells).collect()
}

/// Pads the cells, so that the table also reads well in a terminal.
fn markdown(lines: &[Cells]) -> String {
    let width =
        |column: usize| lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
    let (first, rest) = (widths[0], &widths[1..]);
    if rest.is_empty() {
        return String::new();
    }
    let rule = line(&"-".repeat(first), rest.iter().map(|width| "-".repeat(width - 1) + ":"));

    let mut text = String::new();
    for cells in [&lines[0], &rule].into_iter().chain(&lines[1..]) {
        text += &format!("| {:first$} |", cells[0]);
        for (cell, &width) in cells[1..].iter().zip(rest) {
            text += &format!(" {cell:>width$} |");
        }
        text.push('\n');
    }
    text
}
