//! Jsonnet compiled to native code, with the output of go-jsonnet 0.22.
//!
//! Compile a [`Program`] once, and evaluate it as often as you like:
//!
//! ```
//! let source = "function(env) { name: 'web-' + env, replicas: std.extVar('scale') * 2 }";
//! let program = jitsonnet::Compiler::new().snippet("app.jsonnet", source)?;
//!
//! let text = program.evaluation().tla_str("env", "dev").ext_code("scale", "1").to_json()?;
//! assert_eq!(text, "{\n   \"name\": \"web-dev\",\n   \"replicas\": 2\n}\n");
//!
//! let value = program.evaluation().tla_str("env", "prod").ext_code("scale", "2 + 3").to_value()?;
//! assert_eq!(value, serde_json::json!({ "name": "web-prod", "replicas": 10 }));
//! # Ok::<(), jitsonnet::Error>(())
//! ```
//!
//! # Native callbacks
//!
//! ```
//! let program = jitsonnet::Compiler::new().snippet("main", "std.native('shout')('hi')")?;
//! let evaluation = program.evaluation().native("shout", &["text"], |arguments| {
//!     let text = arguments[0].as_str().ok_or("shout needs a string")?;
//!     Ok(text.to_uppercase().into())
//! });
//! assert_eq!(evaluation.to_value()?, "HI");
//! # Ok::<(), jitsonnet::Error>(())
//! ```
//!
//! # Errors
//!
//! An error is a value, and leaves the program as good as before.
//!
//! ```
//! let source = "local check(n) =\n  if n > 0 then n else error 'not positive';\nfunction(n) check(n)";
//! let program = jitsonnet::Compiler::new().snippet("check.jsonnet", source)?;
//!
//! let error = program.evaluation().tla_code("n", "0").to_json().unwrap_err();
//! assert_eq!(error.message(), "not positive");
//! let frame = &error.frames()[0];
//! assert_eq!((frame.file(), frame.line(), frame.name()), (Some("check.jsonnet"), Some(2), "function <check>"));
//!
//! assert_eq!(program.evaluation().tla_code("n", "1").to_json()?, "1\n");
//! # Ok::<(), jitsonnet::Error>(())
//! ```
//!
//! # Threads
//!
//! ```
//! let program = &jitsonnet::Compiler::new().snippet("main", "function(n) std.sum(std.range(1, n))")?;
//! let sums = std::thread::scope(|threads| {
//!     let start = |n: &'static str| threads.spawn(move || program.evaluation().tla_code("n", n).to_json());
//!     ["10", "100"].map(start).map(|thread| thread.join().unwrap().unwrap())
//! });
//! assert_eq!(sums, ["55\n", "5050\n"]);
//! # Ok::<(), jitsonnet::Error>(())
//! ```
//!
//! Imports can come from anywhere: see [`Importer`].

#[doc(inline)]
pub use jitsonnet_driver::api::{Compiler, Error, Evaluation, Frame, Imported, Importer, Program};
