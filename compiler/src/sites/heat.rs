//! Guesses about where inline code pays. A wrong guess costs time and nothing else.
//!
//! An inline check and its slow path take Cranelift several times longer than a call of the runtime,
//! and most configuration runs once. So only arithmetic in code that repeats is inlined.

use jitsonnet_runtime::abi::Entry;

use crate::ir::{Expr, Kind, VarId};

/// How far below a node the guesses look, which keeps long chains linear.
const SIGHT: u32 = 4;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Heat {
    Once,
    /// In a function or a comprehension.
    Repeated,
    /// In a function that calls itself.
    Recursive,
}

fn looks_numeric(expr: &Expr, sight: u32) -> bool {
    match expr.kind {
        Kind::Number(_) | Kind::Primitive(Entry::Subtract | Entry::Multiply | Entry::Divide, _) => {
            true
        }
        Kind::Primitive(Entry::Add | Entry::Percent, ref operands) => {
            sight > 0 && are_numeric(operands, sight - 1)
        }
        _ => false,
    }
}

fn looks_otherwise(expr: &Expr, sight: u32) -> bool {
    match expr.kind {
        Kind::Null | Kind::Boolean(_) | Kind::String(_) => true,
        Kind::Array(_) | Kind::Object(_) | Kind::Comprehension(_) => true,
        Kind::Primitive(Entry::Add | Entry::Percent, ref operands) => {
            sight == 0 || operands.iter().any(|operand| looks_otherwise(operand, sight - 1))
        }
        _ => false,
    }
}

fn are_numeric(operands: &[Expr], sight: u32) -> bool {
    operands.iter().any(|operand| looks_numeric(operand, sight))
        && !operands.iter().any(|operand| looks_otherwise(operand, sight))
}

/// The right operand of `%`, if it is a literal that integer division can take.
pub fn whole_divisor(operands: &[Expr]) -> Option<u64> {
    let Kind::Number(divisor) = operands[1].kind else { return None };
    jitsonnet_runtime::number::whole_divisor(divisor)
}

/// Whether an operator gets an inline path for numbers.
pub fn is_worth_inlining(entry: Entry, operands: &[Expr], heat: Heat) -> bool {
    use Entry::*;
    match (entry, heat) {
        (_, Heat::Once) => false,
        (Subtract | Multiply | Divide, _) => true,
        (Percent, _) => whole_divisor(operands).is_some() && !looks_otherwise(&operands[0], SIGHT),
        (Add, Heat::Repeated) => are_numeric(operands, SIGHT),
        (
            Add | Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual,
            Heat::Recursive,
        ) => !operands.iter().any(|operand| looks_otherwise(operand, SIGHT)),
        _ => false,
    }
}

/// The two variables of `array[position]`.
pub fn as_element(expr: &Expr) -> Option<[VarId; 2]> {
    let Kind::Primitive(Entry::Index, [target, index]) = &expr.kind else { return None };
    let (&Kind::Variable(target), &Kind::Variable(index)) = (&target.kind, &index.kind) else {
        return None;
    };
    Some([target, index])
}

/// Whether to try computing a lazy expression at once, and make a thunk only if that does not work.
///
/// It is arithmetic on variables and numbers. If the variables already hold numbers and every result
/// is finite, then evaluating it cannot fail, trace or loop, and so cannot be observed. Nor can
/// taking an element that is already evaluated.
pub fn is_worth_speculating(expr: &Expr, heat: Heat) -> bool {
    fn is_plain(expr: &Expr, sight: u32) -> bool {
        use Entry::*;
        match expr.kind {
            Kind::Number(_) | Kind::Variable(_) => true,
            Kind::Primitive(Add | Subtract | Multiply | Divide | Percent, ref operands) => {
                sight > 0 && operands.iter().all(|operand| is_plain(operand, sight - 1))
            }
            _ => false,
        }
    }
    let is_arithmetic =
        || !expr.kind.is_constant() && looks_numeric(expr, SIGHT) && is_plain(expr, SIGHT);
    heat != Heat::Once && (is_arithmetic() || heat == Heat::Recursive && as_element(expr).is_some())
}
