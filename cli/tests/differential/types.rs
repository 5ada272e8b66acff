//! The types that steer generation.
//!
//! A field's name fixes its type, so any two objects can be added. A field reads only fields that
//! come before it in [`FIELDS`], or itself through `super`, so no sum of objects has a cycle.

use fastrand::Rng;

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// Anything that can be printed.
    Any,
    Null,
    Bool,
    /// A whole number, usually small.
    Int,
    Number,
    String,
    Array(Box<Type>),
    /// An object that has at least these fields.
    Object(FieldSet),
    Function(Box<Type>, Box<Type>),
}

/// One bit for each of [`FIELDS`].
pub type FieldSet = u16;

pub const FIELDS: [(&str, &str); 11] = [
    ("n", "int"),
    ("on", "bool"),
    ("s", "str"),
    ("x", "num"),
    ("f", "int>int"),
    ("list", "[int]"),
    ("é", "str"),
    ("inner", "{n}"),
    ("Tags", "[str]"),
    ("a-b", "any"),
    ("outer", "{s,inner}"),
];

pub fn members(set: FieldSet) -> impl Iterator<Item = usize> {
    (0..FIELDS.len()).filter(move |field| set >> field & 1 == 1)
}

pub fn field_type(field: usize) -> Type {
    Type::parse(FIELDS[field].1, &mut |_| None).unwrap()
}

/// Up to `most` fields, favouring the first so that layers often collide.
pub fn random_fields(rng: &mut Rng, most: usize) -> FieldSet {
    (0..rng.usize(..=most)).fold(0, |set, _| {
        let limit = rng.usize(2..FIELDS.len() * 2).min(FIELDS.len());
        set | 1 << rng.usize(..limit)
    })
}

impl Type {
    /// Reads the grammar's notation, asking `variable` about names that it does not know.
    pub fn parse(text: &str, variable: &mut dyn FnMut(&str) -> Option<Type>) -> Option<Self> {
        if let Some((parameter, result)) = text.split_once('>') {
            let parameter = Box::new(Self::parse(parameter, variable)?);
            return Some(Self::Function(parameter, Box::new(Self::parse(result, variable)?)));
        }
        if let Some(element) = text.strip_prefix('[') {
            return Some(Self::parse(element.strip_suffix(']')?, variable)?.array());
        }
        if let Some(names) = text.strip_prefix('{') {
            let mut set = 0;
            for name in names.strip_suffix('}')?.split_terminator(',') {
                set |= 1 << FIELDS.iter().position(|field| field.0 == name)?;
            }
            return Some(Self::Object(set));
        }
        match text {
            "any" => Some(Self::Any),
            "null" => Some(Self::Null),
            "bool" => Some(Self::Bool),
            "int" => Some(Self::Int),
            "num" => Some(Self::Number),
            "str" => Some(Self::String),
            _ => variable(text),
        }
    }

    /// Any printable type except `Any` itself.
    pub fn random(rng: &mut Rng) -> Self {
        match rng.u8(..40) {
            0 => Self::Null,
            1..5 => Self::Bool,
            5..9 => Self::Int,
            9..13 => Self::Number,
            13..23 => Self::String,
            23..25 => Self::Any.array(),
            25..32 => Self::random(rng).array(),
            _ => Self::Object(random_fields(rng, 2)),
        }
    }

    pub fn array(self) -> Self {
        Self::Array(Box::new(self))
    }

    /// Whether a value of this type will do where `wanted` is asked for.
    pub fn fits(&self, wanted: &Self) -> bool {
        match (self, wanted) {
            (Self::Function(..), _) => self == wanted,
            (_, Self::Any) | (Self::Int, Self::Number) => true,
            (Self::Array(element), Self::Array(wanted)) => element.fits(wanted),
            (Self::Object(fields), Self::Object(wanted)) => fields & wanted == *wanted,
            _ => self == wanted,
        }
    }

    /// Whether the grammar's type variable `name` can stand for this type.
    pub fn belongs_to(&self, name: &str) -> bool {
        match (name, self) {
            ("T" | "U", _) => !matches!(self, Self::Function(..)),
            ("K", Self::Array(element)) => element.belongs_to("K"),
            ("K" | "M", Self::Int | Self::Number) | ("K" | "M" | "S", Self::String) => true,
            ("M" | "S", Self::Array(_)) | ("M" | "O", Self::Object(_)) => true,
            _ => false,
        }
    }

    /// The shortest literal of this type.
    pub fn simplest(&self) -> String {
        match self {
            Self::Any | Self::Int | Self::Number => "0".to_owned(),
            Self::Null => "null".to_owned(),
            Self::Bool => "true".to_owned(),
            Self::String => "''".to_owned(),
            Self::Array(_) => "[]".to_owned(),
            Self::Object(set) => {
                let field = |i: usize| format!("'{}': {}", FIELDS[i].0, field_type(i).simplest());
                let fields: Vec<_> = members(*set).map(field).collect();
                format!("{{{}}}", fields.join(", "))
            }
            Self::Function(_, result) => format!("(function(_) {})", result.simplest()),
        }
    }
}
