//! The macros that bind variables. The parser expands the oldest of them into folds, which are taken apart again here.

use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, IdedExpr, LiteralValue, operators};

use super::{Checked, Checker, Place};
use crate::tree::{Loop, LoopKind, Node, Slot};
use crate::types::{Generic, Type};

/// A loop as it was written.
struct Written<'c> {
    /// Empty if the parser has forgotten which of several names it had.
    name: &'c str,
    kind: LoopKind,
    range: &'c IdedExpr,
    first_variable: &'c str,
    second_variable: Option<&'c str>,
    filter: Option<&'c IdedExpr>,
    body: &'c IdedExpr,
}

fn arguments(expression: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    if let Expr::Call(call) = &expression.expr { Some((&call.func_name, &call.args)) } else { None }
}

fn identifier(expression: &IdedExpr) -> Option<&str> {
    if let Expr::Ident(name) = &expression.expr { Some(name) } else { None }
}

fn unfold(fold: &ComprehensionExpr) -> Option<Written<'_>> {
    let (filter, step) = match arguments(&fold.loop_step)? {
        (operators::CONDITIONAL, [condition, step, _]) => (Some(condition), arguments(step)?),
        step => (None, step),
    };
    let (name, kind, filter, body) = match (&fold.accu_init.expr, step) {
        (_, (operators::LOGICAL_AND, [_, body])) => ("all", LoopKind::All, None, body),
        (_, (operators::LOGICAL_OR, [_, body])) => ("exists", LoopKind::Exists, None, body),
        (Expr::Literal(LiteralValue::Int(_)), _) => ("", LoopKind::ExistsOne, None, filter?),
        (_, (_, [_, IdedExpr { expr: Expr::List(added), .. }])) => {
            ("", LoopKind::List, filter, added.elements.first()?)
        }
        _ => return None,
    };
    Some(Written {
        name,
        kind,
        range: &fold.iter_range,
        first_variable: &fold.iter_var,
        second_variable: None,
        filter,
        body,
    })
}

impl<'c> Checker<'c> {
    #[inline(never)]
    pub(super) fn comprehension(&mut self, fold: &'c ComprehensionExpr) -> Checked {
        match unfold(fold) {
            Some(written) => self.repeat(&written),
            None => Err(self.unsupported(&Expr::Unspecified)),
        }
    }

    /// `None` if the call is not one of the macros that the parser leaves alone.
    #[inline(never)]
    pub(super) fn member_macro(&mut self, call: &'c CallExpr) -> Option<Checked> {
        let (name, range) = (call.func_name.as_str(), call.target.as_deref()?);
        let (kind, variables) = match (name, call.args.len()) {
            ("all", 3) => (Some(LoopKind::All), 2),
            ("exists", 3) => (Some(LoopKind::Exists), 2),
            ("exists_one" | "existsOne", 3) => (Some(LoopKind::ExistsOne), 2),
            ("transformList", 3 | 4) => (Some(LoopKind::List), 2),
            ("transformMap", 3 | 4) => (Some(LoopKind::MapValues), 2),
            ("transformMapEntry", 3 | 4) => (Some(LoopKind::MapEntries), 2),
            ("sortBy", 2) => (Some(LoopKind::SortBy), 1),
            ("optMap" | "optFlatMap", 2) => (None, 1),
            _ => return None,
        };
        let (variables, rest) = call.args.split_at(variables);
        let (body, filter) = rest.split_last()?;
        let (first, second) = (identifier(&variables[0]), variables.get(1).map(identifier));
        let Some(first_variable) = first.filter(|_| second != Some(None) && second != Some(first))
        else {
            let place = self.pass(name);
            return Some(Err(self.error(
                place,
                format_args!("the variables of `{name}` must be plain and distinct names"),
            )));
        };
        let (second_variable, filter) = (second.flatten(), filter.first());
        Some(match kind {
            Some(kind) => self.repeat(&Written {
                name,
                kind,
                range,
                first_variable,
                second_variable,
                filter,
                body,
            }),
            None => self.map_optional(name, range, first_variable, body),
        })
    }

    fn bind(&mut self, name: &'c str, of_type: Type) -> Slot {
        let slot = self.new_slot();
        self.locals.push((name, slot, of_type));
        slot
    }

    #[inline(never)]
    fn repeat(&mut self, written: &Written<'c>) -> Checked {
        let (range, range_type) = self.check(written.range)?;
        let place = self.pass(if written.name.is_empty() { "(" } else { written.name });
        let outer_locals = self.locals.len();
        let slot = self.bind_variables(written, &range_type, place)?;
        let filter = written.filter.map(|filter| self.condition(filter, place)).transpose()?;
        let (body, body_type) = match (identifier(written.body), &filter) {
            // The body of `filter` is not in the source, so it must leave no word.
            (Some(name), Some(_)) if name == written.first_variable => {
                self.name(name).inspect(|_| _ = self.words.pop())?
            }
            _ => self.check(written.body)?,
        };
        let key_type =
            self.locals.drain(outer_locals..).next().map_or(Type::Dyn, |(.., of_type)| of_type);
        let of_type = self.loop_type(written.kind, range_type, key_type, body_type, place)?;
        let has_two_variables = written.second_variable.is_some();
        Ok((
            Node::Loop(Box::new(Loop {
                kind: written.kind,
                range,
                slot,
                has_two_variables,
                filter,
                body,
            })),
            of_type,
        ))
    }

    #[inline(never)]
    fn bind_variables(
        &mut self,
        written: &Written<'c>,
        range: &Type,
        place: Place,
    ) -> Checked<Slot> {
        let (first, second) = match range {
            Type::Generic(Generic::List, item) if written.second_variable.is_some() => {
                (Type::Int, item[0].clone())
            }
            Type::Generic(Generic::List, item) => (item[0].clone(), Type::Dyn),
            Type::Generic(Generic::Map, entry) => (entry[0].clone(), entry[1].clone()),
            Type::Dyn | Type::Unsolved(_) if self.solver.unify(&Type::Dyn, range) => {
                (Type::Dyn, Type::Dyn)
            }
            _ => {
                return Err(self.error(
                    place,
                    format_args!("a macro needs a list or a map, but is given {range}"),
                ));
            }
        };
        let slot = self.bind(written.first_variable, first);
        if let Some(name) = written.second_variable {
            self.bind(name, second);
        }
        Ok(slot)
    }

    #[inline(never)]
    fn loop_type(
        &mut self,
        kind: LoopKind,
        range: Type,
        key: Type,
        body: Type,
        place: Place,
    ) -> Checked<Type> {
        Ok(match kind {
            LoopKind::All | LoopKind::Exists | LoopKind::ExistsOne => {
                self.require_bool(&body, place).and(Ok(Type::Bool))?
            }
            LoopKind::List => Type::list(body),
            LoopKind::MapValues => Type::map(key, body),
            LoopKind::MapEntries => {
                self.resolve("(map(K, V)) -> map(K, V)", false, &[body], place)?.result
            }
            LoopKind::SortBy => {
                self.resolve("list(T).(Ordered) -> list(T)", true, &[range, body], place)?.result
            }
        })
    }

    #[inline(never)]
    fn map_optional(
        &mut self,
        name: &'c str,
        source: &'c IdedExpr,
        variable: &'c str,
        body: &'c IdedExpr,
    ) -> Checked {
        let (source, source_type) = self.check(source)?;
        let place = self.pass(name);
        let inside = self.resolve("optional(T).() -> T", true, &[source_type], place)?.result;
        let slot = self.bind(variable, inside);
        let (body, body_type) = self.check(body)?;
        self.locals.pop();
        let wraps = name == "optMap";
        let of_type = match body_type {
            _ if wraps => Type::optional(body_type),
            Type::Dyn => Type::Dyn,
            _ => self.resolve("(optional(T)) -> optional(T)", false, &[body_type], place)?.result,
        };
        Ok((Node::MapOptional { slot, wraps, sides: Box::new([source, body]) }, of_type))
    }
}
