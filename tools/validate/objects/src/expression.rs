//! What the rules of custom resources and admission policies have in common.

use jitsonnet_cel::{CompileError, Environment, Failure, Program, Type, Value};

/// What the server lets the rules of one object, or the validations of one binding, cost together.
pub const COST_BUDGET: u64 = 10_000_000;
const LONGEST_MESSAGE: usize = 5 << 10;

/// Says where in `source` the fault is.
pub fn describe(CompileError { message, offset }: CompileError, source: &str) -> String {
    let before = offset.and_then(|offset| source.get(..offset));
    let Some(before) = before else { return format!("does not compile: {message}") };
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    let line = match source.trim_end().contains('\n') {
        true => format!("line {}, ", before.matches('\n').count() + 1),
        false => String::new(),
    };
    format!("does not compile: {message} ({line}column {column} of the expression)")
}

/// Compiles an expression whose type must be one of `wanted`.
pub fn compile_as(
    environment: &Environment,
    source: &str,
    wanted: &[Type],
) -> Result<Program, String> {
    let program = environment.compile(source).map_err(|error| describe(error, source))?;
    let found = program.result_type();
    if !wanted.contains(found) {
        return Err(format!("must have the type {}, but has the type {found}", wanted[0]));
    }
    Ok(program)
}

/// The result of a `messageExpression`, if the server would use it.
pub fn message_of(result: Result<Value<'_>, Failure>) -> Option<&str> {
    let Ok(Value::String(text)) = result else { return None };
    Some(text.trim())
        .filter(|text| !text.is_empty() && text.len() <= LONGEST_MESSAGE && !text.contains('\n'))
}
