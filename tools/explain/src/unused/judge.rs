//! Which unread fields are worth a finding, and what to say of them.

use jitsonnet_launcher::report::{Finding, Severity};
use jitsonnet_launcher::value_path::Key;
use jitsonnet_runtime::closest_name;
use rustc_hash::FxHashSet;

use super::tally::Literal;
use crate::ownership::Standing;
use crate::spots::{Spot, SpotId, Spots};

/// A finding for a whole object names this many of its fields.
const MOST_NAMES: usize = 5;
/// Names in one configuration are often alike, so a suggestion has to be closer than usual.
const MOST_EDITS: usize = 2;
/// Suggestions stop after this many pairs of names, since two wide objects have very many.
const MOST_COMPARISONS: usize = 2_000_000;

pub struct Judge<'a> {
    spots: &'a Spots,
    read: &'a FxHashSet<SpotId>,
    comparisons_left: usize,
}

/// Why a field was left unread, as far as the objects that it was part of can tell.
enum Cause {
    /// By the field at this spot, or by one that `std` or JSON made.
    Replaced(Option<Spot>),
    /// With a suggestion.
    Misspelt(String),
    Unknown,
}

impl Cause {
    fn is_worth_telling(&self, standing: Standing) -> bool {
        match (self, standing) {
            (_, Standing::Entry) | (Cause::Misspelt(_), _) => true,
            // A default has done its job if another of the user's layers replaces it.
            (Cause::Replaced(winner), Standing::Near) => {
                winner.as_ref().is_some_and(|winner| !winner.file.is_own())
            }
            (Cause::Unknown, Standing::Near) => true,
            _ => false,
        }
    }

    fn hint(&self) -> Option<String> {
        match self {
            Cause::Replaced(Some(winner)) => {
                Some(format!("a later layer replaces it, at {}", winner.place().beginning()))
            }
            Cause::Replaced(None) => Some("a later layer replaces it".to_owned()),
            Cause::Misspelt(suggestion) => Some(suggestion.clone()),
            Cause::Unknown => None,
        }
    }
}

fn shown(name: &str) -> String {
    format!("`{}`", Key::Field(name.to_owned()))
}

fn finding(spot: Spot, message: String, hint: Option<String>) -> (Spot, Finding) {
    let usual = match spot.file.standing {
        Standing::Entry => "check its name and where it is added, or remove it",
        _ => "remove it, or if another program reads it, add `// jitsonnet-ignore: unused-field`",
    };
    let finding = Finding::at(spot.place(), "unused-field", Severity::Warning, message);
    (spot, Finding { help: hint.or(Some(usual.to_owned())), ..finding })
}

impl<'a> Judge<'a> {
    pub fn new(spots: &'a Spots, read: &'a FxHashSet<SpotId>) -> Judge<'a> {
        Judge { spots, read, comparisons_left: MOST_COMPARISONS }
    }

    /// No name that is `unlikely` is suggested.
    fn cause(
        &mut self,
        literal: &Literal,
        unlikely: &FxHashSet<&str>,
        name: &str,
        own: SpotId,
    ) -> Cause {
        let winners = || literal.companies.iter().filter_map(|company| company.get(name));
        if let Some(winner) = winners().next()
            && winners().all(|&winner| winner != Some(own))
        {
            return Cause::Replaced(winner.map(|winner| self.spots.get(winner)));
        }
        let others = literal.companies.iter().flat_map(|company| company.keys());
        let others = others.take(self.comparisons_left).inspect(|_| self.comparisons_left -= 1);
        let is_close = |other: &&str| {
            other.len().abs_diff(name.len()) <= MOST_EDITS
                && !unlikely.contains(other)
                && strsim::osa_distance(&other.to_lowercase(), &name.to_lowercase()) <= MOST_EDITS
        };
        closest_name(name, others.map(String::as_str).filter(is_close))
            .map_or(Cause::Unknown, Cause::Misspelt)
    }

    /// A finding for each unread field of the literal, or one for them all if none was read.
    pub fn findings(&mut self, literal: &Literal) -> Vec<(Spot, Finding)> {
        let Judge { spots, read, .. } = *self;
        // In a shared file, names that are alike are more often a family than a mistake.
        let is_shared = spots.get(literal.spot).file.standing == Standing::Shared;
        let unlikely = literal.fields.iter().filter(|(_, at)| is_shared || !read.contains(at));
        let unlikely = unlikely.map(|(name, _)| name.as_str()).collect();
        let whole = spots.get(literal.spot);
        let unread = literal.fields.iter().filter(|(_, at)| !read.contains(at));
        let is_all_unread = unread.clone().count() == literal.fields.len();
        let told: Vec<_> = unread
            .map(|(name, at)| (shown(name), *at, self.cause(literal, &unlikely, name, *at)))
            .filter(|(.., cause)| cause.is_worth_telling(whole.file.standing))
            .collect();
        if !is_all_unread || told.len() < 2 {
            let each = told.into_iter().map(|(name, at, cause)| {
                finding(
                    spots.get(at),
                    format!("nothing read or printed the field {name}"),
                    cause.hint(),
                )
            });
            return each.collect();
        }
        let mut names: Vec<_> = told.iter().map(|(name, ..)| name.clone()).collect();
        if let Some(more @ 1..) = names.len().checked_sub(MOST_NAMES) {
            names.splice(MOST_NAMES.., [format!("and {more} more")]);
        }
        let hints =
            told.iter().filter_map(|(name, _, cause)| Some(format!("{name}: {}", cause.hint()?)));
        let hints = hints.take(MOST_NAMES).reduce(|all, next| all + "\n      " + &next);
        let message =
            format!("nothing read or printed any field of this object: {}", names.join(", "));
        vec![finding(whole, message, hints)]
    }
}
