//! The functions that a template can call, and the checks on their arguments.

mod case;
mod collections;
mod lacking;
mod logic;
mod output;
mod path;
mod text;

use crate::Fallible;
use crate::limits::Arena;
use crate::value::Value;

const TABLES: [&[Function]; 6] = [
    case::FUNCTIONS,
    collections::FUNCTIONS,
    logic::FUNCTIONS,
    output::FUNCTIONS,
    path::FUNCTIONS,
    text::FUNCTIONS,
];

pub struct Function {
    pub name: &'static str,
    /// A letter for each parameter: `s`tring, `i`nteger, `b`oolean, `m`ap or `a`ny. A final `*`
    /// allows any further arguments.
    parameters: &'static str,
    pub body: Body,
}

type Eager = for<'a> fn(&Call<'a, '_>) -> Fallible<Value<'a>>;

pub enum Body {
    Eager(Eager),
    /// `and` and `or`. The renderer stops at the first argument with this truth.
    FirstThatIs(bool),
}

const fn function(name: &'static str, parameters: &'static str, body: Eager) -> Function {
    Function { name, parameters, body: Body::Eager(body) }
}

pub fn find(name: &str, constants: &[&str]) -> Fallible<&'static Function> {
    let mut names = constants.to_vec();
    for function in TABLES.into_iter().flatten() {
        if function.name == name {
            return Ok(function);
        }
        names.push(function.name);
    }
    Err(lacking::explain(name, &names))
}

impl Function {
    pub fn call<'a>(&self, values: &[Value<'a>], arena: &'a Arena) -> Fallible<Value<'a>> {
        let required = self.parameters.trim_end_matches('*');
        let (count, needed) = (values.len(), required.len());
        let open_ended = needed < self.parameters.len();
        if count < needed || (count > needed && !open_ended) {
            let bound = if open_ended { "at least " } else { "" };
            let plural = if needed == 1 { "" } else { "s" };
            return Err(format!("expected {bound}{needed} argument{plural}, but got {count}"));
        }
        for (index, &value) in values.iter().enumerate() {
            if let Value::Text(text) = value {
                arena.spend_bytes(text.len())?;
            }
            let expected = match (required.as_bytes().get(index), value) {
                (Some(b's'), Value::Text(_))
                | (Some(b'i'), Value::Integer(_))
                | (Some(b'b'), Value::Boolean(_))
                | (Some(b'm'), Value::Missing) => continue,
                (Some(b'm'), _) if value.is_dictionary() => continue,
                (Some(b's'), _) => "a string",
                (Some(b'i'), _) => "an integer",
                (Some(b'b'), _) => "a boolean",
                (Some(b'm'), _) => "a map",
                _ => continue,
            };
            return Err(value.unexpected(&format!("{expected} as argument {}", index + 1)));
        }
        match self.body {
            Body::Eager(body) => body(&Call { values, arena }),
            Body::FirstThatIs(_) => Ok(values[count - 1]),
        }
    }
}

/// Arguments that are known to fit the function's parameters.
pub struct Call<'a, 'call> {
    values: &'call [Value<'a>],
    arena: &'a Arena,
}

impl<'a> Call<'a, '_> {
    #[inline(never)]
    fn text(&self, index: usize) -> &'a str {
        if let Value::Text(text) = self.values[index] { text } else { "" }
    }

    fn integer(&self, index: usize) -> i64 {
        if let Value::Integer(integer) = self.values[index] { integer } else { 0 }
    }

    fn items(&self, index: usize) -> Fallible<&'a [Value<'a>]> {
        self.values[index].items(self.arena)
    }
}
