//! One file through the front of the pipeline: text, tree, IR, and a module of sites and shapes.

mod code;
mod stored;

use bumpalo::Bump;
use corosensei::stack::DefaultStack;
use jitsonnet_runtime::{Error, Place};
use jitsonnet_syntax::SourceFile;

use crate::ir::{self, Kind};
use crate::lower::{self, Rejection};
use crate::options::Options;
use crate::sites;
use crate::timings::{Stage, Timings};
pub use code::{Code, EncodedShape, MappedCode, ShapeKey};
pub use stored::{Module, Summary};

/// Sites hold 32-bit distances, and a module can be some tens of times larger than its source.
const LARGEST_SOURCE: usize = 32 << 20;
/// The passes recurse. This many levels fit on any thread's stack.
const ORDINARY_NESTING: usize = 150;
/// A file that nests deeper is done again on a stack of its own.
const DEEPEST_NESTING: usize = 50_000;
const DEEP_STACK: usize = 384 << 20;

/// Gives the file's IR to `next`, on a stack that is deep enough to walk it.
pub fn with_ir<T>(
    source: &SourceFile,
    options: Options,
    timings: &Timings,
    next: impl Fn(&ir::File) -> T,
) -> Result<T, Error> {
    source.check_encoding()?;
    let text = source.text();
    if text.len() > LARGEST_SOURCE {
        let name = &source.name;
        return Err(Error::io(format!(
            "{name} is not plain JSON, and so may hold at most {LARGEST_SOURCE} bytes"
        )));
    }
    let error = |span, message, help| {
        Error::in_source(message, Place::new(&source.name, text.as_bytes(), span), help)
    };
    let arena = Bump::with_capacity(text.len() * 6);
    let tree = timings.time(Stage::Parse, || jitsonnet_syntax::parse(text, &arena));
    let tree = tree.map_err(|diagnostic| diagnostic.into_error(source))?.root;

    let attempt = |deepest| {
        timings
            .time(Stage::Lower, || Ok(next(&lower::lower(tree, text, &arena, options, deepest)?)))
    };
    let mut result: Result<T, Box<Rejection>> = attempt(ORDINARY_NESTING);
    if let Err(Rejection::TooDeep(_)) = result.as_ref().map_err(|rejection| &**rejection) {
        let stack = DefaultStack::new(DEEP_STACK)
            .map_err(|cause| Error::io(format!("cannot reserve a stack: {cause}")))?;
        result = corosensei::on_stack(stack, || attempt(DEEPEST_NESTING));
    }
    result.map_err(|rejection| match *rejection {
        Rejection::Invalid { span, message, help } => error(span.start..span.end, message, help),
        Rejection::TooDeep(span) => error(
            span.start..span.end,
            format!("expressions may nest at most {DEEPEST_NESTING} levels deep"),
            None,
        ),
    })
}

pub fn compile(source: &SourceFile, options: Options, timings: &Timings) -> Result<Module, Error> {
    with_ir(source, options, timings, |file| {
        let split = sites::split(file, options.optimise, source.text().len() * 2);
        let summary = Summary {
            imports: file.imports.clone(),
            uses_library: file.uses_library,
            parameters: parameters(file),
        };
        Module::new(&split, &summary)
    })
}

/// The parameters of the top-level function, each with whether it has a default.
fn parameters<'a>(file: &ir::File<'a>) -> Vec<(&'a str, bool)> {
    let mut body = &file.body;
    loop {
        body = match body.kind {
            Kind::Let(_, rest) => rest,
            // An `assert`.
            Kind::If(
                [
                    _,
                    rest,
                    ir::Expr {
                        kind: Kind::Primitive(jitsonnet_runtime::abi::Entry::Raise, _), ..
                    },
                ],
            ) => rest,
            Kind::Function(function) => {
                let describe = |(variable, default): &(ir::VarId, Option<_>)| {
                    (file.variables[variable.0 as usize], default.is_some())
                };
                return function.parameters.iter().map(describe).collect();
            }
            _ => return Vec::new(),
        };
    }
}
