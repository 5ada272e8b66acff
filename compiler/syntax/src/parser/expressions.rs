//! Operators, the expressions that start with a keyword, and operands with their suffixes.

use smallvec::SmallVec;

use super::{Parsed, Parser, refuse};
use crate::ast::{Assertion, BinaryOp, ImportKind, Kind, Node, ReferenceId, Span, UnaryOp};
use crate::lexer::Token;

impl<'a> Parser<'a> {
    pub(super) fn expr(&mut self) -> Parsed<Node<'a>> {
        self.nested(|this| this.operators(0))
    }

    /// An expression after `token`, if that comes next.
    pub(super) fn expr_after(&mut self, token: Token) -> Parsed<Option<Node<'a>>> {
        self.accept(token).then(|| self.expr()).transpose()
    }

    #[inline(always)]
    fn binary_operator(&self) -> Option<BinaryOp> {
        match self.token? {
            Token::Operator(operator) => Some(operator),
            Token::Plus => Some(BinaryOp::Add),
            Token::Minus => Some(BinaryOp::Subtract),
            Token::In => Some(BinaryOp::In),
            _ => None,
        }
    }

    /// Takes the operators that bind at least as tightly as `precedence`.
    fn operators(&mut self, precedence: u8) -> Parsed<Node<'a>> {
        let start = self.start();
        let first = self.operand()?;
        self.operators_after(start, first, precedence)
    }

    /// `start` is that of `left` with any parentheses.
    #[inline(always)]
    fn operators_after(
        &mut self,
        start: u32,
        mut left: Node<'a>,
        precedence: u8,
    ) -> Parsed<Node<'a>> {
        while let Some(operator) = self.binary_operator()
            && operator.precedence() >= precedence
        {
            self.advance();
            let right = self.operators(operator.precedence() + 1)?;
            left = self.node(start, Kind::Binary(operator, left, right));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Node<'a>> {
        let start = self.start();
        let atom = match self.token {
            Some(Token::Name(name)) => {
                self.references += 1;
                Kind::Variable(name, ReferenceId(self.references - 1))
            }
            Some(Token::Number(number)) => Kind::Number(number),
            Some(Token::String(text) | Token::TextBlock(text)) => Kind::String(text),
            Some(Token::Null) => Kind::Null,
            Some(Token::True) => Kind::Boolean(true),
            Some(Token::False) => Kind::Boolean(false),
            Some(Token::SelfObject) => Kind::SelfObject,
            // It parses as any other operand, and the compiler checks where it stands.
            Some(Token::Super) => Kind::Super,
            Some(Token::Dollar) => Kind::Dollar,
            Some(Token::OpenBrace) => return self.object().and_then(|it| self.suffixes(start, it)),
            Some(Token::OpenBracket) => {
                return self.array().and_then(|it| self.suffixes(start, it));
            }
            Some(Token::OpenParen) => return self.parenthesised(),
            _ => return self.prefixed(),
        };
        self.advance();
        self.suffixes(start, self.node(start, atom))
    }

    /// Takes a run of opening parentheses in a loop, since they make no node and so have no limit.
    #[inline(never)]
    fn parenthesised(&mut self) -> Parsed<Node<'a>> {
        let mut starts = SmallVec::<[u32; 4]>::new();
        while self.sees(Token::OpenParen) {
            starts.push(self.start());
            self.advance();
        }
        let mut inner = self.expr()?;
        while let Some(start) = starts.pop() {
            self.expect(Token::CloseParen, "`)`")?;
            inner = self.suffixes(start, inner)?;
            if !starts.is_empty() {
                inner = self.operators_after(start, inner, 0)?;
            }
        }
        Ok(inner)
    }

    /// What starts with a keyword reaches as far to the right as it can, and so has no suffix.
    #[inline(never)]
    fn prefixed(&mut self) -> Parsed<Node<'a>> {
        let (start, first) = (self.start(), self.token);
        let kind = match first {
            Some(Token::Plus) => self.unary(UnaryOp::Plus)?,
            Some(Token::Minus) => self.unary(UnaryOp::Minus)?,
            Some(Token::Bang) => self.unary(UnaryOp::Not)?,
            Some(Token::Tilde) => self.unary(UnaryOp::Complement)?,
            Some(Token::Import) => self.import(ImportKind::Code)?,
            Some(Token::ImportStr) => self.import(ImportKind::Text)?,
            Some(Token::ImportBin) => self.import(ImportKind::Bytes)?,
            Some(Token::Assert) => {
                let assertion = self.assertion()?;
                self.expect(Token::Semicolon, "`;`")?;
                Kind::Assert(assertion, self.expr()?)
            }
            _ if self.accept(Token::Local) => Kind::Local(self.bindings()?, self.expr()?),
            _ if self.accept(Token::Function) => Kind::Function(self.parameters()?, self.expr()?),
            _ if self.accept(Token::Error) => Kind::Error(self.expr()?),
            _ if self.accept(Token::If) => {
                let condition = self.expr()?;
                self.expect(Token::Then, "`then`")?;
                Kind::If(condition, self.expr()?, self.expr_after(Token::Else)?)
            }
            _ => return Err(self.unexpected("an expression")),
        };
        Ok(self.node(start, kind))
    }

    fn unary(&mut self, operator: UnaryOp) -> Parsed<Kind<'a>> {
        self.advance();
        Ok(Kind::Unary(operator, self.nested(Self::operand)?))
    }

    fn import(&mut self, kind: ImportKind) -> Parsed<Kind<'a>> {
        self.advance();
        let path = self.expr()?;
        match path.kind {
            Kind::String(path) => Ok(Kind::Import(kind, path)),
            _ => Err(refuse(path.span, "an import needs a string literal: it cannot be computed")),
        }
    }

    pub(super) fn assertion(&mut self) -> Parsed<Assertion<'a>> {
        let start = self.start();
        self.advance();
        let (condition, message) = (self.expr()?, self.expr_after(Token::Colon)?);
        Ok(Assertion { span: Span { start, end: self.end }, condition, message })
    }

    /// `start` is that of `target` with any parentheses.
    #[inline(always)]
    fn suffixes(&mut self, start: u32, mut target: Node<'a>) -> Parsed<Node<'a>> {
        loop {
            target = match self.token {
                Some(Token::Dot) => {
                    self.advance();
                    let name = self.name()?;
                    let name = self.node(name.span.start, Kind::String(name.text));
                    self.node(start, Kind::Index(target, name))
                }
                Some(Token::OpenBracket) => self.index(start, target)?,
                Some(Token::OpenParen) => self.call(start, target)?,
                Some(Token::OpenBrace) => {
                    let object = self.object()?;
                    self.node(start, Kind::Binary(BinaryOp::Add, target, object))
                }
                _ => return Ok(target),
            };
        }
    }

    #[inline(never)]
    fn index(&mut self, start: u32, target: Node<'a>) -> Parsed<Node<'a>> {
        self.advance();
        let first = self.slice_part()?;
        let kind = if self.accept(Token::TwoColons) {
            Kind::Slice(target, [first, None, self.slice_part()?])
        } else if self.accept(Token::Colon) {
            let end = self.slice_part()?;
            let step = if self.accept(Token::Colon) { self.slice_part()? } else { None };
            Kind::Slice(target, [first, end, step])
        } else {
            Kind::Index(target, first.ok_or_else(|| self.unexpected("an expression or `:`"))?)
        };
        self.expect(Token::CloseBracket, "`]`")?;
        Ok(self.node(start, kind))
    }

    fn slice_part(&mut self) -> Parsed<Option<Node<'a>>> {
        match self.token {
            Some(Token::Colon | Token::TwoColons | Token::CloseBracket) => Ok(None),
            _ => self.expr().map(Some),
        }
    }
}
