//! Turns `std.type(x) == 'string'` into `std.isString(x)`, which makes and compares no text.

use bumpalo::Bump;
use jitsonnet_runtime::abi::Entry;
use jitsonnet_stdlib::BUILTINS;

use crate::ir::{Expr, Kind};

fn test_for(type_name: &str) -> Option<u32> {
    let name = match type_name {
        "array" => "isArray",
        "boolean" => "isBoolean",
        "function" => "isFunction",
        "number" => "isNumber",
        "object" => "isObject",
        "string" => "isString",
        _ => return None,
    };
    jitsonnet_stdlib::find(name).map(|position| position as u32)
}

#[inline]
pub fn use_builtin<'a>(expr: &mut Expr<'a>, arena: &'a Bump) {
    if let Kind::Primitive(entry @ (Entry::Equal | Entry::NotEqual), [call, name]) = &mut expr.kind
        && let Kind::BuiltinCall(builtin, _) = &mut call.kind
        && BUILTINS[*builtin as usize].name == "type"
        && let Some(test) = name.kind.as_string().and_then(test_for)
    {
        *builtin = test;
        expr.kind = match entry {
            Entry::Equal => call.take().kind,
            _ => Kind::Primitive(Entry::Not, arena.alloc([call.take()])),
        };
    }
}
