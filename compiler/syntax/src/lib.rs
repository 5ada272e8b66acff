//! Jsonnet's syntax: text in, tree out. Names are resolved and checked by the compiler.

mod actions;
pub mod ast;
mod error;
mod lexer;
mod source;
mod strings;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

use bumpalo::Bump;
use lalrpop_util::ParseError;

pub use error::SyntaxError;
pub use source::SourceFile;

/// The tree and its unescaped strings live in `arena`, so nothing recurses to drop them.
pub fn parse<'a>(text: &'a str, arena: &'a Bump) -> Result<&'a ast::Expr<'a>, SyntaxError> {
    let tokens = lexer::tokens(text, arena);
    let parsed = grammar::ExprParser::new().parse(actions::Builder { arena }, tokens);
    parsed.map_err(|failure| {
        if let ParseError::UnrecognizedEof { location, .. } = failure
            && let Some(error) = lexer::runaway_comment(text, location as usize)
        {
            return error;
        }
        error::explain(failure, text)
    })
}
