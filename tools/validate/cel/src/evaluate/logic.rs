//! The nodes whose value is true or false.

use super::Evaluation;
use crate::library::cost;
use crate::runtime::{Cause, Fault, Outcome};
use crate::tree::{Among, Constant, Node, string_rank};
use crate::value::{Value, is_same_name};

/// More constants than this are bisected.
const SEARCHED_IN_ORDER: usize = 16;

/// The failure of `||`, `&&`, `all` or `exists`, if no later term decides the result.
#[derive(Default)]
pub(super) struct Pending<'a>(Option<Fault<'a>>);

impl<'a> Pending<'a> {
    /// An unknown wins over an error, since its true value might have decided the result.
    #[cold]
    pub fn note(&mut self, fault: Fault<'a>) -> Outcome<'a, ()> {
        match (self.0, fault) {
            (_, Cause::TooCostly) => return Err(fault),
            (Some(Cause::Unknown(_)), _) => {}
            (None, _) | (_, Cause::Unknown(_)) => self.0 = Some(fault),
            _ => {}
        }
        Ok(())
    }

    pub fn or(self, verdict: bool) -> Outcome<'a, bool> {
        self.0.map_or(Ok(verdict), Err)
    }
}

impl<'a> Evaluation<'a> {
    pub(super) fn test(&mut self, node: &'a Node) -> Outcome<'a, bool> {
        match node {
            Node::Steady(test) => self.steady(test),
            Node::Not(operand) => {
                self.cx.cost += 1;
                Ok(!self.test(operand)?)
            }
            Node::Logic { decisive, terms } => {
                // Terms that are constants cost nothing, however many there are.
                self.cx.exert(terms.len() as u64 / 4)?;
                let mut pending = Pending::default();
                for term in terms {
                    match self.test(term) {
                        Ok(verdict) if verdict == *decisive => return Ok(verdict),
                        Ok(_) => {}
                        Err(fault) => pending.note(fault)?,
                    }
                }
                pending.or(!decisive)
            }
            Node::Equal { is_negated, sides } => self.equal(sides, *is_negated),
            Node::Among(among) => self.among(among),
            _ => match self.value(node)? {
                Value::Bool(verdict) => Ok(verdict),
                other => Err(self.mismatch("a bool", other)),
            },
        }
    }

    fn equal(&mut self, [left, right]: &'a [Node; 2], is_negated: bool) -> Outcome<'a, bool> {
        let (left, right) = (self.value(left)?, self.value(right)?);
        self.cx.cost += cost::comparison(&[left, right]);
        match (left, right) {
            (Value::String(left), Value::String(right)) => {
                Ok(self.cx.equal_strings(left, right)? != is_negated)
            }
            // Kubernetes' own types refuse to be equal to any other, though they agree to be unequal.
            (
                Value::Quantity(_)
                | Value::Url(_)
                | Value::Ip(_)
                | Value::Cidr(_)
                | Value::Version(_),
                _,
            ) if !is_negated
                && !matches!(right, Value::Null)
                && left.type_name() != right.type_name() =>
            {
                Err(self.wrong_types("_==_", &[left, right]))
            }
            _ => Ok(self.cx.equal(left, right)? != is_negated),
        }
    }

    #[inline(never)]
    fn among(&mut self, Among { item, strings, others }: &'a Among) -> Outcome<'a, bool> {
        let item = self.value(item)?;
        if let Value::String(text) = item {
            if strings.len() <= SEARCHED_IN_ORDER {
                return Ok(strings.iter().any(|known| is_same_name(known, text)));
            }
            return Ok(strings
                .binary_search_by_key(&string_rank(text), |known| string_rank(known))
                .is_ok());
        }
        Ok(self.cx.position(others.iter().map(Constant::value), item)?.is_some())
    }
}
