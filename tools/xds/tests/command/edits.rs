//! Watching, and what a bad edit leaves as it was.

use crate::support::client::{CLUSTERS, Form, Stream, node};
use crate::support::process::{Project, Server};
use crate::support::proxy::Proxy;
use crate::{MESH, accept, assert_quiet, mesh, settle};

async fn clusters_of(server: &Server, id: &str) -> Stream {
    let mut stream = Stream::aggregated(server.connect().await, Form::Delta, node(id)).await;
    stream.subscribe_to_all(CLUSTERS);
    stream
}

#[tokio::test]
async fn a_bad_edit_is_logged_with_its_line_and_changes_nothing() {
    let project = mesh();
    let server = project.serve(&[]);
    let mut proxy =
        Proxy::start(Stream::aggregated(server.connect().await, Form::Whole, node("one")).await);
    settle(&mut proxy, "a").await;
    for (file, text, place) in [
        ("edit.libsonnet", "{\n  cluster: error 'no' }".to_owned(), "edit.libsonnet:2:12"),
        ("edit.libsonnet", "{\n\n  cluster: }".to_owned(), "edit.libsonnet:3:12"),
        ("edit.libsonnet", "{ destination: 'absent' }".to_owned(), "edit.libsonnet:1:16"),
        ("mesh.jsonnet", MESH.replace("type: 'EDS'", "kind: 'EDS'"), "mesh.jsonnet:6:5"),
    ] {
        project.write(file, &text);
        server.wait_until(|server| server.log().contains(place)).await;
    }
    assert_quiet(&mut proxy.stream).await;
    assert_eq!(server.metric("last_load_succeeded"), 0.0);
    assert_eq!(accept(&mut clusters_of(&server, "late").await, CLUSTERS).await.0, "a");

    project.write("edit.libsonnet", "{ cluster: 'b' }");
    project.write("mesh.jsonnet", MESH);
    settle(&mut proxy, "b").await;
    assert_eq!(server.metric("last_load_succeeded"), 1.0);
}

#[tokio::test]
async fn an_edit_that_fails_one_node_reaches_the_others() {
    let program = |name: &str| format!("function(node) {{ clusters: [{{ name: {name} }}] }}");
    let project = Project::new(&program("node.id + 1"));
    let server = project.serve(&[]);
    let (mut odd, mut even) =
        (clusters_of(&server, "odd").await, clusters_of(&server, "even").await);
    assert_eq!(
        [accept(&mut odd, CLUSTERS).await.0, accept(&mut even, CLUSTERS).await.0],
        ["odd1", "even1"]
    );
    project.write(
        "mesh.jsonnet",
        &program("if node.id == 'odd' then error 'not you' else node.id + 2"),
    );
    assert_eq!(accept(&mut even, CLUSTERS).await.0, "even2");
    server.wait_until(|server| server.page("/proxies").contains(r#""error": "not you""#)).await;
    assert_quiet(&mut odd).await;
    assert_eq!(accept(&mut clusters_of(&server, "odd").await, CLUSTERS).await.0, "odd1");
    assert_eq!(server.log().matches("not you").count(), 1);

    // However many bad ones follow, the last edition that worked is still there for a new node.
    for number in 3..9 {
        project.write("mesh.jsonnet", &program(&format!("node.absent{number}")));
        server.wait_until(|server| server.log().contains(&format!("absent{number}"))).await;
    }
    assert_eq!(accept(&mut clusters_of(&server, "new").await, CLUSTERS).await.0, "new2");
}

#[tokio::test]
async fn whatever_the_program_could_import_is_watched_and_read_at_once() {
    let program = "function(node) { clusters: [{ name: std.extVar('start') + \
                   if node.id == 'rare' then import 'rare.libsonnet' else import 'usual.libsonnet' }] }";
    let project = Project::new(program);
    for (name, text) in
        [("lib/usual.libsonnet", "'-lib'"), ("rare.libsonnet", "'-rare'"), ("start", "one")]
    {
        project.write(name, text);
    }
    let server = project.serve(&["-J", "lib", "--ext-str-file", "start=start"]);
    let mut usual = clusters_of(&server, "usual").await;
    assert_eq!(accept(&mut usual, CLUSTERS).await.0, "one-lib");
    for (name, text, cluster) in
        [("usual.libsonnet", "'-near'", "one-near"), ("start", "two", "two-near")]
    {
        project.write(name, text);
        assert_eq!(accept(&mut usual, CLUSTERS).await.0, cluster);
        accept(&mut usual, CLUSTERS).await;
    }
    let loads = server.metric("loads_total");
    std::fs::remove_file(project.path("rare.libsonnet")).unwrap();
    server.wait_until(|server| server.metric("loads_total") > loads).await;
    assert_eq!(accept(&mut clusters_of(&server, "rare").await, CLUSTERS).await.0, "two-rare");
}

#[tokio::test]
async fn nodes_whose_evaluations_never_end_hold_up_no_other() {
    let program = "local spin() = spin() tailstrict; \
                   function(node) { clusters: [{ name: if node.id == 'spin' then spin() else node.id }] }";
    let project = Project::new(program);
    let mut server = project.serve(&["--timeout", "1h"]);
    let mut spinning = Vec::new();
    for _ in 0..4 {
        spinning.push(clusters_of(&server, "spin").await);
    }
    server.wait_until(|server| server.metric("proxies") == 4.0).await;
    assert_eq!(accept(&mut clusters_of(&server, "quick").await, CLUSTERS).await.0, "quick");
    assert!(server.terminate().success());

    let server = project.serve(&["--timeout", "100ms"]);
    let _stream = clusters_of(&server, "spin").await;
    server.wait_until(|server| server.log().contains("longer than the --timeout limit")).await;
    assert_eq!(server.metric("proxies_behind"), 1.0);
}

#[tokio::test]
async fn an_edit_that_fails_a_given_node_is_served_to_none_and_does_not_start() {
    let project = Project::new("function(node) { clusters: [{ name: node.id }] }");
    let server = project.serve(&["--node", "canary"]);
    let mut stream = clusters_of(&server, "other").await;
    accept(&mut stream, CLUSTERS).await;
    project.write(
        "mesh.jsonnet",
        "function(node) { clusters: [{ name: { other: 'new' }[node.id] }] }",
    );
    server.wait_until(|server| server.log().contains("For node \"canary\"")).await;
    assert_quiet(&mut stream).await;
    assert_eq!(server.metric("last_load_succeeded"), 0.0);
    let started = project.command(&["--node", "canary", "--listen", "127.0.0.1:0"]).output();
    assert_eq!(started.unwrap().status.code(), Some(1));
}

#[tokio::test]
async fn a_file_that_has_just_been_emptied_is_given_time_to_be_written() {
    let project = Project::new("{ clusters: std.parseYaml(importstr 'clusters.yaml') }");
    project.write("clusters.yaml", "- name: a");
    let server = project.serve(&[]);
    let mut stream = clusters_of(&server, "one").await;
    accept(&mut stream, CLUSTERS).await;
    project.write("clusters.yaml", "");
    assert_quiet(&mut stream).await;
    project.write("clusters.yaml", "- name: b");
    assert_eq!(accept(&mut stream, CLUSTERS).await, ("b".to_owned(), String::new()));
}
