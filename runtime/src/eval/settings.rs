//! What the caller of an evaluation chooses, and the native functions that it supplies.

use super::{Bell, Eval, Frame, Observer, Profile, Spares, Stopping};
use crate::value::{Lazy, Value};

/// An external variable or a top-level argument.
#[derive(Clone)]
pub enum Variable {
    Text(String),
    Code(String),
    /// The path of a file, found as an import is.
    TextFile(String),
    CodeFile(String),
}

/// A function of `std` that is written in Rust.
pub struct Builtin {
    pub name: &'static str,
    /// A parameter with several names has them separated by `|`.
    pub parameters: &'static [&'static str],
    /// How many of the parameters must be given.
    pub required: usize,
    /// A bit for each parameter that the function may leave unevaluated. It forces the others in
    /// order before it does anything else, so a caller may pass their values instead of thunks.
    pub lazy: u8,
    pub call:
        for<'v> fn(&Frame<'v>, &[Option<Lazy<'v>>; Builtin::MOST_PARAMETERS]) -> Eval<Value<'v>>,
}

impl Builtin {
    pub const MOST_PARAMETERS: usize = 4;
}

type NativeCall = dyn for<'v> Fn(&Frame<'v>, &[Value<'v>]) -> Eval<Value<'v>> + Send + Sync;

/// A function that `std.native` gives.
#[derive(Clone)]
pub struct Native {
    pub name: String,
    pub parameters: Vec<String>,
    pub call: std::sync::Arc<NativeCall>,
}

impl Native {
    pub fn new(
        name: &str,
        parameters: &[&str],
        call: impl for<'v> Fn(&Frame<'v>, &[Value<'v>]) -> Eval<Value<'v>> + Send + Sync + 'static,
    ) -> Native {
        let parameters = parameters.iter().map(|&name| name.to_owned()).collect();
        Native { name: name.to_owned(), parameters, call: std::sync::Arc::new(call) }
    }
}

/// How to treat an import path that another tool answers without a file.
pub enum SpecialImport {
    /// `import` gives this value, and looks for no file.
    Supplied(for<'v> fn(&Frame<'v>) -> Eval<Value<'v>>),
    /// If no file can be read, the error also gives this reason.
    Lacking(&'static str),
}

type TraceReceiver<'a> = Box<dyn Fn(&str) + 'a>;

#[derive(Default)]
pub struct Settings<'a> {
    /// Compiled code refers to these by position.
    pub builtins: &'static [&'static Builtin],
    /// Of two natives or variables with one name, the later wins.
    pub natives: Vec<Native>,
    pub external_variables: Vec<(String, Variable)>,
    pub top_level_arguments: Vec<(String, Variable)>,
    /// One more argument, which only a function with a parameter of that name gets. It is called when
    /// the program first reads it.
    pub offered_argument: Option<Native>,
    /// Picks out the import paths that mean something to another tool.
    pub special_import: Option<fn(&str) -> Option<SpecialImport>>,
    pub preserve_order: bool,
    pub max_stack: Option<u32>,
    pub max_memory: Option<usize>,
    /// Bounds text if `max_memory` does not, for a host that must not abort under `ulimit -v`.
    pub max_text: Option<usize>,
    /// Collect garbage at every allocation, and overwrite it, to find faults in the runtime.
    pub collect_always: bool,
    /// How often a shape is stepped through before it gets machine code.
    pub compile_after: Option<u32>,
    /// Receives each line of `std.trace` in place of standard error.
    pub on_trace: Option<TraceReceiver<'a>>,
    /// Receives a remark about a run that is taking long.
    pub on_notice: Option<fn(&str)>,
    pub bell: Option<&'a Bell>,
    pub spares: Option<&'a Spares>,
    pub profile: Option<&'a Profile>,
    pub observer: Option<&'a dyn Observer>,
    pub stopping: Stopping<'a>,
}
