//! The latest editions, and the watch that adds to them.
//!
//! An edition that reads its node can be good for one node and bad for another. A node that it fails
//! keeps what it has, and one that has nothing yet gets the newest edition that works for it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use jitsonnet_launcher::process::lock;
use jitsonnet_repository::watch::Inputs;
use jitsonnet_runtime::{Error, Spares};
use rustc_hash::FxHashSet;
use tokio::sync::watch;

use super::{Edition, Program};
use crate::encode::Failure;
use crate::log;
use crate::metrics::Metrics;
use crate::node::Node;
use crate::resource::Configuration;

/// Besides the newest one that has worked for some node.
const KEPT_EDITIONS: usize = 4;
/// For one edition, however many nodes it fails.
const MOST_LOGGED_FAILURES: usize = 100;

/// Newest first.
#[derive(Clone, Default)]
pub struct History(Arc<[Arc<Numbered>]>);

struct Numbered {
    number: u64,
    content: Content,
    has_worked: AtomicBool,
    logged: Mutex<FxHashSet<String>>,
}

enum Content {
    Shared(Arc<Configuration>),
    ForEachNode(Box<Edition>),
}

/// What came of the editions that a node had not yet been tried on.
pub struct Outcome {
    /// The number of the newest.
    pub edition: u64,
    pub configuration: Option<Arc<Configuration>>,
    /// Why the newest failed.
    pub failure: Option<String>,
}

impl History {
    /// Counts from one.
    pub fn newest(&self) -> u64 {
        self.0.first().map_or(0, |numbered| numbered.number)
    }

    /// The newest edition's result, if it is the same for every node.
    pub fn shared(&self) -> Option<Outcome> {
        match &self.0.first()?.content {
            Content::Shared(shared) => Some(Outcome {
                edition: self.newest(),
                configuration: Some(shared.clone()),
                failure: None,
            }),
            Content::ForEachNode(_) => None,
        }
    }

    /// Tries the editions after the one numbered `tried`.
    pub fn evaluate(&self, node: &Node, tried: u64, spares: &Spares, metrics: &Metrics) -> Outcome {
        let (edition, mut failure) = (self.newest(), None);
        for numbered in self.0.iter().take_while(|numbered| numbered.number > tried) {
            match numbered.evaluate(node, spares, metrics) {
                Ok(configuration) => {
                    return Outcome { edition, configuration: Some(configuration), failure };
                }
                Err(reason) => _ = failure.get_or_insert(reason),
            }
        }
        Outcome { edition, configuration: None, failure }
    }

    fn with(&self, content: Content) -> History {
        let is_shared = matches!(content, Content::Shared(_));
        let (number, logged) = (self.newest() + 1, Mutex::default());
        let newest = Arc::new(Numbered { number, content, has_worked: is_shared.into(), logged });
        let proven = self.0.iter().position(|numbered| numbered.has_worked.load(Relaxed));
        let older = (self.0.iter().enumerate())
            .filter(|&(age, _)| !is_shared && (age + 1 < KEPT_EDITIONS || Some(age) == proven))
            .map(|(_, numbered)| numbered.clone());
        History([newest].into_iter().chain(older).collect())
    }
}

impl Numbered {
    fn evaluate(
        &self,
        node: &Node,
        spares: &Spares,
        metrics: &Metrics,
    ) -> Result<Arc<Configuration>, String> {
        let edition = match &self.content {
            Content::Shared(configuration) => return Ok(configuration.clone()),
            Content::ForEachNode(edition) => edition,
        };
        let outcome = metrics.time_evaluation(|| edition.evaluate(node, Some(spares)));
        self.has_worked.fetch_or(outcome.is_ok(), Relaxed);
        outcome.map(Arc::new).map_err(|failure| {
            let reason = match &failure {
                Failure::Faults(faults) => faults[0].to_string(),
                Failure::Evaluation { error, is_in_secret } => {
                    edition.discreet(error.clone(), *is_in_secret).message
                }
            };
            let reason = log::shortened(&reason).to_owned();
            if self.is_news(&reason) {
                let text = render(&edition.program, &edition.errors(node, failure));
                let (number, id) = (self.number, &node.id);
                log::entry(format!("edition {number} is not served to node {id:?}:\n{text}"));
            }
            reason
        })
    }

    fn is_news(&self, reason: &str) -> bool {
        let mut logged = lock(&self.logged);
        logged.len() < MOST_LOGGED_FAILURES && logged.insert(reason.to_owned())
    }
}

fn render(program: &Program, errors: &[Error]) -> String {
    errors.iter().map(|error| error.render_plain(program.options.max_trace)).collect()
}

/// Reads the program again until no file changes meanwhile, since a save may have been half done.
fn load(program: &Arc<Program>) -> (Inputs, Result<Content, Vec<Error>>) {
    const MOST_TRIES: usize = 10;
    let mut tries = 1..;
    let (inputs, edition) = loop {
        let inputs = Inputs::default();
        let edition = Edition::load(program, &inputs);
        if inputs.have_settled() || tries.next() == Some(MOST_TRIES) {
            break (inputs, edition);
        }
    };
    let content =
        edition.map_err(|error| vec![error]).and_then(|edition| match edition.evaluate_for_all() {
            None => edition.check(&program.nodes).map(|()| Content::ForEachNode(edition.into())),
            Some(Ok(configuration)) => Ok(Content::Shared(configuration.into())),
            Some(Err(failure)) => Err(edition.errors(&Node::default(), failure)),
        });
    (inputs, content)
}

/// Fails if the program is bad from the start. Later it only logs that.
pub fn watch(
    program: Arc<Program>,
    metrics: Arc<Metrics>,
) -> Result<watch::Receiver<History>, Vec<Error>> {
    let (mut inputs, content) = load(&program);
    let mut history = History::default().with(content?);
    metrics.note_edit(true);
    let (sender, receiver) = watch::channel(history.clone());
    let follow = move || {
        loop {
            inputs.wait_for_change();
            let content;
            (inputs, content) = load(&program);
            metrics.note_edit(content.is_ok());
            match content {
                Ok(content) => {
                    history = history.with(content);
                    log::entry(format!("loaded edition {} of {}", history.newest(), program.path));
                    sender.send_replace(history.clone());
                }
                Err(errors) => log::entry(format!(
                    "the edit is not served, and edition {} stays:\n{}",
                    history.newest(),
                    render(&program, &errors)
                )),
            }
        }
    };
    super::spawn(follow).map_err(|error| vec![error])?;
    Ok(receiver)
}
