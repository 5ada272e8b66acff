//! How deeply source code may nest. Every stage recurses over the text, the tree or the IR.

use crate::Diagnostic;
use crate::ast::Span;

/// This many levels fit on any thread's stack.
pub const ORDINARY_NESTING: usize = 150;
/// Deeper ones need a stack of their own, of [`DEEP_STACK`] bytes.
pub const DEEPEST_NESTING: usize = 50_000;
pub const DEEP_STACK: usize = 384 << 20;

pub fn too_deep(span: Span, deepest: usize) -> Diagnostic {
    Diagnostic::new(span, format!("expressions may nest at most {deepest} levels deep"))
}
