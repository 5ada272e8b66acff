//! `--unused`: the fields in the user's own files that nothing read or printed.

mod judge;
mod tally;

use std::rc::Rc;

use jitsonnet_compiler::Observed;
use jitsonnet_launcher::report::Finding;
use jitsonnet_runtime::Error;
use jitsonnet_syntax::Silences;

use crate::Rerun;
use crate::spots::Spots;
use judge::Judge;
use tally::Tally;

/// In order of file and position.
pub fn unused_fields(rerun: &Rerun) -> Result<Vec<Finding>, Error> {
    let spots = Spots::new(rerun.ownership());
    let tally = Tally { spots: &spots, counts: Default::default() };
    rerun.evaluate(Observed::Reads, &tally, |cx, result| {
        rerun.options.layout.render_into(cx, result, String::new).map(drop)
    })?;
    let counts = tally.counts.into_inner();
    let (mut literals, mut judge) =
        (Vec::from_iter(counts.literals.values()), Judge::new(&spots, &counts.read));
    literals.sort_by_key(|literal| literal.spot.0);
    let mut found: Vec<_> = literals.iter().flat_map(|literal| judge.findings(literal)).collect();
    found.sort_by_cached_key(|(spot, _)| (spot.file.name.clone(), spot.span.start));
    let mut findings = Vec::new();
    for of_file in found.chunk_by(|(one, _), (next, _)| Rc::ptr_eq(&one.file, &next.file)) {
        let silences = Silences::of(&of_file[0].0.file.text);
        let heard = of_file.iter().filter(|(spot, it)| !silences.covers(it.rule, spot.span.start));
        findings.extend(heard.map(|(_, finding)| finding.clone()));
    }
    Ok(findings)
}
