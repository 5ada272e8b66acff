//! Natives that the caller of the API supplies.

use jitsonnet_runtime::{Eval, Native, catch_panic, json};
use serde_json::Value as Json;

pub fn native(
    name: String,
    parameters: &[&str],
    function: impl Fn(&[Json]) -> Result<Json, String> + Send + Sync + 'static,
) -> Native {
    Native::new(&name.clone(), parameters, move |cx, arguments| {
        let arguments = arguments.iter().map(|&value| json::to_serde(cx, value));
        let arguments = arguments.collect::<Eval<Vec<_>>>()?;
        match catch_panic(|| function(&arguments)) {
            Ok(Ok(result)) => json::from_serde(cx, &result),
            Ok(Err(message)) => cx.fail(message),
            Err(panic) => cx.fail(format!("native function {name} panicked: {panic}")),
        }
    })
}
