//! Starting an evaluation, on a stack of its own.

use std::cell::{Cell, RefCell};
use std::time::Instant;

use corosensei::stack::Stack;

use crate::abi::{entry_addresses, stepper_address};
use crate::error::Error;
use crate::eval::{
    Content, Eval, Evaluation, Frame, Loader, Settings, Spending, StackBounds, Watch, with_alarm,
};
use crate::heap::Heap;
use crate::platform::NativeStack;
use crate::value::Value;
use crate::{limits, platform};

/// Address space only: pages are committed as the stack reaches them.
const LEAST_STACK: usize = 256 << 20;
const MOST_STACK: usize = 2 << 30;
const STACK_PER_FRAME: usize = 1024;
/// Kept free below the limit, for builtins and native callbacks.
const STACK_MARGIN: usize = 2 << 20;
/// Stepping through a shape this often wastes about as much time as compiling it takes.
const RUNS_BEFORE_COMPILING: u32 = 10_000;

fn reserve_stack(frames: u32, spare: Option<NativeStack>) -> Result<NativeStack, Error> {
    let wanted = (frames as usize * STACK_PER_FRAME).clamp(LEAST_STACK, MOST_STACK);
    // A fixed share, and not all that can be had, so that a higher limit leaves more for the rest too.
    let share = platform::address_space_limit().map_or(wanted, |limit| limit / 2);
    let bytes = wanted.min(share).max(2 * STACK_MARGIN);
    (spare.filter(|spare| spare.size() == bytes).map_or_else(|| NativeStack::new(bytes), Ok))
        .map_err(|cause| Error::io(format!("cannot reserve a stack: {cause}")))
}

/// Evaluates `entry`, calls it with the top-level arguments if it is a function, and gives the
/// result to `finish`. No value can outlive the evaluation:
///
/// ```compile_fail
/// # use jitsonnet_runtime::{Content, Loader, Settings, evaluate};
/// fn escape(loader: &dyn Loader, entry: Content, settings: &Settings) {
///     _ = evaluate(loader, entry, settings, |_, value| Ok(value));
/// }
/// ```
///
/// Nor can it be used in another:
///
/// ```compile_fail
/// # use jitsonnet_runtime::{Content, Loader, Settings, evaluate, ops};
/// fn mix(loader: &dyn Loader, entry: Content, settings: &Settings) {
///     _ = evaluate(loader, entry, settings, |_, outer| {
///         Ok(evaluate(loader, entry, settings, |cx, inner| ops::equals(cx, inner, outer)))
///     });
/// }
/// ```
///
/// What is copied out of it is free:
///
/// ```
/// # use jitsonnet_runtime::{Content, Loader, Settings, evaluate, ops};
/// fn copy(loader: &dyn Loader, entry: Content, settings: &Settings) {
///     _ = evaluate(loader, entry, settings, |_, outer| {
///         let kind = outer.type_name();
///         Ok(evaluate(loader, entry, settings, |cx, inner| Ok(ops::equals(cx, inner, inner)?.then_some(kind))))
///     });
/// }
/// ```
pub fn evaluate<R>(
    loader: &dyn Loader,
    entry: Content,
    settings: &Settings,
    finish: impl for<'v> FnOnce(&Frame<'v>, Value<'v>) -> Eval<R>,
) -> Result<R, Error> {
    let frames = settings.max_stack.unwrap_or(limits::DEFAULT_STACK_FRAMES);
    let mut stack = reserve_stack(frames, settings.spares.and_then(|spares| spares.stack.take()))?;
    let started = Instant::now();
    let evaluation = Evaluation {
        stack: StackBounds::new(stack.base().get(), stack.floor() + STACK_MARGIN),
        entries: entry_addresses(),
        stepper: stepper_address(),
        compile_after: settings.compile_after.unwrap_or(RUNS_BEFORE_COMPILING),
        started,
        allocations_unwatched: Cell::new(0),
        spending: Spending::default(),
        watch: Watch::new(started),
        longest_string: (settings.max_memory.or(settings.max_text))
            .map_or(limits::STRING_BYTES, |limit| limit.min(limits::STRING_BYTES)),
        effects: Cell::new(0),
        settings,
        loader,
        failure: RefCell::default(),
        missing_natives: RefCell::default(),
        line_indexes: RefCell::default(),
        json_scratch: Cell::default(),
        observer_state: Cell::new(Value::NULL),
        once: RefCell::default(),
        type_names: Cell::default(),
        shared_results: RefCell::default(),
        objects: Default::default(),
        verdicts: Default::default(),
        memos: Default::default(),
        candidates: Cell::default(),
        texts: RefCell::default(),
        open_text: Cell::new(0),
        enclosing_text: Cell::new(0),
        heap: Heap::new(stack.base().get(), settings.max_memory, settings.collect_always),
    };
    if let Some(spare) = settings.spares.and_then(|spares| spares.heap.take()) {
        evaluation.heap.start_with(spare);
    }
    let run = || {
        corosensei::on_stack(&mut stack, || {
            let cx = &Frame::root(&evaluation, frames);
            let result = cx.contain(|| finish(cx, cx.run_program(entry)?));
            result.map_err(|_| cx.take_error())
        })
    };
    let result = platform::running_code(|| with_alarm(settings, &evaluation.stack, started, run));
    if let Some(spares) = settings.spares {
        spares.heap.set(evaluation.heap.finish());
        spares.stack.set(Some(stack));
    }
    result
}
