//! How many objects had which verdict.

use std::collections::BTreeSet;

use jitsonnet_objects::Kind;

use super::Strictness;
use super::note::on_one_line;
use crate::input::Source;
use crate::remark::{Remark, Weight};

/// The summary names this many of the kinds that have no schema.
const MOST_KINDS_NAMED: usize = 5;

#[derive(Default)]
pub struct Tally {
    pub objects: usize,
    refused: usize,
    warned: usize,
    /// Some of the verdict on them needs a cluster.
    doubtful: usize,
    without_schema: usize,
    undefined_kinds: BTreeSet<String>,
    /// Values that are in no object.
    strays: usize,
    first_stray: Option<String>,
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

impl Tally {
    /// Each of `remarks` has the position of its object in `source`.
    pub fn add(&mut self, source: &Source, remarks: &[(usize, Remark)]) {
        self.objects += source.objects.len();
        for of_one in remarks.chunk_by(|one, other| one.0 == other.0) {
            let has = |wanted: fn(&Remark) -> bool| {
                usize::from(of_one.iter().any(|(_, own)| wanted(own)))
            };
            self.refused += has(|remark| remark.weight == Weight::Refuses);
            self.warned += has(|remark| matches!(remark.weight, Weight::Warns | Weight::Audits));
            self.doubtful += has(|remark| remark.weight == Weight::Unchecked);
        }
        let Some(stray) = source.strays.first() else { return };
        self.strays += source.strays.len();
        self.first_stray.get_or_insert_with(|| match stray.path.0.is_empty() {
            true => source.name.to_string(),
            false => format!("{} in {}", stray.path, source.name),
        });
    }

    pub fn add_undefined(&mut self, kind: &Kind) {
        self.without_schema += 1;
        self.name_kind(kind.name.clone());
    }

    /// It keeps the first names in order, and one more to show that there are others.
    fn name_kind(&mut self, name: String) {
        self.undefined_kinds.insert(name);
        if self.undefined_kinds.len() > MOST_KINDS_NAMED + 1 {
            self.undefined_kinds.pop_last();
        }
    }

    pub fn merge(&mut self, later: &Tally) {
        self.objects += later.objects;
        self.refused += later.refused;
        self.warned += later.warned;
        self.doubtful += later.doubtful;
        self.without_schema += later.without_schema;
        self.strays += later.strays;
        self.first_stray = self.first_stray.take().or_else(|| later.first_stray.clone());
        later.undefined_kinds.iter().for_each(|name| self.name_kind(name.clone()));
    }

    /// Whether something that may be meant for the cluster was not checked.
    pub fn has_gaps(&self) -> bool {
        self.doubtful + self.without_schema + self.strays > 0 || self.objects == 0
    }

    pub fn fails(&self, strictness: Strictness) -> bool {
        self.refused > 0
            || (strictness.warnings && self.warned > 0)
            || (strictness.unchecked && self.has_gaps())
    }

    /// `failures` counts what could not be read.
    pub fn summary(&self, failures: usize) -> String {
        let mut kinds: Vec<_> = self.undefined_kinds.iter().map(String::as_str).collect();
        if let Some(last) = kinds.get_mut(MOST_KINDS_NAMED) {
            *last = "...";
        }
        let first_stray = self.first_stray.as_deref().unwrap_or_default();
        let mut parts =
            vec![format!("{}: {} refused", count(self.objects, "object"), self.refused)];
        let others = [
            (self.warned, format!("{} with warnings", self.warned)),
            (self.doubtful, format!("{} not checked in full", self.doubtful)),
            (
                self.without_schema,
                format!(
                    "{} not checked for want of a schema ({})",
                    self.without_schema,
                    kinds.join(", ")
                ),
            ),
            (
                self.strays,
                format!(
                    "{} outside any object not checked, from {first_stray}",
                    count(self.strays, "value")
                ),
            ),
            (failures, count(failures, "error")),
        ];
        parts.extend(others.into_iter().filter(|(number, _)| *number > 0).map(|(_, part)| part));
        on_one_line(&parts.join("; "))
    }
}
