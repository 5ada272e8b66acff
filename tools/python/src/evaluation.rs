//! One evaluation, as it runs in its task.

use std::io::Write;
use std::time::Duration;

use jitsonnet_driver::workspace::Rooted;
use jitsonnet_launcher::program::Runnable;
use jitsonnet_runtime::platform::address_space_limit;
use jitsonnet_runtime::{
    Error, Eval, Frame, Native, Settings, Stopping, Value, Variable, View, json,
};
use pyo3::FromPyObject;

use crate::fork::Section;
use crate::program::ForkSafe;
use crate::tape::Tape;
use crate::task::{Answer, Request, ask};
use crate::ticker;

/// Rust aborts if text cannot grow, so it gets one part in so many of a limited address space. Its
/// buffer may be twice as large, and the stack may take half.
const TEXT_SHARE: usize = 8;

type Pairs = Vec<(String, String)>;

/// What `jitsonnet/_arguments.py` makes of the caller's arguments.
#[derive(FromPyObject)]
pub struct Options {
    ext_vars: Pairs,
    ext_codes: Pairs,
    tla_vars: Pairs,
    tla_codes: Pairs,
    /// The name and the parameters of each.
    natives: Vec<(String, Vec<String>)>,
    max_stack: Option<u32>,
    max_trace: Option<usize>,
    max_memory: Option<usize>,
    timeout: Option<f64>,
}

pub enum Output {
    Text(String),
    Value(Tape),
}

/// An `Err` is the whole text of the exception.
pub fn evaluate(
    program: &Rooted,
    options: Options,
    as_text: bool,
    ticks: bool,
) -> Result<Output, String> {
    let max_trace = options.max_trace.unwrap_or(Error::DEFAULT_MAX_TRACE);
    let bell = (ticks.then(ticker::bell).transpose())
        .map_err(|cause| format!("ERROR: cannot start a timer thread: {cause}\n"))?;
    let settings = Settings {
        builtins: jitsonnet_stdlib::BUILTINS,
        natives: options.natives.into_iter().map(native).collect(),
        external_variables: variables(options.ext_vars, options.ext_codes),
        top_level_arguments: variables(options.tla_vars, options.tla_codes),
        max_stack: options.max_stack,
        max_memory: options.max_memory,
        max_text: address_space_limit().map(|limit| limit / TEXT_SHARE),
        on_trace: Some(Box::new(print_trace)),
        bell: bell.as_deref(),
        stopping: Stopping {
            // What is too long for a `Duration` never runs out.
            timeout: options.timeout.and_then(|limit| Duration::try_from_secs_f64(limit).ok()),
            ..Stopping::default()
        },
        ..Settings::default()
    };
    let mut result = None;
    program.load(&mut |loader, entry| {
        let finish = if as_text { write_text } else { record_value };
        result = Some(jitsonnet_runtime::evaluate(&ForkSafe(loader), entry, &settings, finish));
    });
    result.expect("`load` calls its argument").map_err(|error| error.render_plain(max_trace))
}

fn write_text<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Output> {
    let mut text = String::new();
    json::write_document(cx, value, &mut text)?;
    Ok(Output::Text(text + "\n"))
}

fn record_value<'v>(cx: &Frame<'v>, value: Value<'v>) -> Eval<Output> {
    Tape::from_jsonnet(cx, &[value]).map(Output::Value)
}

/// Code comes last, so it wins over a string of the same name.
fn variables(texts: Pairs, codes: Pairs) -> Vec<(String, Variable)> {
    let texts = texts.into_iter().map(|(name, text)| (name, Variable::Text(text)));
    texts.chain(codes.into_iter().map(|(name, code)| (name, Variable::Code(code)))).collect()
}

fn print_trace(line: &str) {
    let _section = Section::enter();
    // A closed standard error is no reason to stop.
    _ = std::io::stderr().write_all([line, "\n"].concat().as_bytes());
}

fn native((name, parameters): (String, Vec<String>)) -> Native {
    let parameters: Vec<_> = parameters.iter().map(String::as_str).collect();
    Native::new(&name.clone(), &parameters, move |cx, arguments| {
        let fail =
            |why| format!("failed to execute native callback {}: {why}", json::quoted(&name));
        let is_compound = |argument: &&Value| {
            matches!(argument.view(), View::Array(_) | View::Object(_) | View::Function(_))
        };
        if let Some(compound) = arguments.iter().find(is_compound) {
            let message = fail(format!(
                "an argument must be null, a boolean, a number or a string, got {}",
                compound.described()
            ));
            let help = "pass data as text, with std.manifestJson";
            return Err(cx.error_with_help(message, Some(help.to_owned())));
        }
        let arguments = Tape::from_jsonnet(cx, arguments)?;
        match ask(Request::Native { name: name.clone(), arguments }) {
            Ok(Some(Answer::Value(result))) => result.to_jsonnet(cx),
            Ok(_) => unreachable!("a native is answered with a value"),
            Err(why) => cx.fail(fail(why)),
        }
    })
}
