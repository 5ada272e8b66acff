//! A server and its simulated proxies, each on a connection of its own.

use std::time::{Duration, Instant};

use envoy_types::pb::envoy::config::cluster::v3::Cluster;
use envoy_types::pb::envoy::config::core::v3::Node;
use prost::Message;
use tokio::sync::watch;
use tokio::task::JoinSet;

use crate::support::client::{CLUSTERS, ENDPOINTS, Form, Stream, Type, node};
use crate::support::process::{PATIENCE, Project, Server};
use crate::support::proxy::Proxy;

const CLUSTER_COUNT: usize = 100;

/// The contents of `edit.json`.
#[derive(Clone, Copy, Default, PartialEq, serde::Serialize)]
pub struct Edit {
    pub first: u32,
    pub rest: u32,
    pub timeout: i64,
}

/// What a proxy serves with.
#[derive(Clone, Copy, Default, PartialEq)]
struct Progress {
    edit: Edit,
    has_leftovers: bool,
}

pub struct Fleet {
    // These end first, so that none sees the server go.
    _proxies: JoinSet<()>,
    server: Server,
    pub project: Project,
    edit: Edit,
    progress: Vec<watch::Receiver<Progress>>,
}

impl Fleet {
    pub async fn start(form: Form, count: usize) -> Fleet {
        let (project, edit) =
            (Project::new(include_str!("mesh.jsonnet")), Edit { timeout: 1, ..Edit::default() });
        project.write("edit.json", &serde_json::to_string(&edit).unwrap());
        let (server, mut proxies, mut progress) = (project.serve(&[]), JoinSet::new(), Vec::new());
        for id in 0..count {
            let node = Node { user_agent_name: "envoy".to_owned(), ..node(&id.to_string()) };
            let mut proxy =
                Proxy::start(Stream::aggregated(server.connect().await, form, node).await);
            let (sender, receiver) = watch::channel(Progress::default());
            progress.push(receiver);
            proxies.spawn(async move {
                while let Ok(update) = proxy.stream.try_next().await {
                    let kind = proxy.take(update);
                    proxy.acknowledge(kind);
                    let old = *sender.borrow();
                    let new = observe(&proxy, kind, old).unwrap_or_default();
                    sender.send_if_modified(|old| std::mem::replace(old, new) != new);
                }
            });
        }
        let mut fleet = Fleet { _proxies: proxies, server, project, edit, progress };
        fleet.wait_for_removals().await;
        fleet
    }

    /// The time from saving the file until the last proxy has what changed, and its routes have moved.
    pub async fn edit(&mut self, change: fn(&mut Edit)) -> Duration {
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

/// A changed cluster counts only once endpoints have followed it, since it is warming until then.
fn observe(proxy: &Proxy, received: Type, old: Progress) -> Option<Progress> {
    let version =
        |name: &String| name.split('-').find_map(|part| part.strip_prefix('v')?.parse().ok());
    let (first, last) = (proxy.destinations.first()?, proxy.destinations.last()?);
    let clusters = &proxy.stream.memory[CLUSTERS].held;
    let timeout = match received == ENDPOINTS || old.edit.timeout == 0 {
        true => Cluster::decode(&*clusters[last].body).unwrap().connect_timeout?.seconds,
        false => old.edit.timeout,
    };
    let edit = Edit { first: version(first)?, rest: version(last)?, timeout };
    Some(Progress { edit, has_leftovers: clusters.len() > CLUSTER_COUNT })
}
