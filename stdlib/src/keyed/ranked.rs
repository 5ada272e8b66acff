//! The ranks of an array's peaks. Bisecting them calls no key function and misses the CPU's cache less.

use std::ops::Range;

use jitsonnet_runtime::{Eval, Ranks, Value};

use crate::rank::{common_start, is_whole_text, number_rank, text_rank};

/// `None` for a key of another type than the ranked ones, or with another start.
#[inline(always)]
fn rank_of(ranks: &Ranks, key: Value) -> Option<u64> {
    match &ranks.common_start {
        Some(start) => key.as_string()?.as_bytes().strip_prefix(&start[..]).map(text_rank),
        None => key.as_number().map(number_rank),
    }
}

/// Extends `ranks` to `count` ascending keys. Keys that are arrays get none.
#[cold]
pub fn extend<'v>(
    ranks: &mut Ranks,
    count: usize,
    key: impl Fn(usize) -> Eval<Value<'v>>,
) -> Eval<()> {
    let ends = key(0)?.as_string().zip(key(count - 1)?.as_string());
    let start = ends.map(|(first, last)| common_start(first.text().as_bytes(), last.as_bytes()));
    if ranks.common_start.as_deref() != start {
        *ranks = Ranks { common_start: start.map(Into::into), ..Ranks::default() };
    }
    for number in ranks.ranks.len()..count {
        let Some(rank) = rank_of(ranks, key(number)?) else { break };
        ranks.ranks.push(rank);
    }
    Ok(())
}

/// What the ranks tell of the first key that reaches a bound.
pub enum Place {
    /// It is this one, and it equals the bound or does not.
    Known { number: usize, is_equal: bool },
    /// It is one of these, or the one after them.
    Among(Range<usize>),
}

/// Only the first `count` keys are considered.
pub fn place(ranks: &Ranks, bound: Value, count: usize) -> Place {
    let Some(wanted) = rank_of(ranks, bound) else { return Place::Among(0..count) };
    let is_exact = ranks.common_start.is_none() || is_whole_text(wanted);
    let ranks = &ranks.ranks[..count.min(ranks.ranks.len())];
    let number = ranks.partition_point(|&rank| rank < wanted);
    match ranks[number..] {
        [rank, ..] if is_exact || rank > wanted => {
            Place::Known { number, is_equal: rank == wanted }
        }
        [_, next, ..] if next > wanted => Place::Among(number..number),
        [.., last] if last > wanted => {
            Place::Among(number..ranks.partition_point(|&rank| rank <= wanted))
        }
        _ => Place::Among(number..count),
    }
}
