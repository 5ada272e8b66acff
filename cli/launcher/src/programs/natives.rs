//! `helmTemplate` and `kustomizeBuild`: from their arguments to a command, and from its output to an
//! object.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use jitsonnet_go_template::Template;
use jitsonnet_runtime::{Eval, Frame, Native, ObjectBuilder, Str, Value, json};
use jitsonnet_stdlib::yaml;
use serde_json::{Map, Value as Json};

use super::{Calls, HELM, KUSTOMIZE, Program, Reads};
use crate::kubernetes::{GoStruct, Identity, field, render_template};
use crate::process::lock;

pub const NATIVES: [&str; 2] = ["helmTemplate", "kustomizeBuild"];

const DEFAULT_KEYS: &str = r#"{{ print .kind "_" .metadata.name | snakecase }}"#;
const NOT_ALLOWED: &str = "pass --allow-programs, or set JITSONNET_ALLOW_PROGRAMS=1, if you trust \
    this program and its imports";

/// Is told before each call, even if the path does not exist or the call was made before.
pub type OnRead = Arc<dyn Fn(Reads) + Send + Sync>;

/// Without `calls` the natives exist, and fail when they are called.
pub fn natives(calls: Option<Arc<Calls>>, on_read: Option<OnRead>) -> [Native; 2] {
    let for_helm = Caller { native: NATIVES[0], program: HELM, calls, on_read };
    let for_kustomize = Caller { native: NATIVES[1], program: KUSTOMIZE, ..for_helm.clone() };
    [
        Native::new(NATIVES[0], &["name", "chart", "opts"], move |cx, arguments| {
            for_helm.call(cx, arguments, Caller::helm)
        }),
        Native::new(NATIVES[1], &["path", "opts"], move |cx, arguments| {
            for_kustomize.call(cx, arguments, Caller::kustomize)
        }),
    ]
}

#[derive(Clone)]
struct Caller {
    native: &'static str,
    program: Program,
    calls: Option<Arc<Calls>>,
    on_read: Option<OnRead>,
}

struct Request {
    arguments: Vec<String>,
    /// They go to standard input, since anyone on the machine can read a command line.
    values: Option<Map<String, Json>>,
}

type Prepare = fn(&Caller, &[Json], &GoStruct) -> Result<Request, String>;

impl Caller {
    fn call<'v>(&self, cx: &Frame<'v>, given: &[Value<'v>], prepare: Prepare) -> Eval<Value<'v>> {
        let refuse = |fault: String| cx.error(format!("{}: {fault}", self.native));
        let Some(calls) = &self.calls else {
            let message =
                format!("{} runs {}, which is not allowed", self.native, self.program.name);
            return Err(cx.error_with_help(message, Some(NOT_ALLOWED.to_owned())));
        };
        let given: Vec<_> =
            given.iter().map(|&value| json::to_serde(cx, value)).collect::<Eval<_>>()?;
        let options = given.last().and_then(Json::as_object);
        let options = options.ok_or_else(|| refuse("opts must be an object".to_owned()))?;
        let options = GoStruct::new(options, "opts.");
        let format = options.string("nameFormat").map_err(refuse)?.filter(|text| !text.is_empty());
        let keys = Template::parse(format.unwrap_or(DEFAULT_KEYS), &[])
            .map_err(|fault| refuse(format!("opts.nameFormat: {fault}")))?;
        let Request { arguments, values } = prepare(self, &given, &options).map_err(refuse)?;
        let mut input = String::new();
        if let Some(values) = values {
            let values = json::from_serde(cx, &Json::Object(values))?;
            yaml::write_as(cx, values, yaml::Dialect::V3, &mut input)?;
        }
        let mut interruption = None;
        let output = calls.output(self.program, &arguments, &input, &mut || {
            interruption = cx.poll().err();
            interruption.is_some()
        });
        let output = output.map_err(|fault| interruption.unwrap_or_else(|| refuse(fault)))?;
        self.by_key(cx, Str::new(cx, &output)?, &keys)
    }

    fn helm(&self, given: &[Json], options: &GoStruct) -> Result<Request, String> {
        let name = given[0].as_str().ok_or("name must be a string")?;
        if name.starts_with('-') {
            return Err(format!("helm would take the name {name:?} for a flag"));
        }
        let chart = given[1].as_str().ok_or("chart must be a string")?;
        let chart = self.beside_caller(chart, options, |path| Reads::Chart(path))?;
        let mut arguments = ["template", name, &chart, "--values", "-"].map(str::to_owned).to_vec();
        let versions = options.strings("apiVersions")?;
        arguments.extend(versions.iter().map(|version| format!("--api-versions={version}")));
        let switch = |name, default, flag: &str| {
            Ok::<_, String>(options.boolean(name)?.unwrap_or(default).then(|| flag.to_owned()))
        };
        let valued = |name, flag| {
            let value = options.string(name)?.filter(|value| !value.is_empty());
            Ok::<_, String>(value.map(|value| format!("{flag}={value}")))
        };
        let flags = [
            switch("includeCRDs", true, "--include-crds")?,
            switch("skipTests", false, "--skip-tests")?,
            valued("kubeVersion", "--kube-version")?,
            switch("noHooks", false, "--no-hooks")?,
            valued("namespace", "--namespace")?,
        ];
        arguments.extend(flags.into_iter().flatten());
        Ok(Request { arguments, values: Some(options.map("values")?.cloned().unwrap_or_default()) })
    }

    fn kustomize(&self, given: &[Json], options: &GoStruct) -> Result<Request, String> {
        let path = given[0].as_str().ok_or("path must be a string")?;
        let path = self.beside_caller(path, options, |path| Reads::Kustomization(path))?;
        Ok(Request { arguments: vec!["build".to_owned(), path], values: None })
    }

    /// The result is absolute, so that no program can take it for a flag or for an address.
    fn beside_caller(
        &self,
        path: &str,
        options: &GoStruct,
        reads: fn(&Path) -> Reads,
    ) -> Result<String, String> {
        let caller = (options.string("calledFrom")?.filter(|caller| !caller.is_empty()))
            .ok_or("opts.calledFrom must be the std.thisFile of the file that names the path")?;
        let folder = caller.rfind('/').map_or(".", |slash| &caller[..=slash]);
        let joined = path_clean::clean(format!("{folder}/{path}"));
        self.on_read.as_ref().inspect(|on_read| on_read(reads(&joined)));
        let found = joined.metadata().and_then(|_| std::path::absolute(&joined));
        let found = found.map_err(|cause| {
            format!("cannot find {path:?} from {caller}: {}: {cause}", joined.display())
        })?;
        if let Some(calls) = &self.calls {
            lock(&calls.given).insert(found.clone());
        }
        Ok(found.to_string_lossy().into_owned())
    }

    fn by_key<'v>(&self, cx: &Frame<'v>, output: Str<'v>, keys: &Template) -> Eval<Value<'v>> {
        let (native, program) = (self.native, self.program.name);
        let refuse = |fault: String| cx.error(format!("{native}: {fault}"));
        let invalid = |fault| refuse(format!("the output of {program} is not valid YAML: {fault}"));
        let documents = yaml::read_as_tanka(cx, output, invalid)?;
        let mut result = ObjectBuilder::with_capacity(cx, documents.len())?;
        let mut described = HashMap::new();
        for (document, number) in documents.elements().iter().zip(1..) {
            let (document, place) =
                (document.force(cx)?, format!("document {number} from {program}"));
            // A template that gave only comments.
            if document.is_null() {
                continue;
            }
            let object =
                document.as_object().ok_or_else(|| refuse(format!("{place} is not an object")))?;
            let description = match field(cx, object, "items")?.and_then(Value::as_array) {
                Some(_) => format!("the list in {place}"),
                None => format!("{} in {place}", Identity::of(cx, object, &place)?.kind_and_name()),
            };
            let key = render_template(cx, keys, object, &[])?
                .map_err(|fault| refuse(format!("cannot make a key for {description}: {fault}")))?;
            if let Some(first) = described.insert(key.clone(), description.clone()) {
                return Err(refuse(format!(
                    "two objects have the key {key:?}, so choose another opts.nameFormat:\n  {first}\n  {description}"
                )));
            }
            result.insert(Str::new(cx, &key)?, object);
        }
        Ok(result.finish().into())
    }
}
