//! What the flags and the environment ask for.

use std::env;
use std::path::PathBuf;
use std::time::Duration;

use clap::ArgMatches;
use jitsonnet_runtime::{Error, Profile, Settings, Stopping, Variable, json};
use jitsonnet_stdlib::{BUILTINS, natives};

use super::given::Given;
use super::variables;
use crate::files::Plan;
use crate::process;
use crate::render::{Format, Layout, Parts};

#[derive(Clone, Copy, PartialEq)]
enum Natives {
    Tanka,
    Kubecfg,
}

pub struct Options {
    pub timings: bool,
    pub max_trace: usize,
    /// Jsonnet files of flags that a later one overrode. They are inputs all the same.
    pub overridden_files: Vec<String>,
    pub(crate) layout: Layout,
    pub(crate) profile: Option<PathBuf>,

    external_variables: Vec<(String, Variable)>,
    top_level_arguments: Vec<(String, Variable)>,
    natives: Option<Natives>,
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
    pub(crate) fn given_code(&self) -> Vec<String> {
        let import = |path: &String| format!("import {}", json::quoted(path));
        let code = self.variables().filter_map(|variable| match variable {
            Variable::Code(code) => Some(code.clone()),
            Variable::CodeFile(path) => Some(import(path)),
            Variable::Text(_) | Variable::TextFile(_) => None,
        });
        code.chain(self.overridden_files.iter().map(import)).collect()
    }

    /// The paths that the flags give, whether or not the program reads them.
    pub(crate) fn given_files(&self) -> impl Iterator<Item = &String> {
        let files = self.variables().filter_map(|variable| match variable {
            Variable::TextFile(path) | Variable::CodeFile(path) => Some(path),
            Variable::Text(_) | Variable::Code(_) => None,
        });
        files.chain(&self.overridden_files)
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
        let max_stack = matches.one::<u64>("max-stack");
        Ok(Options {
            timings: matches.switch("timings"),
            max_trace: *matches.one("max-trace").unwrap_or(&Error::DEFAULT_MAX_TRACE),
            overridden_files: Vec::new(),
            layout: read_layout(matches)?,
            profile: path("profile"),
            external_variables: variables::read(matches, &variables::EXTERNAL)?,
            top_level_arguments: variables::read(matches, &variables::TOP_LEVEL)?,
            natives: read_natives(matches)?,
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

    pub(crate) fn settings<'a>(&self, profile: &'a Profile) -> Settings<'a> {
        Settings {
            builtins: BUILTINS,
            natives: match self.natives {
                Some(Natives::Tanka) => natives::tanka(),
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
            on_notice: Some(process::print_notice),
            stopping: Stopping {
                timeout: self.timeout,
                flag: None,
                on_stuck: Some(process::give_up),
            },
            profile: self.profile.is_some().then_some(profile),
            ..Settings::default()
        }
    }

    /// Without the inputs and search paths, which only the program knows.
    pub(crate) fn plan(&self) -> Plan<'_> {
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
    let is_stream = matches.switch("yaml-stream");
    let trailing_newline = !matches.switch("no-trailing-newline");
    if is_stream && !trailing_newline {
        return Err(Error::io("cannot use --no-trailing-newline with --yaml-stream"));
    }
    // As in go-jsonnet, -m overrides -y, which overrides -S.
    let parts = match (matches.one::<PathBuf>("multi").is_some(), is_stream) {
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
    Ok(Layout { parts, format, trailing_newline })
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
