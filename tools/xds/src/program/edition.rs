//! The program's files as they were at one moment, compiled.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use jitsonnet_driver::workspace::{Search, Workspace};
use jitsonnet_explain::{Question, Rerun};
use jitsonnet_launcher::imports;
use jitsonnet_launcher::programs::Calls;
use jitsonnet_repository::watch::Inputs;
use jitsonnet_runtime::json::{self, quoted};
use jitsonnet_runtime::{Error, Native, Settings, Spares, TraceFrame};
use jitsonnet_syntax::SourceFile;

use super::{BELL, Program};
use crate::encode::{self, Failure, Fault};
use crate::node::Node;
use crate::resource::Configuration;

const PARAMETER: &str = "node";

pub struct Edition {
    pub program: Arc<Program>,
    workspace: Workspace,
    entry: usize,
    calls: Arc<Calls>,
}

impl Edition {
    /// Reads every file that the program could import, so that a node which comes later sees nothing
    /// of a later edit.
    pub fn load(program: &Arc<Program>, inputs: &Inputs) -> Result<Edition, Error> {
        let observe = |path: &str| _ = inputs.add(Path::new(path));
        let workspace = Workspace::new(program.configuration.clone());
        imports::candidates("", &program.path, &[]).for_each(|path| observe(&path));
        let entry = workspace.open(&program.path)?;
        let texts = program.options.given_files().map(|path| format!("importstr {}", quoted(path)));
        let variables = (program.options.given_code().into_iter().chain(texts))
            .map(|code| workspace.add(SourceFile::snippet("<variable>", code.into())));
        let search =
            Search { paths: &program.configuration.search_paths, observer: Some(&observe) };
        _ = workspace.walk(
            variables.chain([entry]),
            search,
            |_, _| ControlFlow::<()>::Continue(()),
        );
        Ok(Edition { program: program.clone(), workspace, entry, calls: Arc::default() })
    }

    pub fn evaluate(&self, node: &Node, spares: Option<&Spares>) -> Result<Configuration, Failure> {
        self.run(&argument(node), spares)
    }

    /// An error that several nodes have is given once.
    pub fn check(&self, nodes: &[Node]) -> Result<(), Vec<Error>> {
        let (mut errors, mut seen) = (Vec::new(), HashSet::new());
        for node in nodes {
            let Err(failure) = self.evaluate(node, None) else { continue };
            for mut error in self.errors(node, failure) {
                if seen.insert(error.message.clone()) {
                    error
                        .frames
                        .push(TraceFrame { place: None, name: format!("For node {:?}", node.id) });
                    errors.push(error);
                }
            }
        }
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    /// The outcome for every node, if the program reaches it without reading its node.
    pub fn evaluate_for_all(&self) -> Option<Result<Configuration, Failure>> {
        let is_read = Arc::new(AtomicBool::new(false));
        let note = is_read.clone();
        let absent = Native::new(PARAMETER, &[], move |cx, _| {
            note.store(true, Relaxed);
            cx.fail("there is no node")
        });
        let outcome = self.run(&absent, None);
        (!is_read.load(Relaxed)).then_some(outcome)
    }

    fn run(&self, node: &Native, spares: Option<&Spares>) -> Result<Configuration, Failure> {
        let Program { configuration, options, .. } = &*self.program;
        let mut settings = Settings { spares, ..options.settings(&self.calls, None) };
        adjust(&mut settings, node);
        let search = Search { paths: &configuration.search_paths, observer: None };
        let outcome = self.workspace.evaluate(self.entry, search, &settings, |cx, result| {
            Ok(encode::encode(cx, result, self.program.rules()))
        });
        outcome.unwrap_or_else(|error| Err(Failure::Evaluation { error, is_in_secret: false }))
    }

    /// Faults cost a second evaluation, to find their lines. No line is quoted, as it may hold a secret.
    pub fn errors(&self, node: &Node, failure: Failure) -> Vec<Error> {
        let errors = match failure {
            Failure::Faults(faults) => self.locate(node, faults),
            Failure::Evaluation { error, is_in_secret } => vec![self.discreet(error, is_in_secret)],
        };
        errors.into_iter().map(Error::without_excerpts).collect()
    }

    /// An error's message can quote any value that was at hand.
    pub fn discreet(&self, error: Error, is_in_secret: bool) -> Error {
        let is_harmless = error.message.starts_with("couldn't open import");
        if !is_in_secret || is_harmless || self.program.shows_secrets {
            return error;
        }
        let message = "evaluating a secret failed, and the message is withheld".to_owned();
        Error { message, help: Some("--check --show-secrets prints it".to_owned()), ..error }
    }

    fn locate(&self, node: &Node, faults: Vec<Fault>) -> Vec<Error> {
        let node = argument(node);
        let rerun = Rerun {
            workspace: &self.workspace,
            entry: self.entry,
            search_paths: &self.program.configuration.search_paths,
            variable: None,
            options: &self.program.options,
            calls: &self.calls,
            adjust: Some(&|settings| adjust(settings, &node)),
        };
        let question = |it: &Fault| Question { path: it.path.clone(), is_of_name: it.is_of_name };
        let questions: Vec<_> = faults.iter().map(question).collect();
        let mut places =
            jitsonnet_explain::places(&rerun, &questions).unwrap_or_default().into_iter();
        let located = faults.into_iter().map(|fault| {
            let place = places.next().flatten();
            let frame = place.map(|place| TraceFrame { place: Some(place), name: String::new() });
            let error = Error::io(fault.to_string());
            Error { frames: frame.into_iter().collect(), help: fault.help, ..error }
        });
        located.collect()
    }
}

/// The node becomes a value directly, so no part of it is ever parsed as code.
fn argument(node: &Node) -> Native {
    let node = node.to_json();
    Native::new(PARAMETER, &[], move |cx, _| json::from_serde(cx, &node))
}

fn adjust(settings: &mut Settings, node: &Native) {
    settings.offered_argument = Some(node.clone());
    settings.bell = Some(&BELL);
    settings.stopping.relies_on_bell = true;
    settings.stopping.on_stuck = None;
    settings.on_trace.get_or_insert_with(|| Box::new(|line| crate::log::entry(line)));
}
