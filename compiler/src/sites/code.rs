//! The steps that evaluate an expression.

use jitsonnet_runtime::ImportKind;
use jitsonnet_runtime::abi::{Area, Entry, SHARING_KEYS, Span};
use jitsonnet_stdlib::BUILTINS;

use super::heat::{self, Heat};
use super::writer::Draft;
use super::{Splitter, Step, recipe};
use crate::ir::{Call, Clause, Comprehension, Expr, Group, Item, Kind, Shared, VarId};

/// Past this many nodes, the rest of a body goes into fragments. Cranelift is then never given a
/// large function, and the pieces of a long chain share their shapes.
const LARGEST_BODY: usize = 200;
/// A call with more arguments always makes them from a table.
const MOST_INLINE_ARGUMENTS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Inner,
    /// The value is the function's result.
    Tail,
}

impl<'a> Splitter<'a> {
    /// Leaves the value of `expr`.
    pub(super) fn value(&mut self, expr: &'a Expr<'a>, position: Position) {
        let span = expr.span;
        self.body.size += 1;
        match &expr.kind {
            Kind::Null => self.step(Step::Null),
            &Kind::Boolean(boolean) => self.step(Step::Boolean(boolean)),
            Kind::Number(number) if self.heat == Heat::Recursive => {
                self.step(Step::Immediate(number.to_bits()))
            }
            Kind::Number(_) => self.with_literal(Step::Number, expr),
            Kind::String(_) => self.with_literal(Step::String, expr),
            &Kind::Variable(variable)
                if self.optimise
                    && let Some(var) = self.variables.receiver(variable) =>
            {
                self.step(Step::Load(var));
            }
            &Kind::Variable(variable) if self.heat == Heat::Recursive => {
                self.force_inline(variable, span)
            }
            Kind::Variable(_) => self.with_literal(Step::Runtime(Entry::Variable), expr),
            Kind::Object(object) if object.has_computed_names => {
                let names = self.computed_names(object);
                let recipe = self.object(object, Some(names));
                self.runtime(Entry::Construct, span, recipe);
            }
            Kind::Array(_) | Kind::Object(_) | Kind::Function(_) => {
                self.with_literal(Step::Runtime(Entry::Construct), expr);
            }
            &Kind::Builtin(builtin) => {
                self.runtime(Entry::BuiltinValue, span, Draft::count(builtin as usize))
            }
            &Kind::Import(kind, path) => {
                let entry = match kind {
                    ImportKind::Code => Entry::Import,
                    ImportKind::Text => Entry::ImportText,
                    ImportKind::Bytes => Entry::ImportBytes,
                };
                let path = self.writer.text(path);
                self.runtime(entry, span, path);
            }

            _ if self.body.size > LARGEST_BODY => {
                let fragment = self.fragment(expr, position);
                self.runtime(Entry::Fragment, span, fragment);
            }
            Kind::Let(..) => self.bindings(expr, position),
            Kind::If([condition, yes, no]) => {
                self.value(condition, Position::Inner);
                self.op(Step::If, condition.span, Draft::none());
                self.value(yes, position);
                self.step(Step::Else);
                self.value(no, position);
                self.step(Step::EndIf);
            }
            Kind::Primitive(Entry::Boolean, [Expr { kind: Kind::Call(call), .. }])
                if call.tailstrict && position == Position::Tail =>
            {
                self.call_from_table(Entry::TailCondition, call, span);
            }
            Kind::Primitive(entry, operands) => self.primitive(*entry, operands, span),
            Kind::Field(target, name) => {
                self.value(target, Position::Inner);
                let name = self.writer.text(name);
                self.runtime(Entry::Field, span, name);
            }
            Kind::Call(call) => self.call(call, span, position),
            Kind::BuiltinCall(builtin, arguments) => {
                self.builtin_call(*builtin as usize, arguments, span)
            }
            Kind::Comprehension(comprehension) => self.comprehension(comprehension, span),
            Kind::Shared(shared) => self.shared(shared, span),
        }
    }

    fn with_literal(&mut self, step: Step, expr: &'a Expr<'a>) {
        let recipe = self.literal(expr).expect("the expression is a literal");
        self.op(step, expr.span, recipe);
    }

    fn force_inline(&mut self, variable: VarId, span: Span) {
        let var = self.variables.locate(variable);
        self.op(Step::Force(var), span, Draft::none());
    }

    fn can_speculate(&self, expr: &Expr) -> bool {
        self.body.size <= LARGEST_BODY && heat::is_worth_speculating(expr, self.heat)
    }

    /// Leaves `expr` as a thunk, or as a value if that is safe and cheaper.
    fn lazy(&mut self, expr: &'a Expr<'a>, name: Option<&'a str>) {
        match expr.kind {
            _ if expr.kind.is_constant() => self.value(expr, Position::Inner),
            Kind::Variable(variable) if self.heat == Heat::Recursive => {
                let var = self.variables.locate(variable);
                self.step(Step::Load(var));
            }
            _ if self.can_speculate(expr)
                && let Some(variables) = heat::as_element(expr) =>
            {
                for variable in variables {
                    let var = self.variables.locate(variable);
                    self.step(Step::Load(var));
                }
                let thunk = self.thunk(expr, name);
                self.runtime(Entry::DelayIndex, expr.span, thunk);
                self.body.size += 1;
            }
            _ if self.can_speculate(expr) => {
                self.step(Step::Attempt);
                self.attempt(expr);
                let thunk = self.thunk(expr, name);
                self.op(Step::OrDelay, expr.span, thunk);
            }
            _ => {
                let recipe = self.delay(expr, name);
                self.runtime(Entry::Delay, expr.span, recipe);
            }
        }
    }

    fn attempt(&mut self, expr: &'a Expr<'a>) {
        self.body.size += 1;
        match expr.kind {
            Kind::Variable(variable) => {
                let var = self.variables.locate(variable);
                self.step(Step::TryVariable(var));
            }
            Kind::Primitive(entry, ref operands) => {
                self.attempt(&operands[0]);
                match heat::whole_divisor(operands).filter(|_| entry == Entry::Percent) {
                    Some(divisor) => self.step(Step::Immediate((divisor as f64).to_bits())),
                    None => self.attempt(&operands[1]),
                }
                self.op(Step::TryOperator(entry), expr.span, Draft::none());
            }
            _ => self.value(expr, Position::Inner),
        }
    }

    #[inline(never)]
    fn primitive(&mut self, entry: Entry, operands: &'a [Expr<'a>], span: Span) {
        let is_inline = heat::is_worth_inlining(entry, operands, self.heat);
        for operand in operands {
            match operand.kind {
                Kind::Number(number) if is_inline && entry == Entry::Percent => {
                    self.step(Step::Immediate(number.to_bits()))
                }
                Kind::Variable(variable) if is_inline => self.force_inline(variable, operand.span),
                _ => self.value(operand, Position::Inner),
            }
        }
        self.op(
            if is_inline { Step::Inline(entry) } else { Step::Runtime(entry) },
            span,
            Draft::none(),
        );
    }

    #[inline(never)]
    fn shared(&mut self, shared: &'a Shared<'a>, span: Span) {
        for index in 0..SHARING_KEYS {
            let key = shared.keys.get(index).map(|&key| self.variables.locate(key));
            self.step(key.map_or(Step::Absent, Step::Load));
        }
        let value = self.fragment(&shared.value, Position::Inner);
        let entry = if shared.is_through_locals { Entry::ShareThroughLocals } else { Entry::Share };
        self.runtime(entry, span, value);
    }

    fn define_local(&mut self, variable: VarId) -> u32 {
        let slot = self.body.locals_in_use;
        self.variables.define(variable, Area::Locals, slot);
        self.body.locals_in_use += 1;
        self.body.most_locals = self.body.most_locals.max(slot + 1);
        slot as u32
    }

    /// A chain of `local`s. Neighbours share one table, so a long chain makes no more code.
    #[inline(never)]
    fn bindings(&mut self, mut expr: &'a Expr<'a>, position: Position) {
        let (span, outer_locals, first) = (expr.span, self.body.locals_in_use, self.drafts.len());
        while let Kind::Let(group, body) = &expr.kind {
            match group {
                Group { bindings: [(variable, value)], is_recursive: false }
                    if self.can_speculate(value) =>
                {
                    self.bind_since(first, false, span);
                    self.lazy(value, Some(self.names[variable.0 as usize]));
                    let slot = self.define_local(*variable);
                    self.step(Step::Store(slot));
                }
                _ => {
                    if group.is_recursive {
                        self.bind_since(first, false, span);
                    }
                    group
                        .bindings
                        .iter()
                        .for_each(|(variable, _)| _ = self.define_local(*variable));
                    self.push_bindings(group);
                    if group.is_recursive {
                        self.bind_since(first, true, span);
                    }
                }
            }
            expr = body;
            if self.body.size > LARGEST_BODY {
                break;
            }
        }
        self.bind_since(first, false, span);
        self.value(expr, position);
        self.body.locals_in_use = outer_locals;
    }

    /// Binds the newest locals to the recipes that were pushed since there were `first`.
    fn bind_since(&mut self, first: usize, is_recursive: bool, span: Span) {
        let count = self.drafts.len() - first;
        if count != 0 {
            let (recipes, first_slot) =
                (self.recipes_since(first), self.body.locals_in_use - count);
            let table =
                self.writer.record(|at| recipe::bindings(at, recipes, first_slot, is_recursive));
            self.runtime(Entry::Bind, span, Draft::table(table));
            self.step(Step::Discard);
            self.body.size += 1;
        }
    }

    #[inline(never)]
    fn call(&mut self, call: &'a Call<'a>, span: Span, position: Position) {
        let count = call.arguments.len();
        let is_simple = call.names.is_empty() && count <= MOST_INLINE_ARGUMENTS;
        let is_own = self.body.recursive.is_some_and(|function| {
            matches!(call.function.kind, Kind::Variable(callee) if Some(callee) == function.own_variable)
                && is_simple
                && count == function.parameters.len()
        });
        match (call.tailstrict, position) {
            (true, Position::Tail) if is_own => {
                call.arguments.iter().for_each(|argument| self.value(argument, Position::Inner));
                self.op(Step::Restart(count as u32), span, Draft::none());
            }
            (true, Position::Tail) => self.call_from_table(Entry::TailCall, call, span),
            (true, Position::Inner) => self.call_from_table(Entry::StrictCall, call, span),
            (false, _) if is_own => {
                call.arguments.iter().for_each(|argument| self.lazy(argument, None));
                self.op(Step::Recurse(count as u32), span, Draft::none());
            }
            (false, _)
                if is_simple
                    && call.arguments.iter().any(|argument| self.can_speculate(argument)) =>
            {
                self.value(&call.function, Position::Inner);
                call.arguments.iter().for_each(|argument| self.lazy(argument, None));
                self.op(Step::CallWith(count as u32), span, Draft::count(count));
            }
            (false, _) => self.call_from_table(Entry::Call, call, span),
        }
    }

    fn call_from_table(&mut self, entry: Entry, call: &'a Call<'a>, span: Span) {
        self.value(&call.function, Position::Inner);
        let arguments = self.call_site(call);
        self.runtime(entry, span, arguments);
    }

    /// An argument that the builtin is sure to force needs no thunk.
    #[inline(never)]
    fn builtin_call(&mut self, builtin: usize, arguments: &'a [Option<Expr<'a>>], span: Span) {
        for (index, argument) in arguments.iter().enumerate() {
            match (argument, BUILTINS[builtin].lazy >> index & 1) {
                (None, _) => self.step(Step::Absent),
                (Some(argument), 0) => self.value(argument, Position::Inner),
                (Some(argument), _) => self.lazy(argument, None),
            }
        }
        let entries = [Entry::Builtin1, Entry::Builtin2, Entry::Builtin3, Entry::Builtin4];
        self.runtime(entries[arguments.len() - 1], span, Draft::count(builtin));
    }

    #[inline(never)]
    fn comprehension(&mut self, comprehension: &'a Comprehension<'a>, span: Span) {
        let (outer_locals, outer_heat) = (self.body.locals_in_use, self.heat);
        let Comprehension { clauses, item } = comprehension;
        self.runtime(Entry::Collect, span, Draft::none());
        for clause in &**clauses {
            match clause {
                Clause::If(condition) => {
                    self.value(condition, Position::Inner);
                    self.op(Step::Filter, condition.span, Draft::none());
                }
                Clause::For(variable, source) => {
                    self.step(Step::Duplicate);
                    self.value(source, Position::Inner);
                    let words = if matches!(item, Item::Element(_)) { 1 } else { 2 };
                    self.runtime(
                        Entry::Iterate,
                        source.span,
                        Draft::count(if clauses.len() == 1 { words } else { 0 }),
                    );
                    let slot = self.define_local(*variable);
                    self.step(Step::For(slot));
                    self.heat = self.with_heat(Heat::Repeated, |this| this.heat);
                }
            }
        }
        self.step(Step::Duplicate);
        let (finish, recipe) = self.collect(item);
        self.step(Step::Discard);
        let loops = clauses.iter().filter(|clause| matches!(clause, Clause::For(..)));
        loops.for_each(|_| self.step(Step::EndFor));
        self.runtime(finish, span, recipe);
        (self.body.locals_in_use, self.heat) = (outer_locals, outer_heat);
    }

    /// Adds one item to the collector. Returns the step that ends the comprehension.
    fn collect(&mut self, item: &'a Item<'a>) -> (Entry, Draft) {
        let object = match item {
            Item::Field(object) => object,
            Item::Element(element) => {
                if self.can_speculate(element) {
                    self.lazy(element, None);
                    self.runtime(Entry::CollectValue, element.span, Draft::none());
                } else {
                    let recipe = self.delay(element, None);
                    self.runtime(Entry::CollectElement, element.span, recipe);
                }
                return (Entry::FinishArray, Draft::none());
            }
        };
        let field = &object.fields[0];
        self.value(&field.name, Position::Inner);
        // A value that is the same for every final object needs no code in the layer.
        let is_fixed = match field.value.kind {
            Kind::Variable(variable) => variable != object.this,
            ref other => other.is_constant(),
        };
        let fixed = (self.optimise && is_fixed && !field.plus)
            .then(|| self.literal(&field.value))
            .flatten();
        let recipe = fixed.unwrap_or_else(|| self.object(object, None));
        self.runtime(Entry::CollectField, field.name.span, recipe);
        (Entry::FinishObject, if fixed.is_some() { Draft::none() } else { recipe })
    }
}
