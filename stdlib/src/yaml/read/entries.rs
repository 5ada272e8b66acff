//! Repeated keys among the entries of a mapping.

use std::collections::{HashMap, HashSet};

use super::Entry;

/// The position of the first entry whose key an earlier one has.
#[inline]
pub fn first_repeat(entries: &[Entry]) -> Option<usize> {
    if entries.len() <= 16 {
        let is_repeat = |&at: &usize| entries[..at].iter().any(|(key, _)| *key == entries[at].0);
        return (1..entries.len()).find(is_repeat);
    }
    let mut seen = HashSet::with_capacity(entries.len());
    entries.iter().position(|(key, _)| !seen.insert(&**key))
}

/// A repeated key keeps its first place and its last value.
pub fn keep_last(entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    let mut last_values: HashMap<_, _> =
        entries.iter().map(|(key, value)| (&**key, *value)).collect();
    let values: Vec<_> = entries.iter().map(|(key, _)| last_values.remove(&**key)).collect();
    entries.into_iter().zip(values).filter_map(|((key, _), value)| Some((key, value?))).collect()
}

/// Puts the `merged` entries in place of `own[at]`, except those whose keys `own` has.
pub fn merge_under<'a>(
    mut own: Vec<Entry<'a>>,
    at: usize,
    mut merged: Vec<Entry<'a>>,
) -> Vec<Entry<'a>> {
    let taken: HashSet<_> = own.iter().map(|(key, _)| &**key).collect();
    merged.retain(|(key, _)| !taken.contains(&**key));
    own.splice(at..=at, keep_last(merged));
    own
}
