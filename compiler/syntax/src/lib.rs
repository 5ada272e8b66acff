//! Jsonnet's syntax: text in, tree out. Names are resolved and checked by the compiler.
//!
//! [`parse`] gives what a program means, and [`lexemes`] how it is written. Their spans agree.

mod actions;
pub mod ast;
mod diagnostic;
mod error;
mod lexer;
mod source;
mod strings;
mod trivia;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

use bumpalo::Bump;
use lalrpop_util::ParseError;

pub use diagnostic::Diagnostic;
pub use lexer::Token;
pub use source::SourceFile;
pub use trivia::{Lexeme, LexemeKind, lexemes};

/// The tree and its unescaped strings live in `arena`, so nothing recurses to drop them.
pub fn parse<'a>(text: &'a str, arena: &'a Bump) -> Result<ast::Tree<'a>, Diagnostic> {
    let builder = &*arena.alloc(actions::Builder::new(arena));
    match grammar::ExprParser::new().parse(builder, lexer::tokens(text, arena)) {
        Ok(root) => Ok(builder.tree(text, root)),
        Err(ParseError::UnrecognizedEof { location, .. })
            if let Some(diagnostic) = trivia::runaway_comment(text, location) =>
        {
            Err(diagnostic)
        }
        Err(failure) => Err(error::explain(failure, text)),
    }
}
