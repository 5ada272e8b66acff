//! Policies over objects, on one core, against the `cel` crate.

use std::fs;
use std::hint::black_box;

use anyhow::Result;

use crate::ours::{self, Work};
use crate::peer::{Giving, Peer};
use crate::suite::Suite;
use crate::timing;

pub fn measure(suites: impl Iterator<Item = Suite>) -> Result<()> {
    println!(
        "| Time for each object, µs | Policies | With schemas | `cel`, given once | Ratio \
         | `cel`, given for each policy | Ratio | Findings: ours, `cel` |"
    );
    println!("|---|{}", "---:|".repeat(7));
    for suite in suites {
        let (cluster, lines) = (ours::load(&suite.cluster)?, fs::read_to_string(&suite.objects)?);
        let peer = Peer::new(&serde_json::from_slice(&fs::read(&suite.cluster)?)?)?;
        let objects: Vec<_> = lines.lines().collect();
        let (mut theirs, mut own) = (0, 0);
        let [once, each, policies, whole] = timing::seconds([
            &mut || theirs = peer.judge(&objects, Giving::Once),
            &mut || _ = black_box(peer.judge(&objects, Giving::ForEachPolicy)),
            &mut || own = ours::judge(&cluster, &objects, Work::Policies),
            &mut || _ = black_box(ours::judge(&cluster, &objects, Work::SchemasAndPolicies)),
        ])
        .map(|seconds| seconds * 1e6 / objects.len() as f64);
        println!(
            "| {}, {} objects | {policies:.1} | {whole:.1} | {once:.1} | {:.1}× | {each:.1} | {:.1}× \
             | {own}, {theirs} |",
            suite.name,
            objects.len(),
            once / policies,
            each / policies,
        );
    }
    Ok(())
}
