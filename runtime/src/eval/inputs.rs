//! What the caller gives a program: top-level arguments, external variables and natives.

use rustc_hash::FxHashSet;

use super::{Content, Eval, Frame, ImportKind, Once, Raised, Variable};
use crate::error::closest_name;
use crate::text::escape::quoted;
use crate::value::{Function, Lazy, Str, Value};

/// A hint names at most this many of the natives that a program asked for in vain.
const MOST_MISSING_NATIVES: usize = 4;

impl<'v> Frame<'v> {
    pub(crate) fn run_program(&self, entry: Content<'v>) -> Eval<Value<'v>> {
        // As in go-jsonnet, a file that imports itself gets a second evaluation.
        let value = match entry {
            Content::Module(module) => self.run_module(module)?,
            data => self.open(data, ImportKind::Code)?.force(self)?,
        };
        let Some(function) = value.as_function() else { return Ok(value) };
        let (given, first) =
            (&self.settings().top_level_arguments, self.settings().external_variables.len());
        let mut seen = FxHashSet::default();
        let mut used: Vec<_> =
            (0..given.len()).rev().filter(|&at| seen.insert(&given[at].0)).collect();
        used.reverse();
        let offered = self.settings().offered_argument.as_ref();
        let offered = offered.filter(|offered| function.has_parameter(&offered.name));
        let count = used.len() + usize::from(offered.is_some());
        let names = (0..count).map(|at| match offered {
            Some(offered) if at == used.len() => offered.name.as_str(),
            _ => given[used[at]].0.as_str(),
        });
        let argument = |cx: &Frame<'v>, at: usize| match offered {
            Some(offered) if at == used.len() => {
                crate::defer!(cx, "variable", move |cx| (offered.call)(cx, &[]))
            }
            _ => cx.variable(first + used[at]),
        };
        static CALL: &str = "top-level function call";
        let called = self.in_native_frame(&CALL, function.definition(), 0, |cx| {
            function.call_by_name(cx, count, names, |at| argument(cx, at), false)
        });
        called.map_err(|raised| self.suggest(raised, self.mixed_up_flag(function)))
    }

    /// A hint for a top-level call whose arguments do not match the function's parameters.
    fn mixed_up_flag(&self, function: Function<'v>) -> Option<String> {
        let (arguments, variables) =
            (&self.settings().top_level_arguments, &self.settings().external_variables);
        let unknown = arguments.iter().find(|(name, _)| !function.has_parameter(name));
        unknown.map(|(name, argument)| argument.advise_variable(name)).or_else(|| {
            let mut missing =
                function.required_names().filter(|name| find(arguments, name).is_none());
            missing.find_map(|name| Some(find(variables, name)?.advise_argument(name)))
        })
    }

    /// Positions count through the external variables and then the top-level arguments.
    fn variable(&self, position: usize) -> Eval<Lazy<'v>> {
        self.once(Once::Variable(position), || {
            crate::defer!(self, "variable", move |cx| cx.read_variable(position))
        })
    }

    fn read_variable(&self, position: usize) -> Eval<Value<'v>> {
        let (settings, loader) = (self.settings(), self.evaluation().loader);
        let (kind, (name, variable)) = match position.checked_sub(settings.external_variables.len())
        {
            None => ("extvar", &settings.external_variables[position]),
            Some(position) => ("top-level-arg", &settings.top_level_arguments[position]),
        };
        let (content, kind) = match variable {
            Variable::Text(text) => return Ok(Str::borrowing(self, text)?.into()),
            Variable::Code(code) => {
                (loader.snippet(&format!("<{kind}:{name}>"), code), ImportKind::Code)
            }
            Variable::TextFile(path) => {
                (loader.import(None, path, ImportKind::Text), ImportKind::Text)
            }
            Variable::CodeFile(path) => {
                (loader.import(None, path, ImportKind::Code), ImportKind::Code)
            }
        };
        self.open(content.map_err(|error| self.raise(error))?, kind)?.force(self)
    }

    pub fn external_variable(&self, name: &str) -> Eval<Value<'v>> {
        let variables = &self.settings().external_variables;
        match variables.iter().rposition(|(known, _)| known == name) {
            Some(position) => self.variable(position)?.force(self),
            None => {
                let argument = find(&self.settings().top_level_arguments, name);
                let help =
                    (argument.map(|argument| argument.advise_variable(name))).or_else(|| {
                        closest_name(name, variables.iter().map(|(known, _)| known.as_str()))
                    });
                Err(self.error_with_help(format!("Undefined external variable: {name}"), help))
            }
        }
    }

    pub fn native(&self, name: &str) -> Eval<Option<Function<'v>>> {
        let native = self.settings().natives.iter().rfind(|native| native.name == name);
        if native.is_none() {
            let mut missing = self.evaluation().missing_natives.borrow_mut();
            missing.retain(|earlier| earlier != name);
            missing.insert(0, name.to_owned());
            missing.truncate(MOST_MISSING_NATIVES);
        }
        native.map(|native| Function::native(self, native)).transpose()
    }

    /// `std.native` gives null for a name that it lacks, so the error comes later, at the call.
    #[cold]
    pub(crate) fn not_callable(&self, value: Value<'v>) -> Raised {
        let message = format!("only a function can be called, got {}", value.described());
        self.error_with_help(message, self.explain_null(value))
    }

    /// A hint for a null that stands where a function should.
    pub fn explain_null(&self, value: Value<'v>) -> Option<String> {
        let missing = self.evaluation().missing_natives.borrow();
        missing.first().filter(|_| value.is_null()).map(|latest| {
            let calls: Vec<_> = missing.iter().map(|name| format!("std.native({})", quoted(name))).collect();
            let known = self.settings().natives.iter().map(|native| native.name.as_str());
            format!(
                "{} gave null, since no such native is provided. --natives tanka and --natives kubecfg \
                 provide those tools' natives, as does the variable JITSONNET_NATIVES{}",
                calls.join(" and "),
                closest_name(latest, known).map_or(String::new(), |hint| format!("; {hint}"))
            )
        })
    }
}

/// The later of two with one name wins.
fn find<'a>(variables: &'a [(String, Variable)], name: &str) -> Option<&'a Variable> {
    variables.iter().rfind(|(known, _)| known == name).map(|(_, variable)| variable)
}

impl Variable {
    /// The flag that gives this kind of value, where `family` is `ext` or `tla`.
    fn flag(&self, family: &str) -> String {
        match self {
            Variable::Text(_) => {
                format!("--{family}-str ({})", if family == "ext" { "-V" } else { "-A" })
            }
            Variable::Code(_) => format!("--{family}-code"),
            Variable::TextFile(_) => format!("--{family}-str-file"),
            Variable::CodeFile(_) => format!("--{family}-code-file"),
        }
    }

    fn advise_variable(&self, name: &str) -> String {
        let (given, wanted) = (self.flag("tla"), self.flag("ext"));
        format!(
            "`{name}` was given with {given}, which sets a parameter. For std.extVar, use {wanted}"
        )
    }

    fn advise_argument(&self, name: &str) -> String {
        let (given, wanted) = (self.flag("ext"), self.flag("tla"));
        format!(
            "`{name}` was given with {given}, which is for std.extVar. To set a parameter, use {wanted}"
        )
    }
}
