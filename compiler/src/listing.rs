//! One file at a stage of the pipeline, as text for people.

use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;

use crate::options::Options;
use crate::pipeline::with_ir;
use crate::sites::{self, Shape};
use crate::target::Cpu;
use crate::timings::Timings;
use crate::{codegen, ir};

#[derive(Clone, Copy)]
pub enum Listing {
    Ir,
    /// Cranelift's IR.
    Clif,
    Assembly(Cpu),
}

pub fn listing(source: &SourceFile, options: Options, kind: Listing) -> Result<String, Error> {
    with_ir(source, options, &Timings::default(), |file, _| {
        let show: &dyn Fn(&Shape) -> String = match kind {
            Listing::Ir => return ir::print(file),
            Listing::Clif => &codegen::clif,
            Listing::Assembly(cpu) => &move |shape| codegen::assembly(shape, cpu),
        };
        let shapes = sites::split(file, options.optimise, 0).shapes;
        let section = |(index, shape): (usize, &Shape)| {
            format!("; shape {index}: {:?}\n{}\n", shape.steps, show(shape))
        };
        shapes.iter().enumerate().map(section).collect()
    })
}
