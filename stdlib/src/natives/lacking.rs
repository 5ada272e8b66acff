//! The natives that jitsonnet does not provide. Each exists, so that a library which names one
//! loads, and fails with the reason when it is called.

use jitsonnet_runtime::Native;

pub fn of_kubecfg() -> [Native; 3] {
    [
        lacking(
            "parseHelmChart",
            &["releaseName", "namespace", "chartData", "values", "capabilities"],
            "kubecfg has Helm built in for it; render the chart first and import the result",
        ),
        lacking(
            "resolveImage",
            &["image"],
            "kubecfg can ask an image registry for it; write the image's full name or digest instead",
        ),
        lacking(
            "validateJSONSchema",
            &["obj", "schema"],
            "kubecfg has a JSON Schema validator built in for it; validate the output instead",
        ),
    ]
}

fn lacking(name: &'static str, parameters: &[&str], reason: &'static str) -> Native {
    Native::new(name, parameters, move |cx, _| {
        cx.fail(format!("jitsonnet does not provide std.native(\"{name}\"): {reason}"))
    })
}
