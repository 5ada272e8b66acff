//! A server and its simulated proxies, each on a connection of its own.

use std::path::Path;
use std::time::{Duration, Instant};

use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::proxy::{self, Edit, Progress};
use crate::support::client::Form;
use crate::support::process::{PATIENCE, Project, Server};

pub type Change = fn(&mut Edit);

pub struct Fleet {
    // These end first, so that none sees the server go.
    _proxies: JoinSet<()>,
    server: Server,
    pub project: Project,
    edit: Edit,
    progress: Vec<watch::Receiver<Progress>>,
}

impl Fleet {
    pub async fn start(binaries: &Path, form: Form, count: usize) -> Fleet {
        let (mut project, edit) =
            (Project::new(include_str!("mesh.jsonnet")), Edit { timeout: 1, ..Edit::default() });
        project.write("edit.json", &serde_json::to_string(&edit).unwrap());
        project.binary = binaries.join("jitsonnet-xds");
        let (server, mut proxies, mut progress) = (project.serve(&[]), JoinSet::new(), Vec::new());
        for id in 0..count {
            let (sender, receiver) = watch::channel(Progress::default());
            progress.push(receiver);
            proxies.spawn(proxy::run(server.connect().await, form, id, sender));
        }
        let mut fleet = Fleet { _proxies: proxies, server, project, edit, progress };
        fleet.wait_for_removals().await;
        fleet
    }

    /// The time from saving the file until the last proxy has what changed, and its routes have moved.
    pub async fn edit(&mut self, change: Change) -> Duration {
        change(&mut self.edit);
        let (started, edit) = (Instant::now(), self.edit);
        self.project.write("edit.json", &serde_json::to_string(&edit).unwrap());
        self.wait_until(|progress| progress.edit == edit).await;
        started.elapsed()
    }

    pub async fn wait_for_removals(&mut self) {
        let done = Progress { edit: self.edit, has_leftovers: false };
        self.wait_until(|progress| *progress == done).await;
        self.server.wait_until(|server| server.metric("proxies_behind") == 0.0).await;
    }

    async fn wait_until(&mut self, condition: impl Fn(&Progress) -> bool) {
        for progress in &mut self.progress {
            tokio::time::timeout(PATIENCE, progress.wait_for(&condition)).await.unwrap().unwrap();
        }
    }

    pub fn resident_mebibytes(&self) -> f64 {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.server.child.id())).unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        resident.trim_end_matches("kB").trim().parse::<f64>().unwrap() / 1024.0
    }

    pub fn state_files(&self) -> usize {
        self.project.path("home/.local/state/jitsonnet-xds").read_dir().unwrap().count()
    }
}
