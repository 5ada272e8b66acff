//! Tokens to the tree, by recursive descent with one token of lookahead.
//!
//! Parsing is a third of a run with an empty cache if a generated parser's tables do it.

mod expressions;
mod lists;
mod objects;

use bumpalo::Bump;
use corosensei::stack::DefaultStack;
use logos::{Lexer, Logos};

use crate::ast::{Declaration, DeclarationId, Expr, Kind, Name, Node, Span, Tree};
use crate::lexer::{Fault, Token};
use crate::nesting::{DEEP_STACK, DEEPEST_NESTING, ORDINARY_NESTING, too_deep};
use crate::{Diagnostic, trivia};

/// Each level of the tree may be in parentheses too, and so may the whole.
const DEEPEST_RECURSION: usize = 2 * (DEEPEST_NESTING + 1);

/// The error is boxed so that a node is returned in registers.
type Parsed<T> = Result<T, Box<Diagnostic>>;

struct Parser<'a> {
    arena: &'a Bump,
    lexer: Lexer<'a, Token<'a>>,
    /// The next token. There is none at the end of the text, or at a `fault`.
    token: Option<Token<'a>>,
    fault: Option<Fault>,
    /// Where the token before it ends.
    end: u32,
    declarations: u32,
    references: u32,
    depth: usize,
    deep_stack: Option<DefaultStack>,
}

/// The tree and its unescaped strings live in `arena`, so nothing recurses to drop them.
pub fn parse<'a>(text: &'a str, arena: &'a Bump) -> Result<Tree<'a>, Diagnostic> {
    let mut parser = Parser {
        arena,
        lexer: Token::lexer_with_extras(text, arena),
        token: None,
        fault: None,
        end: 0,
        declarations: 0,
        references: 0,
        depth: 0,
        deep_stack: None,
    };
    parser.advance();
    let root = parser.expr().map_err(|diagnostic| *diagnostic)?;
    if parser.token.is_some() || parser.fault.is_some() {
        return Err(*parser.unexpected("the end of the file"));
    }
    Ok(Tree {
        text,
        root,
        declaration_count: parser.declarations as usize,
        reference_count: parser.references as usize,
    })
}

fn refuse(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(span, message))
}

impl<'a> Parser<'a> {
    #[inline(never)]
    fn advance(&mut self) {
        self.end = self.lexer.span().end as u32;
        self.token = self
            .lexer
            .next()
            .and_then(|token| token.map_err(|fault| self.fault = Some(fault)).ok());
    }

    /// Where the next token starts.
    #[inline(always)]
    fn start(&self) -> u32 {
        self.lexer.span().start as u32
    }

    fn next_span(&self) -> Span {
        Span { start: self.start(), end: self.lexer.span().end as u32 }
    }

    /// Whether the next token is of the same kind as `token`.
    #[inline(always)]
    fn sees(&self, token: Token) -> bool {
        self.token
            .is_some_and(|next| std::mem::discriminant(&next) == std::mem::discriminant(&token))
    }

    #[inline(always)]
    fn accept(&mut self, token: Token) -> bool {
        let is_next = self.sees(token);
        if is_next {
            self.advance();
        }
        is_next
    }

    /// `expected` names all that could have come here, except what would continue an expression.
    #[inline(always)]
    fn expect(&mut self, token: Token, expected: &str) -> Parsed<()> {
        if self.accept(token) { Ok(()) } else { Err(self.unexpected(expected)) }
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> Box<Diagnostic> {
        let (text, mut span) = (self.lexer.source(), self.next_span());
        let found = match (self.token, self.fault) {
            (_, Some(fault)) => return fault.diagnostic(span, text),
            (Some(Token::String(_) | Token::TextBlock(_)), _) => "a string".to_owned(),
            (Some(_), _) => format!("`{}`", span.of(text)),
            (None, _) => {
                if let Some(diagnostic) = trivia::runaway_comment(text, self.end) {
                    return Box::new(diagnostic);
                }
                span = Span { start: text.len() as u32, end: text.len() as u32 };
                "the end of the file".to_owned()
            }
        };
        refuse(span, format!("expected {expected}, found {found}"))
    }

    /// A node that reaches from `start` to the last token that was taken.
    #[inline(always)]
    fn node(&self, start: u32, kind: Kind<'a>) -> Node<'a> {
        self.arena.alloc(Expr { span: Span { start, end: self.end }, kind })
    }

    /// Takes the next token, which stands for `text`.
    #[inline(always)]
    fn take_as(&mut self, text: &'a str) -> Name<'a> {
        let span = self.next_span();
        self.advance();
        Name { span, text }
    }

    #[inline(always)]
    fn name(&mut self) -> Parsed<Name<'a>> {
        match self.token {
            Some(Token::Name(text)) => Ok(self.take_as(text)),
            _ => Err(self.unexpected("a name")),
        }
    }

    fn declaration(&mut self) -> Parsed<&'a Declaration<'a>> {
        let (name, id) = (self.name()?, DeclarationId(self.declarations));
        self.declarations += 1;
        Ok(self.arena.alloc(Declaration { name, id }))
    }

    /// Every recursion that the text can repeat goes through here.
    #[inline(always)]
    fn nested(&mut self, parse: fn(&mut Self) -> Parsed<Node<'a>>) -> Parsed<Node<'a>> {
        self.depth += 1;
        let node = if self.depth < ORDINARY_NESTING { parse(self) } else { self.deeply(parse) };
        self.depth -= 1;
        node
    }

    #[cold]
    #[inline(never)]
    fn deeply(&mut self, parse: fn(&mut Self) -> Parsed<Node<'a>>) -> Parsed<Node<'a>> {
        match self.depth {
            ORDINARY_NESTING => {
                let stack =
                    self.deep_stack.take().map_or_else(|| DefaultStack::new(DEEP_STACK), Ok);
                let mut stack = stack.map_err(|cause| {
                    refuse(self.next_span(), format!("cannot reserve a stack: {cause}"))
                })?;
                let node = corosensei::on_stack(&mut stack, || parse(self));
                self.deep_stack = Some(stack);
                node
            }
            ..=DEEPEST_RECURSION => parse(self),
            _ => Err(Box::new(too_deep(self.next_span(), DEEPEST_NESTING))),
        }
    }
}
