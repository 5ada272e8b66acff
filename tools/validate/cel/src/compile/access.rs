//! Names, fields and indexes. A row of them becomes one node.

use cel::common::ast::{Expr, IdedExpr, SelectExpr};

use super::overloads::named_type;
use super::{Checked, Checker, Place};
use crate::tree::{Access, Base, Constant, Key, Literal, Node, Selector};
use crate::types::{Generic, Type};

const INDEX: &str = "(list(T), int) -> T; (map(K, V), K) -> V; \
    (optional(list(T)), int) -> optional(T); (optional(map(K, V)), K) -> optional(V)";
const OPTIONAL_INDEX: &str = "(list(T), int) -> optional(T); (optional(list(T)), int) -> optional(T); \
    (map(K, V), K) -> optional(V); (optional(map(K, V)), K) -> optional(V)";
const MOST_NAME_PARTS: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Selection {
    Plain,
    Optional,
    Test,
}

/// The text of an expression such as `a.b.c`, if it is short enough to be the name of a type or a function.
pub fn dotted_name(mut expression: &IdedExpr) -> Option<String> {
    let mut name = String::new();
    for _ in 0..MOST_NAME_PARTS {
        match &expression.expr {
            Expr::Ident(first) => return Some(first.trim_start_matches('.').to_owned() + &name),
            Expr::Select(select) if !select.test => {
                (name, expression) = (format!(".{}{name}", select.field), &select.operand)
            }
            _ => break,
        }
    }
    None
}

/// The server does not charge for starting an access that is an index or a branch of a conditional.
pub fn as_part(mut node: Node) -> Node {
    if let Node::Access(access) = &mut node {
        access.cost = 0;
    }
    node
}

fn extend(operand: Node, selector: Selector, is_test: bool) -> Node {
    let mut access = match operand {
        Node::Access(access) if !access.is_test => access,
        _ => {
            let cost = u64::from(!matches!(operand, Node::Conditional(_)));
            Box::new(Access { base: Base::Computed(operand), selectors: Vec::new(), is_test, cost })
        }
    };
    access.selectors.push(selector);
    if is_test {
        (access.is_test, access.cost) = (true, 0);
    }
    Node::Access(access)
}

fn type_constant(name: &str) -> Option<(Node, Type)> {
    named_type(name)
        .map(|named| (Node::Constant(Constant::Type(name.into())), Type::of_type(named)))
}

impl<'c> Checker<'c> {
    #[inline(never)]
    pub(super) fn name(&mut self, written: &'c str) -> Checked {
        let name = written.trim_start_matches('.');
        let place = self.pass(name);
        let (base, of_type) = if let Some((_, slot, of_type)) = self.local(name) {
            (Base::Local(*slot), of_type.clone())
        } else if let Some(position) = self.declarations.input(name) {
            let (name, of_type) = &self.declarations.inputs[position];
            self.note_inputs(std::slice::from_ref(name));
            (Base::Input(position), of_type.clone())
        } else if name == "authorizer" && self.declarations.has_authorizer {
            (Base::Unknown("authorizer"), Type::Opaque("Authorizer"))
        } else if self.is_variables(name) {
            return self.variables(|_| true);
        } else {
            return type_constant(name)
                .ok_or_else(|| self.error(place, format_args!("`{name}` is not defined")));
        };
        match base {
            Base::Local(slot) => self.reads.lowest_slot = self.reads.lowest_slot.min(slot),
            _ => self.reads.all += 1,
        }
        Ok((Node::access(base, 1), of_type))
    }

    fn local(&self, name: &str) -> Option<&(&'c str, usize, Type)> {
        self.locals.iter().rfind(|(local, ..)| *local == name)
    }

    fn note_inputs(&mut self, names: &[std::sync::Arc<str>]) {
        for name in names {
            if !self.inputs.contains(name) {
                self.inputs.push(name.clone());
            }
        }
    }

    fn is_variables(&self, name: &str) -> bool {
        name == "variables" && !self.declarations.variables.is_empty() && self.local(name).is_none()
    }

    fn variable(&mut self, position: usize, cost: u64) -> Checked {
        let variable = &self.declarations.variables[position];
        self.reach(variable.program.depth)?;
        self.reads.all += 1;
        self.note_inputs(&variable.program.inputs);
        Ok((Node::access(Base::Variable(position), cost), variable.of_type.clone()))
    }

    /// `variables` as an object, with the fields that are wanted.
    fn variables(&mut self, is_wanted: impl Fn(&str) -> bool) -> Checked {
        let (mut elements, mut fields) = (Vec::new(), Vec::new());
        for (position, variable) in self.declarations.variables.iter().enumerate() {
            if is_wanted(&variable.name) {
                let (node, of_type) = self.variable(position, 0)?;
                elements.push((
                    (Node::Constant(Constant::String((*variable.name).into())), node),
                    false,
                ));
                fields.push((variable.name.to_string(), of_type));
            }
        }
        let map = Node::Map(Box::new(Literal { elements, is_constant: true }));
        Ok((Node::access(Base::Computed(map), 1), Type::object("variables", fields)))
    }

    pub(super) fn select(&mut self, whole: &'c IdedExpr, select: &'c SelectExpr) -> Checked {
        match self.dotted(whole) {
            Some(named) => Ok(named),
            None => self.field(
                &select.operand,
                &select.field,
                if select.test { Selection::Test } else { Selection::Plain },
            ),
        }
    }

    /// What has a dot in its own name.
    #[inline(never)]
    fn dotted(&self, expression: &IdedExpr) -> Option<(Node, Type)> {
        match dotted_name(expression)?.as_str() {
            "authorizer.requestResource" if self.declarations.has_authorizer => {
                Some((Node::access(Base::Unknown("authorizer"), 1), Type::Opaque("ResourceCheck")))
            }
            name => type_constant(name),
        }
    }

    pub(super) fn field(
        &mut self,
        operand: &'c IdedExpr,
        name: &'c str,
        selection: Selection,
    ) -> Checked {
        let operand = match &operand.expr {
            Expr::Ident(operand) if self.is_variables(operand) => {
                return self.field_of_variables(name, selection);
            }
            _ => self.check(operand)?,
        };
        self.field_of(operand, name, selection)
    }

    #[inline(never)]
    fn field_of_variables(&mut self, name: &'c str, selection: Selection) -> Checked {
        self.pass("variables");
        match self.declarations.variables.iter().rposition(|variable| *variable.name == *name) {
            Some(position) if selection == Selection::Plain => {
                self.pass(name);
                self.variable(position, 1)
            }
            _ => self
                .variables(|variable| variable == name)
                .and_then(|object| self.field_of(object, name, selection)),
        }
    }

    #[inline(never)]
    fn field_of(
        &mut self,
        (operand, operand_type): (Node, Type),
        name: &'c str,
        selection: Selection,
    ) -> Checked {
        let place = self.pass(name);
        let inside = operand_type.parameters(Generic::Optional).map(|parameters| &parameters[0]);
        let field_type = self.field_type(inside.unwrap_or(&operand_type), name, place)?;
        let of_type = match selection {
            Selection::Test => Type::Bool,
            Selection::Plain if inside.is_none() => field_type,
            _ => Type::optional(field_type),
        };
        let selector =
            Selector { key: self.key(name.into()), is_optional: selection == Selection::Optional };
        Ok((extend(operand, selector, selection == Selection::Test), of_type))
    }

    fn field_type(&mut self, container: &Type, name: &str, place: Place) -> Checked<Type> {
        let found = match container {
            Type::Generic(Generic::Map, parameters) => Some(parameters[1].clone()),
            Type::Object(object) => object.fields.get(name).cloned(),
            Type::Dyn | Type::Unsolved(_) => {
                self.solver.unify(&Type::Dyn, container).then_some(Type::Dyn)
            }
            _ => None,
        };
        found.ok_or_else(|| self.error(place, format_args!("{container} has no field `{name}`")))
    }

    /// Only computed keys are compared with the unknown fields.
    fn key(&self, name: Box<str>) -> Key {
        let may_be_unknown =
            self.declarations.unknown_fields.iter().any(|(_, field)| **field == *name);
        if may_be_unknown {
            Key::Computed(Node::Constant(Constant::String(name)))
        } else {
            Key::Field(name)
        }
    }

    pub(super) fn index(
        &mut self,
        operands: [Node; 2],
        types: &[Type],
        is_optional: bool,
        place: Place,
    ) -> Checked {
        let of_type = self
            .resolve(if is_optional { OPTIONAL_INDEX } else { INDEX }, false, types, place)?
            .result;
        let [container, index] = operands;
        let key = match index {
            Node::Constant(Constant::String(name)) => self.key(name),
            Node::Constant(
                Constant::Bool(_) | Constant::Int(_) | Constant::Uint(_) | Constant::Double(_),
            ) => Key::Computed(index),
            _ if index.is_constant() => {
                return Err(self.error(place, format_args!("{} cannot be an index", types[1])));
            }
            _ => Key::Computed(as_part(index)),
        };
        Ok((extend(container, Selector { key, is_optional }, false), of_type))
    }
}
