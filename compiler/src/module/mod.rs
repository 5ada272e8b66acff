//! A compiled file: its sites, its shapes, and a summary for the build.

mod code;
mod stored;

use jitsonnet_runtime::Error;
use jitsonnet_runtime::abi::Entry;
use jitsonnet_syntax::SourceFile;

use crate::ir::{self, Kind};
use crate::lower::import_kind;
use crate::options::Options;
use crate::pipeline::with_ir;
use crate::sites::{self, Shape, Step};
use crate::timings::Timings;
pub use code::{Code, EncodedShape, MappedCode, ShapeKey};
pub use stored::{Module, Summary};

pub fn compile(source: &SourceFile, options: Options, timings: &Timings) -> Result<Module, Error> {
    with_ir(source, options, timings, |file, resolution| {
        let split = sites::split(file, options.optimise, source.text().len());
        let imports = resolution.imports.iter();
        let summary = Summary {
            imports: imports.map(|import| (import_kind(import.kind), import.path)).collect(),
            uses_library: split.shapes.iter().any(uses_library),
            parameters: parameters(file),
        };
        Module::new(split, &summary)
    })
}

/// Whether the code needs `std` as an object, and not only builtins that the compiler has bound.
fn uses_library(shape: &Shape) -> bool {
    shape.steps.iter().any(|step| matches!(step, Step::Runtime(Entry::Std | Entry::Library)))
}

/// The parameters of the top-level function, each with whether it has a default.
fn parameters<'a>(file: &ir::File<'a>) -> Vec<(&'a str, bool)> {
    let mut body = &file.body;
    loop {
        body = match &body.kind {
            Kind::Let(_, rest) => rest,
            // An `assert`.
            Kind::If([_, rest, ir::Expr { kind: Kind::Primitive(Entry::Raise, _), .. }]) => rest,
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
