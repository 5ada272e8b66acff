//! The server in a process of its own, against clients of our own.

mod edits;
mod encoding;
mod ordering;
mod protocol;
mod safety;
mod support;

use std::time::Duration;

use support::client::{Stream, Type, Update};
use support::process::Project;
use support::proxy::Proxy;

/// One listener, whose route leads to one cluster, as `edit.libsonnet` says.
const MESH: &str = include_str!("mesh.jsonnet");

fn mesh() -> Project {
    let project = Project::new(MESH);
    project.write("edit.libsonnet", "{}");
    project
}

fn names(update: &Update) -> Vec<&str> {
    update.resources.iter().map(|(name, _)| name.as_str()).collect()
}

fn held(stream: &Stream, kind: Type) -> Vec<&str> {
    stream.held(kind).map(|(name, _)| name.as_str()).collect()
}

/// A slow machine can only make this pass, never fail.
async fn assert_quiet(stream: &mut Stream) {
    let next = tokio::time::timeout(Duration::from_millis(300), stream.try_next()).await;
    assert!(next.is_err(), "{next:?}");
}

/// Acknowledges the next response, and gives its names and what it removes.
async fn accept(stream: &mut Stream, kind: Type) -> (String, String) {
    let update = stream.next().await;
    assert_eq!(update.kind, kind, "{update:?}");
    let seen = (names(&update).join(" "), update.removed.join(" "));
    stream.apply(update);
    stream.acknowledge(kind);
    seen
}

/// Follows until the proxy routes to this cluster and holds no other.
async fn settle(proxy: &mut Proxy, cluster: &str) {
    while proxy.destinations != [cluster]
        || held(&proxy.stream, support::client::CLUSTERS) != [cluster]
    {
        proxy.step().await;
    }
}
