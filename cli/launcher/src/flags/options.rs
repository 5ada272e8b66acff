//! What the flags and the environment ask for.

use std::env;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::ArgMatches;
use jitsonnet_runtime::{Error, Settings, Stopping, Variable, json};
use jitsonnet_stdlib::{BUILTINS, natives};

use super::given::Given;
use super::variables;
use crate::files::Plan;
use crate::kubernetes::FileNames;
use crate::render::{Format, Layout, Parts};
use crate::value_path::ValuePath;
use crate::{process, programs, report};

/// The id of `-m` in a command that takes its folder some other way.
pub const MULTI_SWITCH: &str = "multi-switch";

/// The same as kubecfg's.
const DEFAULT_NAME_FORMAT: &str =
    r#"{{.apiVersion}}.{{.kind}}-{{default "default" .metadata.namespace}}.{{.metadata.name}}"#;

#[derive(Clone, Copy, PartialEq)]
pub enum Natives {
    Tanka,
    Kubecfg,
}

impl Natives {
    /// The tool that `--natives` or the environment names.
    pub fn chosen(matches: &ArgMatches) -> Result<Option<Natives>, Error> {
        read_natives(Given(matches))
    }
}

pub struct Options {
    pub timings: bool,
    pub max_trace: usize,
    /// Jsonnet files of flags that a later one overrode. They are inputs all the same.
    pub overridden_files: Vec<String>,
    pub layout: Layout,
    pub profile: Option<PathBuf>,

    external_variables: Vec<(String, Variable)>,
    top_level_arguments: Vec<(String, Variable)>,
    natives: Option<Natives>,
    allows_programs: bool,
    max_stack: Option<u32>,
    max_memory: Option<usize>,
    timeout: Option<Duration>,
    preserve_order: bool,
    collect_always: bool,
    compile_after: Option<u32>,

    output_file: Option<PathBuf>,
    multi_dir: Option<PathBuf>,
    create_dirs: bool,
    check: bool,
    show_secrets: bool,
    prune: bool,
    allow_outside_dir: bool,
}

impl Options {
    /// The code that the flags give, whether or not the program reads it. A file's is its import.
    pub fn given_code(&self) -> Vec<String> {
        let import = |path: &String| format!("import {}", json::quoted(path));
        let code = self.variables().filter_map(|variable| match variable {
            Variable::Code(code) => Some(code.clone()),
            Variable::CodeFile(path) => Some(import(path)),
            Variable::Text(_) | Variable::TextFile(_) => None,
        });
        code.chain(self.overridden_files.iter().map(import)).collect()
    }

    /// The paths that the flags give, whether or not the program reads them.
    pub fn given_files(&self) -> impl Iterator<Item = &String> {
        let files = self.variables().filter_map(|variable| match variable {
            Variable::TextFile(path) | Variable::CodeFile(path) => Some(path),
            Variable::Text(_) | Variable::Code(_) => None,
        });
        files.chain(&self.overridden_files)
    }

    pub fn has_top_level_argument(&self, name: &str) -> bool {
        self.top_level_arguments.iter().any(|(given, _)| given == name)
    }

    fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.external_variables
            .iter()
            .chain(&self.top_level_arguments)
            .map(|(_, variable)| variable)
    }

    /// `matches` must come from a command that has [`arguments`](super::arguments).
    pub fn from_matches(matches: &ArgMatches) -> Result<Options, Error> {
        let matches = Given(matches);
        let path = |name| matches.one::<PathBuf>(name).cloned();
        let max_stack = matches.one::<u64>("max-stack").filter(|&&frames| frames != 0);
        Ok(Options {
            timings: matches.switch("timings"),
            max_trace: *matches.one("max-trace").unwrap_or(&Error::DEFAULT_MAX_TRACE),
            overridden_files: Vec::new(),
            layout: read_layout(matches)?,
            profile: path("profile"),
            external_variables: variables::read(matches, &variables::EXTERNAL)?,
            top_level_arguments: variables::read(matches, &variables::TOP_LEVEL)?,
            natives: read_natives(matches)?,
            allows_programs: matches.switch("allow-programs")
                || env::var_os("JITSONNET_ALLOW_PROGRAMS").is_some_and(|value| value == "1"),
            max_stack: max_stack.map(|&frames| frames.try_into().unwrap_or(u32::MAX)),
            max_memory: matches.one("max-memory").copied(),
            timeout: matches.one("timeout").copied(),
            preserve_order: matches.switch("preserve-order"),
            compile_after: env::var("JITSONNET_COMPILE_AFTER")
                .ok()
                .and_then(|runs| runs.parse().ok()),
            collect_always: env::var_os("JITSONNET_COLLECT_ALWAYS")
                .is_some_and(|value| value == "1"),
            output_file: path("output-file"),
            multi_dir: path("multi"),
            create_dirs: matches.switch("create-output-dirs"),
            check: matches.switch("check"),
            show_secrets: matches.switch("show-secrets"),
            prune: matches.switch("prune"),
            allow_outside_dir: matches.switch("allow-outside-dir"),
        })
    }

    /// Makes evaluations go as they do in Tanka.
    pub fn follow_tanka(&mut self) {
        (self.natives, self.allows_programs) = (Some(Natives::Tanka), true);
        // There the kind of flag decides which of two with one name wins, and not its position.
        let rank = |(_, variable): &(String, Variable)| match variable {
            Variable::Code(_) => 0,
            Variable::Text(_) => 1,
            Variable::CodeFile(_) => 2,
            Variable::TextFile(_) => 3,
        };
        self.external_variables.sort_by_key(rank);
        self.top_level_arguments.sort_by_key(rank);
    }

    /// Whether a program can run helm and kustomize.
    pub fn runs_programs(&self) -> bool {
        self.natives == Some(Natives::Tanka) && self.allows_programs
    }

    /// For one of the evaluations of a run, which share their `calls` of other programs.
    pub fn settings<'a>(
        &self,
        calls: &Arc<programs::Calls>,
        on_read: Option<programs::OnRead>,
    ) -> Settings<'a> {
        Settings {
            builtins: BUILTINS,
            natives: match self.natives {
                Some(Natives::Tanka) => {
                    let calls = self.allows_programs.then(|| calls.clone());
                    natives::tanka().into_iter().chain(programs::natives(calls, on_read)).collect()
                }
                Some(Natives::Kubecfg) => natives::kubecfg(),
                None => Vec::new(),
            },
            external_variables: self.external_variables.clone(),
            top_level_arguments: self.top_level_arguments.clone(),
            special_import: Some(match self.natives {
                Some(Natives::Tanka) => natives::imports::tanka,
                Some(Natives::Kubecfg) => natives::imports::kubecfg,
                None => natives::imports::plain,
            }),
            preserve_order: self.preserve_order,
            max_stack: self.max_stack,
            max_memory: self.max_memory,
            collect_always: self.collect_always,
            compile_after: self.compile_after,
            on_trace: (report::Format::chosen() != report::Format::Text)
                .then(|| Box::new(process::report_trace) as _),
            on_notice: Some(process::print_notice),
            stopping: Stopping {
                timeout: self.timeout,
                on_stuck: Some(process::give_up),
                ..Stopping::default()
            },
            ..Settings::default()
        }
    }

    /// Without the inputs and search paths, which only the program knows.
    pub fn plan(&self) -> Plan<'_> {
        Plan {
            output_file: self.output_file.as_deref(),
            multi_dir: self.multi_dir.as_deref(),
            create_dirs: self.create_dirs,
            check: self.check,
            show_secrets: self.show_secrets,
            prune: self.prune,
            allow_outside_dir: self.allow_outside_dir,
            profile: self.profile.as_deref(),
            ..Plan::default()
        }
    }
}

fn read_layout(matches: Given) -> Result<Layout, Error> {
    let is_multi = matches.one::<PathBuf>("multi").is_some() || matches.switch(MULTI_SWITCH);
    let is_flat = matches.switch("flatten");
    let is_stream = matches.switch("yaml-stream") || (is_flat && !is_multi);
    let trailing_newline = !matches.switch("no-trailing-newline");
    if is_stream && !trailing_newline {
        let stream = if is_flat { "the stream of --flatten" } else { "--yaml-stream" };
        return Err(Error::io(format!("cannot use --no-trailing-newline with {stream}")));
    }
    if is_flat && matches.switch("string") {
        return Err(Error::io("cannot use --string with --flatten"));
    }
    // As in go-jsonnet, -m overrides -y, which overrides -S.
    let parts = match (is_multi, is_stream) {
        (true, _) => Parts::Files,
        (false, true) => Parts::Stream,
        (false, false) => Parts::Document,
    };
    let is_text = matches.switch("string") && parts != Parts::Stream;
    let is_yaml = matches.one::<String>("format").is_some_and(|format| format == "yaml");
    let format = match (is_text, is_yaml) {
        (true, true) => return Err(Error::io("cannot use --string with --format yaml")),
        (true, false) => Format::Text,
        (false, true) => Format::Yaml,
        (false, false) => Format::Json,
    };
    let name_format = matches.one::<String>("name-format").map(String::as_str);
    if name_format.is_some() && !(is_flat && is_multi) {
        return Err(Error::io("--name-format needs --flatten and -m"));
    }
    let extension = if is_yaml { "yaml" } else { "json" };
    let names = || FileNames::new(name_format.unwrap_or(DEFAULT_NAME_FORMAT), &[], extension);
    let flatten = is_flat.then(names).transpose();
    let flatten = flatten.map_err(|fault| Error::io(format!("--name-format: {fault}")))?;
    let selected = matches.one::<ValuePath>("select").cloned();
    Ok(Layout { selected, parts, format, trailing_newline, flatten })
}

fn read_natives(matches: Given) -> Result<Option<Natives>, Error> {
    let inherited = env::var_os("JITSONNET_NATIVES").unwrap_or_default();
    let inherited = inherited.to_string_lossy();
    match matches.one::<String>("natives").map_or(&*inherited, String::as_str) {
        "" => Ok(None),
        "tanka" => Ok(Some(Natives::Tanka)),
        "kubecfg" => Ok(Some(Natives::Kubecfg)),
        other => {
            Err(Error::io(format!("JITSONNET_NATIVES must be tanka or kubecfg, not {other:?}")))
        }
    }
}
