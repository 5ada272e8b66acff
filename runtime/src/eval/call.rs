//! Calling functions: matching arguments to parameters, defaults and `tailstrict`.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::records::Op;
use super::{Body, Builtin, CallArguments, Eval, Frame, Raised, TURNS_BETWEEN_CHECKS};
use crate::error::closest_name;
use crate::value::{Callee, Function, Lazy, List, Slot, TailCall, Value, same_bytes, truth};

/// Up to this many arguments are kept on the stack.
const FEW: usize = 6;

/// With more named arguments than this, hashing every parameter beats searching for each name.
const MOST_SEARCHED_NAMES: usize = 64;

impl<'v> Callee<'v> {
    #[inline(always)]
    fn parameter_count(self) -> usize {
        match self {
            Callee::Closure(closure) => closure.parameter_count(),
            Callee::Builtin(builtin) => builtin.parameters.len(),
            Callee::Native(native) => native.parameters.len(),
        }
    }

    /// The name that a parameter goes by, and any others that it answers to.
    fn names(self, position: usize) -> impl Iterator<Item = &'v str> {
        let names = match self {
            Callee::Closure(closure) => closure.signature().parameters.get()[position]
                .name
                .text()
                .map_or("", |name| name.text()),
            Callee::Builtin(builtin) => builtin.parameters[position],
            Callee::Native(native) => &native.parameters[position],
        };
        names.split('|')
    }

    fn is_required(self, position: usize) -> bool {
        match self {
            Callee::Closure(closure) => {
                closure.signature().parameters.get()[position].has_default == 0
            }
            Callee::Builtin(builtin) => position < builtin.required,
            Callee::Native(_) => true,
        }
    }

    /// Of two parameters with one name, the later wins, as in go-jsonnet.
    #[inline(always)]
    fn position_of(self, name: &str) -> Option<usize> {
        match self {
            Callee::Closure(closure) => {
                (closure.signature().parameters.get().iter()).rposition(|parameter| {
                    parameter.name.text().is_some_and(|own| {
                        own.len() == name.len() && same_bytes(own.as_bytes(), name.as_bytes())
                    })
                })
            }
            _ => (0..self.parameter_count()).find(|&at| self.names(at).any(|own| own == name)),
        }
    }

    /// [`Self::position_of`] for every name.
    #[cold]
    fn positions(self) -> FxHashMap<&'v str, usize> {
        let positions = 0..self.parameter_count();
        positions.flat_map(|at| self.names(at).map(move |name| (name, at))).collect()
    }
}

impl<'v> Function<'v> {
    /// The number of parameters with no default, which is what `std.length` gives.
    pub fn required_parameters(self) -> usize {
        self.required_names().count()
    }

    pub(super) fn required_names(self) -> impl Iterator<Item = &'v str> {
        let callee = self.callee();
        let required = (0..callee.parameter_count()).filter(move |&at| callee.is_required(at));
        required.filter_map(move |at| callee.names(at).next())
    }

    pub(super) fn has_parameter(self, name: &str) -> bool {
        self.callee().position_of(name).is_some()
    }

    /// Where it was written, unless it is native.
    pub(crate) fn definition(self) -> Option<&'v Op> {
        match self.callee() {
            Callee::Closure(closure) => Some(&closure.signature().definition),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn call<const N: usize>(
        self,
        cx: &Frame<'v>,
        mut arguments: [Lazy<'v>; N],
    ) -> Eval<Value<'v>> {
        self.call_with(cx, &mut arguments)
    }

    /// The callee may replace each argument by its value.
    #[inline(always)]
    pub(crate) fn call_with(self, cx: &Frame<'v>, arguments: &mut [Lazy<'v>]) -> Eval<Value<'v>> {
        match self.callee() {
            Callee::Closure(closure) if closure.parameter_count() == arguments.len() => {
                finish(cx, closure.run(cx, arguments, 1)?)
            }
            Callee::Builtin(builtin) if builtin.parameters.len() == arguments.len() => {
                call_builtin(cx, builtin, |at| arguments.get(at).copied())
            }
            _ => self.call_with_defaults(cx, arguments),
        }
    }

    #[inline(never)]
    fn call_with_defaults(self, cx: &Frame<'v>, arguments: &[Lazy<'v>]) -> Eval<Value<'v>> {
        self.call_by_name(cx, arguments.len(), std::iter::empty(), |at| Ok(arguments[at]), false)
    }

    #[inline(always)]
    pub(crate) fn call_site(
        self,
        cx: &Frame<'v>,
        arguments: CallArguments<'_, 'v>,
    ) -> Eval<Value<'v>> {
        let (count, callee) = (arguments.len(), self.callee());
        if let Callee::Closure(closure) = callee
            && count == closure.parameter_count()
            && count <= FEW
            && arguments.names().len() == 0
        {
            let mut made = [Lazy::from(Value::NULL); FEW];
            arguments.make_into(&mut made)?;
            return finish(cx, closure.run(cx, &mut made[..count], 1)?);
        }
        if let Callee::Builtin(builtin) = callee
            && (builtin.required..=builtin.parameters.len()).contains(&count)
            && arguments.names().len() == 0
        {
            let mut made = [None; Builtin::MOST_PARAMETERS];
            arguments.make_into(&mut made)?;
            return (builtin.call)(cx, &made);
        }
        self.call_site_by_name(cx, arguments, false)
    }

    #[inline(never)]
    pub(crate) fn call_site_by_name(
        self,
        cx: &Frame<'v>,
        arguments: CallArguments<'_, 'v>,
        strict: bool,
    ) -> Eval<Value<'v>> {
        self.call_by_name(cx, arguments.len(), arguments.names(), |at| arguments.make(at), strict)
    }

    /// `names` belong to the last of the `count` arguments.
    pub(crate) fn call_by_name<'a>(
        self,
        cx: &Frame<'v>,
        count: usize,
        names: impl ExactSizeIterator<Item = &'a str>,
        argument: impl Fn(usize) -> Eval<Lazy<'v>>,
        strict: bool,
    ) -> Eval<Value<'v>> {
        let callee = self.callee();
        let on_stack: [Slot; FEW] = Default::default();
        let slots = match on_stack.get(..callee.parameter_count()) {
            Some(slots) => slots,
            None => cx.slots(callee.parameter_count())?,
        };
        bind_arguments(cx, callee, slots, count, names, argument, strict)?;
        match callee {
            Callee::Closure(closure) => {
                finish(cx, closure.run_in_slots(cx, slots, (!strict).into())?)
            }
            Callee::Builtin(builtin) => call_builtin(cx, builtin, |at| slots.get(at)?.get()),
            Callee::Native(native) => {
                let mut values = List::with_capacity(cx, slots.len())?;
                for argument in slots.iter().filter_map(Cell::get) {
                    values.push(cx, argument.force(cx)?)?;
                }
                cx.note_effect();
                (native.call)(cx, &values)
            }
        }
    }

    /// Prepares a `tailstrict` call for the caller of `cx` to make, once `cx` is gone.
    pub(crate) fn tail_call(
        self,
        cx: &Frame<'v>,
        arguments: CallArguments<'_, 'v>,
        condition: Option<&'v Op>,
    ) -> Eval<Value<'v>> {
        let callee @ Callee::Closure(closure) = self.callee() else {
            let result = self.call_site_by_name(cx, arguments, true)?;
            return check_condition(cx, condition, result);
        };
        let slots = cx.slots(closure.parameter_count())?;
        bind_arguments(
            cx,
            callee,
            slots,
            arguments.len(),
            arguments.names(),
            |at| arguments.make(at),
            true,
        )?;
        TailCall { closure, arguments: slots, condition }.hand_back(cx)
    }
}

/// Makes any tail call that a body gave as its result.
#[inline(always)]
fn finish<'v>(cx: &Frame<'v>, result: Value<'v>) -> Eval<Value<'v>> {
    if result.as_tail_call().is_some() { finish_tail_calls(cx, result) } else { Ok(result) }
}

fn call_builtin<'v>(
    cx: &Frame<'v>,
    builtin: &Builtin,
    argument: impl Fn(usize) -> Option<Lazy<'v>>,
) -> Eval<Value<'v>> {
    // A builtin may be given itself as a callback, with no frame in between.
    cx.poll()?;
    (builtin.call)(cx, &std::array::from_fn(argument))
}

#[inline(never)]
pub(crate) fn finish_tail_calls<'v>(cx: &Frame<'v>, mut result: Value<'v>) -> Eval<Value<'v>> {
    let (mut condition, mut turns) = (None, 0u64);
    while let Some(call) = result.as_tail_call() {
        condition = call.condition.or(condition);
        turns += 1;
        if turns.is_multiple_of(TURNS_BETWEEN_CHECKS) {
            let (site, definition) = (call.closure.site(), &call.closure.signature().definition);
            cx.watch_loop(turns, Body::Site(site), definition)?;
        }
        result = call.closure.run_in_slots(cx, call.arguments, 0)?;
    }
    check_condition(cx, condition, result)
}

fn check_condition<'v>(
    cx: &Frame<'v>,
    condition: Option<&'v Op>,
    result: Value<'v>,
) -> Eval<Value<'v>> {
    static OPERATOR: &str = "";
    if condition.is_some() {
        cx.in_native_frame(&OPERATOR, condition, 0, |cx| truth(cx, result))?;
    }
    Ok(result)
}

/// Fills a slot for each parameter, except the optional parameters of a builtin.
#[inline(always)]
fn bind_arguments<'v, 'a>(
    cx: &Frame<'v>,
    callee: Callee<'v>,
    slots: &[Slot<'v>],
    count: usize,
    names: impl ExactSizeIterator<Item = &'a str>,
    argument: impl Fn(usize) -> Eval<Lazy<'v>>,
    strict: bool,
) -> Eval<()> {
    let positional = count - names.len();
    if positional > slots.len() {
        let expected = slots.len();
        return cx.fail(format!(
            "function expected {expected} positional argument(s), but got {positional}"
        ));
    }
    for (at, slot) in slots[..positional].iter().enumerate() {
        slot.set(Some(argument(at)?));
    }
    let positions = (names.len() > MOST_SEARCHED_NAMES).then(|| callee.positions());
    for (at, name) in (positional..).zip(names) {
        let position = match &positions {
            Some(positions) => positions.get(name).copied(),
            None => callee.position_of(name),
        };
        let position = position.ok_or_else(|| no_parameter(cx, callee, name))?;
        if slots[position].replace(Some(argument(at)?)).is_some() {
            return cx.fail(format!("Argument {name} already provided"));
        }
    }
    let is_complete = count == slots.len()
        || matches!(callee, Callee::Closure(closure) if closure.bind_constant_defaults(slots));
    if !is_complete {
        bind_defaults(cx, callee, slots)?;
    }
    if strict {
        for slot in slots {
            slot.set(slot.get().map(|argument| argument.force(cx)).transpose()?.map(Lazy::from));
        }
    }
    Ok(())
}

fn bind_defaults<'v>(cx: &Frame<'v>, callee: Callee<'v>, slots: &[Slot<'v>]) -> Eval<()> {
    let is_absent = |at: &usize| slots[*at].get().is_none();
    if let Some(missing) = (0..slots.len()).filter(is_absent).find(|&at| callee.is_required(at)) {
        return cx
            .fail(format!("Missing argument: {}", callee.names(missing).next().unwrap_or("")));
    }
    if let Callee::Closure(closure) = callee { closure.bind_defaults(cx, slots) } else { Ok(()) }
}

#[cold]
fn no_parameter<'v>(cx: &Frame<'v>, callee: Callee<'v>, name: &str) -> Raised {
    let names = (0..callee.parameter_count()).flat_map(|at| callee.names(at));
    cx.error_with_help(format!("function has no parameter {name}"), closest_name(name, names))
}
