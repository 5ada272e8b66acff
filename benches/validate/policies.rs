//! Policies over objects, on one core, against the `cel` crate.

use std::fs;
use std::hint::black_box;

use anyhow::Result;

use crate::ours::{self, Work};
use crate::peer::Peer;
use crate::suite::Suite;
use crate::timing;

pub fn measure(suites: impl Iterator<Item = Suite>) -> Result<()> {
    println!(
        "| Time for each object, µs | `cel` crate | Policies | With schemas | `cel` crate / policies \
         | Findings: the crate's, ours |\n|---|---:|---:|---:|---:|---:|"
    );
    for suite in suites {
        let (cluster, lines) = (ours::load(&suite.cluster)?, fs::read_to_string(&suite.objects)?);
        let peer = Peer::new(&serde_json::from_slice(&fs::read(&suite.cluster)?)?)?;
        let objects: Vec<_> = lines.lines().collect();
        let (mut theirs, mut own) = (0, 0);
        let [converted, policies, whole] = timing::seconds([
            &mut || theirs = peer.judge(&objects),
            &mut || own = ours::judge(&cluster, &objects, Work::Policies),
            &mut || _ = black_box(ours::judge(&cluster, &objects, Work::SchemasAndPolicies)),
        ])
        .map(|seconds| seconds * 1e6 / objects.len() as f64);
        println!(
            "| {}, {} objects | {converted:.1} | {policies:.2} | {whole:.2} | {:.1}× | {theirs}, {own} |",
            suite.name,
            objects.len(),
            converted / policies,
        );
    }
    Ok(())
}
