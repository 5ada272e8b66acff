//! Subscriptions, versions and nonces.

use tonic::Code;

use crate::support::client::{CLUSTERS, ENDPOINTS, FORMS, Form, LISTENERS, SECRETS, Stream, node};
use crate::support::process::Project;
use crate::{accept, assert_quiet, held};

fn program(names: &str) -> String {
    format!(
        "{{ clusters: [{{ name: it }} for it in {names}], secrets: self.clusters, \
         endpoints: [{{ cluster_name: it }} for it in {names}] }}"
    )
}

fn seen(sent: &str, removed: &str) -> (String, String) {
    (sent.to_owned(), removed.to_owned())
}

#[tokio::test]
async fn naming_nothing_means_everything_only_until_something_is_named() {
    let project = Project::new(&program("['a', 'b']"));
    let server = project.serve(&[]);
    let mut stream = Stream::aggregated(server.connect().await, Form::Whole, node("one")).await;
    stream.subscribe_to_all(CLUSTERS);
    assert_eq!(accept(&mut stream, CLUSTERS).await, seen("a b", ""));
    stream.subscribe(CLUSTERS, ["a"]);
    assert_eq!(accept(&mut stream, CLUSTERS).await, seen("a", ""));
    stream.subscribe_to_all(CLUSTERS);
    project.write("mesh.jsonnet", &program("['a', 'b', 'c']"));
    server.wait_until(|server| server.log().contains("edition 2")).await;
    assert_quiet(&mut stream).await;
    stream.subscribe(CLUSTERS, ["*"]);
    assert_eq!(accept(&mut stream, CLUSTERS).await, seen("a b c", ""));
}

#[tokio::test]
async fn an_incremental_stream_gets_only_changes_and_whatever_it_asks_for_again() {
    let project = Project::new(&program("['a', 'b']"));
    let server = project.serve(&[]);
    let mut stream = Stream::aggregated(server.connect().await, Form::Delta, node("one")).await;
    stream.subscribe(CLUSTERS, ["*"]);
    assert_eq!(accept(&mut stream, CLUSTERS).await, seen("a b", ""));
    stream.subscribe(CLUSTERS, ["*", "a", "x"]);
    assert_eq!(accept(&mut stream, CLUSTERS).await, seen("a", "x"));
    // Only the server knows which of them the wildcard still covers.
    stream.subscribe(CLUSTERS, ["*"]);
    assert_eq!(accept(&mut stream, CLUSTERS).await, seen("a", "x"));
    project.write("mesh.jsonnet", &program("['a', 'c']"));
    assert_eq!(accept(&mut stream, CLUSTERS).await, seen("c", ""));
    assert_eq!(accept(&mut stream, CLUSTERS).await, seen("", "b"));
    assert_quiet(&mut stream).await;
}

#[tokio::test]
async fn a_name_is_sent_when_it_comes_to_exist_and_again_after_unsubscribing() {
    for (form, kind) in
        FORMS.into_iter().zip([ENDPOINTS, SECRETS]).chain([(Form::Delta, ENDPOINTS)])
    {
        let project = Project::new(&program("['a', 'b']"));
        let server = project.serve(&[]);
        let opened = Stream::open(server.connect().await, form, Some(kind), Some(node("one")));
        let mut stream = opened.await.unwrap();
        stream.subscribe(kind, ["a", "c"]);
        assert_eq!(
            accept(&mut stream, kind).await,
            seen("a", if form == Form::Delta { "c" } else { "" })
        );
        project.write("mesh.jsonnet", &program("['a', 'b', 'c']"));
        accept(&mut stream, kind).await;
        assert_eq!(held(&stream, kind), ["a", "c"]);
        stream.subscribe(kind, ["c"]);
        assert_quiet(&mut stream).await;
        stream.subscribe(kind, ["a", "c"]);
        accept(&mut stream, kind).await;
        assert_eq!(held(&stream, kind), ["a", "c"]);
    }
}

#[tokio::test]
async fn a_stale_nonce_acknowledges_nothing() {
    let project = Project::new(&program("['a']"));
    let server = project.serve(&[]);
    let mut stream = Stream::aggregated(server.connect().await, Form::Whole, node("one")).await;
    stream.subscribe_to_all(CLUSTERS);
    accept(&mut stream, CLUSTERS).await;
    project.write("mesh.jsonnet", &program("['a', 'b']"));
    let unanswered = stream.next().await;
    stream.acknowledge(CLUSTERS);
    stream.subscribe_to_all(LISTENERS);
    assert_quiet(&mut stream).await;
    assert!(server.page("/proxies").contains(&format!(r#""pending": "{}""#, unanswered.version)));
    stream.apply(unanswered);
    stream.acknowledge(CLUSTERS);
    assert_eq!(accept(&mut stream, LISTENERS).await, seen("", ""));
}

#[tokio::test]
async fn an_unknown_type_is_passed_over_and_a_malformed_request_ends_its_stream() {
    let project = Project::new(&program("['a']"));
    let server = project.serve(&[]);
    let mut stream = Stream::aggregated(server.connect().await, Form::Whole, node("one")).await;
    stream.subscribe("type.googleapis.com/envoy.service.runtime.v3.Runtime", ["layer"]);
    stream.subscribe_to_all(CLUSTERS);
    accept(&mut stream, CLUSTERS).await;
    assert!(server.log().contains("v3.Runtime\", which is not served"));

    for (only, node, kind) in [
        (None, None, CLUSTERS),
        (None, Some(node("x")), ""),
        (Some(SECRETS), Some(node("x")), CLUSTERS),
    ] {
        let mut stream =
            Stream::open(server.connect().await, Form::Delta, only, node).await.unwrap();
        stream.subscribe_to_all(kind);
        assert_eq!(stream.try_next().await.unwrap_err().code(), Code::InvalidArgument);
    }
}
