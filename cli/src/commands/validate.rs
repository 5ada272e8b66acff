//! `jitsonnet validate`, and the flags with which `run`, `export` and `show` validate before they write.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use jitsonnet_driver::threads;
use jitsonnet_driver::workspace::Workspace;
use jitsonnet_launcher::flags::{self, Given, Options, option, path, switch};
use jitsonnet_repository::Evaluator;
use jitsonnet_runtime::Error;
use jitsonnet_validate::{Cluster, Description, Form, Input, Reader, Strictness, Validator};

use super::{compiling, sources};

const AFTER_HELP: &str = "\
The exit status is 0 if nothing would be refused, 3 if something would, and 1 on an error.
A folder stands for its .jsonnet, .yaml, .yml, .json and .jsonl files, but for hidden ones and vendor.";

/// The flags that describe the cluster. Each of them turns validation on.
const CLUSTER_FLAGS: [&str; 4] = ["policy", "openapi", "namespace", "fail-on"];

fn cluster_arguments() -> [Arg; 4] {
    let policy =
        "A file or folder of the cluster's policies, bindings, parameters, namespaces and CRDs";
    let openapi = "Take the kinds from this OpenAPI document of a cluster";
    let namespace =
        "Judge objects that name no namespace as if they were in NAME, and not in default";
    let fail_on = "Fail on the warnings of policies too, or on what was not checked";
    [
        path(option("policy", "PATH", policy), ValueHint::AnyPath).action(ArgAction::Append),
        path(option("openapi", "FILE", openapi), ValueHint::FilePath).action(ArgAction::Append),
        option("namespace", "NAME", namespace).value_parser(NonEmptyStringValueParser::new()),
        option("fail-on", "LIST", fail_on)
            .value_parser(["warnings", "unchecked"])
            .value_delimiter(',')
            .action(ArgAction::Append),
    ]
}

/// For a command that writes objects.
pub fn arguments() -> impl Iterator<Item = Arg> {
    let help =
        "Write nothing and exit 3 if a cluster would refuse an object; the flags below imply this";
    let all = [switch("validate", help)].into_iter().chain(cluster_arguments());
    all.map(|argument| argument.help_heading("Validating"))
}

pub fn command() -> Command {
    let is_shared = |argument: &Arg| {
        let starts = [
            "ext-",
            "tla-",
            "max-",
            "jpath",
            "natives",
            "allow-programs",
            "timeout",
            "report",
            "select",
        ];
        starts.iter().any(|start| argument.get_id().as_str().starts_with(start))
    };
    let inputs = Arg::new("inputs").value_name("INPUT").required(true).num_args(1..);
    let form = "The form of the named inputs, where their names do not tell it";
    Command::new("validate")
        .about("Report what a Kubernetes cluster would refuse, without a cluster")
        .after_help(AFTER_HELP)
        .args([
            (inputs.value_parser(value_parser!(OsString)).value_hint(ValueHint::AnyPath)).help(
                "Programs, YAML, JSON or JSON Lines, folders of them, or - for standard input",
            ),
            switch("exec", "Treat each INPUT as code").short('e'),
            option("input-format", "FORMAT", form)
                .value_parser(["jsonnet", "yaml", "json", "jsonl"])
                .conflicts_with("exec"),
        ])
        .args(cluster_arguments())
        .mut_arg("namespace", |argument| argument.short('n'))
        .args(flags::chosen_arguments(is_shared))
        .args(compiling::arguments())
}

pub fn validate(matches: &ArgMatches) -> Result<ExitCode, Error> {
    let options = &Options::from_matches(matches)?;
    let given: Vec<_> = matches.get_many::<OsString>("inputs").into_iter().flatten().collect();
    let inputs = if matches.get_flag("exec") {
        given.iter().map(|code| Input::Code(code.as_encoded_bytes().to_vec())).collect()
    } else {
        let paths = given.iter().map(Path::new);
        refuse_two_dashes(matches, paths.clone())?;
        let form = matches.get_one::<String>("input-format").and_then(|name| Form::named(name));
        inputs_at(paths, form)?
    };
    let workspace = Workspace::new(compiling::configuration(matches));
    let evaluator = &Evaluator::new(&workspace, options, None);
    let status = threads::with_threads(threads::usual_count(), || {
        let reader = Reader { evaluator, selected: options.layout.selected.as_ref() };
        load(matches, evaluator)?.validate(reader, &inputs)
    });
    workspace.finish();
    status
}

/// What the flags of a command that writes objects ask for, if they ask for any validation.
pub fn validator(matches: &ArgMatches, options: &Options) -> Result<Option<Validator>, Error> {
    let is_given = |name| matches.try_contains_id(name).unwrap_or(false);
    if !Given(matches).switch("validate") && !CLUSTER_FLAGS.into_iter().any(is_given) {
        return Ok(None);
    }
    let workspace = Workspace::new(compiling::configuration(matches));
    let validator =
        threads::in_parallel(|| load(matches, &Evaluator::new(&workspace, options, None)));
    workspace.finish();
    validator.map(Some)
}

fn load(matches: &ArgMatches, evaluator: &Evaluator) -> Result<Validator, Error> {
    let given = Given(matches);
    refuse_two_dashes(matches, [].into_iter())?;
    let description = Description {
        contents: inputs_at(given.all::<PathBuf>("policy").map(PathBuf::as_path), None)?,
        openapi: given.all("openapi").cloned().collect(),
        namespace: given.one("namespace").cloned().unwrap_or_else(|| "default".to_owned()),
    };
    if description.contents.is_empty() && given.one::<PathBuf>("policy").is_some() {
        return Err(Error::io(
            "the folders of --policy hold no file to read, so nothing was validated",
        ));
    }
    let fails_on = |name| given.all::<String>("fail-on").any(|one| one == name);
    Ok(Validator {
        cluster: Cluster::load(Reader { evaluator, selected: None }, &description)?,
        strictness: Strictness { warnings: fails_on("warnings"), unchecked: fails_on("unchecked") },
        max_trace: evaluator.options.max_trace,
    })
}

pub fn refuse_two_dashes<'a>(
    matches: &'a ArgMatches,
    inputs: impl Iterator<Item = &'a Path>,
) -> Result<(), Error> {
    let all = Given(matches).all::<PathBuf>("policy").map(PathBuf::as_path).chain(inputs);
    match all.filter(|path| *path == "-").count() {
        0 | 1 => Ok(()),
        _ => Err(Error::io("`-` is given twice, but standard input can be read only once")),
    }
}

fn inputs_at<'a>(
    paths: impl Iterator<Item = &'a Path>,
    form: Option<Form>,
) -> Result<Vec<Input>, Error> {
    // A library is there to be imported, and often cannot be printed.
    let form_in_folder = |file: &Path| {
        Form::of_path(file).filter(|_| {
            file.extension().is_some_and(|suffix| !suffix.eq_ignore_ascii_case("libsonnet"))
        })
    };
    let mut inputs = Vec::new();
    for path in paths {
        if path == "-" {
            inputs.push(Input::StandardInput(form));
        } else if path.is_dir() {
            let found = sources::search(path, |entry| {
                // A broken link is kept, to be reported.
                let is_file = entry.path().metadata().map_or(true, |target| target.is_file());
                form_in_folder(entry.path()).is_some() && is_file
            })?;
            let with_form =
                |file: PathBuf| form_in_folder(&file).map(|form| Input::InFolder(file, form));
            inputs.extend(found.into_iter().filter_map(with_form));
        } else {
            inputs.push(Input::File(path.to_owned(), form.or(Form::of_path(path))));
        }
    }
    Ok(inputs)
}
