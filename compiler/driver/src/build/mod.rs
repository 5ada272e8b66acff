//! A whole program ahead of time: every reachable file and every shape, as an object file.

mod dependencies;
mod executable;
mod packing;
mod reach;

use jitsonnet_compiler::target::{self, Contents, Cpu};
use jitsonnet_compiler::timings::Stage;
use jitsonnet_runtime::Error;
use jitsonnet_runtime::abi::CodeSlot;
use jitsonnet_runtime::image::{self, Packing};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::progress::Progress;
use crate::workspace::Rooted;
pub use dependencies::Dependencies;
pub use executable::{MARK, Runtime};
use packing::{Reduced, packed};
pub use reach::Reach;

/// What kind of executable or object file to make.
#[derive(Clone, Copy)]
pub struct Product {
    pub cpu: Cpu,
    /// It has neither the compiler nor the text of code.
    pub is_small: bool,
}

pub struct Build<'a> {
    program: &'a Rooted,
    pub reach: Reach<'a>,
    library: Vec<u32>,
}

impl<'a> Build<'a> {
    pub fn gather(program: &'a Rooted, progress: &Progress) -> Result<Build<'a>, Error> {
        let workspace = &program.workspace;
        let mut reach = Reach::new(workspace);
        reach.add(workspace.unit(program.entry()), progress);
        let mut modules = reach.files.iter().filter_map(|file| file.unit.module());
        let is_needed =
            workspace.options().custom_std || modules.any(|module| module.summary().uses_library);
        let library = if is_needed { workspace.library()? } else { &[] };
        let library = library.iter().map(|unit| reach.add(unit, progress) as u32).collect();
        Ok(Build { program, reach, library })
    }

    fn parameters(&self) -> String {
        let parameters =
            self.reach.files[0].unit.module().map(|module| module.summary().parameters);
        let describe = |(name, has_default)| {
            format!("  {name}{}", if has_default { " (optional)" } else { "" })
        };
        parameters.into_iter().flatten().map(describe).collect::<Vec<_>>().join("\n")
    }

    pub fn object_file(
        &self,
        product: Product,
        with_main: bool,
        progress: &Progress,
    ) -> Result<Vec<u8>, Error> {
        let workspace = &self.program.workspace;
        let (mut shapes, mut positions) = (Vec::new(), FxHashMap::default());
        let mut number = |shape| {
            *positions.entry(shape).or_insert_with(|| {
                shapes.push(shape);
                shapes.len() - 1
            })
        };
        let modules = self
            .reach
            .files
            .iter()
            .map(|file| file.unit.module().map(|module| module.shapes()).unwrap_or_default());
        let functions_by_file: Vec<Vec<usize>> =
            modules.map(|shapes| shapes.into_iter().map(&mut number).collect()).collect();
        let compile = |&shape| {
            progress.advance("shapes");
            workspace.code_of(shape, product.cpu)
        };
        let functions: Vec<Vec<u8>> = shapes.par_iter().with_max_len(8).map(compile).collect();

        workspace.timings.time(Stage::Link, || {
            let files = &self.reach.files;
            let reduce = |file| product.is_small.then(|| Reduced::of(file))?;
            let reduced: Vec<Option<Reduced>> = files.par_iter().map(reduce).collect();
            let files = files.iter().zip(&reduced);
            let (image, slot_starts) = image::pack(&Packing {
                files: files.map(|(file, reduced)| packed(file, reduced.as_ref())).collect(),
                builtins: jitsonnet_stdlib::BUILTINS,
                library: &self.library,
                has_custom_std: workspace.options().custom_std,
                search_paths: &workspace.configuration.search_paths,
                parameters: self.parameters(),
                has_excerpts: !product.is_small,
            })?;
            let slots =
                slot_starts.into_iter().zip(functions_by_file).flat_map(|(start, functions)| {
                    (start..).step_by(size_of::<CodeSlot>()).zip(functions)
                });
            let (cpu, slots) = (product.cpu, slots.collect());
            let contents = Contents { cpu, image, functions: &functions, slots };
            target::object_file(contents, with_main)
                .map_err(|cause| Error::io(format!("cannot write the object file: {cause}")))
        })
    }
}
