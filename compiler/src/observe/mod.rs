//! Rewrites the IR so that it reports to the evaluation's observer, for tools that answer questions
//! about a program. Code that is compiled for anything else reports nothing, and so pays nothing.
//!
//! A report is the primitive `Observe`, with an [`Event`] and three more operands.

mod origins;
mod reads;

use bumpalo::Bump;
use jitsonnet_runtime::Value;
use jitsonnet_runtime::abi::{Entry, Span};

use crate::ir::{Expr, File, Kind, Object, VarId};
use crate::resolve::Resolution;

/// What the code is to report.
#[derive(Clone, Copy, PartialEq)]
pub enum Observed {
    /// How each value comes from others. The code must not be optimised.
    Origins,
    /// Which objects are made, and which of their fields are read.
    Reads,
}

macro_rules! events {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub enum Event { $($(#[$doc])* $name,)* }

        impl Event {
            /// The event that the first operand of a report names.
            pub fn named_by(operand: Value) -> Event {
                [$(Event::$name),*][operand.as_number().expect("an event is a number") as usize]
            }
        }
    };
}

events! {
    /// Gives whether to evaluate a field, which is otherwise null. The operands are `self`, and
    /// whether the field is nothing but an `error`.
    Field,

    /// An object literal has made its operand, which is the result.
    Made,
    // These have an object as their first operand, and true as their result.
    /// The program asks whether it has the name that is the second operand.
    Asked,
    AskedOfSuper,
    /// The program asks for its visible names.
    Listed,
    ListedWithHidden,
    /// The program asks whether it equals the second operand.
    Compared,

    /// An expression with parts begins. The result is the first operand of the event that ends it.
    Begin,
    /// A constant, a function or `self`, which has no parts. The value is its second operand.
    Constant,
    /// Reads a local or a parameter, whose operand is what [`Event::Local`] or the next one gave.
    Variable,
    /// Ends the value of a local. The variable holds the result in place of the value.
    Local,
    Parameter,
    // Each of the rest ends an expression. Its second operand is the value, and also the result.
    Object,
    Array,
    LoopVariable,
    Index,
    /// The third operand is the position of the layer that asks.
    SuperIndex,
    /// The third operand is the path.
    Import,
    Call,
    Choice,
    Sum,
    Percent,
    /// Any other operation.
    Computed,
}

pub(crate) fn observe<'a>(
    file: &mut File<'a>,
    resolution: &Resolution,
    arena: &'a Bump,
    observed: Observed,
) {
    let mut builder = Builder { arena, variables: &mut file.variables };
    match observed {
        Observed::Origins => origins::report(&mut file.body, builder, resolution),
        Observed::Reads => reads::report(&mut file.body, &mut builder),
    }
}

struct Builder<'b, 'a> {
    arena: &'a Bump,
    variables: &'b mut Vec<&'a str>,
}

fn null<'a>(span: Span) -> Expr<'a> {
    Expr { span, kind: Kind::Null }
}

fn variable<'a>(span: Span, variable: VarId) -> Expr<'a> {
    Expr { span, kind: Kind::Variable(variable) }
}

impl<'a> Builder<'_, 'a> {
    fn new_variable(&mut self, name: &'a str) -> VarId {
        self.variables.push(name);
        VarId(self.variables.len() as u32 - 1)
    }

    /// The operands that are left out are null.
    fn report<const COUNT: usize>(
        &self,
        event: Event,
        span: Span,
        operands: [Expr<'a>; COUNT],
    ) -> Expr<'a> {
        let event = Expr { span, kind: Kind::Number(f64::from(event as u8)) };
        let mut given = [event].into_iter().chain(operands);
        let operands = [(); 4].map(|()| given.next().unwrap_or(null(span)));
        Expr { span, kind: Kind::Primitive(Entry::Observe, self.arena.alloc(operands)) }
    }

    /// `value` if `condition` holds, and otherwise null.
    fn provided(&self, condition: Expr<'a>, value: Expr<'a>) -> Expr<'a> {
        let span = value.span;
        Expr { span, kind: Kind::If(self.arena.alloc([condition, value, null(span)])) }
    }

    /// Saying no to [`Event::Field`] is how an observer learns where a field is without evaluating it.
    fn announce_fields(&self, object: &mut Object<'a>) {
        for field in &mut *object.fields {
            let span = Span { start: field.name.span.start, end: field.value.span.end };
            let is_error = matches!(field.value.kind, Kind::Primitive(Entry::Raise, _));
            let operands =
                [variable(span, object.this), Expr { span, kind: Kind::Boolean(is_error) }];
            let question = self.report(Event::Field, span, operands);
            field.value = self.provided(question, field.value.take());
        }
    }
}
