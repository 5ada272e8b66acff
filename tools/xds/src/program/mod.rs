//! The program: reading and compiling it, and evaluating it for a node.

mod edition;
mod history;
mod workers;

use std::sync::LazyLock;
use std::thread;

use jitsonnet_driver::workspace::Configuration;
use jitsonnet_launcher::flags::Options;
use jitsonnet_runtime::{Bell, Error};

use crate::encode::{Rules, Types};
use crate::node::Node;
pub use edition::Edition;
pub use history::{History, Outcome, watch};
pub use workers::Workers;

/// One thread interrupts all evaluations, since starting one for each would cost more than they do.
static BELL: LazyLock<Bell> = LazyLock::new(|| Bell::new(|| Ok(())));

/// What stays the same from one edit to the next.
pub struct Program {
    pub path: String,
    pub configuration: Configuration,
    pub options: Options,
    pub types: Types,
    pub static_clusters: Vec<String>,
    /// An edition that fails for one of these is served to none.
    pub nodes: Vec<Node>,
    /// What is encoded is only printed, and holds no secret.
    pub masks_secrets: bool,
    /// An error inside a secret may be quoted in full.
    pub shows_secrets: bool,
}

impl Program {
    fn rules(&self) -> Rules<'_> {
        let Program { types, static_clusters, masks_secrets, .. } = self;
        Rules { types, static_clusters, masks_secrets: *masks_secrets }
    }
}

/// Makes `--timeout` take effect, and keeps slow jobs from holding up the workers that it gives.
pub fn start_clock() -> Result<Workers, Error> {
    let workers = Workers::new(jitsonnet_driver::threads::usual_count().max(1));
    let supervised = workers.clone();
    spawn(move || {
        loop {
            thread::sleep(workers::TURN);
            BELL.ring();
            supervised.staff();
        }
    })?;
    Ok(workers)
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Error> {
    let builder = thread::Builder::new().stack_size(jitsonnet_repository::watch::STACK_BYTES);
    let started = builder.spawn(work).map(drop);
    started.map_err(|cause| Error::io(format!("cannot start a thread: {cause}")))
}
