//! Marks a local function that refers to itself, so that the splitter makes its own calls direct.

use crate::ir::{Expr, Kind, VarId};

/// `value` is bound to `variable`, and uses it.
pub fn mark(variable: VarId, value: &mut Expr) {
    if let Kind::Function(function) = &mut value.kind {
        function.own_variable = Some(variable);
    }
}
