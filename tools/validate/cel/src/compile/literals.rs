//! Constants, lists and maps that are written out.

use cel::common::ast::{EntryExpr, Expr, IdedExpr, ListExpr, LiteralValue, MapExpr};

use super::inference::more_general;
use super::{Checked, Checker, Place};
use crate::library::interpolation::clauses;
use crate::tree::{Constant, Literal, Node};
use crate::types::{Generic, Type};

pub fn constant(literal: &LiteralValue) -> (Node, Type) {
    let (constant, of_type) = match literal {
        LiteralValue::Null => (Constant::Null, Type::Null),
        LiteralValue::Boolean(truth) => (Constant::Bool(**truth), Type::Bool),
        LiteralValue::Int(number) => (Constant::Int(**number), Type::Int),
        LiteralValue::UInt(number) => (Constant::Uint(**number), Type::Uint),
        LiteralValue::Double(number) => (Constant::Double(**number), Type::Double),
        LiteralValue::String(text) => (Constant::String(text.inner().into()), Type::String),
        LiteralValue::Bytes(bytes) => (Constant::Bytes(bytes.inner().into()), Type::Bytes),
    };
    (Node::Constant(constant), of_type)
}

pub fn string_literal(expression: &IdedExpr) -> Option<&str> {
    if let Expr::Literal(LiteralValue::String(text)) = &expression.expr {
        Some(text.inner())
    } else {
        None
    }
}

impl<'c> Checker<'c> {
    /// Also gives the type of each item.
    #[inline(never)]
    pub(super) fn list(&mut self, list: &'c ListExpr) -> Checked<(Node, Type, Vec<Type>)> {
        let place = self.pass("[");
        let (mut elements, mut types) = (Vec::new(), Vec::new());
        for (position, element) in list.elements.iter().enumerate() {
            let is_optional = list.optional_indices.binary_search(&position).is_ok();
            elements.push((self.element(element, is_optional, &mut types, place)?, is_optional));
        }
        let is_constant = elements.iter().all(|(node, _)| node.is_constant());
        let node = self.hoisted(Node::List(Box::new(Literal { elements, is_constant })));
        Ok((node, Type::list(self.join(types.clone(), place)), types))
    }

    #[inline(never)]
    pub(super) fn map(&mut self, map: &'c MapExpr) -> Checked {
        let place = self.pass("{");
        let (mut elements, mut keys, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for entry in &map.entries {
            if let EntryExpr::MapEntry(entry) = &entry.expr {
                let key = self.element(&entry.key, false, &mut keys, place)?;
                elements.push((
                    (key, self.element(&entry.value, entry.optional, &mut values, place)?),
                    entry.optional,
                ));
            }
        }
        let is_constant =
            elements.iter().all(|((key, value), _)| key.is_constant() && value.is_constant());
        let node = self.hoisted(Node::Map(Box::new(Literal { elements, is_constant })));
        Ok((node, Type::map(self.join(keys, place), self.join(values, place))))
    }

    fn element(
        &mut self,
        element: &'c IdedExpr,
        is_optional: bool,
        types: &mut Vec<Type>,
        place: Place,
    ) -> Checked<Node> {
        let (node, of_type) = self.check(element)?;
        types.push(match of_type.parameters(Generic::Optional) {
            _ if !is_optional || (of_type == Type::Dyn && self.is_in_format) => of_type,
            Some(inside) => inside[0].clone(),
            None => {
                return Err(self.error(
                    place,
                    format_args!("`?` in a literal needs an optional, but is given {of_type}"),
                ));
            }
        });
        Ok(node)
    }

    fn hoisted(&mut self, literal: Node) -> Node {
        if literal.is_constant() && !self.locals.is_empty() {
            Node::Once(self.new_slot(), Box::new(literal))
        } else {
            literal
        }
    }

    #[inline(never)]
    fn join(&mut self, types: Vec<Type>, place: Place) -> Type {
        let Some((first, rest)) = types.split_first() else { return self.solver.fresh() };
        let joined = rest.iter().fold(first.clone(), |joined, next| {
            match self.solver.unify(&joined, next) {
                true => more_general(&joined, next).clone(),
                false => Type::Dyn,
            }
        });
        if !self.is_in_format && !rest.is_empty() {
            self.uniform.push((place, types));
        }
        joined
    }

    pub(super) fn require_uniform_literals(&mut self) -> Checked<()> {
        for (place, types) in std::mem::take(&mut self.uniform) {
            let first = self.solver.settle(&types[0]);
            if let Some(other) = types
                .iter()
                .map(|of_type| self.solver.settle(of_type))
                .find(|other| *other != first)
            {
                let advice = "put `dyn(...)` around each of them to mix types";
                return Err(self.error(
                    place,
                    format_args!("a literal holds both {first} and {other}; {advice}"),
                ));
            }
        }
        Ok(())
    }

    /// The argument of `format`, where both it and the template are written out.
    #[inline(never)]
    pub(super) fn format_arguments(
        &mut self,
        template: &str,
        list: &'c ListExpr,
        place: Place,
    ) -> Checked {
        let (node, of_type, types) = self.list(list)?;
        let clauses =
            clauses(template).map_err(|reason| self.error(place, format_args!("{reason}")))?;
        if clauses.len() != types.len() {
            let (clauses, values) = (clauses.len(), types.len());
            return Err(self
                .error(place, format_args!("`format` has {clauses} clauses for {values} values")));
        }
        match clauses.iter().zip(&types).find(|(clause, of_type)| !clause.accepts(of_type)) {
            Some((clause, of_type)) => {
                Err(self.error(place, format_args!("%{} cannot format {of_type}", clause.verb)))
            }
            None => Ok((node, of_type)),
        }
    }
}
