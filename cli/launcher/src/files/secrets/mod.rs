//! Keeps the values of Kubernetes Secrets out of a diff, which usually ends up in a CI log.
//!
//! It works on text, because the old side is only text and `-S` makes the new side text too. A mask
//! says nothing about its value, not even a length or a hash, except that it has changed.

mod find;
mod outline;
mod split;
#[cfg(test)]
mod tests;
mod unreadable;

use std::collections::HashSet;

use super::diff::Mask;
use find::{Hidden, Holds, Objects, Value};
use outline::{Outline, line_end};
pub use split::is_section;

const MASK: &str = "***";

/// The masks for the old and the new text of one file, in order and without overlaps.
///
/// A file that [`is_section`] holds nothing but a Secret's keys and values.
pub fn masks(texts: [&[u8]; 2], is_section: bool) -> [Vec<Mask>; 2] {
    let outlines = texts.map(Outline::of);
    let objects = [0, 1].map(|side| Objects::of(&outlines[side], texts[side]));
    let mut hidden = [0, 1].map(|side| {
        in_order(match is_section {
            true => find::hidden_in_section(texts[side], &outlines[side]),
            false => find::hidden(texts[side], &outlines[side], &objects[side], &objects[1 - side]),
        })
    });
    let may_hold_secret = |side: usize| {
        let text = texts[side];
        objects[side].has_secret()
            || !hidden[side].is_empty()
            || unreadable::mentions_secret(text)
            || (outlines[side].unreadable.iter())
                .any(|document| unreadable::mentions_secret(&text[document.clone()]))
    };
    let has_unreadable = outlines.iter().any(|outline| !outline.unreadable.is_empty());
    if has_unreadable && (is_section || may_hold_secret(0) || may_hold_secret(1)) {
        let public = [0, 1].map(|side| public_lines(texts[side], &outlines[side], &hidden[side]));
        for side in [0, 1] {
            let ranges = outlines[side].unreadable.iter().flat_map(|document| {
                unreadable::hidden(texts[side], document.clone(), &public[1 - side])
            });
            hidden[side].extend(ranges.map(|range| Hidden { range, holds: Holds::Unknown }));
        }
    }
    let hidden = hidden.map(in_order);
    [0, 1].map(|side| label(texts[side], &hidden[side], &hidden[1 - side]))
}

/// Sorts the parts, and joins those that overlap.
fn in_order(mut hidden: Vec<Hidden>) -> Vec<Hidden> {
    hidden.retain(|part| !part.range.is_empty());
    hidden.sort_by_key(|part| part.range.start);
    hidden.dedup_by(|next, kept| {
        let overlaps = next.range.start < kept.range.end;
        if overlaps {
            kept.range.end = kept.range.end.max(next.range.end);
        }
        overlaps
    });
    hidden
}

/// The lines that are known to hold nothing secret.
fn public_lines<'a>(text: &'a [u8], outline: &Outline, hidden: &[Hidden]) -> HashSet<&'a [u8]> {
    let mut private: Vec<_> =
        hidden.iter().map(|part| &part.range).chain(&outline.unreadable).collect();
    private.sort_by_key(|range| range.start);
    let mut private = private.into_iter().peekable();
    let (mut lines, mut start) = (HashSet::new(), 0);
    while start < text.len() {
        let end = line_end(text, start);
        while private.next_if(|range| range.end <= start).is_some() {}
        if private.peek().is_none_or(|range| range.start >= end) {
            lines.insert(text[start..end].trim_ascii_end());
        }
        start = end + 1;
    }
    lines
}

/// One line can hold many values, so each mask says whether its own differs on the other side.
fn label(text: &[u8], hidden: &[Hidden], other_side: &[Hidden]) -> Vec<Mask> {
    let (mut values, mut quoted) = (HashSet::<&Value>::new(), HashSet::<&Value>::new());
    for part in other_side {
        match &part.holds {
            Holds::Value(value) => values.extend([value]),
            Holds::Quotation(inside) => quoted.extend(inside),
            Holds::Unknown => {}
        }
    }
    let keys: HashSet<_> = values.iter().map(|value| (&value.owner, &value.key)).collect();
    let mask = |part: &Hidden| {
        let note = match &part.holds {
            Holds::Value(value)
                if keys.contains(&(&value.owner, &value.key)) && !values.contains(value) =>
            {
                " (changed)".to_owned()
            }
            Holds::Quotation(inside) => {
                let changed = inside.iter().filter(|value| !quoted.contains(value));
                let keys: Vec<_> = changed.map(|at| at.key.escape_debug().to_string()).collect();
                if keys.is_empty() {
                    String::new()
                } else {
                    format!(" (changed: {})", keys.join(", "))
                }
            }
            _ => String::new(),
        };
        let space = if text[part.range.start].is_ascii_whitespace() { " " } else { "" };
        Mask { range: part.range.clone(), shown: format!("{space}{MASK}{note}") }
    };
    hidden.iter().map(mask).collect()
}
