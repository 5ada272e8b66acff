//! The value of each kind of node.

use super::Evaluation;
use crate::library::{MOST_ARGUMENTS, display_name};
use crate::runtime::{Cause, Fault, Outcome};
use crate::tree::{Call, Literal, Node, Slot};
use crate::value::Value;

pub(super) const LIST_COST: u64 = 10;
const MAP_COST: u64 = 30;

impl<'a> Evaluation<'a> {
    /// Most operands are constants and names, which are worth a branch in the caller.
    #[inline(always)]
    pub(super) fn value(&mut self, node: &'a Node) -> Outcome<'a> {
        match node {
            Node::Constant(constant) => Ok(constant.value()),
            Node::Access(access) => self.access(access),
            _ => self.compound(node),
        }
    }

    fn compound(&mut self, node: &'a Node) -> Outcome<'a> {
        match node {
            Node::Constant(constant) => Ok(constant.value()),
            Node::Access(access) => self.access(access),
            Node::Steady(_)
            | Node::Not(_)
            | Node::Logic { .. }
            | Node::Equal { .. }
            | Node::Among(_) => self.test(node).map(Value::Bool),
            Node::List(list) => self.list(list),
            Node::Map(map) => self.map(map),
            Node::Once(slot, literal) => {
                if let Value::Null = self.slots[*slot] {
                    self.slots[*slot] = self.compound(literal)?;
                }
                Ok(self.slots[*slot])
            }
            Node::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let branch = if self.test(condition)? { then } else { otherwise };
                self.compound(branch)
            }
            Node::Fallback { unwraps, sides } => match self.optional(&sides[0])? {
                Some(value) => Ok(if *unwraps { *value } else { Value::Optional(Some(value)) }),
                None => self.compound(&sides[1]),
            },
            Node::MapOptional { slot, wraps, sides } => self.map_optional(*slot, *wraps, sides),
            Node::Call(call) => self.call(call),
            Node::Loop(repeated) => self.repeat(repeated),
        }
    }

    #[cold]
    pub(super) fn mismatch(&mut self, expected: &str, found: Value) -> Fault<'a> {
        self.cx.error(format_args!(
            "expected {expected}, but found a value of type {}",
            found.type_name()
        ))
    }

    fn optional(&mut self, node: &'a Node) -> Outcome<'a, Option<&'a Value<'a>>> {
        match self.value(node)? {
            Value::Optional(value) => Ok(value),
            other => Err(self.mismatch("an optional", other)),
        }
    }

    #[inline(never)]
    fn map_optional(
        &mut self,
        slot: Slot,
        wraps: bool,
        [source, body]: &'a [Node; 2],
    ) -> Outcome<'a> {
        let cost_before = self.cx.cost;
        let Some(value) = self.optional(source)? else {
            self.cx.cost += 2;
            return Ok(Value::Optional(None));
        };
        // The server evaluates the optional twice.
        self.cx.charge(self.cx.cost - cost_before + 2 + u64::from(wraps))?;
        self.slots[slot] = *value;
        let result = self.value(body)?;
        Ok(if wraps { self.cx.optional(Some(result)) } else { result })
    }

    fn element(&mut self, node: &'a Node, is_optional: bool) -> Outcome<'a, Option<Value<'a>>> {
        Ok(if is_optional { self.optional(node)?.copied() } else { Some(self.value(node)?) })
    }

    #[inline(never)]
    fn list(&mut self, list: &'a Literal<Node>) -> Outcome<'a> {
        self.cx.cost += if list.is_constant { 0 } else { LIST_COST };
        let mut items = self.cx.vector(list.elements.len())?;
        for (node, is_optional) in &list.elements {
            if let Some(item) = self.element(node, *is_optional)? {
                items.push(item);
            }
        }
        Ok(self.cx.list(items.into_bump_slice()))
    }

    #[inline(never)]
    fn map(&mut self, map: &'a Literal<(Node, Node)>) -> Outcome<'a> {
        self.cx.cost += if map.is_constant { 0 } else { MAP_COST };
        let mut entries = self.cx.vector(map.elements.len())?;
        for ((key, value), is_optional) in &map.elements {
            let key = self.value(key)?;
            entries.extend(self.element(value, *is_optional)?.map(|value| (key, value)));
        }
        self.cx.map(entries).map(Value::Map)
    }

    #[inline(never)]
    fn call(&mut self, call: &'a Call) -> Outcome<'a> {
        let mut arguments = [Value::Null; MOST_ARGUMENTS];
        for (argument, node) in arguments.iter_mut().zip(&call.arguments) {
            *argument = self.value(node)?;
        }
        let arguments = &arguments[..call.arguments.len()];
        match call.function.call(&mut self.cx, arguments, call.pattern.as_ref()) {
            Err(Cause::WrongTypes) => Err(self.wrong_types(&call.name, arguments)),
            outcome => outcome,
        }
    }

    #[cold]
    pub(super) fn wrong_types(&mut self, function: &str, arguments: &[Value]) -> Fault<'a> {
        let types: Vec<_> = arguments.iter().map(Value::type_name).collect();
        self.cx.error(format_args!(
            "`{}` cannot be applied to ({})",
            display_name(function),
            types.join(", ")
        ))
    }
}
