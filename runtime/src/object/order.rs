//! Sorting names, mostly by comparing words in place of texts.

use std::cell::Cell;

use super::cells::Key;

/// Up to this many names are sorted on the stack, and by their first bytes.
const FEW: usize = 24;

/// Orders as the text does, as far as its first eight bytes tell.
#[inline(always)]
fn prefix(text: &[u8]) -> u64 {
    match text.first_chunk() {
        Some(bytes) => u64::from_be_bytes(*bytes),
        None => (text.iter().zip((0..8).rev())).fold(0, |n, (&b, at)| n | u64::from(b) << (at * 8)),
    }
}

/// How many bytes all the names start with. Generated names often differ only at their ends.
fn common_length<'a>(names: impl Iterator<Item = &'a [u8]>) -> usize {
    let common = names.reduce(|common, name| {
        &common[..common.iter().zip(name).take_while(|(a, b)| a == b).count()]
    });
    common.map_or(0, <[u8]>::len)
}

/// Each item lends a word, its `rank`, to the sort.
#[inline(always)]
pub(super) fn sort_by_name<'a, T: Copy>(
    items: &mut [T],
    name: impl Fn(&T) -> &'a str,
    rank: impl Fn(&mut T) -> &mut u64,
) {
    let name = |item: &T| name(item).as_bytes();
    let skipped = if items.len() > FEW { common_length(items.iter().map(name)) } else { 0 };
    for item in items.iter_mut() {
        *rank(item) = prefix(&name(item)[skipped..]);
    }
    let rank = |item: &T| *rank(&mut { *item });
    items.sort_unstable_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| name(a).cmp(name(b))));
}

/// Fills `positions` with those of the keys, in order of name.
pub(super) fn sort_keys(keys: &[Key], positions: &[Cell<u32>]) {
    let sort = |ranked: &mut [(u64, u32)]| {
        (0..).zip(&mut *ranked).for_each(|(at, entry)| entry.1 = at);
        sort_by_name(ranked, |entry| keys[entry.1 as usize].name().text(), |entry| &mut entry.0);
        positions.iter().zip(ranked).for_each(|(position, entry)| position.set(entry.1));
    };
    match [(0, 0); FEW].get_mut(..keys.len()) {
        Some(ranked) => sort(ranked),
        None => sort(&mut vec![(0, 0); keys.len()]),
    }
}
