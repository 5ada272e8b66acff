//! `--profile`: a flame graph or folded stacks, and a summary.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;
use std::io;
use std::path::Path;
use std::time::Duration;

use jitsonnet_runtime::{Error, Profile};

use crate::files::{self, Plan, Rendered};
use crate::flame_graph::Draw;
use crate::process::print_to_stderr;

const TOP_ENTRIES: usize = 10;
/// Stands for time in no frame of the program.
const NO_FRAME: &str = "(writing output)";

/// The time in the innermost frame of each stack. A stack has its outermost frame first.
type Stacks = BTreeMap<Vec<String>, Duration>;

/// `draw` if `path` asks for a flame graph, and otherwise nothing.
pub fn drawing_for(path: &Path, draw: Option<Draw>) -> Result<Option<Draw>, Error> {
    let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    if is_svg && draw.is_none() {
        return Err(Error::io(
            "an executable built with --small draws no flame graph; give --profile a file that \
             does not end in .svg, to get folded stacks",
        ));
    }
    Ok(draw.filter(|_| is_svg))
}

pub fn write(
    profile: &Profile,
    elapsed: Duration,
    path: &Path,
    create_dirs: bool,
    draw: Option<Draw>,
) -> Result<(), Error> {
    let stacks = merge(profile.stacks(), elapsed);
    print_to_stderr(&summary(&stacks));
    let mut text = folded(&stacks);
    if let Some(draw) = drawing_for(path, draw)? {
        text = draw(&text)
            .map_err(|cause| Error::io(format!("cannot draw the flame graph: {cause}")))?;
    }
    let plan = Plan { output_file: Some(path), create_dirs, ..Plan::default() };
    match files::deliver(&plan, &Rendered::Single(text), &mut io::sink(), &mut io::sink()) {
        Err(error) if !error.is_closed_pipe() => Err(Error::io(error.to_string())),
        _ => Ok(()),
    }
}

/// Steps on one line share a label, so several samples can be one stack.
fn merge(mut samples: Vec<(Vec<String>, Duration)>, elapsed: Duration) -> Stacks {
    // A short run can end before the first sample.
    if samples.is_empty() {
        samples.push((Vec::new(), elapsed));
    }
    let mut stacks = Stacks::new();
    for (mut stack, time) in samples {
        if stack.is_empty() {
            stack.push(NO_FRAME.to_owned());
        }
        // Field and file names may hold the separators of the folded format.
        let is_reserved = |c: char| c == ';' || c.is_control();
        let stack = stack.iter().map(|label| label.replace(is_reserved, "_"));
        *stacks.entry(stack.collect()).or_default() += time;
    }
    stacks
}

/// Counts are microseconds.
fn folded(stacks: &Stacks) -> String {
    let line = |(stack, time): (&Vec<String>, &Duration)| {
        format!("{} {}\n", stack.join(";"), time.as_micros().max(1))
    };
    stacks.iter().map(line).collect()
}

fn summary(stacks: &Stacks) -> String {
    let (mut own, mut total) = (BTreeMap::<_, Duration>::new(), BTreeMap::<_, Duration>::new());
    for (stack, &time) in stacks {
        if let Some(innermost) = stack.last() {
            *own.entry(innermost).or_default() += time;
        }
        // A recursive function counts once in each stack.
        for label in HashSet::<&String>::from_iter(stack) {
            *total.entry(label).or_default() += time;
        }
    }
    let sampled = stacks.values().sum::<Duration>().max(Duration::from_nanos(1));
    let mut out = String::new();
    for (title, times) in [("Self time", own), ("Total time, with callees", total)] {
        let mut entries = Vec::from_iter(times);
        entries.sort_by_key(|&(_, time)| Reverse(time));
        _ = writeln!(out, "{title}:");
        for (label, time) in entries.into_iter().take(TOP_ENTRIES) {
            let (milliseconds, share) =
                (time.as_secs_f64() * 1e3, time.div_duration_f64(sampled) * 1e2);
            _ = writeln!(out, "{milliseconds:>10.1} ms {share:>5.1}%  {label}");
        }
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stacks(samples: &[(&[&str], u64)]) -> Stacks {
        let sample = |&(stack, time): &(&[&str], u64)| {
            (stack.iter().map(|&label| label.to_owned()).collect(), Duration::from_millis(time))
        };
        merge(samples.iter().map(sample).collect(), Duration::ZERO)
    }

    #[test]
    fn equal_stacks_merge_and_separators_go() {
        let stacks = stacks(&[(&["a;\n", "b"], 1), (&[], 1), (&["a;\n", "b"], 2)]);
        assert_eq!(folded(&stacks), "(writing output) 1000\na__;b 3000\n");
    }

    #[test]
    fn recursion_counts_once() {
        let summary = summary(&stacks(&[(&["f", "f", "g"], 3), (&["f"], 1)]));
        assert!(summary.contains("Self time:\n       3.0 ms  75.0%  g\n"), "{summary}");
        assert!(summary.contains("callees:\n       4.0 ms 100.0%  f\n"), "{summary}");
    }

    #[test]
    fn a_run_with_no_sample_still_draws() {
        assert!(crate::flame_graph::draw(&folded(&stacks(&[]))).unwrap().contains(NO_FRAME));
    }
}
