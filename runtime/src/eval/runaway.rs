//! Stopping an endless recursion that builds an object, long before it reaches the limit on frames.
//!
//! go-jsonnet allows 500 frames, and so stops such a program at once. We allow far more, and each
//! step of such a recursion costs more than the last, so it would exhaust the machine first. No test
//! can tell it from one that is about to end. So only a recursion that is past go-jsonnet's depth and
//! still going deeper is judged, only by what it has spent on large objects, and not at all if the
//! user has given `--max-stack`. Costs are counted and not timed, and garbage is collected before
//! memory is judged, so the verdict depends on neither the machine's speed nor its limits.

use std::cell::Cell;

use super::{Eval, Frame};
use crate::limits::{self, ORDINARY_DEPTH};

/// A smaller layer is not worth counting.
pub(crate) const LARGE_LAYER: usize = 64;
/// Memory is measured again after this many more bytes of objects.
const BYTES_BETWEEN_MEASUREMENTS: usize = 64 << 20;

/// Something done to a large object, with how many times it was done.
#[derive(Clone, Copy)]
pub(crate) enum Expense {
    PassLayers(usize),
    /// Running asserts, or the parts of a `+:` field.
    RunMembers(usize),
    ListFields(usize),
    /// Making room for the values of fields, which will then be computed.
    Remember {
        values: usize,
        bytes: usize,
    },
}

/// What one deep recursion has spent.
#[derive(Clone, Copy, Default)]
struct Account {
    /// In frames, when the account was opened and at most since.
    first_depth: usize,
    greatest_depth: usize,
    /// In layers or fields, likewise.
    first_size: usize,
    greatest_size: usize,
    /// Each unit is about a nanosecond on the machine of `docs/performance.md`.
    work: usize,
    bytes: usize,
    next_measurement: usize,
}

#[derive(Default)]
pub(crate) struct Spending(Cell<Account>);

impl Frame<'_> {
    /// Records what was done to an object of this many layers.
    #[inline(always)]
    pub(crate) fn spend(&self, layers: usize, expense: impl FnOnce() -> Expense) {
        if layers > ORDINARY_DEPTH {
            self.charge(expense());
        }
    }

    #[cold]
    fn charge(&self, expense: Expense) {
        let (work, bytes) = match expense {
            Expense::PassLayers(layers) => (layers * 2, 0),
            Expense::RunMembers(members) => (members * 40, 0),
            Expense::ListFields(fields) => (fields * 55, fields * 8),
            Expense::Remember { values, bytes } => (values * 150, bytes),
        };
        let spending = &self.evaluation().spending.0;
        spending.update(|account| Account {
            work: account.work + work,
            bytes: account.bytes + bytes,
            ..account
        });
    }

    /// Called before making a long chain or a large layer, with its size and about its bytes.
    #[cold]
    pub(crate) fn judge_building(&self, size: usize, bytes: usize) -> Eval<()> {
        if self.settings().max_stack.is_some() {
            return Ok(());
        }
        let depth = (i64::from(limits::DEFAULT_STACK_FRAMES) - self.budget) as usize;
        let spending = &self.evaluation().spending.0;
        let mut account = spending.get();
        if account.first_depth <= ORDINARY_DEPTH || depth <= account.first_depth {
            // This is a fold, or the recursion has just become deep, or it has ended.
            account = Account { first_depth: depth, first_size: size, ..Account::default() };
        }
        let is_deepest = depth > account.greatest_depth;
        account.greatest_depth = account.greatest_depth.max(depth);
        account.greatest_size = account.greatest_size.max(size);
        account.bytes += bytes;
        let is_growing =
            size == account.greatest_size && size > account.first_size + ORDINARY_DEPTH;
        let most_bytes =
            if is_growing { limits::GROWING_RECURSION_BYTES } else { limits::RECURSION_BYTES };
        let must_measure = is_deepest && account.bytes > most_bytes.max(account.next_measurement);
        if must_measure {
            account.next_measurement =
                account.bytes + BYTES_BETWEEN_MEASUREMENTS.max(account.bytes / 8);
        }
        spending.set(account);

        if is_deepest && is_growing && account.work > limits::RECURSION_WORK {
            return self.run_away(&format!(
                "has built an object of {size} parts, and goes through them at each step"
            ));
        }
        if must_measure && self.holds_more_than(most_bytes)? {
            return self.run_away(&format!(
                "is building objects, and holds over {} MiB",
                most_bytes >> 20
            ));
        }
        Ok(())
    }

    /// For a recursion that reached the limit on frames while it made an object ever larger.
    pub(super) fn blame_building(&self) -> Option<String> {
        let Account { first_depth, first_size, greatest_size, .. } =
            self.evaluation().spending.0.get();
        let has_grown = first_depth > ORDINARY_DEPTH && greatest_size > first_size + ORDINARY_DEPTH;
        has_grown.then(|| self.blame_recursion()).flatten()
    }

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
