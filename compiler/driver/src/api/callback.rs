//! Calls from an evaluation into its caller's code. A panic must never cross generated frames.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use jitsonnet_runtime::{Eval, Frame, Native, Value, json};
use serde_json::Value as Json;

/// Turns a panic into its message.
pub fn contain<R>(call: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|payload| {
        let message = (payload.downcast_ref::<&str>().copied())
            .or_else(|| payload.downcast_ref::<String>().map(String::as_str));
        message.unwrap_or("no message").to_owned()
    })
}

pub fn native(
    name: String,
    parameters: &[&str],
    function: impl Fn(&[Json]) -> Result<Json, String> + Send + Sync + 'static,
) -> Native {
    Native {
        name: name.clone(),
        parameters: parameters.iter().map(|&name| name.to_owned()).collect(),
        call: Arc::new(move |cx: &Frame, arguments: &[Value]| {
            let arguments = arguments.iter().map(|&value| json::to_serde(cx, value));
            let arguments = arguments.collect::<Eval<Vec<_>>>()?;
            match contain(|| function(&arguments)) {
                Ok(Ok(result)) => json::from_serde(cx, &result),
                Ok(Err(message)) => cx.fail(message),
                Err(panic) => cx.fail(format!("native function {name} panicked: {panic}")),
            }
        }),
    }
}
