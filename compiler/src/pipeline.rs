//! One file through the first stages: from text to the IR, optimised if the options say so.

use bumpalo::Bump;
use jitsonnet_runtime::Error;
use jitsonnet_syntax::SourceFile;

use crate::ir::File;
use crate::lower::lower;
use crate::observe::observe;
use crate::optimise::optimise;
use crate::options::Options;
use crate::resolve::{Resolution, with_resolution};
use crate::timings::{Stage, Timings};

/// Sites hold 32-bit distances, and a module can be some tens of times larger than its source.
pub const LARGEST_SOURCE: usize = 32 << 20;

/// Gives the file's IR to `next`, on a stack that is deep enough to walk it.
pub fn with_ir<T>(
    source: &SourceFile,
    options: Options,
    timings: &Timings,
    next: impl for<'a> FnOnce(&'a File<'a>, &'a Resolution<'a>) -> T,
) -> Result<T, Error> {
    source.check_encoding()?;
    let text = source.text();
    if text.len() > LARGEST_SOURCE {
        let name = &source.name;
        return Err(Error::io(format!(
            "{name} is not plain JSON, and so may hold at most {LARGEST_SOURCE} bytes"
        )));
    }
    let arena = Bump::with_capacity(text.len() * 6);
    let tree = timings.time(Stage::Parse, || jitsonnet_syntax::parse(text, &arena));
    let tree = tree.map_err(|diagnostic| diagnostic.into_error(source))?;

    let result = timings.time(Stage::Lower, || {
        with_resolution(&tree, 1, |mut resolution| {
            if let Some(diagnostic) = resolution.errors.pop() {
                return Err(diagnostic.into_error(source));
            }
            let mut file = lower(tree.root, &resolution, &arena, options);
            if options.optimise {
                optimise(&mut file, &arena, options);
            }
            if let Some(observed) = options.observed {
                observe(&mut file, &resolution, &arena, observed);
            }
            Ok(next(&file, &resolution))
        })
    });
    result.map_err(|cause| Error::io(format!("cannot reserve a stack: {cause}")))?
}
