//! Passes over the IR. None may change a value, an error or the output of `std.trace`.
//!
//! Each pass has a file, and rewrites one node in place when the node's children are finished. They
//! share one walk. That costs less than a walk each, and every pass sees what the others made of the
//! children, so `local s = std, size = s.length; size(x)` needs no second round.

mod builtins;
mod conditions;
mod constants;
mod copies;
mod fixed_names;
mod recursion;
mod sharing;
#[cfg(test)]
mod tests;
mod type_tests;
mod unused;

use bumpalo::Bump;

use crate::ir::{Clause, Comprehension, Expr, File, Function, Group, Item, Kind, Object, VarId};
use crate::options::Options;
use copies::Copies;
use sharing::Sharing;

pub fn optimise<'a>(file: &mut File<'a>, arena: &'a Bump, options: Options) {
    let count = file.variables.len();
    let mut optimiser = Optimiser {
        arena,
        std_is_ours: !options.custom_std,
        copies: Copies::new(count),
        sharing: Sharing::new(count, arena),
        uses: vec![0; count],
    };
    optimiser.expr(&mut file.body);
}

struct Optimiser<'a> {
    arena: &'a Bump,
    std_is_ours: bool,
    copies: Copies<'a>,
    sharing: Sharing<'a>,
    /// How often the walk has met each variable so far. A pass that drops code may leave this too high.
    uses: Vec<u32>,
}

impl<'a> Optimiser<'a> {
    /// Half of all nodes are leaves, which are not worth a call of the large function.
    #[inline(always)]
    fn expr(&mut self, expr: &mut Expr<'a>) {
        if !expr.kind.is_constant() {
            self.rewrite(expr);
        }
    }

    fn rewrite(&mut self, expr: &mut Expr<'a>) {
        match &mut expr.kind {
            Kind::Null | Kind::Boolean(_) | Kind::Number(_) | Kind::String(_) => {}
            Kind::Builtin(_) | Kind::Import(..) => {}
            Kind::BuiltinCall(..) | Kind::Shared(_) => unreachable!("only the passes make these"),
            Kind::Variable(_) => {
                self.copies.propagate(expr);
                if let Kind::Variable(VarId(used)) = expr.kind {
                    self.uses[used as usize] += 1;
                }
            }
            Kind::Array(elements) => self.each(elements),
            Kind::Object(object) => {
                self.object(object);
                fixed_names::fix_fields(object);
            }
            Kind::Function(function) => self.function(function),
            Kind::Let(group, body) => {
                self.group(group);
                self.expr(body);
                unused::drop_bindings(group, &self.uses);
                unused::drop_empty_let(expr);
            }
            Kind::If(parts) => {
                self.each(*parts);
                conditions::choose_branch(expr);
            }
            Kind::Primitive(_, operands) => {
                self.each(operands);
                constants::fold(expr, self.arena);
                fixed_names::fix_index(expr);
                type_tests::use_builtin(expr, self.arena);
                self.bind_builtin(expr);
            }
            Kind::Field(target, _) => {
                self.expr(target);
                self.bind_builtin(expr);
            }
            Kind::Call(call) => {
                let inner_from = self.sharing.next_rank();
                self.expr(&mut call.function);
                self.each(call.arguments);
                builtins::place_arguments(expr, self.arena);
                self.sharing.share(expr, inner_from);
            }
            Kind::Comprehension(comprehension) => self.comprehension(comprehension),
        }
    }

    #[inline]
    fn bind_builtin(&self, expr: &mut Expr) {
        if self.std_is_ours {
            builtins::bind(expr);
        }
    }

    #[inline]
    fn each(&mut self, exprs: &mut [Expr<'a>]) {
        for expr in exprs {
            self.expr(expr);
        }
    }

    fn group(&mut self, group: &mut Group<'a>) {
        group.bindings.iter().for_each(|(variable, _)| self.sharing.declare(*variable));
        for (variable, value) in &mut *group.bindings {
            let (uses_before, inner_from) =
                (self.uses[variable.0 as usize], self.sharing.next_rank());
            self.expr(value);
            self.sharing.note_local(*variable, value, inner_from);
            let uses = self.uses[variable.0 as usize];
            if uses == 0 {
                self.copies.offer(*variable, value);
            } else if uses != uses_before {
                recursion::mark(*variable, value);
            }
        }
    }

    fn function(&mut self, function: &mut Function<'a>) {
        let outer = self.sharing.start_repeating();
        function.parameters.iter().for_each(|(variable, _)| self.sharing.declare(*variable));
        for (_, default) in &mut *function.parameters {
            if let Some(default) = default {
                self.expr(default);
            }
        }
        self.expr(&mut function.body);
        self.sharing.restore(outer);
    }

    fn object(&mut self, object: &mut Object<'a>) {
        self.sharing.declare(object.this);
        self.sharing.declare(object.position);
        self.group(&mut object.locals);
        for field in &mut *object.fields {
            self.expr(&mut field.name);
            self.expr(&mut field.value);
        }
        self.each(object.asserts);
        unused::drop_bindings(&mut object.locals, &self.uses);
    }

    fn comprehension(&mut self, comprehension: &mut Comprehension<'a>) {
        let mut outer = None;
        for clause in &mut *comprehension.clauses {
            match clause {
                Clause::If(condition) => self.expr(condition),
                Clause::For(variable, source) => {
                    self.expr(source);
                    outer = outer.or(Some(self.sharing.start_repeating()));
                    self.sharing.declare(*variable);
                }
            }
        }
        match &mut comprehension.item {
            Item::Element(element) => self.expr(element),
            Item::Field(object) => self.object(object),
        }
        self.sharing.restore(outer.expect("a comprehension starts with `for`"));
    }
}
