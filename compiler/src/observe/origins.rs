//! Reports each expression as it gives its value, so that an observer can link values to their parts.
//!
//! An expression reports once, after its parts. A thunk is evaluated only once, so a local or a
//! parameter holds what the observer made of its first evaluation, and each read unpacks that.

use jitsonnet_runtime::ImportKind;
use jitsonnet_runtime::abi::{Entry, Span};

use super::{Builder, Event, null, variable};
use crate::ir::{Clause, Comprehension, Expr, Function, Group, Item, Kind, Object, VarId};
use crate::resolve::Resolution;

/// Stands in for each default argument, which is evaluated with the function's locals instead.
const NOT_GIVEN: &str = "\0not given\0";

pub fn report<'a>(body: &mut Expr<'a>, builder: Builder<'_, 'a>, resolution: &Resolution) {
    let holders = vec![None; builder.variables.len()];
    Origins { builder, resolution, holders }.expr(body, false);
}

struct Origins<'b, 'r, 'a> {
    builder: Builder<'b, 'a>,
    resolution: &'r Resolution<'r>,
    /// For each local and parameter, the variable that holds its packed value.
    holders: Vec<Option<VarId>>,
}

impl<'a> Origins<'_, '_, 'a> {
    fn ending(&self, event: Event, span: Span, value: Expr<'a>, extra: Expr<'a>) -> Expr<'a> {
        let begin = self.builder.report(Event::Begin, span, []);
        self.builder.report(event, span, [begin, value, extra])
    }

    /// `is_result` is for the result of a function. Gives whether that may be a tail call. Nothing can
    /// be reported after one, so it and the choices that lead to it are left out.
    fn expr(&mut self, expr: &mut Expr<'a>, is_result: bool) -> bool {
        let span = expr.span;
        let mut extra = null(span);
        let event = match &mut expr.kind {
            Kind::Null | Kind::Boolean(_) | Kind::Number(_) | Kind::String(_) => Event::Constant,
            Kind::Primitive(Entry::Std | Entry::Library, _) => Event::Constant,
            Kind::Builtin(_) | Kind::BuiltinCall(..) | Kind::Shared(_) => {
                unreachable!("only the optimiser makes these")
            }
            &mut Kind::Variable(VarId(id)) => match self.holders[id as usize] {
                Some(holder) => {
                    *expr = self.builder.report(Event::Variable, span, [variable(span, holder)]);
                    return false;
                }
                None if (id as usize) < self.resolution.variables.len() => Event::LoopVariable,
                None => Event::Constant,
            },
            Kind::Let(group, body) => {
                self.group(group);
                return self.expr(body, is_result);
            }
            Kind::Function(function) => {
                self.function(function);
                Event::Constant
            }
            Kind::Array(elements) => self.each(elements, Event::Array),
            Kind::Object(object) => self.object(object),
            Kind::Comprehension(comprehension) => self.comprehension(comprehension),
            Kind::If([condition, yes, no]) => {
                self.expr(condition, false);
                if self.expr(yes, is_result) | self.expr(no, is_result) {
                    return true;
                }
                Event::Choice
            }
            Kind::Call(call) => {
                self.expr(&mut call.function, false);
                // An argument that is evaluated before the call loses its link to the parameter.
                call.tailstrict &= is_result;
                self.each(call.arguments, Event::Call);
                if call.tailstrict {
                    return true;
                }
                Event::Call
            }
            Kind::Primitive(Entry::Boolean, [operand]) => {
                if self.expr(operand, is_result) {
                    return true;
                }
                Event::Computed
            }
            Kind::Field(target, name) => {
                let operands = [target.take(), Expr { span, kind: Kind::String(name) }];
                expr.kind = Kind::Primitive(Entry::Index, self.builder.arena.alloc(operands));
                return self.expr(expr, false);
            }
            Kind::Primitive(Entry::SuperIndex, [this, position, name]) => {
                let Kind::Variable(position) = position.kind else {
                    unreachable!("it is lowered so")
                };
                let position = self.builder.arena.alloc([variable(span, position)]);
                extra.kind = Kind::Primitive(Entry::LayerPosition, position);
                self.expr(this, false);
                self.expr(name, false);
                Event::SuperIndex
            }
            Kind::Primitive(Entry::InSuper, [_, _, name]) => {
                self.each(std::slice::from_mut(name), Event::Computed)
            }
            Kind::Primitive(Entry::Index, operands) => self.each(operands, Event::Index),
            Kind::Primitive(Entry::Add, operands) => self.each(operands, Event::Sum),
            Kind::Primitive(Entry::Percent, operands) => self.each(operands, Event::Percent),
            Kind::Primitive(_, operands) => self.each(operands, Event::Computed),
            Kind::Import(kind, path) => {
                if *kind == ImportKind::Code {
                    extra.kind = Kind::String(path);
                }
                Event::Import
            }
        };
        *expr = match event {
            Event::Constant => self.builder.report(event, span, [extra, expr.take()]),
            _ => self.ending(event, span, expr.take(), extra),
        };
        false
    }

    /// Gives `event` back, for the expression that has these parts.
    fn each(&mut self, parts: &mut [Expr<'a>], event: Event) -> Event {
        parts.iter_mut().for_each(|part| _ = self.expr(part, false));
        event
    }

    fn name_span(&self, VarId(declared): VarId) -> Span {
        let name = self.resolution.variables[declared as usize].name.span;
        Span { start: name.start, end: name.end }
    }

    fn group(&mut self, group: &mut Group<'a>) {
        for (local, _) in &*group.bindings {
            self.holders[local.0 as usize] = Some(*local);
        }
        for (local, value) in &mut *group.bindings {
            self.expr(value, false);
            let span = Span { start: self.name_span(*local).start, end: value.span.end };
            *value = self.ending(Event::Local, span, value.take(), null(span));
        }
    }

    #[inline(never)]
    fn function(&mut self, function: &mut Function<'a>) {
        let arena = self.builder.arena;
        let bindings = arena.alloc_slice_fill_iter(function.parameters.iter().map(|(given, _)| {
            let holder = self.builder.new_variable(self.builder.variables[given.0 as usize]);
            self.holders[given.0 as usize] = Some(holder);
            (holder, null(function.body.span))
        }));
        let is_recursive = function.parameters.iter().any(|(_, default)| default.is_some());
        for ((given, default), (_, packed)) in function.parameters.iter_mut().zip(&mut *bindings) {
            let span = self.name_span(*given);
            let mut value = variable(span, *given);
            if let Some(default) = default {
                let not_given = || Expr { span, kind: Kind::String(NOT_GIVEN) };
                self.expr(default, false);
                let kind = Kind::Primitive(Entry::Equal, arena.alloc([value, not_given()]));
                let default = std::mem::replace(default, not_given());
                let parts = [Expr { span, kind }, default, variable(span, *given)];
                value = Expr { span, kind: Kind::If(arena.alloc(parts)) };
            }
            *packed = self.ending(Event::Parameter, span, value, null(span));
        }
        self.expr(&mut function.body, true);
        let group = arena.alloc(Group { bindings, is_recursive });
        function.body.kind = Kind::Let(group, arena.alloc(function.body.take()));
    }

    #[inline(never)]
    fn object(&mut self, object: &mut Object<'a>) -> Event {
        self.group(&mut object.locals);
        for field in &mut *object.fields {
            if !field.name.kind.is_constant() {
                self.expr(&mut field.name, false);
            }
            self.expr(&mut field.value, false);
        }
        self.builder.announce_fields(object);
        self.each(object.asserts, Event::Object)
    }

    #[inline(never)]
    fn comprehension(&mut self, comprehension: &mut Comprehension<'a>) -> Event {
        for Clause::For(_, part) | Clause::If(part) in &mut *comprehension.clauses {
            self.expr(part, false);
        }
        match &mut comprehension.item {
            Item::Element(element) => self.each(std::slice::from_mut(element), Event::Array),
            Item::Field(object) => self.object(object),
        }
    }
}
