//! Replaces a variable by its value, where that is a constant, another variable or part of `std`.

use jitsonnet_runtime::abi::Entry;

use crate::ir::{Expr, Kind, VarId};

pub struct Copies<'a> {
    /// For each variable, what to put in its place.
    replacements: Vec<Option<Leaf<'a>>>,
}

/// A value that costs nothing to repeat, and whose evaluation cannot be seen.
#[derive(Clone, Copy)]
enum Leaf<'a> {
    Null,
    Boolean(bool),
    Number(f64),
    String(&'a str),
    Variable(VarId),
    Builtin(u32),
    Std,
}

impl<'a> Copies<'a> {
    pub fn new(variable_count: usize) -> Copies<'a> {
        Copies { replacements: vec![None; variable_count] }
    }

    /// Notes the value of a variable that nothing has used yet, so that no use is left behind.
    #[inline]
    pub fn offer(&mut self, VarId(variable): VarId, value: &Expr<'a>) {
        self.replacements[variable as usize] = Some(match value.kind {
            Kind::Null => Leaf::Null,
            Kind::Boolean(boolean) => Leaf::Boolean(boolean),
            Kind::Number(number) => Leaf::Number(number),
            Kind::String(string) => Leaf::String(string),
            Kind::Variable(other) => Leaf::Variable(other),
            Kind::Builtin(position) => Leaf::Builtin(position),
            Kind::Primitive(Entry::Std, _) => Leaf::Std,
            _ => return,
        });
    }

    #[inline]
    pub fn propagate(&self, expr: &mut Expr<'a>) {
        if let Kind::Variable(VarId(variable)) = expr.kind
            && let Some(leaf) = self.replacements[variable as usize]
        {
            expr.kind = match leaf {
                Leaf::Null => Kind::Null,
                Leaf::Boolean(boolean) => Kind::Boolean(boolean),
                Leaf::Number(number) => Kind::Number(number),
                Leaf::String(string) => Kind::String(string),
                Leaf::Variable(other) => Kind::Variable(other),
                Leaf::Builtin(position) => Kind::Builtin(position),
                Leaf::Std => Kind::Primitive(Entry::Std, &mut []),
            };
        }
    }
}
