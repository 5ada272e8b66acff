//! Validating an environment's objects as Tanka has completed them, before any is written.

use std::sync::Mutex;

use jitsonnet_launcher::process::lock;
use jitsonnet_launcher::value_path::ValuePath;
use jitsonnet_repository::{Entry, Evaluator};
use jitsonnet_runtime::{Error, Eval, Frame, json};
use jitsonnet_validate::{Judged, Source, Validator};

use crate::Targets;
use crate::environment::Environment;
use crate::objects::{self, Manifest};

/// With no validator, it lets everything through.
pub struct Vetting<'a> {
    validator: Option<&'a Validator>,
    /// With the path of the entry file and the name of the environment.
    judged: Mutex<Vec<([String; 2], Judged)>>,
}

impl<'a> Vetting<'a> {
    pub fn new(validator: Option<&'a Validator>) -> Vetting<'a> {
        Vetting { validator, judged: Mutex::default() }
    }

    /// Gives `visit` each object that `targets` choose, and then judges them together.
    pub(crate) fn each_object(
        &self,
        environment: &Environment,
        (entry, evaluator): (&Entry, &Evaluator),
        targets: &Targets,
        mut visit: impl for<'v> FnMut(&Frame<'v>, Manifest<'_, 'v>) -> Eval<()>,
    ) -> Result<(), Error> {
        let mut all = Vec::new();
        environment.evaluate(entry, evaluator, |cx, data, path| {
            objects::each(cx, (data, path), &environment.spec, targets, |manifest| {
                if self.validator.is_some() {
                    let mut text = String::new();
                    json::write_line(cx, manifest.object.into(), &mut text)?;
                    all.push((ValuePath::parse(manifest.place).unwrap_or_default(), text));
                }
                visit(cx, manifest)
            })
        })?;
        if let Some(validator) = self.validator {
            let source = Source::of_objects(all, environment.rerun(entry, evaluator)?)?;
            let names = [entry.path.clone(), environment.spec.name.clone()];
            let judged = validator.judge(&[source]);
            lock(&self.judged).push((names, judged));
        }
        Ok(())
    }

    /// Reports on all that has been judged since the last call, and says whether it may be written.
    pub fn passes(&self) -> bool {
        let mut all = std::mem::take(&mut *lock(&self.judged));
        all.sort_by(|one, other| one.0.cmp(&other.0));
        let all = all.into_iter().map(|(_, judged)| judged).collect();
        self.validator.is_none_or(|validator| validator.passes(all))
    }
}
