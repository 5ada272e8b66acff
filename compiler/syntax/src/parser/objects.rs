//! Object literals and comprehensions.

use super::{Parsed, Parser};
use crate::ast::{Field, FieldName, Kind, Member, Node, Visibility};
use crate::lexer::Token;

impl<'a> Parser<'a> {
    /// One list of members serves both forms, and the compiler checks a comprehension's.
    #[inline(never)]
    pub(super) fn object(&mut self) -> Parsed<Node<'a>> {
        let start = self.start();
        let is_end = |this: &Self| this.sees(Token::CloseBrace) || this.sees(Token::For);
        let members = self.list(is_end, Self::member)?;
        let (kind, expected) = match self.token {
            Some(Token::For) => {
                (Kind::ObjectComprehension(members, self.clauses()?), "`for`, `if` or `}`")
            }
            _ => (Kind::Object(members), "`}` or `,`"),
        };
        self.expect(Token::CloseBrace, expected)?;
        Ok(self.node(start, kind))
    }

    fn member(&mut self) -> Parsed<&'a Member<'a>> {
        let member = if self.sees(Token::Assert) {
            Member::Assert(self.assertion()?)
        } else if self.accept(Token::Local) {
            Member::Local(self.binding()?)
        } else {
            Member::Field(self.field()?)
        };
        Ok(self.arena.alloc(member))
    }

    fn field(&mut self) -> Parsed<Field<'a>> {
        let start = self.start();
        let name = match self.token {
            Some(Token::Name(text) | Token::String(text) | Token::TextBlock(text)) => {
                FieldName::Fixed(self.take_as(text))
            }
            _ => {
                self.expect(Token::OpenBracket, "a field or `}`")?;
                let name = self.expr()?;
                self.expect(Token::CloseBracket, "`]`")?;
                FieldName::Computed(name)
            }
        };
        let parameters = self.sees(Token::OpenParen).then(|| self.parameters()).transpose()?;
        let (plus, visibility) = match self.token {
            Some(Token::Colon) => (false, Visibility::Inherited),
            Some(Token::TwoColons) => (false, Visibility::Hidden),
            Some(Token::ThreeColons) => (false, Visibility::Forced),
            Some(Token::PlusColons(visibility)) if parameters.is_none() => (true, visibility),
            _ => {
                return Err(self.unexpected(if parameters.is_some() {
                    "`:`"
                } else {
                    "`:` or `(`"
                }));
            }
        };
        self.advance();
        Ok(Field { name, plus, visibility, value: self.value_or_body(start, parameters)? })
    }
}
