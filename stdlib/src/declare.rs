//! Makes builtins of typed functions.
//!
//! A function takes an optional `&Frame`, and then its parameters. A [`Lazy`] one stays unevaluated
//! and an `Option` may be left out. The others are forced from left to right, and then checked.

use jitsonnet_runtime::{Array, Builtin, Eval, Frame, Function, Lazy, Object, Raised, Str, Value};

pub type Arguments<'v> = [Option<Lazy<'v>>; Builtin::MOST_PARAMETERS];

/// Defines a module's `BUILTINS` from lines of `"name"("parameter", "other|alias") => function`.
/// A closure there may name the evaluation's lifetime as `'v`.
macro_rules! builtins {
    ($($name:literal($($parameter:literal),+) => $function:expr,)+) => {
        pub const BUILTINS: &[&jitsonnet_runtime::Builtin] = &[$({
            use jitsonnet_runtime::{Builtin, Eval, Frame, Value};
            use $crate::declare::{Arguments, Label, Signature, builtin};
            fn call<'v>(cx: &Frame<'v>, arguments: &Arguments<'v>) -> Eval<Value<'v>> {
                Signature::invoke(&$function, cx, arguments, const { &[$(Label($name, $parameter)),+] })
            }
            #[allow(clippy::extra_unused_lifetimes)]
            const fn describe<'v>() -> Builtin {
                builtin($name, &[$($parameter),+], &$function, call)
            }
            &const { describe() }
        }),+];
    };
}
pub(crate) use builtins;

/// A function and one of its parameters, for messages.
#[derive(Clone, Copy)]
pub struct Label(pub &'static str, pub &'static str);

impl Label {
    /// `complaint` continues a sentence whose subject is the parameter.
    #[cold]
    #[inline(never)]
    pub fn error(self, cx: &Frame, complaint: &str) -> Raised {
        cx.error(self.message(complaint))
    }

    fn message(self, complaint: &str) -> String {
        let Label(function, names) = self;
        let parameter = names.split('|').next().unwrap_or(names);
        format!("std.{function}: `{parameter}` {complaint}")
    }

    /// `demand` continues "must".
    #[cold]
    #[inline(never)]
    pub fn must<'v>(self, cx: &Frame<'v>, demand: &str, got: Value<'v>) -> Raised {
        let complaint = match got.as_number() {
            Some(number) if (1e-9..1e21).contains(&number.abs()) || number == 0.0 => {
                format!("must {demand}, got the number {number}")
            }
            _ => format!("must {demand}, got {}", got.described()),
        };
        let help = cx.explain_null(got).filter(|_| demand == Function::DEMAND);
        cx.error_with_help(self.message(&complaint), help)
    }

    #[inline(always)]
    pub fn check<'v, T: FromValue<'v>>(self, cx: &Frame<'v>, value: Value<'v>) -> Eval<T> {
        T::from_value(value).ok_or_else(|| self.must(cx, T::DEMAND, value))
    }

    /// Evaluates a lazy argument once it turns out to be needed.
    #[inline(always)]
    pub fn force<'v, T: FromValue<'v>>(self, cx: &Frame<'v>, argument: Lazy<'v>) -> Eval<T> {
        self.check(cx, argument.force(cx)?)
    }

    pub fn force_optional<'v, T: FromValue<'v>>(
        self,
        cx: &Frame<'v>,
        argument: Option<Lazy<'v>>,
    ) -> Eval<Option<T>> {
        argument.map(|argument| self.force(cx, argument)).transpose()
    }
}

/// A type that some values convert to.
pub trait FromValue<'v>: Sized {
    const DEMAND: &'static str;

    fn from_value(value: Value<'v>) -> Option<Self>;
}

macro_rules! from_value {
    ($($type:ty: $demand:literal, $convert:expr;)+) => {$(
        impl<'v> FromValue<'v> for $type {
            const DEMAND: &'static str = $demand;

            #[inline(always)]
            fn from_value(value: Value<'v>) -> Option<Self> {
                $convert(value)
            }
        }
    )+};
}

from_value! {
    Value<'v>: "be a value", Some;
    bool: "be a boolean", Value::as_boolean;
    f64: "be a number", Value::as_number;
    i32: "be a whole number that fits in 32 bits", as_integer;
    Str<'v>: "be a string", Value::as_string;
    Array<'v>: "be an array", Value::as_array;
    Object<'v>: "be an object", Value::as_object;
    Function<'v>: "be a function", Value::as_function;
    Sequence<'v>: "be a string or an array", as_sequence;
}

fn as_integer(value: Value) -> Option<i32> {
    value
        .as_number()
        .filter(|&number| f64::from(number as i32) == number)
        .map(|number| number as i32)
}

#[derive(Clone, Copy)]
pub enum Sequence<'v> {
    String(Str<'v>),
    Array(Array<'v>),
}

fn as_sequence<'v>(value: Value<'v>) -> Option<Sequence<'v>> {
    value.as_array().map(Sequence::Array).or_else(|| value.as_string().map(Sequence::String))
}

impl<'v> Sequence<'v> {
    /// A string's elements are its characters.
    #[inline]
    pub fn to_array(self, cx: &Frame<'v>) -> Eval<Array<'v>> {
        match self {
            Sequence::Array(array) => Ok(array),
            Sequence::String(string) => {
                let mut characters = string.text().chars();
                Array::from_fn(cx, string.char_count(), |_| {
                    Ok(Str::from_char(cx, characters.next().unwrap_or_default())?.into())
                })
            }
        }
    }
}

pub trait Parameter<'v>: Sized {
    const IS_LAZY: bool = false;
    const IS_OPTIONAL: bool = false;

    fn convert(cx: &Frame<'v>, argument: Option<Lazy<'v>>, label: &Label) -> Eval<Self>;
}

impl<'v> Parameter<'v> for Lazy<'v> {
    const IS_LAZY: bool = true;

    #[inline(always)]
    fn convert(cx: &Frame<'v>, argument: Option<Lazy<'v>>, label: &Label) -> Eval<Lazy<'v>> {
        argument.ok_or_else(|| label.error(cx, "is missing"))
    }
}

impl<'v, T: FromValue<'v>> Parameter<'v> for T {
    #[inline(always)]
    fn convert(cx: &Frame<'v>, argument: Option<Lazy<'v>>, label: &Label) -> Eval<T> {
        label.force(cx, Lazy::convert(cx, argument, label)?)
    }
}

impl<'v, T: Parameter<'v>> Parameter<'v> for Option<T> {
    const IS_LAZY: bool = T::IS_LAZY;
    const IS_OPTIONAL: bool = true;

    #[inline(always)]
    fn convert(cx: &Frame<'v>, argument: Option<Lazy<'v>>, label: &Label) -> Eval<Option<T>> {
        argument.map(|_| T::convert(cx, argument, label)).transpose()
    }
}

/// What a builtin may return.
pub trait Outcome<'v> {
    fn into_value(self, cx: &Frame<'v>) -> Eval<Value<'v>>;
}

macro_rules! outcomes {
    ($($type:ty),+) => {$(
        impl<'v> Outcome<'v> for $type {
            #[inline(always)]
            fn into_value(self, _: &Frame<'v>) -> Eval<Value<'v>> {
                Ok(self.into())
            }
        }
    )+};
}

outcomes!(Value<'v>, bool, usize, Str<'v>, Array<'v>, Object<'v>);

impl<'v> Outcome<'v> for f64 {
    #[inline(always)]
    fn into_value(self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        cx.number(self)
    }
}

impl<'v, T: Outcome<'v>> Outcome<'v> for Eval<T> {
    #[inline(always)]
    fn into_value(self, cx: &Frame<'v>) -> Eval<Value<'v>> {
        self?.into_value(cx)
    }
}

/// `Arity` only keeps the implementations apart.
pub trait Signature<'v, Arity> {
    const COUNT: usize;
    const REQUIRED: usize;
    const LAZY: u8;

    fn invoke(
        &self,
        cx: &Frame<'v>,
        arguments: &Arguments<'v>,
        labels: &[Label],
    ) -> Eval<Value<'v>>;
}

macro_rules! signatures {
    ($($type:ident $at:literal),+) => {
        signatures!(cx, [] [], $($type $at),+);
        signatures!(cx, [&Frame<'v>,] [cx,], $($type $at),+);
    };
    ($cx:ident, [$($frame:ty,)?] [$($pass:expr,)?], $($type:ident $at:literal),+) => {
        impl<'v, F, R: Outcome<'v>, $($type: Parameter<'v>),+> Signature<'v, fn($($frame,)? ($($type,)+)) -> R> for F
        where
            F: Fn($($frame,)? $($type),+) -> R,
        {
            const COUNT: usize = [$($at),+].len();
            const REQUIRED: usize = 0 $(+ !$type::IS_OPTIONAL as usize)+;
            const LAZY: u8 = 0 $(| ($type::IS_LAZY as u8) << $at)+;

            #[inline(always)]
            fn invoke(&self, $cx: &Frame<'v>, arguments: &Arguments<'v>, labels: &[Label]) -> Eval<Value<'v>> {
                let arguments = [$(
                    match arguments[$at] {
                        Some(argument) if !$type::IS_LAZY => Some(argument.force($cx)?.into()),
                        other => other,
                    }
                ),+];
                self($($pass,)? $($type::convert($cx, arguments[$at], &labels[$at])?),+).into_value($cx)
            }
        }
    };
}

signatures!(A 0);
signatures!(A 0, B 1);
signatures!(A 0, B 1, C 2);
signatures!(A 0, B 1, C 2, D 3);

pub const fn builtin<'v, Arity, F: Signature<'v, Arity>>(
    name: &'static str,
    parameters: &'static [&'static str],
    _: &F,
    call: for<'any> fn(&Frame<'any>, &Arguments<'any>) -> Eval<Value<'any>>,
) -> Builtin {
    assert!(parameters.len() == F::COUNT, "each parameter needs a name");
    Builtin { name, parameters, required: F::REQUIRED, lazy: F::LAZY, call }
}

pub const fn count(topics: &[&[&Builtin]]) -> usize {
    match topics {
        [] => 0,
        [first, rest @ ..] => first.len() + count(rest),
    }
}

/// All the topics' builtins in order of name, for a constant.
pub const fn sorted<const N: usize>(mut topics: &[&[&'static Builtin]]) -> [&'static Builtin; N] {
    let mut table = [topics[0][0]; N];
    let mut length = 0;
    while let [topic, later @ ..] = topics {
        let mut topic = *topic;
        while let [builtin, rest @ ..] = topic {
            let mut at = length;
            while at > 0 && precedes(builtin.name.as_bytes(), table[at - 1].name.as_bytes()) {
                table[at] = table[at - 1];
                at -= 1;
            }
            table[at] = builtin;
            (length, topic) = (length + 1, rest);
        }
        topics = later;
    }
    table
}

const fn precedes(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a < *b || (*a == *b && precedes(left, right)),
        _ => !right.is_empty(),
    }
}
