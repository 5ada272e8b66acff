//! The functions and operators, by topic.
//!
//! Each topic has a `find`, which gives a function's overloads for the checker, its cost and its code. Overloads are
//! written as `receiver.(parameters) -> result` with `;` between them. `T`, `K` and `V` stand for any type, and an
//! overload with `Ordered` stands for one with each type that has an order.

/// Defines a function by patterns for its arguments, among which the receiver comes first.
macro_rules! function {
    ($overloads:expr, $cost:expr, |$cx:pat_param| $($arguments:pat $(if $guard:expr)? => $result:expr),+ $(,)?) => {
        $crate::library::Function::new($overloads, $cost, |$cx, arguments| match *arguments {
            $($arguments $(if $guard)? => $result,)+
            _ => Err(&$crate::runtime::Cause::WrongTypes),
        })
    };
}

mod addresses;
mod authorizer;
mod conversions;
pub mod cost;
mod formats;
pub mod interpolation;
mod lists;
mod operators;
mod optionals;
mod patterns;
mod quantities;
mod strings;
mod times;
mod urls;

use jitsonnet_stdlib::natives::Pattern;

pub use conversions::is_conversion;
pub use lists::sort_by_keys;

use crate::runtime::{Cause, Context, Outcome};
use crate::value::Value;

pub const MOST_ARGUMENTS: usize = 4;

type Cost = fn(&[Value]) -> u64;
type Plain = for<'a> fn(&mut Context<'a>, &[Value<'a>]) -> Outcome<'a>;
type Search = for<'a> fn(&mut Context<'a>, &Pattern, &'a str, &[Value<'a>]) -> Outcome<'a>;

#[derive(Clone, Copy)]
enum Code {
    Plain(Plain),
    /// Takes a text, a regular expression and any further arguments.
    Search(Search),
}

#[derive(Clone, Copy)]
pub struct Function {
    pub overloads: &'static str,
    cost: Cost,
    /// The server prices some overloads and not their function, so a call that could be any of several costs 1.
    is_priced_by_overload: bool,
    code: Code,
}

pub fn find(name: &str) -> Option<Function> {
    let topics = [
        operators::find,
        conversions::find,
        strings::find,
        patterns::find,
        lists::find,
        optionals::find,
        quantities::find,
        times::find,
        urls::find,
        addresses::find,
        formats::find,
        authorizer::find,
    ];
    topics.iter().find_map(|find| find(name))
}

/// An operator without the marks that the parser puts for its operands.
pub fn display_name(name: &str) -> &str {
    name.trim_matches(['_', '@'])
}

impl Function {
    fn new(overloads: &'static str, cost: Cost, code: Plain) -> Self {
        Function { overloads, cost, is_priced_by_overload: false, code: Code::Plain(code) }
    }

    fn priced_by_overload(self) -> Self {
        Function { is_priced_by_overload: true, ..self }
    }

    /// For a call whose types do not settle on an overload that has a price.
    pub fn without_overload(self) -> Self {
        if self.is_priced_by_overload { Function { cost: cost::unit, ..self } } else { self }
    }

    pub fn takes_pattern(&self) -> bool {
        matches!(self.code, Code::Search(_))
    }

    /// `pattern` is the second argument, if that was compiled ahead.
    #[inline]
    pub fn call<'a>(
        &self,
        cx: &mut Context<'a>,
        arguments: &[Value<'a>],
        pattern: Option<&Pattern>,
    ) -> Outcome<'a> {
        cx.scan(arguments.iter().map(cost::bytes).sum())?;
        cx.charge((self.cost)(arguments))?;
        match (self.code, arguments, pattern) {
            (Code::Plain(code), ..) => code(cx, arguments),
            (Code::Search(code), [Value::String(text), _, rest @ ..], Some(pattern)) => {
                code(cx, pattern, text, rest)
            }
            (Code::Search(code), [Value::String(text), Value::String(source), rest @ ..], None) => {
                let pattern = patterns::compile(cx, source)?;
                code(cx, &pattern, text, rest)
            }
            _ => Err(&Cause::WrongTypes),
        }
    }
}
