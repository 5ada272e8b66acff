//! All that can be learnt from one file by itself.

use bumpalo::Bump;
use jitsonnet_compiler::resolve::with_resolution;
use jitsonnet_runtime::Error;
use jitsonnet_runtime::json::{Rules, validate};
use jitsonnet_syntax::{Diagnostic, SourceFile};

use crate::faults::{Faults, MOST_FINDINGS, Rule};
use crate::outline::{Outline, Uses};
use crate::walk::walk;

pub struct Examined {
    pub outline: Outline,
    pub uses: Uses,
    /// The first static error, as the compiler would report it.
    pub error: Option<Error>,
}

pub fn examine(
    source: &SourceFile,
    has_custom_std: bool,
    faults: &mut Faults,
) -> Result<Examined, Error> {
    source.check_encoding()?;
    let mut examined = Examined { outline: Outline::new(0), uses: Uses::default(), error: None };
    // As for the compiler, plain JSON is data and not code.
    if validate(source.text(), Rules::Import).is_ok() {
        return Ok(examined);
    }
    let arena = Bump::new();
    let tree = match jitsonnet_syntax::parse(source.text(), &arena) {
        Ok(tree) => tree,
        Err(diagnostic) => {
            let (span, error) = (diagnostic.span, diagnostic.into_error(source));
            faults.add(Rule::StaticError, span, || {
                let otherwise = "mend this first: a file that does not parse gets no other check";
                (error.message.clone(), error.help.clone().unwrap_or(otherwise.to_owned()))
            });
            return Ok(Examined { error: Some(error), ..examined });
        }
    };
    with_resolution(&tree, MOST_FINDINGS + 1, |resolution| {
        for error in &resolution.errors {
            faults.add(Rule::StaticError, error.span, || (error.message.clone(), next_step(error)));
        }
        // A resolver that stopped early has left names unknown, and the depth unchecked.
        if let Some(last) = resolution.errors.get(MOST_FINDINGS) {
            faults.stop_at(last.span);
        } else if !resolution.is_too_deep {
            let locals;
            (examined.outline, examined.uses, locals) =
                walk(&tree, &resolution, has_custom_std, faults);
            locals.check(faults);
        }
        let first = resolution.errors.into_iter().next();
        Examined { error: first.map(|first| first.into_error(source)), ..examined }
    })
    .map_err(|cause| Error::io(format!("cannot reserve a stack for {}: {cause}", source.name)))
}

/// The resolver gives a hint only when it has a name to suggest.
fn next_step(error: &Diagnostic) -> String {
    const STEPS: [(&str, &str); 5] = [
        ("Unknown variable", "define it with `local`, or put `self.` before it if it is a field"),
        ("Duplicate", "remove or rename one of them"),
        ("an object comprehension", "write it as `{ [name]: value for name in names }`"),
        ("`super` needs", "name one of its fields, as in `super.name`"),
        ("`", "move this into a field, or pass the object in as an argument"),
    ];
    let step = STEPS.iter().find(|(start, _)| error.message.starts_with(start));
    let step = step.map_or("split it into smaller parts", |(_, step)| step);
    error.help.clone().unwrap_or(step.to_owned())
}
