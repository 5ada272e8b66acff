//! Choosing among a function's overloads, which are written as `library` describes.

use super::inference::Solver;
use crate::types::{Generic, Type};

const ORDERED: [Type; 8] = [
    Type::Int,
    Type::Uint,
    Type::Double,
    Type::Bool,
    Type::Duration,
    Type::Timestamp,
    Type::String,
    Type::Bytes,
];

pub struct Resolution {
    pub result: Type,
    /// Whether several overloads fit, because of a `dyn` argument.
    pub is_ambiguous: bool,
}

/// The receiver, if there is one, is the first of the arguments.
pub fn resolve(
    solver: &mut Solver,
    overloads: &'static str,
    has_receiver: bool,
    arguments: &[Type],
) -> Option<Resolution> {
    let mut resolution: Option<Resolution> = None;
    for overload in
        overloads.split("; ").filter(|overload| overload.starts_with('(') != has_receiver)
    {
        for ordered in &ORDERED[..if overload.contains("Ordered") { ORDERED.len() } else { 1 }] {
            let mut reader =
                Reader { rest: overload, solver, ordered, parameters: [None, None, None] };
            let types: Vec<Type> = std::iter::from_fn(|| reader.next_type()).collect();
            let (result, parameters) = types.split_last()?;
            if solver.unify_all(arguments, parameters) {
                let result = solver.resolve(result);
                resolution = Some(match resolution {
                    None => Resolution { result, is_ambiguous: false },
                    Some(earlier) => Resolution {
                        result: if earlier.result == result { result } else { Type::Dyn },
                        is_ambiguous: true,
                    },
                });
            }
        }
    }
    resolution
}

/// Reads the types of an overload in order. Each generic type has a fixed number of parameters, so only words matter.
struct Reader<'r> {
    rest: &'static str,
    solver: &'r mut Solver,
    ordered: &'r Type,
    /// `T`, `K` and `V`, once they have been mentioned.
    parameters: [Option<Type>; 3],
}

impl Reader<'_> {
    fn next_type(&mut self) -> Option<Type> {
        let start = self.rest.bytes().position(|byte| byte.is_ascii_alphabetic())?;
        let length = self.rest.bytes().skip(start).take_while(u8::is_ascii_alphabetic).count();
        let word;
        (word, self.rest) = self.rest[start..].split_at(length);
        let mut parameter = |position: usize| {
            self.parameters[position].get_or_insert_with(|| self.solver.fresh()).clone()
        };
        Some(match word {
            "T" => parameter(0),
            "K" => parameter(1),
            "V" => parameter(2),
            "Ordered" => self.ordered.clone(),
            "list" => Type::list(self.next_type()?),
            "map" => Type::map(self.next_type()?, self.next_type()?),
            "optional" => Type::optional(self.next_type()?),
            "type" => Type::of_type(self.next_type()?),
            "dyn" => Type::Dyn,
            "duration" => Type::Duration,
            "timestamp" => Type::Timestamp,
            _ => primitive(word).unwrap_or(Type::Opaque(word)),
        })
    }
}

fn primitive(name: &str) -> Option<Type> {
    Some(match name {
        "bool" => Type::Bool,
        "int" => Type::Int,
        "uint" => Type::Uint,
        "double" => Type::Double,
        "string" => Type::String,
        "bytes" => Type::Bytes,
        _ => return None,
    })
}

/// The type that a name such as `int` stands for in an expression.
pub fn named_type(name: &str) -> Option<Type> {
    Some(match name {
        "null_type" => Type::Null,
        "list" => Type::list(Type::Dyn),
        "map" => Type::map(Type::Dyn, Type::Dyn),
        "optional_type" => Type::optional(Type::Dyn),
        "type" => Type::Generic(Generic::Type, [].into()),
        "google.protobuf.Duration" => Type::Duration,
        "google.protobuf.Timestamp" => Type::Timestamp,
        "net.IP" => Type::Opaque("IP"),
        "net.CIDR" => Type::Opaque("CIDR"),
        _ => return primitive(name),
    })
}
