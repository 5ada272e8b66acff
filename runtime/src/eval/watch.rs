//! Looking at a long run from time to time: for a cycle, and for a call that keeps recurring.
//!
//! The clock decides here only when to look and when to print a notice, never whether a program that
//! would end is allowed to.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::cycle::Asserts;
use super::records::{Op, SiteKind};
use super::{Body, Eval, Frame};

/// The stack is searched for a cycle when it reaches this size, and each time that it doubles.
const FIRST_SEARCH: usize = 16 << 10;
/// Those searches look at this many frames, so that they cost a deep recursion little.
const SHORT_SEARCH: usize = 2_000;
/// The whole stack is looked at this often.
const TICK: Duration = Duration::from_millis(500);
/// A call that has grown deeper at this many ticks in a row gets a notice.
const TICKS_BEFORE_NOTICE: u32 = 5;
/// So does a `tailstrict` loop that has run for this long.
const LONG_LOOP: Duration = Duration::from_secs(3);
/// How often such a loop calls [`Frame::watch_loop`]. It is a power of two.
pub const TURNS_BETWEEN_CHECKS: u64 = 1024;
/// A call that is on the stack fewer times than this is not recurring.
const FEWEST_RECURRENCES: usize = 50;

pub(crate) struct Watch<'v> {
    next_search: Cell<usize>,
    next_tick: Cell<Instant>,
    /// The call that recurred most at the last tick, and for how many ticks it has been growing.
    growing: Cell<Option<(Recurrence<'v>, u32)>>,
    has_given_notice: Cell<bool>,
    /// The long `tailstrict` loops, outermost first: the address of each, and when it was first seen.
    loops: RefCell<Vec<(usize, Instant)>>,
}

/// A step that is on the stack many times.
#[derive(Clone, Copy)]
struct Recurrence<'v> {
    body: Body<'v>,
    op: &'v Op,
    times: usize,
}

impl<'v> Watch<'v> {
    pub fn new(started: Instant) -> Watch<'v> {
        Watch {
            next_search: Cell::new(FIRST_SEARCH),
            next_tick: Cell::new(started + TICK),
            growing: Cell::new(None),
            has_given_notice: Cell::new(false),
            loops: RefCell::default(),
        }
    }
}

impl<'v> Frame<'v> {
    /// Called at each checkpoint, with the size of the stack.
    pub(super) fn watch_recursion(&self, stack_bytes: usize, now: Instant) -> Eval<()> {
        let watch = &self.evaluation().watch;
        let searched = if now >= watch.next_tick.get() {
            watch.next_tick.set(now + TICK);
            if self.wants_notice() {
                self.notice_growth();
            }
            usize::MAX
        } else if stack_bytes >= watch.next_search.get() {
            watch.next_search.set(stack_bytes * 2);
            SHORT_SEARCH
        } else {
            return Ok(());
        };
        self.name_cycle(searched, Asserts::MayEndIt).map_or(Ok(()), Err)
    }

    /// Called after every [`TURNS_BETWEEN_CHECKS`] turns of a `tailstrict` loop. `call` is its step.
    #[cold]
    pub(crate) fn watch_loop(&self, turns: u64, body: Body<'v>, call: &Op) -> Eval<()> {
        self.poll()?;
        let mut loops = self.evaluation().watch.loops.borrow_mut();
        let is_new = turns == TURNS_BETWEEN_CHECKS;
        // A loop that is deeper in the stack has ended, and so has an earlier one in this frame.
        while loops.pop_if(|(frame, _)| *frame < self.address() + usize::from(is_new)).is_some() {}
        if is_new {
            loops.push((self.address(), Instant::now()));
        } else if self.wants_notice()
            && loops.last().is_some_and(|(_, since)| since.elapsed() > LONG_LOOP)
            && let Some(label) = self.label(body, call)
        {
            self.give_notice(&format!("{label} has been called {turns} times in a row"));
        }
        Ok(())
    }

    fn wants_notice(&self) -> bool {
        self.settings().on_notice.is_some() && !self.evaluation().watch.has_given_notice.get()
    }

    fn give_notice(&self, symptom: &str) {
        self.evaluation().watch.has_given_notice.set(true);
        let advice = "The recursion may be endless; --timeout can end such a run";
        self.settings()
            .on_notice
            .inspect(|notify| notify(&format!("still running: {symptom}. {advice}")));
    }

    fn notice_growth(&self) {
        let watch = &self.evaluation().watch;
        let Some(now) = self.recurrence() else { return watch.growing.set(None) };
        let ticks = match watch.growing.get() {
            Some((before, ticks)) if now.times > before.times => ticks + 1,
            // A very slow step may span a tick.
            Some((before, ticks)) if now.times == before.times => ticks,
            _ => 0,
        };
        watch.growing.set(Some((now, ticks)));
        if ticks >= TICKS_BEFORE_NOTICE {
            self.give_notice(&format!("{}, and going deeper", self.describe_recurrence(now)));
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
}
