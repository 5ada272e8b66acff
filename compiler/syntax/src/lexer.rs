//! Text to tokens.

use bumpalo::Bump;
use logos::{FilterResult, Lexer, Logos};

use crate::Diagnostic;
use crate::ast::{BinaryOp, Span, Visibility};
use crate::strings::{self, Flaw};

/// What is wrong with a token. The default is for a character that starts none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fault {
    message: Option<&'static str>,
    /// The faulty part of a string. Otherwise it is empty, and the token itself is at fault.
    inside: Span,
}

impl From<&'static str> for Fault {
    fn from(message: &'static str) -> Fault {
        Fault { message: Some(message), ..Fault::default() }
    }
}

impl Fault {
    #[cold]
    fn in_string(flaw: Flaw, text: &str) -> Fault {
        match flaw {
            Flaw::Unclosed(message) => message.into(),
            Flaw::At(part, message) => {
                let start = (part.as_ptr().addr() - text.as_ptr().addr()) as u32;
                let inside = Span { start, end: start + part.len() as u32 };
                Fault { message: Some(message), inside }
            }
        }
    }

    #[cold]
    pub(crate) fn diagnostic(self, token: Span, text: &str) -> Box<Diagnostic> {
        let character = text[token.start as usize..].chars().next().unwrap_or_default();
        Box::new(match self.message {
            None => Diagnostic::new(token, format!("unexpected character {character:?}")),
            Some(message) if self.inside == Span::default() => Diagnostic::new(token, message),
            Some(message) => {
                Diagnostic { opening: Some(token), ..Diagnostic::new(self.inside, message) }
            }
        })
    }
}

/// A token with its value: a number is converted, and a string is unescaped.
#[rustfmt::skip]
#[derive(Logos, Clone, Copy, Debug)]
#[logos(extras = &'s Bump, error = Fault, skip r"[ \t\r\n]+")]
pub enum Token<'s> {
    #[regex("[_a-zA-Z][_a-zA-Z0-9]*")]
    Name(&'s str),
    #[regex(r"(0|[1-9](_?[0-9])*)(\.[0-9](_?[0-9])*)?([eE][+-]?[0-9](_?[0-9])*)?", number)]
    Number(f64),
    #[token("\"", |lexer| take(lexer, strings::escaped::<b'"'>))]
    #[token("'", |lexer| take(lexer, strings::escaped::<b'\''>))]
    #[token("@\"", |lexer| take(lexer, strings::verbatim::<b'"'>))]
    #[token("@'", |lexer| take(lexer, strings::verbatim::<b'\''>))]
    String(&'s str),
    #[token("|||", |lexer| take(lexer, strings::text_block))]
    TextBlock(&'s str),
    /// Always skipped. [`crate::lexemes`] recovers comments.
    #[token("#", line_comment)]
    #[token("//", line_comment)]
    #[token("/*", block_comment)]
    Comment,

    #[token("assert")] Assert,
    #[token("else")] Else,
    #[token("error")] Error,
    #[token("false")] False,
    #[token("for")] For,
    #[token("function")] Function,
    #[token("if")] If,
    #[token("import")] Import,
    #[token("importbin")] ImportBin,
    #[token("importstr")] ImportStr,
    #[token("in")] In,
    #[token("local")] Local,
    #[token("null")] Null,
    #[token("self")] SelfObject,
    #[token("super")] Super,
    #[token("tailstrict")] TailStrict,
    #[token("then")] Then,
    #[token("true")] True,

    #[token("{")] OpenBrace,
    #[token("}")] CloseBrace,
    #[token("[")] OpenBracket,
    #[token("]")] CloseBracket,
    #[token("(")] OpenParen,
    #[token(")")] CloseParen,
    #[token(",")] Comma,
    #[token(".")] Dot,
    #[token(";")] Semicolon,
    #[token("$")] Dollar,
    #[token(":")] Colon,
    #[token("::")] TwoColons,
    #[token(":::")] ThreeColons,
    #[token("=")] Assign,
    #[token("!")] Bang,
    #[token("~")] Tilde,
    #[token("+")] Plus,
    #[token("-")] Minus,

    #[token("+:", |_| Visibility::Inherited)]
    #[token("+::", |_| Visibility::Hidden)]
    #[token("+:::", |_| Visibility::Forced)]
    PlusColons(Visibility),

    /// Those that are only ever binary.
    #[token("*", |_| BinaryOp::Multiply)]
    #[token("/", |_| BinaryOp::Divide)]
    #[token("%", |_| BinaryOp::Percent)]
    #[token("<<", |_| BinaryOp::ShiftLeft)]
    #[token(">>", |_| BinaryOp::ShiftRight)]
    #[token("<", |_| BinaryOp::Less)]
    #[token("<=", |_| BinaryOp::LessOrEqual)]
    #[token(">", |_| BinaryOp::Greater)]
    #[token(">=", |_| BinaryOp::GreaterOrEqual)]
    #[token("==", |_| BinaryOp::Equal)]
    #[token("!=", |_| BinaryOp::NotEqual)]
    #[token("&", |_| BinaryOp::BitAnd)]
    #[token("^", |_| BinaryOp::BitXor)]
    #[token("|", |_| BinaryOp::BitOr)]
    #[token("&&", |_| BinaryOp::And)]
    #[token("||", |_| BinaryOp::Or)]
    Operator(BinaryOp),
}

fn take<'a>(
    lexer: &mut Lexer<'a, Token<'a>>,
    scan: impl Fn(&'a str, &'a Bump) -> strings::Scanned<'a>,
) -> Result<&'a str, Fault> {
    let (text, length) = scan(lexer.remainder(), lexer.extras)
        .map_err(|flaw| Fault::in_string(flaw, lexer.source()))?;
    lexer.bump(length);
    Ok(text)
}

fn number<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> Result<f64, Fault> {
    let text = lexer.slice();
    match lexer.remainder().as_bytes().first() {
        Some(b'_') => {
            Err("a `_` in a number must stand between digits, and not after a leading 0".into())
        }
        Some(b'0'..=b'9') => Err("a number cannot start with 0".into()),
        Some(b'e' | b'E') if !text.contains(['e', 'E']) => Err("an exponent needs digits".into()),
        Some(b'.') if !text.contains(['.', 'e', 'E']) => {
            Err("a decimal point needs digits after it".into())
        }
        _ => text.parse().or_else(|_| text.replace('_', "").parse()).map_err(|_| Fault::default()),
    }
}

fn line_comment<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> FilterResult<(), Fault> {
    lexer.bump(rest_of_line(lexer.remainder()));
    skip_further_comments(lexer)
}

fn rest_of_line(text: &str) -> usize {
    memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

/// That of the comment which `text` starts with, if it has one that ends.
pub(crate) fn comment_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'#', ..] | [b'/', b'/', ..] => Some(rest_of_line(text)),
        [b'/', b'*', ..] => Some(text[2..].find("*/")? + 4),
        _ => None,
    }
}

/// The generated lexer goes on after a skip by calling itself, and would take stack for each comment.
fn skip_further_comments<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> FilterResult<(), Fault> {
    loop {
        let next = lexer.remainder().trim_start_matches([' ', '\t', '\r', '\n']);
        let Some(length) = comment_length(next) else { return FilterResult::Skip };
        lexer.bump(lexer.remainder().len() - next.len() + length);
    }
}

fn block_comment<'a>(lexer: &mut Lexer<'a, Token<'a>>) -> FilterResult<(), Fault> {
    let Some(length) = lexer.remainder().find("*/") else {
        return FilterResult::Error("this comment has no closing */".into());
    };
    lexer.bump(length + 2);
    skip_further_comments(lexer)
}

/// Each token between its start and its end.
pub fn tokens<'a>(
    text: &'a str,
    arena: &'a Bump,
) -> impl Iterator<Item = Result<(u32, Token<'a>, u32), Box<Diagnostic>>> {
    Token::lexer_with_extras(text, arena).spanned().map(|(token, range)| {
        let span = Span { start: range.start as u32, end: range.end as u32 };
        match token {
            Ok(token) => Ok((span.start, token, span.end)),
            Err(fault) => Err(fault.diagnostic(span, text)),
        }
    })
}
