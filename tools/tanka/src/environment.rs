//! The environments of an entry file: the one that `spec.json` describes, or those in its result.

use std::path::Path;

use jitsonnet_explain::Rerun;
use jitsonnet_launcher::kubernetes::{Identity, field, path_to_field, text_field};
use jitsonnet_repository::{Entry, Evaluator};
use jitsonnet_runtime::{Error, Eval, Frame, Object, Selection, Str, Value, Variable, View, json};
use serde_json::{Map, Value as Json};

use crate::spec::Spec;
use crate::{json_file, layout};

const VARIABLE: &str = "tanka.dev/environment";
const NO_VARIABLE: &str =
    "error 'tk.env needs a spec.json; an inline environment can read its own fields instead'";
const MOST_SPEC_MEBIBYTES: u64 = 16;

pub struct Environment {
    pub spec: Spec,
    /// The way to an inline environment in the result.
    inline: Option<Vec<Step>>,
}

#[derive(Clone)]
enum Step {
    Field(String),
    Element(usize),
}

fn path_of(steps: &[Step]) -> String {
    let mut path = String::new();
    for step in steps {
        match step {
            Step::Field(name) => path_to_field(&mut path, name),
            Step::Element(index) => path += &format!("[{index}]"),
        }
    }
    path
}

impl Environment {
    /// The `data` of inline environments is not evaluated.
    pub fn all_in(entry: &Entry, evaluator: &Evaluator) -> Result<Vec<Environment>, Error> {
        if let Some(spec) = read_spec_file(entry)? {
            return Ok(vec![Environment { spec, inline: None }]);
        }
        evaluator.evaluate(
            entry,
            Some((VARIABLE, Variable::Code(NO_VARIABLE.into()))),
            |cx, value| {
                let mut search = Search { entry, steps: Vec::new(), found: Vec::new() };
                search.value(cx, value).map(|()| search.found)
            },
        )
    }

    /// The one whose name holds `name`, or is exactly that. A static environment is always the one.
    pub fn only_one(mut all: Vec<Environment>, name: &str) -> Result<Environment, Error> {
        let names_of = |all: &[Environment]| {
            let mut names: Vec<_> =
                all.iter().map(|one| format!("\n  {}", one.spec.name)).collect();
            names.sort();
            names.concat()
        };
        if all.is_empty() {
            return Err(Error::io(
                "there is no spec.json beside it, and no Environment in its result",
            ));
        }
        let every_name = names_of(&all);
        all.retain(|one| one.inline.is_none() || one.spec.name.contains(name));
        match (all.iter().position(|one| one.spec.name == name), all.len()) {
            (Some(exact), _) => Ok(all.swap_remove(exact)),
            (None, 1) => Ok(all.remove(0)),
            (None, 0) => {
                Err(Error::io(format!("no environment's name holds {name:?}:{every_name}")))
            }
            (None, _) => Err(Error::io(format!(
                "there are several environments; choose one with --name, or export all with --recursive:{}",
                names_of(&all)
            ))),
        }
    }

    /// How a message tells it from the others of its entry file.
    pub fn described(&self) -> Option<String> {
        self.inline.as_ref().map(|_| format!("environment {}", self.spec.name))
    }

    fn variable(&self) -> Option<(&'static str, Variable)> {
        let code =
            if self.inline.is_some() { NO_VARIABLE.into() } else { self.spec.json.to_string() };
        Some((VARIABLE, Variable::Code(code)))
    }

    /// For following its values back to their lines.
    pub fn rerun<'a>(
        &self,
        entry: &'a Entry,
        evaluator: &'a Evaluator,
    ) -> Result<Rerun<'a>, Error> {
        let Evaluator { workspace, options, calls, .. } = evaluator;
        let (search_paths, variable) = (&entry.search_paths, self.variable());
        Ok(Rerun {
            workspace,
            entry: workspace.open(&entry.path)?,
            search_paths,
            variable,
            options,
            calls,
            adjust: None,
        })
    }

    /// Gives `finish` the value that holds the objects, and its path in the result.
    ///
    /// Each environment has an evaluation of its own, so they run at once and their values never add up.
    pub fn evaluate<R>(
        &self,
        entry: &Entry,
        evaluator: &Evaluator,
        finish: impl for<'v> FnOnce(&Frame<'v>, Value<'v>, &str) -> Eval<R>,
    ) -> Result<R, Error> {
        evaluator.evaluate(entry, self.variable(), |cx, mut value| {
            let Some(steps) = &self.inline else { return finish(cx, value, "") };
            for step in steps.iter().chain([&Step::Field("data".to_owned())]) {
                let next = match (step, value.view()) {
                    (Step::Field(name), View::Object(object)) => field(cx, object, name)?,
                    (Step::Element(index), View::Array(array)) => {
                        array.elements().get(*index).map(|element| element.force(cx)).transpose()?
                    }
                    _ => None,
                };
                value = next.unwrap_or(Value::NULL);
            }
            finish(cx, value, &(path_of(steps) + ".data"))
        })
    }
}

fn read_spec_file(entry: &Entry) -> Result<Option<Spec>, Error> {
    let folder = Path::new(&entry.name).parent().and_then(Path::to_str);
    let name = folder.filter(|folder| !folder.is_empty()).unwrap_or(".");
    let accept = |fields| Spec::read(&fields, Some(name), &entry.name);
    json_file::read(&layout::spec_file(entry), MOST_SPEC_MEBIBYTES, accept)
}

struct Search<'a> {
    entry: &'a Entry,
    steps: Vec<Step>,
    found: Vec<Environment>,
}

impl Search<'_> {
    fn value<'v>(&mut self, cx: &Frame<'v>, value: Value<'v>) -> Eval<()> {
        cx.check_output(self.steps.len(), 0)?;
        match value.view() {
            View::Array(array) => {
                for (index, element) in array.elements().iter().enumerate() {
                    let searched = element
                        .force(cx)
                        .and_then(|value| self.within(cx, Step::Element(index), value));
                    searched.map_err(|raised| cx.in_element(raised, index))?;
                }
            }
            View::Object(object) => {
                let has = |name| object.has(cx, Str::new(cx, name)?, false);
                if has("apiVersion")? && has("kind")? {
                    return self.kubernetes_object(cx, object);
                }
                object.check_asserts(cx)?;
                for field in object.fields(cx, Selection::Visible)? {
                    let step = Step::Field(field.name.text().to_owned());
                    let searched = field.read(cx).and_then(|value| self.within(cx, step, value));
                    searched.map_err(|raised| cx.in_field(raised, &field.name))?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn within<'v>(&mut self, cx: &Frame<'v>, step: Step, value: Value<'v>) -> Eval<()> {
        self.steps.push(step);
        self.value(cx, value).map(|()| _ = self.steps.pop())
    }

    fn kubernetes_object<'v>(&mut self, cx: &Frame<'v>, object: Object<'v>) -> Eval<()> {
        if let Some(items) = field(cx, object, "items")?.filter(|items| items.as_array().is_some())
        {
            let searched = self.within(cx, Step::Field("items".to_owned()), items);
            return searched.map_err(|raised| cx.in_field(raised, "items"));
        }
        if text_field(cx, object, "kind")?.is_none_or(|kind| &*kind != "Environment") {
            return Ok(());
        }
        let place = Some(path_of(&self.steps)).filter(|path| !path.is_empty());
        let place = place.as_deref().unwrap_or(".");
        Identity::of(cx, object, place)?;
        let mut fields = Map::<String, Json>::new();
        for field in object.fields(cx, Selection::Visible)?.filter(|field| &*field.name != "data") {
            let converted = field.read(cx).and_then(|value| json::to_serde(cx, value));
            let converted = converted.map_err(|raised| cx.in_field(raised, &field.name))?;
            fields.insert(field.name.text().to_owned(), converted);
        }
        let spec = Spec::read(&fields, None, &self.entry.name)
            .map_err(|fault| cx.error(format!("the environment at {place} is invalid: {fault}")))?;
        self.found.push(Environment { spec, inline: Some(self.steps.clone()) });
        Ok(())
    }
}
