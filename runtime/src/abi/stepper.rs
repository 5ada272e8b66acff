//! Running a shape that has no machine code yet.
//!
//! Compiling a shape takes as long as stepping through it thousands of times, and most shapes run
//! only a few. The stepper stands where the machine code would: it is entered in the same way, calls
//! the same entries, and owns nothing, so that an entry that fails can abandon it too.
#![allow(unsafe_code)]

use std::mem::{MaybeUninit, transmute};

use super::{Action, Area, Entry, Instruction, Op, Routine, Site, TURNS_BETWEEN_CHECKS, Var};
use crate::eval::records::Plan;
use crate::eval::{Frame, Scope, finish_tail_calls};
use crate::value::{Lazy, Value};
use crate::{ops, word};

/// A routine that needs more keeps them on the heap.
const STACK_WORDS: usize = 24;
/// What generated code returns when it has failed.
const FAILED: u64 = 0;

pub(crate) fn stepper_address() -> usize {
    step_through as *const () as usize
}

/// Counts some runs of a shape, and gives its machine code once they have earned it.
#[inline(always)]
fn code_if_hot(cx: &Frame, site: &Site, runs: u32) -> Option<usize> {
    let is_hot = site.code_slot().count_runs(runs) > cx.evaluation().compile_after;
    if is_hot { compile(cx, site) } else { None }
}

#[cold]
#[inline(never)]
fn compile(cx: &Frame, site: &Site) -> Option<usize> {
    let slot = site.code_slot();
    // The routine does the same work, so a failure to compile costs only speed.
    _ = crate::catch_panic(|| cx.evaluation().loader.compile(slot));
    slot.code().or_else(|| {
        slot.forget_runs();
        None
    })
}

/// # Safety
/// `code` must be that of the frame's site.
#[inline(always)]
unsafe fn run_code(code: usize, cx: &Frame) -> u64 {
    // SAFETY: the caller's promise.
    unsafe { transmute::<usize, unsafe extern "C" fn(&Frame) -> u64>(code)(cx) }
}

/// Calls an entry with an op and some words. If the entry fails, it does not return here.
macro_rules! call {
    ($cx:expr, $entry:expr, $op:expr $(, $word:expr)*) => {
        transmute::<usize, unsafe extern "C" fn(&Frame, &Op $(, call!(@type $word))*) -> u64>(
            *$cx.evaluation().entries.get_unchecked($entry as usize),
        )($cx, $op $(, $word)*)
    };
    (@type $word:expr) => { u64 };
}

/// The address just past the last operand.
struct Operands(*mut u64);

impl Operands {
    /// # Safety
    /// There must be room for one more.
    #[inline(always)]
    unsafe fn push(&mut self, word: u64) {
        // SAFETY: the caller's promise.
        unsafe {
            self.0.write(word);
            self.0 = self.0.add(1);
        }
    }

    /// Gives the address of what it pops, which stays in place until the next push.
    ///
    /// # Safety
    /// There must be this many operands.
    #[inline(always)]
    unsafe fn pop_row(&mut self, count: usize) -> *mut u64 {
        // SAFETY: the caller's promise.
        self.0 = unsafe { self.0.sub(count) };
        self.0
    }

    /// # Safety
    /// As for [`Operands::pop_row`].
    #[inline(always)]
    unsafe fn pop<const N: usize>(&mut self) -> [u64; N] {
        // SAFETY: the caller's promise. One word at a time, since they were written so just now.
        unsafe {
            let row = self.pop_row(N);
            std::array::from_fn(|at| row.add(at).read_volatile())
        }
    }
}

/// # Safety
/// This must be entered as the code of the frame's site would be.
unsafe extern "C" fn step_through<'v>(cx: &Frame<'v>) -> u64 {
    // SAFETY: the compiler made the routine from the site's shape. So each op, variable, entry and
    // jump that it names exists, and each instruction finds the operands and the room that it needs.
    unsafe {
        let site = &*(cx.site as *const Site);
        if let Some(code) = code_if_hot(cx, site, 1) {
            return run_code(code, cx);
        }
        let routine = site.code_slot().routine() as *const Routine;
        let mut on_stack = MaybeUninit::<[u64; STACK_WORDS]>::uninit();
        let words = match (*routine).words as usize {
            ..=STACK_WORDS => on_stack.as_mut_ptr().cast::<u64>(),
            count => match cx.contain(|| cx.slots(count)) {
                Ok(slots) => slots.as_ptr().cast_mut().cast(),
                Err(_) => return FAILED,
            },
        };
        if (*routine).locals != 0 {
            cx.scope.set(Area::Locals, words.cast());
        }
        let mut operands = Operands(words.add((*routine).locals as usize));
        let first = routine.add(1).cast::<Instruction>();
        let (mut next, mut turns) = (first, 0u64);
        let place = |var: Var| cx.scope.start(var.area()).add(var.index() as usize) as *mut u64;
        loop {
            let this = &*next;
            next = next.add(1);
            let op = || site.op(this.op);
            let var = || bytemuck::cast::<u32, Var>(this.operand);
            let target = || first.add(this.operand as usize);
            let result = match this.action {
                Action::Word => u64::from(this.operand) << 32 | u64::from(this.op),
                Action::Constant => match op().operand.plan() {
                    Plan::Constant(value) => value.word(),
                    _ => std::hint::unreachable_unchecked(),
                },
                Action::Call0 => call!(cx, this.entry, op()),
                Action::Call1 => {
                    let [a] = operands.pop();
                    call!(cx, this.entry, op(), a)
                }
                Action::Call2 => {
                    let [a, b] = operands.pop();
                    call!(cx, this.entry, op(), a, b)
                }
                Action::Call3 => {
                    let [a, b, c] = operands.pop();
                    call!(cx, this.entry, op(), a, b, c)
                }
                Action::Call4 => {
                    let [a, b, c, d] = operands.pop();
                    call!(cx, this.entry, op(), a, b, c, d)
                }
                Action::Load => *place(var()),
                Action::Force => {
                    let value = call!(cx, Entry::Force, op(), *place(var()));
                    // As in generated code, a thunk that ran twice at once may have released its captures.
                    if matches!(var().area(), Area::Arguments | Area::Locals) {
                        *place(var()) = value;
                    }
                    value
                }
                Action::Store => {
                    [*place(var())] = operands.pop();
                    continue;
                }
                Action::Duplicate => *operands.0.sub(1),
                Action::Discard => {
                    operands.pop_row(1);
                    continue;
                }
                Action::Jump => {
                    next = target();
                    continue;
                }
                Action::JumpUnless => {
                    match operands.pop() {
                        [word::TRUE] => {}
                        [word::FALSE] => next = target(),
                        [other] => _ = call!(cx, Entry::Boolean, op(), other),
                    }
                    continue;
                }
                Action::StartLoop => {
                    let [array] = operands.pop();
                    let collector = *operands.0.sub(1);
                    let elements = Value::from_word(array).as_array().unwrap_unchecked().elements();
                    site.code_slot().count_runs(elements.len() as u32);
                    operands.push(elements.as_ptr_range().start as u64);
                    operands.push(elements.as_ptr_range().end as u64);
                    collector
                }
                Action::Next => {
                    let (cursor, end) = (operands.0.sub(3), operands.0.sub(2));
                    if *cursor == *end {
                        operands.pop_row(3);
                        next = target();
                        continue;
                    }
                    *(cursor.replace(*cursor + 8) as *const u64)
                }
                Action::TryVariable => cx.scope.get(var()).ready().unwrap_or(Value::NULL).word(),
                Action::TryOperator => {
                    let [left, right] = operands.pop().map(|word| Value::from_word(word));
                    try_operator(this.entry, left, right).unwrap_or(Value::NULL).word()
                }
                Action::OrDelay => match operands.pop() {
                    [number] if number >= word::FIRST_NUMBER => number,
                    _ => call!(cx, Entry::Delay, op()),
                },
                Action::CallWith => {
                    let arguments = operands.pop_row(this.count.into());
                    let [function] = operands.pop();
                    call!(cx, Entry::CallWith, op(), function, arguments as u64)
                }
                Action::Recurse => {
                    match recurse(cx, site, op(), operands.pop_row(this.count.into()).cast()) {
                        Some(value) => value.word(),
                        None => return FAILED,
                    }
                }
                Action::Restart => {
                    let count = this.count.into();
                    operands.pop_row(count).copy_to(place(Var::new(Area::Arguments, 0)), count);
                    if let Some(code) = code_if_hot(cx, site, 1) {
                        return run_code(code, cx);
                    }
                    turns += 1;
                    if turns.is_multiple_of(TURNS_BETWEEN_CHECKS) {
                        call!(cx, Entry::LongLoop, op(), turns);
                    }
                    next = first;
                    continue;
                }
                Action::Return => return operands.pop::<1>()[0],
            };
            operands.push(result);
        }
    }
}

fn try_operator<'v>(entry: u8, left: Value<'v>, right: Value<'v>) -> Option<Value<'v>> {
    let (left, right) = left.as_number().zip(right.as_number())?;
    Value::finite(match entry {
        _ if entry == Entry::Add as u8 => left + right,
        _ if entry == Entry::Subtract as u8 => left - right,
        _ if entry == Entry::Multiply as u8 => left * right,
        _ if entry == Entry::Divide as u8 => left / right,
        _ => ops::remainder(left, right),
    })
}

/// # Safety
/// `site` must be the function that `cx` is running, and `arguments` must hold one for each parameter.
#[inline(never)]
unsafe fn recurse<'v>(
    cx: &Frame<'v>,
    site: &'v Site,
    op: &'v Op,
    arguments: *mut Lazy<'v>,
) -> Option<Value<'v>> {
    cx.at.set(Some(op));
    // SAFETY: the caller's promise. A `Lazy` has the layout of a bound slot.
    let run =
        || unsafe { cx.run(site, Scope::of(cx.scope.start(Area::Captures), arguments.cast()), 1) };
    cx.contain(|| finish_tail_calls(cx, run()?)).ok()
}
