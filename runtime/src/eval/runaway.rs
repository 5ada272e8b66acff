//! Endless recursion that would take too long, or too much memory, to reach the limit on frames.
//!
//! go-jsonnet allows 500 frames, and so stops such a program at once. We allow far more, and a
//! recursion whose every step costs more than the last would never use them up. So past go-jsonnet's
//! depth a recursion is also judged by the memory that it holds and by the layers that it walks. Both
//! are counted, and not timed, so that a slow machine gives the same verdict. The clock decides only
//! when to print a notice. Giving `--max-stack` turns the verdicts off.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::records::{Op, SiteKind};
use super::{Body, Eval, Frame};
use crate::limits::{self, ORDINARY_DEPTH};

/// The stack is searched for a cycle when it reaches this size, and each time that it doubles.
const FIRST_SEARCH: usize = 16 << 10;
/// Those searches look at this many frames, so that they cost a deep recursion little.
const SHORT_SEARCH: usize = 2_000;
/// The whole stack is looked at this often.
const TICK: Duration = Duration::from_millis(500);
/// A call that has grown deeper at this many ticks in a row gets a notice.
const TICKS_BEFORE_NOTICE: u32 = 5;
/// A call that is on the stack fewer times than this is not recurring.
const FEWEST_RECURRENCES: usize = 50;

pub(crate) struct Watch<'v> {
    next_search: Cell<usize>,
    next_tick: Cell<Instant>,
    /// The call that recurred most at the last tick, and for how many ticks it has been growing.
    growing: Cell<Option<(Recurrence<'v>, u32)>>,
    has_given_notice: Cell<bool>,
    /// The most bytes of stack since the last collection.
    deepest: Cell<usize>,
    collections: RefCell<Vec<Census>>,
    /// The layers of long objects that one recursion has walked, and its greatest depth.
    layers_walked: Cell<usize>,
    deepest_build: Cell<usize>,
}

/// A step that is on the stack many times.
#[derive(Clone, Copy)]
struct Recurrence<'v> {
    body: Body<'v>,
    op: &'v Op,
    times: usize,
}

/// Bytes in use at a collection.
#[derive(Clone, Copy)]
struct Census {
    stack: usize,
    heap: usize,
}

impl<'v> Watch<'v> {
    pub fn new(started: Instant) -> Watch<'v> {
        Watch {
            next_search: Cell::new(FIRST_SEARCH),
            next_tick: Cell::new(started + TICK),
            growing: Cell::new(None),
            has_given_notice: Cell::new(false),
            deepest: Cell::new(0),
            collections: RefCell::default(),
            layers_walked: Cell::new(0),
            deepest_build: Cell::new(0),
        }
    }
}

impl Census {
    /// Whether the heap is large, and has been growing with the stack since `earlier`.
    fn is_runaway(self, earlier: Census) -> bool {
        let stack_growth = self.stack as f64 / earlier.stack.max(1) as f64;
        let heap_growth = self.heap as f64 / earlier.heap.max(1) as f64;
        // Steps of equal size give a power of 1, and steps that grow steadily give 0.5.
        let steps_grow = stack_growth < libm::pow(heap_growth, 0.7);
        let limit =
            if steps_grow { limits::GROWING_RECURSION_BYTES } else { limits::RECURSION_BYTES };
        stack_growth > 1.15 && self.heap > limit
    }
}

impl<'v> Frame<'v> {
    /// Called at each checkpoint, with the size of the stack.
    pub(super) fn watch_recursion(&self, stack_bytes: usize, now: Instant) -> Eval<()> {
        let watch = &self.evaluation().watch;
        watch.deepest.set(watch.deepest.get().max(stack_bytes));
        let searched = if now >= watch.next_tick.get() {
            watch.next_tick.set(now + TICK);
            self.notice_growth();
            usize::MAX
        } else if stack_bytes >= watch.next_search.get() {
            watch.next_search.set(stack_bytes * 2);
            SHORT_SEARCH
        } else {
            return Ok(());
        };
        self.name_cycle(searched).map_or(Ok(()), Err)
    }

    fn notice_growth(&self) {
        let watch = &self.evaluation().watch;
        let Some(notify) = self.settings().on_notice.filter(|_| !watch.has_given_notice.get())
        else {
            return;
        };
        let Some(now) = self.recurrence() else { return watch.growing.set(None) };
        let ticks = match watch.growing.get() {
            Some((before, ticks)) if now.times > before.times => ticks + 1,
            // A very slow step may span a tick.
            Some((before, ticks)) if now.times == before.times => ticks,
            _ => 0,
        };
        watch.growing.set(Some((now, ticks)));
        if ticks >= TICKS_BEFORE_NOTICE {
            watch.has_given_notice.set(true);
            notify(&format!(
                "still running: {}, and going deeper. The recursion may be endless; --timeout \
                 can end such a run",
                self.describe_recurrence(now)
            ));
        }
    }

    /// The step of the user's own that is on the stack most often. A function is preferred, since
    /// the fields and thunks that it forces may outnumber it.
    fn recurrence(&self) -> Option<Recurrence<'v>> {
        let mut steps = FxHashMap::<*const Op, Recurrence>::default();
        for (_, body, op) in self.trace() {
            steps.entry(op).or_insert(Recurrence { body, op, times: 0 }).times += 1;
        }
        (steps.into_values())
            .filter(|step| step.times >= FEWEST_RECURRENCES)
            .filter(|step| self.label(step.body, step.op).is_some())
            .max_by_key(|step| (step.body.is(SiteKind::Function), step.times, step.op.span.start))
    }

    fn describe_recurrence(&self, recurrence: Recurrence<'v>) -> String {
        let Recurrence { body, op, times } = recurrence;
        format!("{} is on the stack {times} times", self.label(body, op).unwrap_or_default())
    }

    /// A hint for a run that has exhausted its memory.
    pub(crate) fn blame_recursion(&self) -> Option<String> {
        let recurrence = self.describe_recurrence(self.recurrence()?);
        Some(format!("{recurrence}, so the recursion may be endless"))
    }

    /// The depth in frames, if it is subject to the verdicts.
    fn judged_depth(&self) -> Option<usize> {
        let depth = (i64::from(limits::DEFAULT_STACK_FRAMES) - self.budget) as usize;
        (self.settings().max_stack.is_none() && depth > ORDINARY_DEPTH).then_some(depth)
    }

    /// Called after each collection, with the bytes that survived.
    pub(crate) fn judge_memory(&self, live: usize) -> Eval<()> {
        let watch = &self.evaluation().watch;
        let now = Census { stack: watch.deepest.take(), heap: live };
        let mut collections = watch.collections.borrow_mut();
        // Only a growing heap matters, and that keeps the list short.
        while collections.pop_if(|earlier| earlier.heap >= live).is_some() {}
        let earlier = collections.iter().rfind(|earlier| earlier.heap <= live / 2).copied();
        collections.push(now);
        if self.judged_depth().is_some() && earlier.is_some_and(|earlier| now.is_runaway(earlier)) {
            return self.run_away(&format!("holds {} MiB, and more at each step", live >> 20));
        }
        Ok(())
    }

    /// Records a walk over the layers of an object, at about the cost of one addition for each.
    #[inline]
    pub(crate) fn count_layer_walk(&self, layers: usize, cost: usize) {
        if layers > ORDINARY_DEPTH {
            let walked = &self.evaluation().watch.layers_walked;
            walked.set(walked.get() + cost);
        }
    }

    /// Called when an object of more than [`ORDINARY_DEPTH`] layers is made.
    pub(crate) fn judge_layers(&self, layers: usize) -> Eval<()> {
        let (watch, depth) = (&self.evaluation().watch, self.judged_depth().unwrap_or(0));
        if depth <= watch.deepest_build.get() / 2 {
            // This is a fold, or else the recursion that was being counted has ended.
            watch.layers_walked.set(0);
            watch.deepest_build.set(depth);
        } else if depth > watch.deepest_build.get() {
            watch.deepest_build.set(depth);
            if watch.layers_walked.get() > limits::RECURSION_LAYER_WALKS {
                return self.run_away(&format!(
                    "has built an object of {layers} layers, and walks them at each step"
                ));
            }
        }
        Ok(())
    }

    #[cold]
    fn run_away(&self, symptom: &str) -> Eval<()> {
        let blame = self.blame_recursion().unwrap_or("the recursion may be endless".to_owned());
        let help = format!(
            "{blame}. It was stopped early because it {symptom}. If it does end, give --max-stack \
             {} to let it run",
            limits::DEFAULT_STACK_FRAMES
        );
        Err(self.error_with_help(limits::FRAME_ERROR.to_owned(), Some(help)))
    }
}
