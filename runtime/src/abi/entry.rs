//! The functions that generated code calls.
//!
//! Each takes the running frame, the op and some values. Generated code never checks for failure:
//! when the Rust function has returned its error, the shim around it, which owns nothing, abandons
//! the generated frames. So no Rust frame is ever skipped. A panic becomes such an error too, since
//! it could not unwind through generated frames.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::eval::records::{Area, Bindings, Op, Plan};
use crate::eval::{CallArguments, ENTRY_SLOTS, Eval, Frame, ImportKind, finish_tail_calls};
use crate::heap::Contents;
use crate::object::Object;
use crate::value::{Array, Function, Lazy, List, Str, Value};
use crate::{ops, platform};

/// An argument of a builtin, unless it was left out.
type Given<'v> = Option<Lazy<'v>>;

/// The state of a comprehension.
type Collector<'v> = &'v Cell<List<'v, Lazy<'v>>>;

macro_rules! entries {
    ($v:lifetime |$cx:ident, $op:ident| $($(#[$doc:meta])* $name:ident($($arg:ident: $type:ty),*) $body:block)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Entry { $($(#[$doc])* $name),* }

        const _: () = assert!([$(Entry::$name),*].len() <= ENTRY_SLOTS);

        impl Entry {
            /// How many words it takes after the frame and the op.
            pub fn arity(self) -> usize {
                match self { $(Entry::$name => <[&str]>::len(&[$(stringify!($arg)),*])),* }
            }
        }

        pub(crate) fn entry_addresses() -> [usize; ENTRY_SLOTS] {
            let shims = [$({
                #[inline(always)]
                unsafe fn body<$v>(
                    $cx: &Frame<$v>, $op: &$v Op, $($arg: $type),*
                ) -> Eval<impl Into<Lazy<$v>>> {
                    $cx.at.set(Some($op));
                    // SAFETY: only generated code calls an entry. It passes the running frame, an op
                    // that was compiled for this entry and that frame's scope, and the words that
                    // the entry's comment asks for.
                    #[allow(unused_unsafe)]
                    unsafe { $body }
                }
                // The shim has the entry's name, which a profile then shows.
                #[allow(non_snake_case)]
                unsafe extern "C" fn $name<$v>(
                    $cx: &Frame<$v>, $op: &$v Op, $($arg: $type),*
                ) -> Lazy<$v> {
                    // SAFETY: as above, and only generated code lies between here and the landing.
                    unsafe {
                        match $cx.contain(|| body($cx, $op, $($arg),*)) {
                            Ok(result) => result.into(),
                            Err(_) => platform::abandon($cx.landing.get()),
                        }
                    }
                }
                $name as *const () as usize
            }),*];
            std::array::from_fn(|slot| shims.get(slot).copied().unwrap_or(0))
        }
    };
}

entries! { 'v |cx, op|
    /// The value of the operand's variable.
    Variable() { cx.scope.get(op.operand.var()).force(cx) }
    Force(lazy: Lazy<'v>) { lazy.force(cx) }
    /// The operand's function, object or array.
    Construct() { cx.construct(&op.operand, &cx.scope) }
    /// The operand, unevaluated.
    Delay() { cx.make(&op.operand, &cx.scope) }
    /// The same for an operand that is `target[index]`, unless the element is there to be taken.
    DelayIndex(target: Lazy<'v>, index: Lazy<'v>) {
        match ops::ready_element(target, index) {
            Some(element) => Ok(element.into()),
            None => cx.make(&op.operand, &cx.scope),
        }
    }
    /// Runs the operand, a part of this body that was split off to keep the code small.
    Fragment() { cx.evaluate(&op.operand, &cx.scope) }
    /// The same for a call whose result is decided by these variables, and so may be known already.
    Share(a: Given<'v>, b: Given<'v>, c: Given<'v>, d: Given<'v>) {
        cx.share(op, [a, b, c, d], cx.effects(), || cx.evaluate(&op.operand, &cx.scope))
    }
    /// The call also reads locals. Those may have been evaluated, and have traced, at any earlier time.
    ShareThroughLocals(a: Given<'v>, b: Given<'v>, c: Given<'v>, d: Given<'v>) {
        cx.share(op, [a, b, c, d], 0, || cx.evaluate(&op.operand, &cx.scope))
    }
    /// Gives the body the operand's number of locals, on the heap.
    ReserveLocals() {
        let locals = cx.slots(count(op))?;
        cx.scope.set(Area::Locals, locals.as_ptr());
        Ok(Value::NULL)
    }
    Bind() {
        let bindings: &Bindings = op.operand.target();
        let slots = cx.scope.locals(bindings.first_slot, bindings.recipes.get().len());
        cx.bind(bindings, slots, &cx.scope).map(|()| Value::NULL)
    }

    /// The field that the operand names.
    Field(target: Value<'v>) { ops::field(cx, target, op.operand.text()) }
    Index(target: Value<'v>, index: Value<'v>) { ops::index(cx, target, index) }
    Slice(target: Value<'v>, start: Value<'v>, end: Value<'v>, step: Value<'v>) {
        ops::slice(cx, target, start, end, step)
    }
    SuperIndex(this: Value<'v>, position: Lazy<'v>, name: Value<'v>) {
        let (this, position, name) = below(cx, this, position, name)?;
        this.field_below(cx, name, position)
    }
    InSuper(this: Value<'v>, position: Lazy<'v>, name: Value<'v>) {
        let (this, position, name) = below(cx, this, position, name)?;
        this.has_below(cx, name, position)
    }
    In(object: Value<'v>, name: Value<'v>) { ops::contains(cx, name, object) }

    /// Calls with the operand's arguments.
    Call(function: Value<'v>) { callable(cx, function)?.call_site(cx, CallArguments::new(cx, op.operand.target())) }
    StrictCall(function: Value<'v>) {
        callable(cx, function)?.call_site_by_name(cx, CallArguments::new(cx, op.operand.target()), true)
    }
    TailCall(function: Value<'v>) {
        callable(cx, function)?.tail_call(cx, CallArguments::new(cx, op.operand.target()), None)
    }
    /// A tail call on the right of `&&` or `||`.
    TailCondition(function: Value<'v>) {
        callable(cx, function)?.tail_call(cx, CallArguments::new(cx, op.operand.target()), Some(op))
    }
    /// Calls with the operand's number of arguments, which generated code has made.
    CallWith(function: Value<'v>, arguments: *mut Lazy<'v>) {
        let arguments = std::slice::from_raw_parts_mut(arguments, count(op));
        callable(cx, function)?.call_with(cx, arguments)
    }
    /// Generated code that calls itself failed the check of depth.
    Interrupt() { cx.interrupt(cx.budget - 1).map(|()| Value::NULL) }
    /// A function that calls itself with `tailstrict` has done so this many times.
    LongLoop(turns: u64) { cx.watch_loop(turns, cx.body(), op).map(|()| Value::NULL) }
    /// Generated code that called itself got a tail call back.
    FinishTailCalls(result: Value<'v>) { finish_tail_calls(cx, result) }
    /// Calls the builtin at the operand's position.
    Builtin1(a: Given<'v>) { builtin(cx, op, [a, None, None, None]) }
    Builtin2(a: Given<'v>, b: Given<'v>) { builtin(cx, op, [a, b, None, None]) }
    Builtin3(a: Given<'v>, b: Given<'v>, c: Given<'v>) { builtin(cx, op, [a, b, c, None]) }
    Builtin4(a: Given<'v>, b: Given<'v>, c: Given<'v>, d: Given<'v>) { builtin(cx, op, [a, b, c, d]) }
    BuiltinValue() { Function::builtin(cx, cx.settings().builtins[count(op)]) }

    Std() { cx.std_object(op) }
    /// `std` as every file shares it.
    Library() { cx.library() }
    ThisFile() { cx.this_file(op) }
    Import() { cx.import(op, op.operand.text(), ImportKind::Code) }
    ImportText() { cx.import(op, op.operand.text(), ImportKind::Text) }
    ImportBytes() { cx.import(op, op.operand.text(), ImportKind::Bytes) }
    Raise(message: Value<'v>) { cx.fail::<Value>(ops::to_string(cx, message)?.text()) }

    /// Passes a boolean through, and rejects anything else.
    Boolean(value: Value<'v>) { ops::truth(cx, value) }
    Not(value: Value<'v>) { ops::truth(cx, value).map(|truth| !truth) }
    Negate(value: Value<'v>) { ops::negate(cx, value) }
    Positive(value: Value<'v>) { ops::positive(cx, value) }
    Complement(value: Value<'v>) { ops::complement(cx, value) }
    Add(left: Value<'v>, right: Value<'v>) { ops::add(cx, left, right) }
    Subtract(left: Value<'v>, right: Value<'v>) { ops::subtract(cx, left, right) }
    Multiply(left: Value<'v>, right: Value<'v>) { ops::multiply(cx, left, right) }
    Divide(left: Value<'v>, right: Value<'v>) { ops::divide(cx, left, right) }
    Percent(left: Value<'v>, right: Value<'v>) { ops::percent(cx, left, right) }
    /// The remainder of two numbers, or null where `%` would fail.
    TryRemainder(left: Value<'v>, right: Value<'v>) {
        let remainder = left.as_number().zip(right.as_number()).map(|(a, b)| ops::remainder(a, b));
        Ok(remainder.and_then(Value::finite).unwrap_or(Value::NULL))
    }
    ShiftLeft(left: Value<'v>, right: Value<'v>) { ops::shift_left(cx, left, right) }
    ShiftRight(left: Value<'v>, right: Value<'v>) { ops::shift_right(cx, left, right) }
    BitAnd(left: Value<'v>, right: Value<'v>) { ops::bitwise(cx, "&", left, right, |a, b| a & b) }
    BitOr(left: Value<'v>, right: Value<'v>) { ops::bitwise(cx, "|", left, right, |a, b| a | b) }
    BitXor(left: Value<'v>, right: Value<'v>) { ops::bitwise(cx, "^", left, right, |a, b| a ^ b) }
    Equal(left: Value<'v>, right: Value<'v>) { ops::equals(cx, left, right) }
    NotEqual(left: Value<'v>, right: Value<'v>) { ops::equals(cx, left, right).map(|equal| !equal) }
    Less(left: Value<'v>, right: Value<'v>) { ops::compare(cx, left, right).map(Ordering::is_lt) }
    LessOrEqual(left: Value<'v>, right: Value<'v>) { ops::compare(cx, left, right).map(Ordering::is_le) }
    Greater(left: Value<'v>, right: Value<'v>) { ops::compare(cx, left, right).map(Ordering::is_gt) }
    GreaterOrEqual(left: Value<'v>, right: Value<'v>) { ops::compare(cx, left, right).map(Ordering::is_ge) }

    /// Starts a comprehension, and gives its collector.
    Collect() { Ok(Lazy::internal(cx.place(Cell::new(List::<Lazy>::new()), 0, Contents::Words)?)) }
    /// Checks what a `for` goes over. The operand is how many items each turn is sure to collect.
    Iterate(collector: Lazy<'v>, source: Value<'v>) {
        let Some(array) = source.as_array() else {
            return cx.fail(format!("`for` needs an array, got {}", source.described()));
        };
        // Nested loops may call nothing else.
        cx.poll()?;
        with_list(collector, |list| list.reserve(cx, count(op) * array.len())).map(|()| array)
    }
    /// Collects the operand, unevaluated.
    CollectElement(collector: Lazy<'v>) {
        let element = cx.make(&op.operand, &cx.scope)?;
        with_list(collector, |list| list.push(cx, element)).map(|()| Value::NULL)
    }
    CollectValue(collector: Lazy<'v>, element: Lazy<'v>) {
        with_list(collector, |list| list.push(cx, element)).map(|()| Value::NULL)
    }
    /// Collects a name with the captures of the operand's object, or else with the operand itself.
    CollectField(collector: Lazy<'v>, name: Value<'v>) {
        let Some(name) = cx.field_name(name)? else { return Ok(Value::NULL) };
        let kept = match op.operand.plan() {
            Plan::Object(site) => {
                let captures = cx.slots(site.captures.get().len())?;
                cx.scope.capture(site.captures.get(), captures);
                Lazy::internal(captures.as_ptr())
            }
            _ => cx.make(&op.operand, &cx.scope)?,
        };
        with_list(collector, |list| list.extend(cx, &[name.into(), kept])).map(|()| Value::NULL)
    }
    FinishArray(collector: Lazy<'v>) { Array::from_list(cx, with_list(collector, std::mem::take)) }
    FinishObject(collector: Lazy<'v>) {
        let site = if let Plan::Object(site) = op.operand.plan() { Some(site) } else { None };
        Object::from_comprehension(cx, site, &with_list(collector, std::mem::take))
    }

    Observe(event: Value<'v>, a: Value<'v>, b: Value<'v>, c: Value<'v>) { cx.observe([event, a, b, c]) }
    /// The position of a field's layer, as a number.
    LayerPosition(position: Lazy<'v>) { Ok(position.internal_address::<()>() as usize) }
}

impl Entry {
    /// Whether its result is always true or false.
    pub fn gives_boolean(self) -> bool {
        use Entry::*;
        matches!(self, Boolean | Not | In | InSuper)
            || matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }
}

/// The operand as a count or a position.
#[inline(always)]
fn count(op: &Op) -> usize {
    op.operand.count()
}

/// # Safety
/// `collector` must be what `Collect` gave, and `change` must run no Jsonnet code.
#[inline(always)]
unsafe fn with_list<'v, R>(
    collector: Lazy<'v>,
    change: impl FnOnce(&mut List<'v, Lazy<'v>>) -> R,
) -> R {
    // SAFETY: the caller's promise, so nothing else reaches the list meanwhile.
    unsafe {
        let collector: Collector = &*collector.internal_address();
        change(&mut *collector.as_ptr())
    }
}

#[inline(always)]
fn callable<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Function<'v>> {
    value.as_function().ok_or_else(|| cx.not_callable(value))
}

#[inline(always)]
fn builtin<'v>(cx: &Frame<'v>, op: &Op, arguments: [Option<Lazy<'v>>; 4]) -> Eval<Value<'v>> {
    let result = (cx.settings().builtins[count(op)].call)(cx, &arguments)?;
    // The profiler should see the time here, not at the next call.
    cx.poll()?;
    Ok(result)
}

#[inline(always)]
fn below<'v>(
    cx: &Frame<'v>,
    this: Value<'v>,
    position: Lazy<'v>,
    name: Value<'v>,
) -> Eval<(Object<'v>, usize, Str<'v>)> {
    let this = this.as_object().expect("a field is running");
    Ok((this, position.internal_address::<()>() as usize, ops::field_name(cx, name)?))
}
