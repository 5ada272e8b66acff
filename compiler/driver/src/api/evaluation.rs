//! The builder for one evaluation.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use jitsonnet_launcher::program::{self, Runnable};
use jitsonnet_runtime::{self as runtime, Eval, Settings, Value, Variable, json};
use jitsonnet_stdlib::{BUILTINS, yaml};

use super::{Error, callback};

/// One evaluation of a program: give it variables and limits, then ask for the result.
///
/// Evaluations share no values, so any number can run at once, each on its own thread. Of two
/// variables, arguments or natives with one name, the later wins.
#[must_use = "nothing is evaluated until `to_json`, `to_yaml` or `to_value`"]
pub struct Evaluation<'a> {
    program: &'a dyn Runnable,
    settings: Settings<'a>,
    /// `std.trace` cannot fail, so a panic in its receiver is reported at the end.
    trace_panic: Rc<OnceCell<String>>,
}

impl<'a> Evaluation<'a> {
    pub(super) fn new(program: &'a dyn Runnable) -> Self {
        let settings = Settings { builtins: BUILTINS, ..Settings::default() };
        Evaluation { program, settings, trace_panic: Rc::default() }
    }

    /// Makes `std.extVar(name)` give a string.
    pub fn ext_str(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.external_variables.push((name.into(), Variable::Text(value.into())));
        self
    }

    /// Makes `std.extVar(name)` give the value of some Jsonnet, which is compiled only if it is read.
    pub fn ext_code(mut self, name: impl Into<String>, code: impl Into<String>) -> Self {
        self.settings.external_variables.push((name.into(), Variable::Code(code.into())));
        self
    }

    /// Passes a string to a program that is a function. Other programs ignore it.
    pub fn tla_str(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.settings.top_level_arguments.push((name.into(), Variable::Text(value.into())));
        self
    }

    /// Passes the value of some Jsonnet to a program that is a function. Other programs ignore it.
    pub fn tla_code(mut self, name: impl Into<String>, code: impl Into<String>) -> Self {
        self.settings.top_level_arguments.push((name.into(), Variable::Code(code.into())));
        self
    }

    /// Limits how deeply calls, thunks and fields may nest.
    pub fn max_stack(mut self, frames: u32) -> Self {
        self.settings.max_stack = Some(frames);
        self
    }

    /// Limits the size of the evaluation's heap, and of its output.
    pub fn max_memory(mut self, bytes: usize) -> Self {
        self.settings.max_memory = Some(bytes);
        self
    }

    /// Fails the evaluation once it has run for `limit`.
    ///
    /// A native callback, an importer or a single builtin that is running at that moment is not
    /// interrupted: the error comes when it returns.
    pub fn timeout(mut self, limit: Duration) -> Self {
        self.settings.stopping.timeout = Some(limit);
        self
    }

    /// Fails the evaluation soon after any thread sets `flag`, in the same way as [`Self::timeout`].
    ///
    /// ```
    /// # use jitsonnet_driver::api as jitsonnet;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let program = jitsonnet::Compiler::new().snippet("main", "local f() = f() tailstrict; f()")?;
    /// let stop = AtomicBool::new(false);
    /// let result = std::thread::scope(|threads| {
    ///     threads.spawn(|| stop.store(true, Ordering::Relaxed));
    ///     program.evaluation().stop_when(&stop).to_json()
    /// });
    /// assert_eq!(result.unwrap_err().message(), "the evaluation was stopped");
    /// # Ok::<(), jitsonnet::Error>(())
    /// ```
    pub fn stop_when(mut self, flag: &'a AtomicBool) -> Self {
        self.settings.stopping.flag = Some(flag);
        self
    }

    /// Writes the fields of JSON and YAML text in source order instead of sorting them.
    pub fn preserve_order(mut self, preserve: bool) -> Self {
        self.settings.preserve_order = preserve;
        self
    }

    /// Makes `std.native(name)` give `function`, which receives one value for each parameter.
    ///
    /// An `Err` or a panic fails the evaluation at the call.
    pub fn native(
        mut self,
        name: impl Into<String>,
        parameters: &[&str],
        function: impl Fn(&[serde_json::Value]) -> Result<serde_json::Value, String>
        + Send
        + Sync
        + 'static,
    ) -> Self {
        self.settings.natives.push(callback::native(name.into(), parameters, function));
        self
    }

    /// Gives each line of `std.trace` to `receiver` instead of printing it on standard error.
    ///
    /// After a panic it receives no more, and the evaluation ends in an error.
    pub fn on_trace(mut self, receiver: impl Fn(&str) + 'a) -> Self {
        let panic = Rc::clone(&self.trace_panic);
        self.settings.on_trace = Some(Box::new(move |line| {
            if panic.get().is_none()
                && let Err(message) = runtime::catch_panic(|| receiver(line))
            {
                _ = panic.set(message);
            }
        }));
        self
    }

    /// Collects garbage at every allocation, to find faults in the runtime.
    #[doc(hidden)]
    pub fn collect_always(mut self, always: bool) -> Self {
        self.settings.collect_always = always;
        self
    }

    /// For tests: how often a body is stepped through before it gets machine code.
    #[doc(hidden)]
    pub fn compile_after(mut self, runs: u32) -> Self {
        self.settings.compile_after = Some(runs);
        self
    }

    /// Evaluates to the JSON that the command line prints, final newline included.
    pub fn to_json(self) -> Result<String, Error> {
        Ok(self.run(|cx, value| {
            let mut text = String::new();
            json::write_document(cx, value, &mut text)?;
            Ok(text + "\n")
        })?)
    }

    /// Evaluates to the YAML that `--format yaml` prints, final newline included.
    pub fn to_yaml(self) -> Result<String, Error> {
        Ok(self.run(|cx, value| {
            let mut text = String::new();
            yaml::write_document(cx, value, &mut text)?;
            Ok(text)
        })?)
    }

    /// Evaluates to a value, with no text in between. Whole numbers become integers where they fit.
    pub fn to_value(self) -> Result<serde_json::Value, Error> {
        Ok(self.run(json::to_serde)?)
    }

    fn run<R>(
        self,
        finish: impl for<'v> Fn(&runtime::Frame<'v>, Value<'v>) -> Eval<R>,
    ) -> Result<R, runtime::Error> {
        program::evaluate(self.program, &self.settings, |cx, value| {
            let result = finish(cx, value)?;
            match self.trace_panic.get() {
                Some(panic) => cx.fail(format!("the receiver of std.trace panicked: {panic}")),
                None => Ok(result),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::api::Compiler;

    /// Unlike the API's own natives, this one has no guard of its own, just as a builtin has none.
    #[test]
    fn a_panic_under_generated_frames_becomes_an_error() {
        let code =
            "local f(n) = if n == 0 then std.native('bug')() else 1 + f(n - 1); std.map(f, [9])";
        let program = Compiler::new().snippet("main", code).unwrap();
        for _ in 0..2 {
            let mut evaluation = program.evaluation();
            let bug =
                jitsonnet_runtime::Native::new("bug", &[], |_, _| panic!("index out of range"));
            evaluation.settings.natives.push(bug);
            let error = evaluation.to_json().unwrap_err();
            assert_eq!(error.message(), "a panic ended the evaluation: index out of range");
            assert_eq!(error.frames()[0].name(), "function <f>");
        }
    }

    #[test]
    fn so_does_a_panic_while_the_result_is_written() {
        let program = Compiler::new().snippet("main", "1").unwrap();
        let error = program.evaluation().run::<()>(|_, _| panic!("in the writer")).unwrap_err();
        assert_eq!(error.message, "a panic ended the evaluation: in the writer");
    }

    #[test]
    fn nothing_of_one_evaluation_shows_in_the_next_that_has_its_memory() {
        let code = "function(n) local wide = { ['f' + i]: [i, '%d' % i] for i in std.range(1, n) }; \
                    std.md5(std.toString(std.foldl(function(o, i) o + { f1+: [i] }, std.range(1, 50), wide)))";
        let (program, spares) =
            (Compiler::new().snippet("main", code).unwrap(), Default::default());
        for size in ["20000", "30", "3000", "error 'ends early'", "1", "20000"] {
            let start = || program.evaluation().tla_code("n", size).collect_always(size.len() < 3);
            let mut reusing = start();
            reusing.settings.spares = Some(&spares);
            let [reused, fresh] =
                [reusing, start()].map(|it| it.to_json().map_err(|it| it.to_string()));
            assert_eq!(reused, fresh);
            assert_eq!(fresh.is_err(), size.starts_with("error"));
        }
    }
}
