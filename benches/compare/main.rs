//! `cargo bench`: jitsonnet and other Jsonnet implementations, side by side as whole processes.
//!
//! A child's peak memory starts from its parent's, so this program streams every large file.

mod case;
mod chart;
mod check;
mod comparison;
mod contender;
mod group;
mod large_data;
mod measure;
mod mirror;
mod options;
mod peers;
mod process;
mod programs;
mod repository;
mod results;
mod runner;
mod table;
mod targets;
mod wide;
mod workloads;

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::case::Case;
use crate::group::Group;
use crate::options::Options;
use crate::peers::Peers;
use crate::results::{GroupResult, Report};

fn main() -> Result<()> {
    let scratch_root = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let target = scratch_root.parent().context("no target folder")?;
    let benches = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches");
    let options = Options::parse(&target.join("compare"));

    let peers = Peers::find(&target.join("peers"), &options)?;
    fs::create_dir_all(scratch_root)?;
    fs::create_dir_all(&options.output)
        .with_context(|| format!("cannot create {}", options.output.display()))?;

    let started = Instant::now();
    let mut report = Report::new(peers.versions());
    for &group in &options.groups {
        let scratch = tempfile::tempdir_in(scratch_root)?;
        let mut rows = Vec::new();
        for case in cases(group, &benches, scratch.path(), &options)? {
            if options.selects(&case.name) {
                eprintln!("{}: {}", group.name(), case.name);
                let row = measure::case(group, &case, &peers, &options, scratch.path());
                rows.push(row.with_context(|| format!("cannot measure {}", case.name))?);
            }
        }
        if !rows.is_empty() {
            let result = GroupResult::new(group, rows);
            println!("{}", table::render(&result));
            report.groups.push(result);
        }
    }
    ensure!(!report.groups.is_empty(), "no case matches the filters");
    print!("{}", table::targets(&report));
    println!("{}", table::legend(&report));

    let json = options.output.join("results.json");
    let svg = options.output.join("chart.svg");
    fs::write(&json, serde_json::to_string_pretty(&report)? + "\n")?;
    fs::write(&svg, chart::render(&report))?;
    eprintln!("wrote {} and {} after {:.0?}", json.display(), svg.display(), started.elapsed());
    ensure!(
        !report.jitsonnet_failed(),
        "jitsonnet did not pass every case: see the notes under the tables"
    );
    Ok(())
}

fn cases(group: Group, benches: &Path, scratch: &Path, options: &Options) -> Result<Vec<Case>> {
    match group {
        Group::Workloads => workloads::cases(&options.workloads),
        Group::Kubernetes => Ok(vec![workloads::load(&benches.join("kubernetes"))?]),
        Group::Repository => repository::cases(&benches.join("kubernetes"), scratch),
        Group::Wide => wide::cases(scratch, options),
        Group::Programs => programs::sized(&benches.join("programs"), scratch),
        Group::Cliffs => programs::sized(&benches.join("cliffs"), scratch),
        Group::Motivating => programs::all_in(&benches.join("programs/motivating")),
        Group::CustomStd => programs::under_std(&benches.join("programs/custom_std"), options),
        Group::OneLine => programs::one_line(scratch),
        Group::LargeData => large_data::cases(scratch, options),
    }
}
