//! `std` as an outline, with the same layers that evaluation gives it.

use jitsonnet_runtime::Error;
use jitsonnet_stdlib::{BUILTINS, SOURCE};
use jitsonnet_syntax::SourceFile;

use crate::examine::examine;
use crate::faults::{Faults, Found};
use crate::outline::{Layer, Outline, Signature, Term, TermId};

/// With a custom library, the outline takes that as its import number zero.
pub fn outline(has_custom_std: bool) -> Result<Outline, Error> {
    let source = SourceFile::snippet("<std>", SOURCE.into());
    let mut faults = Faults::resume(SOURCE, Found::default());
    let mut outline = examine(&source, has_custom_std, &mut faults)?.outline;
    let mut builtins = Box::<Layer>::default();
    for builtin in BUILTINS {
        let mut signature = Box::<Signature>::default();
        for (position, names) in builtin.parameters.iter().enumerate() {
            signature.push(names, position < builtin.required);
        }
        let function = outline.add(Term::Function { signature, result: TermId::UNKNOWN });
        builtins.fields.insert(builtin.name.into(), function);
    }
    let mut top = Box::<Layer>::default();
    top.fields.insert("thisFile".into(), TermId::UNKNOWN);

    let custom = has_custom_std.then_some(Term::Import(0));
    let layers = [Term::Same(outline.root)].into_iter().chain(custom).chain([Term::Object(top)]);
    outline.root = outline.add(Term::Object(builtins));
    for layer in layers {
        let layer = outline.add(layer);
        outline.root = outline.sum(outline.root, layer);
    }
    Ok(outline)
}
