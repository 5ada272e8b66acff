//! Jsonnet's syntax: text in, tree out. Names are resolved and checked by the compiler.
//!
//! [`parse`] gives what a program means, and [`lexemes`] how it is written. Their spans agree.

pub mod ast;
mod diagnostic;
mod lexer;
pub mod nesting;
mod parser;
mod silence;
mod source;
mod strings;
mod trivia;

pub use diagnostic::Diagnostic;
pub use lexer::Token;
pub use parser::parse;
pub use silence::Silences;
pub use source::SourceFile;
pub use trivia::{Lexeme, LexemeKind, lexemes};
