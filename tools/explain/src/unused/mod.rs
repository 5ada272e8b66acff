//! `--unused`: the fields in the user's own files that nothing read or printed.

mod tally;

use std::rc::Rc;

use jitsonnet_compiler::Observed;
use jitsonnet_launcher::report::{Finding, Severity};
use jitsonnet_launcher::value_path::{Key, ValuePath};
use jitsonnet_runtime::{Error, closest_name};
use jitsonnet_syntax::Silences;

use crate::Rerun;
use crate::spots::{Spot, SpotId, Spots};
use tally::{Counts, Literal, Tally};

const RULE: &str = "unused-field";
/// A finding for a whole object names this many of its fields.
const MOST_NAMES: usize = 5;

/// In order of file and position.
pub fn unused_fields(rerun: &Rerun) -> Result<Vec<Finding>, Error> {
    let spots = Spots::new(rerun.ownership());
    let tally = Tally { spots: &spots, counts: Default::default() };
    rerun.evaluate(Observed::Reads, &tally, |cx, result| {
        rerun.options.layout.render_into(cx, result, String::new).map(drop)
    })?;
    let counts = tally.counts.into_inner();
    let mut found: Vec<_> =
        counts.literals.values().flat_map(|literal| judge(literal, &counts, &spots)).collect();
    found.sort_by_cached_key(|(spot, _)| (spot.file.name.clone(), spot.span.start));
    let mut findings = Vec::new();
    for of_file in found.chunk_by(|(one, _), (next, _)| Rc::ptr_eq(&one.file, &next.file)) {
        let silences = Silences::of(&of_file[0].0.file.text);
        let heard = of_file.iter().filter(|(spot, _)| !silences.covers(RULE, spot.span.start));
        findings.extend(heard.map(|(_, finding)| finding.clone()));
    }
    Ok(findings)
}

fn shown(name: &str) -> String {
    format!("`{}`", ValuePath(vec![Key::Field(name.to_owned())]))
}

/// A finding for each unread field of the literal, or one for them all if none was read.
fn judge(literal: &Literal, counts: &Counts, spots: &Spots) -> Vec<(Spot, Finding)> {
    let unread: Vec<_> =
        literal.fields.iter().filter(|(_, at)| !counts.read.contains(at)).collect();
    let finding = |at: SpotId, message: String, help: Option<String>| {
        let spot = spots.get(at);
        let help = help.or(Some("remove it, or check its name and where it is added".to_owned()));
        let finding =
            Finding { help, ..Finding::at(spot.place(), RULE, Severity::Warning, message) };
        (spot, finding)
    };
    if unread.len() < literal.fields.len().max(2) {
        let each = unread.into_iter().map(|(name, at)| {
            let message = format!("nothing read or printed the field {}", shown(name));
            finding(*at, message, hint(literal, name, *at, spots))
        });
        return each.collect();
    }
    let mut names: Vec<_> = unread.iter().map(|(name, _)| shown(name)).collect();
    if let Some(more @ 1..) = names.len().checked_sub(MOST_NAMES) {
        names.splice(MOST_NAMES.., [format!("and {more} more")]);
    }
    let hints = unread.iter().filter_map(|(name, at)| {
        Some(format!("{}: {}", shown(name), hint(literal, name, *at, spots)?))
    });
    let hints = hints.take(MOST_NAMES).reduce(|all, next| all + "\n      " + &next);
    let message = format!("nothing read or printed any field of this object: {}", names.join(", "));
    vec![finding(literal.spot, message, hints)]
}

/// Why a field may have been left unread, as far as the objects that it was part of can tell.
fn hint(literal: &Literal, name: &str, own: SpotId, spots: &Spots) -> Option<String> {
    let companies = || literal.companies.iter();
    let mut winners = companies().filter_map(|company| company.get(name));
    if let Some(winner) =
        winners.clone().next().filter(|_| winners.all(|&winner| winner != Some(own)))
    {
        let place = winner.map(|winner| format!(", at {}", spots.get(winner).place().beginning()));
        return Some(format!("a later layer replaces it{}", place.unwrap_or_default()));
    }
    let is_own = |other: &str| literal.fields.iter().any(|(own, _)| own == other);
    let others = companies().flat_map(|company| company.keys()).map(String::as_str);
    closest_name(name, others.filter(|other| !is_own(other)))
}
