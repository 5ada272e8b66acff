//! Naming a value that needs itself.
//!
//! Evaluation is deterministic, so a thunk or a field that is entered again while it runs will be
//! entered for ever. The exception is a path through an object's asserts, which run only once:
//! `local o = { assert x == 1, a: 1 }, x = o.a; x` is `1`. Nothing is marked as it runs. Instead the
//! frames are searched from time to time, as the stack deepens.

use rustc_hash::FxHashMap;

use super::frame::Work;
use super::{Frame, Raised};
use crate::limits;

/// The hint leaves out the rest of a longer cycle.
const MOST_NAMES: usize = 12;

/// What to make of a repetition that passes through an object's asserts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asserts {
    MayEndIt,
    /// At the limit on frames the run fails anyway. This names a cycle that makes a new object, with
    /// new asserts, on each lap.
    Ignored,
}

impl<'v> Frame<'v> {
    /// Raises the error for a cycle, if the innermost `searched` frames show one.
    pub(super) fn name_cycle(&self, searched: usize, asserts: Asserts) -> Option<Raised> {
        let work_of = |frame: &Frame| {
            frame.work().filter(|&work| work != Work::Asserts || asserts == Asserts::MayEndIt)
        };
        if !has_repeat(self.outwards().take(searched).filter_map(work_of)) {
            return None;
        }
        // The later laps say nothing new, so the trace ends where the first one closes.
        let mut frames: Vec<&Frame> = self.outwards().collect();
        frames.reverse();
        let mut entered = FxHashMap::default();
        let (first, second) = frames.iter().enumerate().find_map(|(depth, frame)| {
            match work_of(frame)? {
                Work::Asserts => entered.clear(),
                work => return Some((entered.insert(work, depth)?, depth)),
            }
            None
        })?;
        let message = format!("{} A value needs itself.", limits::FRAME_ERROR);
        Some(frames[second - 1].error_with_help(message, describe(&frames[first..second])))
    }
}

/// Brent's search, which keeps one mark and moves it ever more rarely.
fn has_repeat(works: impl Iterator<Item = Work>) -> bool {
    let (mut mark, mut steps) = (None, 0usize);
    for work in works {
        if work == Work::Asserts {
            (mark, steps) = (None, 0);
        } else if mark == Some(work) {
            return true;
        } else {
            steps += 1;
            mark = if steps.is_power_of_two() { Some(work) } else { mark };
        }
    }
    false
}

/// The fields, locals and files of one lap, each of which needs the next.
fn describe(lap: &[&Frame]) -> Option<String> {
    let members = || lap.iter().filter(|frame| frame.work().is_some());
    let label = |frame: &&Frame| frame.label(frame.body(), frame.trace().next()?.2);
    let named = members().filter(|frame| frame.body().name().is_some());
    let mut labels: Vec<String> = named.filter_map(label).take(MOST_NAMES + 1).collect();
    if labels.is_empty() {
        labels = members().filter_map(label).take(MOST_NAMES + 1).collect();
    }
    if let Some(rest) = labels.get_mut(MOST_NAMES) {
        *rest = "...".to_owned();
    }
    labels.push(labels.first()?.clone());
    Some(format!("this is a cycle, in which each needs the next:\n  {}", labels.join("\n  ")))
}
