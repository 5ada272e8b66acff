//! The whole command on JSON Lines of growing length.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};
use wait4::Wait4;

use crate::suite::Suite;
use crate::timing::median;

const COUNTS: [usize; 3] = [10_000, 100_000, 1_000_000];
const RUNS: usize = 5;

pub fn measure(suite: &Suite, scratch: &Path) -> Result<()> {
    let (objects, input) = (fs::read_to_string(&suite.objects)?, scratch.join("many.jsonl"));
    println!("| Objects | Input, MB | Time, s | Cores busy | Peak memory, MB |");
    println!("|---:|---:|---:|---:|---:|");
    for count in COUNTS {
        let mut file = BufWriter::new(File::create(&input)?);
        objects.lines().cycle().take(count).try_for_each(|line| writeln!(file, "{line}"))?;
        let size = file.into_inner()?.metadata()?.len() as f64 / 1e6;
        let runs = (0..RUNS).map(|_| run(suite, &input, count)).collect::<Result<Vec<_>>>()?;
        let [seconds, cores, peak] =
            [0, 1, 2].map(|column| median(runs.iter().map(|run| run[column]).collect()));
        println!("| {count} | {size:.0} | {seconds:.2} | {cores:.2} | {peak:.1} |");
    }
    println!();
    Ok(fs::remove_file(input)?)
}

/// The seconds, the processor's time divided by those, and the peak megabytes.
fn run(suite: &Suite, input: &Path, count: usize) -> Result<[f64; 3]> {
    let (summary, start) = (input.with_extension("summary"), Instant::now());
    let usage = Command::new(env!("CARGO_BIN_EXE_jitsonnet"))
        .args(["validate", "--report", "json", "--policy"])
        .args([&suite.cluster, input])
        .stdout(Stdio::null())
        .stderr(File::create(&summary)?)
        .spawn()?
        .wait4()?;
    let (seconds, summary) = (start.elapsed().as_secs_f64(), fs::read_to_string(summary)?);
    let is_verdict = matches!(usage.status.code(), Some(0 | 3));
    ensure!(is_verdict && summary.contains(&format!("{count} objects")), "it failed: {summary}");
    let busy = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
    Ok([seconds, busy / seconds, usage.rusage.maxrss as f64 / 1e6])
}
