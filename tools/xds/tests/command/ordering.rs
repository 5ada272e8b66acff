//! Make before break.

use envoy_types::pb::envoy::config::core::v3::Node;

use crate::support::client::{CLUSTERS, ENDPOINTS, FORMS, Form, LISTENERS, ROUTES, Stream, node};
use crate::support::process::Server;
use crate::support::proxy::Proxy;
use crate::{accept, assert_quiet, held, mesh, names, settle};

async fn settled(server: &Server, form: Form, node: Node) -> Proxy {
    let mut proxy = Proxy::start(Stream::aggregated(server.connect().await, form, node).await);
    settle(&mut proxy, "a").await;
    proxy
}

#[tokio::test]
async fn each_step_waits_for_the_one_before_and_the_old_cluster_goes_last() {
    for form in FORMS {
        let project = mesh();
        let server = project.serve(&[]);
        let mut proxy = settled(&server, form, node("one")).await;
        project.write("edit.libsonnet", "{ cluster: 'b', prefix: 'new' }");
        for kind in [CLUSTERS, ENDPOINTS, LISTENERS, ROUTES] {
            let update = proxy.stream.next().await;
            assert_eq!(proxy.take(update), kind);
            assert_eq!(held(&proxy.stream, CLUSTERS), ["a", "b"]);
            assert_quiet(&mut proxy.stream).await;
            proxy.acknowledge(kind);
        }
        assert_eq!(held(&proxy.stream, ENDPOINTS), ["a", "b"]);
        assert_eq!(proxy.step().await, CLUSTERS);
        assert_eq!((held(&proxy.stream, CLUSTERS), &proxy.destinations[0][..]), (vec!["b"], "b"));
    }
}

#[tokio::test]
async fn routes_wait_until_the_proxy_has_asked_for_the_new_endpoints() {
    let project = mesh();
    let server = project.serve(&[]);
    let mut stream = settled(&server, Form::Delta, node("one")).await.stream;
    project.write("edit.libsonnet", "{ cluster: 'b' }");
    accept(&mut stream, CLUSTERS).await;
    assert_quiet(&mut stream).await;
    stream.subscribe(ENDPOINTS, ["a", "b"]);
    assert_eq!(accept(&mut stream, ENDPOINTS).await.0, "b");
    accept(&mut stream, ROUTES).await;
}

#[tokio::test]
async fn a_changed_cluster_is_followed_by_its_endpoints_and_for_envoy_at_once() {
    for form in FORMS {
        let project = mesh();
        let server = project.serve(&[]);
        let mut other = settled(&server, form, node("other")).await.stream;
        let envoy = Node { user_agent_name: "envoy".to_owned(), ..node("envoy") };
        let mut envoy = settled(&server, form, envoy).await.stream;
        project.write("edit.libsonnet", "{ timeout: 2 }");
        assert_eq!([envoy.next().await.kind, envoy.next().await.kind], [CLUSTERS, ENDPOINTS]);

        let clusters = other.next().await;
        assert_quiet(&mut other).await;
        other.apply(clusters);
        other.acknowledge(CLUSTERS);
        assert_eq!(accept(&mut other, ENDPOINTS).await.0, "a");
    }
}

#[tokio::test]
async fn edits_that_outrun_one_proxy_break_none_of_its_routes_and_delay_no_other() {
    for form in FORMS {
        let project = mesh();
        let server = project.serve(&[]);
        let mut slow = settled(&server, form, node("same")).await;
        let mut silent = settled(&server, form, node("same")).await;
        let mut quick = settled(&server, form, node("same")).await;
        for step in 0..20 {
            project.write("edit.libsonnet", &format!("{{ cluster: 'c{step}' }}"));
            settle(&mut quick, &format!("c{step}")).await;
            slow.step().await;
            assert!(held(&slow.stream, CLUSTERS).len() <= 2);
        }
        assert_ne!(slow.destinations, ["a"]);
        settle(&mut slow, "c19").await;
        settle(&mut silent, "c19").await;
    }
}

#[tokio::test]
async fn streams_for_one_type_each_are_ordered_together() {
    for form in FORMS {
        let (project, source) = (mesh(), "source: { api_config_source: {} }");
        project.write("edit.libsonnet", &format!("{{ {source} }}"));
        let server = project.serve(&[]);
        let open = async |kind, names: &[&str]| {
            let opened = Stream::open(server.connect().await, form, Some(kind), Some(node("one")));
            let mut stream = opened.await.unwrap();
            stream.subscribe(kind, names.iter().copied());
            accept(&mut stream, kind).await;
            stream
        };
        let (mut clusters, _endpoints) = (open(CLUSTERS, &[]).await, open(ENDPOINTS, &["a"]).await);
        let (_listeners, mut routes) = (open(LISTENERS, &[]).await, open(ROUTES, &["web"]).await);
        project.write("edit.libsonnet", &format!("{{ cluster: 'b', {source} }}"));
        accept(&mut clusters, CLUSTERS).await;
        assert_quiet(&mut routes).await;
        let _more = open(ENDPOINTS, &["b"]).await;
        let moved = routes.next().await;
        assert_quiet(&mut clusters).await;
        routes.apply(moved);
        routes.acknowledge(ROUTES);
        accept(&mut clusters, CLUSTERS).await;
        assert_eq!(held(&clusters, CLUSTERS), ["b"]);
    }
}

#[tokio::test]
async fn an_aggregated_stream_is_ordered_with_the_others_of_its_proxy_and_not_with_a_twin() {
    let project = mesh();
    let server = project.serve(&[]);
    let open = async |channel, kind, names: &[&str]| {
        let mut stream =
            Stream::open(channel, Form::Delta, Some(kind), Some(node("one"))).await.unwrap();
        stream.subscribe(kind, names.iter().copied());
        accept(&mut stream, kind).await;
        stream
    };
    let channel = server.connect().await;
    let mut aggregated = Stream::aggregated(channel.clone(), Form::Delta, node("one")).await;
    aggregated.subscribe_to_all(CLUSTERS);
    aggregated.subscribe(ENDPOINTS, ["a", "b"]);
    accept(&mut aggregated, CLUSTERS).await;
    accept(&mut aggregated, ENDPOINTS).await;
    let _silent_twin = open(server.connect().await, CLUSTERS, &[]).await;
    let mut routes = open(channel, ROUTES, &["web"]).await;
    project.write("edit.libsonnet", "{ cluster: 'b' }");
    for kind in [CLUSTERS, ENDPOINTS] {
        assert_quiet(&mut routes).await;
        accept(&mut aggregated, kind).await;
    }
    accept(&mut routes, ROUTES).await;
}

#[tokio::test]
async fn a_nack_is_logged_once_and_holds_the_routes_back_until_the_next_edit() {
    for form in FORMS {
        let project = mesh();
        let server = project.serve(&[]);
        let mut proxy = settled(&server, form, node("one")).await;
        project.write("edit.libsonnet", "{ cluster: 'bad' }");
        let update = proxy.stream.next().await;
        proxy.stream.refuse(update, "too\nodd\x1b");
        server.wait_until(|server| server.log().contains(": too\n  odd\\u{1b}\n")).await;
        assert_quiet(&mut proxy.stream).await;
        assert_eq!(server.metric("nacks_total{type=\"clusters\"}"), 1.0);
        assert!(server.page("/proxies").contains(r#""reason": "too\nodd"#));

        // The proxy may have taken a part of what it refused, so even going back is sent.
        project.write("edit.libsonnet", "{}");
        let expected = if form == Form::Whole { ("a", "") } else { ("", "bad") };
        let (sent, removed) = accept(&mut proxy.stream, CLUSTERS).await;
        assert_eq!((&sent[..], &removed[..]), expected);
        assert_eq!(server.log().matches("NACK").count(), 1);
    }
}

async fn resume(server: &Server, form: Form, old: Proxy) -> Proxy {
    let mut stream = Stream::aggregated(server.connect().await, form, node("one")).await;
    stream.memory = old.stream.memory;
    for kind in [CLUSTERS, ENDPOINTS, LISTENERS, ROUTES] {
        stream.subscribe(kind, stream.memory[kind].names.clone());
    }
    Proxy { stream, destinations: old.destinations }
}

#[tokio::test]
async fn a_second_server_has_the_same_versions_and_sends_nothing() {
    for form in FORMS {
        let (first, second) = (mesh(), mesh());
        second.write("mesh.jsonnet", &crate::MESH.replace("connect_timeout", "connectTimeout"));
        let (first, second) = (first.serve(&[]), second.serve(&["--state-dir", ""]));
        let mut proxy = resume(&second, form, settled(&first, form, node("one")).await).await;
        assert_quiet(&mut proxy.stream).await;
        second
            .wait_until(|server| server.page("/proxies").matches("acknowledged\": \"").count() == 4)
            .await;
        assert!(second.page("/proxies").contains(&proxy.stream.memory[ROUTES].version));
    }
}

#[tokio::test]
async fn an_edit_made_while_the_server_was_dead_is_still_made_before_broken() {
    for form in FORMS {
        let project = mesh();
        let proxy = settled(&project.serve(&[]), form, node("one")).await;
        project.write("edit.libsonnet", "{ cluster: 'b' }");
        let server = project.serve(&[]);
        settle(&mut resume(&server, form, proxy).await, "b").await;
    }
}

#[tokio::test]
async fn damaged_state_is_not_served() {
    let project = mesh();
    let proxy = settled(&project.serve(&[]), Form::Whole, node("one")).await;
    let files = || project.path("home/.local/state/jitsonnet-xds").read_dir().unwrap().flatten();
    let path = files().next().unwrap().path();
    let mut bytes = std::fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    std::fs::write(path, bytes).unwrap();
    project.write("edit.libsonnet", "{ cluster: 'b' }");
    let server = project.serve(&[]);
    assert_eq!(names(&resume(&server, Form::Whole, proxy).await.stream.next().await), ["b"]);
}
