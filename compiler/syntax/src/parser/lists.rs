//! What commas separate, outside objects: elements, arguments, parameters and bindings.

use smallvec::SmallVec;

use super::{Parsed, Parser, refuse};
use crate::ast::{Argument, Binding, Clause, Kind, Name, Node, Parameter};
use crate::lexer::Token;

impl<'a> Parser<'a> {
    /// Takes the opening bracket, and then items as far as a token for which `is_end` holds, or one
    /// that is no comma. The last item may have a comma after it.
    #[inline(always)]
    pub(super) fn list<T: Copy>(
        &mut self,
        is_end: impl Fn(&Self) -> bool,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        self.advance();
        let mut items = SmallVec::<[T; 8]>::new();
        while !is_end(self) {
            items.push(item(self)?);
            if !self.accept(Token::Comma) {
                break;
            }
        }
        Ok(self.arena.alloc_slice_fill_iter(items.iter().copied()))
    }

    #[inline(always)]
    fn in_parentheses<T: Copy>(
        &mut self,
        item: impl Fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        let items = self.list(|this| this.sees(Token::CloseParen), item)?;
        self.expect(Token::CloseParen, "`)` or `,`").map(|()| items)
    }

    #[inline(never)]
    pub(super) fn array(&mut self) -> Parsed<Node<'a>> {
        let start = self.start();
        let is_end = |this: &Self| this.sees(Token::CloseBracket) || this.sees(Token::For);
        let kind = match self.list(is_end, Self::expr)? {
            elements if !self.sees(Token::For) => {
                self.expect(Token::CloseBracket, "`]` or `,`")?;
                Kind::Array(elements)
            }
            [] => return Err(self.unexpected("an expression or `]`")),
            [element] => {
                let clauses = self.clauses()?;
                self.expect(Token::CloseBracket, "`for`, `if` or `]`")?;
                Kind::ArrayComprehension(element, clauses)
            }
            [_, extra, ..] => {
                return Err(refuse(extra.span, "an array comprehension can have only one element"));
            }
        };
        Ok(self.node(start, kind))
    }

    #[inline(never)]
    pub(super) fn clauses(&mut self) -> Parsed<&'a [Clause<'a>]> {
        let mut clauses = SmallVec::<[_; 2]>::new();
        loop {
            clauses.push(if self.accept(Token::For) {
                let variable = self.declaration()?;
                self.expect(Token::In, "`in`")?;
                Clause::For(variable, self.expr()?)
            } else if self.accept(Token::If) {
                Clause::If(self.expr()?)
            } else {
                return Ok(self.arena.alloc_slice_copy(&clauses));
            });
        }
    }

    #[inline(never)]
    pub(super) fn call(&mut self, start: u32, function: Node<'a>) -> Parsed<Node<'a>> {
        let arguments = self.in_parentheses(Self::argument)?;
        let mut from_first_named = arguments.iter().skip_while(|argument| argument.name.is_none());
        if let Some(late) = from_first_named.find(|argument| argument.name.is_none()) {
            return Err(refuse(late.value.span, "a positional argument cannot follow a named one"));
        }
        let tailstrict = self.sees(Token::TailStrict);
        let call = self.node(start, Kind::Call { function, arguments, tailstrict });
        self.accept(Token::TailStrict);
        Ok(call)
    }

    fn argument(&mut self) -> Parsed<Argument<'a>> {
        let start = self.start();
        let value = self.expr()?;
        match value.kind {
            Kind::Variable(text, _) if value.span.start == start && self.accept(Token::Assign) => {
                // It was no reference after all.
                self.references -= 1;
                let name = self.arena.alloc(Name { span: value.span, text });
                Ok(Argument { name: Some(name), value: self.expr()? })
            }
            _ => Ok(Argument { name: None, value }),
        }
    }

    #[inline(never)]
    pub(super) fn parameters(&mut self) -> Parsed<&'a [Parameter<'a>]> {
        if !self.sees(Token::OpenParen) {
            return Err(self.unexpected("`(`"));
        }
        self.in_parentheses(|this| {
            Ok(Parameter {
                variable: this.declaration()?,
                default: this.expr_after(Token::Assign)?,
            })
        })
    }

    /// The bindings of a `local`, with the `;` after them.
    #[inline(never)]
    pub(super) fn bindings(&mut self) -> Parsed<&'a [Binding<'a>]> {
        let mut bindings = SmallVec::<[_; 2]>::new();
        while bindings.is_empty() || self.accept(Token::Comma) {
            bindings.push(self.binding()?);
        }
        self.expect(Token::Semicolon, "`,` or `;`")?;
        Ok(self.arena.alloc_slice_copy(&bindings))
    }

    pub(super) fn binding(&mut self) -> Parsed<Binding<'a>> {
        let variable = self.declaration()?;
        let parameters = self.sees(Token::OpenParen).then(|| self.parameters()).transpose()?;
        self.expect(Token::Assign, if parameters.is_some() { "`=`" } else { "`(` or `=`" })?;
        Ok(Binding { variable, value: self.value_or_body(variable.name.span.start, parameters)? })
    }

    /// The value of a binding or a field. With `parameters` it is a function, which starts at `start`.
    pub(super) fn value_or_body(
        &mut self,
        start: u32,
        parameters: Option<&'a [Parameter<'a>]>,
    ) -> Parsed<Node<'a>> {
        let value = self.expr()?;
        Ok(parameters.map_or(value, |given| self.node(start, Kind::Function(given, value))))
    }
}
