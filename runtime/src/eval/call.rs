//! Calling functions: matching arguments to parameters, defaults and `tailstrict`.
#![allow(unsafe_code)]

use std::cell::Cell;

use super::records::{CallSite, Op, Site};
use super::{Builtin, Eval, Frame, Raised, Scope};
use crate::error::closest_name;
use crate::heap::Contents;
use crate::value::{Callee, Function, Lazy, List, Slot, Value};
use crate::word;

/// Up to this many arguments are kept on the stack.
const FEW: usize = 6;

/// A `tailstrict` call in tail position, which the function returns instead of making.
struct TailCall {
    site: &'static Site,
    scope: Scope,
    /// Keeps the closure alive: the address of its captures may be just past its end.
    _function: Function,
    /// The `&&` or `||` that needs the result to be a boolean.
    condition: Option<&'static Op>,
}

impl Callee {
    #[inline(always)]
    fn parameter_count(self) -> usize {
        match self {
            Callee::Closure(site, _) => site.signature().parameters.get().len(),
            Callee::Builtin(builtin) => builtin.parameters.len(),
            Callee::Native(native) => native.parameters.len(),
        }
    }

    /// The name that a parameter goes by, and any others that it answers to.
    fn names(self, position: usize) -> impl Iterator<Item = &'static str> {
        let names = match self {
            Callee::Closure(site, _) => site.signature().parameters.get()[position]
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
            Callee::Closure(site, _) => {
                site.signature().parameters.get()[position].has_default == 0
            }
            Callee::Builtin(builtin) => position < builtin.required,
            Callee::Native(_) => true,
        }
    }

    /// Of two parameters with one name, the later wins, as in go-jsonnet.
    fn position_of(self, name: &str) -> Option<usize> {
        match self {
            Callee::Closure(site, _) => (site.signature().parameters.get().iter())
                .rposition(|parameter| parameter.name.text().is_some_and(|own| &*own == name)),
            _ => (0..self.parameter_count()).find(|&at| self.names(at).any(|own| own == name)),
        }
    }
}

impl Function {
    /// The number of parameters with no default, which is what `std.length` gives.
    pub fn required_parameters(self) -> usize {
        self.required_names().count()
    }

    pub(super) fn required_names(self) -> impl Iterator<Item = &'static str> {
        let callee = self.callee();
        let required = (0..callee.parameter_count()).filter(move |&at| callee.is_required(at));
        required.filter_map(move |at| callee.names(at).next())
    }

    pub(super) fn has_parameter(self, name: &str) -> bool {
        self.callee().position_of(name).is_some()
    }

    /// Where it was written, unless it is native.
    pub(crate) fn definition(self) -> Option<&'static Op> {
        match self.callee() {
            Callee::Closure(site, _) => Some(&site.signature().definition),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn call<const N: usize>(self, cx: &Frame, arguments: [Lazy; N]) -> Eval<Value> {
        self.call_with_slots(cx, &arguments.map(|argument| Cell::new(Some(argument))))
    }

    /// The callee may overwrite the slots.
    #[inline(always)]
    pub(crate) fn call_with_slots(self, cx: &Frame, arguments: &[Slot]) -> Eval<Value> {
        match self.callee() {
            callee @ Callee::Closure(site, captures)
                if callee.parameter_count() == arguments.len() =>
            {
                self.enter(cx, site, Scope::of(captures, arguments.as_ptr()), 1)
            }
            Callee::Builtin(builtin) if builtin.parameters.len() == arguments.len() => {
                call_builtin(cx, builtin, arguments)
            }
            _ => self.call_with_defaults(cx, arguments),
        }
    }

    #[inline(never)]
    fn call_with_defaults(self, cx: &Frame, arguments: &[Slot]) -> Eval<Value> {
        let argument = |at: usize| Ok(arguments[at].get().expect("the caller set each slot"));
        self.call_by_name(cx, arguments.len(), std::iter::empty(), argument, false)
    }

    /// Calls with the arguments of a call site, made from the variables of `cx`.
    #[inline(always)]
    pub(crate) fn call_site(self, cx: &Frame, site: &CallSite) -> Eval<Value> {
        let (recipes, callee) = (site.arguments.get(), self.callee());
        if let Callee::Closure(body, captures) = callee
            && recipes.len() == callee.parameter_count()
            && recipes.len() <= FEW
            && site.names.get().is_empty()
        {
            let slots: [Slot; FEW] = Default::default();
            for (recipe, slot) in recipes.iter().zip(&slots) {
                slot.set(Some(cx.make(recipe, &cx.scope)?));
            }
            return self.enter(cx, body, Scope::of(captures, slots.as_ptr()), 1);
        }
        if let Callee::Builtin(builtin) = callee
            && (builtin.required..=builtin.parameters.len()).contains(&recipes.len())
            && site.names.get().is_empty()
        {
            let mut arguments = [None; Builtin::MOST_PARAMETERS];
            for (recipe, argument) in recipes.iter().zip(&mut arguments) {
                *argument = Some(cx.make(recipe, &cx.scope)?);
            }
            return (builtin.call)(cx, &arguments);
        }
        self.call_site_by_name(cx, site, false)
    }

    #[inline(never)]
    pub(crate) fn call_site_by_name(
        self,
        cx: &Frame,
        site: &CallSite,
        strict: bool,
    ) -> Eval<Value> {
        let (count, names, argument) = arguments_of(cx, site);
        self.call_by_name(cx, count, names, argument, strict)
    }

    /// `names` belong to the last of the `count` arguments.
    pub(crate) fn call_by_name<'a>(
        self,
        cx: &Frame,
        count: usize,
        names: impl ExactSizeIterator<Item = &'a str>,
        argument: impl Fn(usize) -> Eval<Lazy>,
        strict: bool,
    ) -> Eval<Value> {
        let callee = self.callee();
        let on_stack: [Slot; FEW] = Default::default();
        let slots = match on_stack.get(..callee.parameter_count()) {
            Some(slots) => slots,
            None => cx.zeroed(callee.parameter_count())?,
        };
        bind_arguments(cx, callee, slots, count, names, argument, strict)?;
        match callee {
            Callee::Closure(site, captures) => {
                self.enter(cx, site, Scope::of(captures, slots.as_ptr()), (!strict).into())
            }
            Callee::Builtin(builtin) => call_builtin(cx, builtin, slots),
            Callee::Native(native) => {
                let mut values = List::with_capacity(cx, slots.len())?;
                for argument in slots.iter().filter_map(Cell::get) {
                    values.push(cx, argument.force(cx)?)?;
                }
                (native.call)(cx, &values)
            }
        }
    }

    /// Prepares a `tailstrict` call for the caller of `cx` to make, once `cx` is gone.
    pub(crate) fn tail_call(
        self,
        cx: &Frame,
        site: &CallSite,
        condition: Option<&'static Op>,
    ) -> Eval<Value> {
        let callee @ Callee::Closure(body, captures) = self.callee() else {
            let result = self.call_site_by_name(cx, site, true)?;
            return check_condition(cx, condition, result);
        };
        let slots: &[Slot] = cx.zeroed(callee.parameter_count())?;
        let (count, names, argument) = arguments_of(cx, site);
        bind_arguments(cx, callee, slots, count, names, argument, true)?;
        let scope = Scope::of(captures, slots.as_ptr());
        let call = TailCall { site: body, scope, _function: self, condition };
        // SAFETY: the tag is that of the cell, and `enter` takes the result out again.
        Ok(unsafe { Value::from_cell(word::TAIL_CALL, cx.place(call, 0, Contents::Words)?) })
    }

    #[inline(always)]
    fn enter(self, cx: &Frame, site: &'static Site, scope: Scope, cost: i64) -> Eval<Value> {
        let result = cx.run(site, scope, cost)?;
        if word::tag(result.word()) == word::TAIL_CALL {
            finish_tail_calls(cx, result)
        } else {
            Ok(result)
        }
    }
}

fn call_builtin(cx: &Frame, builtin: &Builtin, slots: &[Slot]) -> Eval<Value> {
    // A builtin may be given itself as a callback, with no frame in between.
    cx.poll()?;
    (builtin.call)(cx, &std::array::from_fn(|at| slots.get(at).and_then(Cell::get)))
}

#[inline(never)]
pub(crate) fn finish_tail_calls(cx: &Frame, mut result: Value) -> Eval<Value> {
    let mut condition = None;
    // SAFETY: the tag is that of the cell.
    while let Some(call) = unsafe { result.cell::<TailCall>(word::TAIL_CALL) } {
        condition = call.condition.or(condition);
        result = cx.run(call.site, call.scope.clone(), 0)?;
    }
    check_condition(cx, condition, result)
}

fn check_condition(cx: &Frame, condition: Option<&'static Op>, result: Value) -> Eval<Value> {
    static OPERATOR: &str = "";
    if condition.is_some() {
        crate::value::truth(&cx.native_frame(&OPERATOR, condition)?, result)?;
    }
    Ok(result)
}

fn arguments_of<'a>(
    cx: &'a Frame,
    site: &CallSite,
) -> (
    usize,
    impl ExactSizeIterator<Item = &'static str> + use<>,
    impl Fn(usize) -> Eval<Lazy> + use<'a>,
) {
    let recipes = site.arguments.get();
    let names = site.names.get().iter().map(|name| name.text().map_or("", |name| name.text()));
    (recipes.len(), names, move |at: usize| cx.make(&recipes[at], &cx.scope))
}

/// Fills a slot for each parameter, except the optional parameters of a builtin.
#[inline(always)]
fn bind_arguments<'a>(
    cx: &Frame,
    callee: Callee,
    slots: &[Slot],
    count: usize,
    names: impl ExactSizeIterator<Item = &'a str>,
    argument: impl Fn(usize) -> Eval<Lazy>,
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
    for (at, name) in (positional..).zip(names) {
        let position = callee.position_of(name).ok_or_else(|| no_parameter(cx, callee, name))?;
        if slots[position].replace(Some(argument(at)?)).is_some() {
            return cx.fail(format!("Argument {name} already provided"));
        }
    }
    if count < slots.len() {
        bind_defaults(cx, callee, slots)?;
    }
    if strict {
        for slot in slots {
            slot.set(slot.get().map(|argument| argument.force(cx)).transpose()?.map(Lazy::from));
        }
    }
    Ok(())
}

fn bind_defaults(cx: &Frame, callee: Callee, slots: &[Slot]) -> Eval<()> {
    let is_absent = |at: &usize| slots[*at].get().is_none();
    if let Some(missing) = (0..slots.len()).filter(is_absent).find(|&at| callee.is_required(at)) {
        return cx
            .fail(format!("Missing argument: {}", callee.names(missing).next().unwrap_or("")));
    }
    let Callee::Closure(site, captures) = callee else { return Ok(()) };
    let (parameters, scope) =
        (site.signature().parameters.get(), Scope::of(captures, slots.as_ptr()));
    let default = |at: usize| (&parameters[at].default, &slots[at]);
    if slots.len() > 64 {
        let absent: Vec<usize> = (0..slots.len()).filter(is_absent).collect();
        return cx.bind_together(absent.iter().copied().map(default), &scope);
    }
    let absent = (0..slots.len()).filter(is_absent).fold(0u64, |set, at| set | 1 << at);
    cx.bind_together((0..slots.len()).filter(|at| absent >> at & 1 != 0).map(default), &scope)
}

#[cold]
fn no_parameter(cx: &Frame, callee: Callee, name: &str) -> Raised {
    let names = (0..callee.parameter_count()).flat_map(|at| callee.names(at));
    cx.error_with_help(format!("function has no parameter {name}"), closest_name(name, names))
}
