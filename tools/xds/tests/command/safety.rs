//! TLS, secrets, limits, health and stopping.

use envoy_types::pb::envoy::config::cluster::v3::Cluster;
use envoy_types::pb::envoy::config::core::v3::{Locality, Node};
use envoy_types::pb::google::protobuf::{ListValue, Struct, Value, value::Kind};
use prost::Message;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, IsCa, KeyPair, SanType};
use tonic::transport::{Certificate, ClientTlsConfig, Endpoint, Identity};
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::health_client::HealthClient;

use crate::support::client::{CLUSTERS, ENDPOINTS, Form, SECRETS, Stream, Update, node};
use crate::support::process::{Project, Server};
use crate::{accept, mesh};

struct Authority(CertifiedIssuer<'static, KeyPair>);

impl Authority {
    fn new() -> Authority {
        let mut own = CertificateParams::default();
        own.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Authority(CertifiedIssuer::self_signed(own, KeyPair::generate().unwrap()).unwrap())
    }

    /// Gives a certificate and its key.
    fn sign(&self, name: &str, uri: &str) -> (String, String) {
        let mut asked = CertificateParams::new([name.to_owned()]).unwrap();
        asked.subject_alt_names.push(SanType::URI(uri.try_into().unwrap()));
        let key = KeyPair::generate().unwrap();
        (asked.signed_by(&key, &self.0).unwrap().pem(), key.serialize_pem())
    }
}

async fn ask(server: &Server, tls: Option<ClientTlsConfig>, id: &str) -> Result<Update, Status> {
    let endpoint = match tls {
        Some(tls) => {
            Endpoint::try_from(format!("https://{}", server.address)).unwrap().tls_config(tls)
        }
        None => Endpoint::try_from(format!("http://{}", server.address)),
    };
    let channel = endpoint.unwrap().connect_lazy();
    let mut stream = Stream::open(channel, Form::Whole, None, Some(node(id))).await?;
    stream.subscribe_to_all(CLUSTERS);
    stream.try_next().await
}

#[tokio::test]
async fn mutual_tls_admits_only_signed_clients_and_can_tie_their_ids() {
    let (project, authority) = (mesh(), Authority::new());
    let (certificate, key) = authority.sign("127.0.0.1", "spiffe://shop/server");
    for (name, text) in [("cert", &certificate), ("key", &key), ("ca", &authority.0.pem())] {
        project.write(name, text);
    }
    let flags = ["--tls-cert", "cert", "--tls-key", "key", "--client-ca", "ca"];
    let (loose, tied) =
        (project.serve(&flags), project.serve(&[&flags[..], &["--id-from-cert"]].concat()));
    let anonymous = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(authority.0.pem()));
    let signed_by = |authority: &Authority| {
        let (certificate, key) = authority.sign("edge.shop", "spiffe://shop/edge");
        Some(anonymous.clone().identity(Identity::from_pem(certificate, key)))
    };
    for tls in [None, Some(anonymous.clone()), signed_by(&Authority::new())] {
        assert!(ask(&loose, tls, "edge.shop").await.is_err());
    }
    for (server, id) in [(&loose, "any"), (&tied, "edge.shop"), (&tied, "spiffe://shop/edge")] {
        assert_eq!(ask(server, signed_by(&authority), id).await.unwrap().resources.len(), 1);
    }
    for id in ["", "any", "spiffe://shop/edge/more", "spiffe://shop/server"] {
        assert_eq!(
            ask(&tied, signed_by(&authority), id).await.unwrap_err().code(),
            Code::PermissionDenied
        );
    }
}

#[tokio::test]
async fn a_node_arrives_as_data_whatever_it_holds() {
    let project = Project::new("function(node) { clusters: [{ name: std.toString(node) }] }");
    let server = project.serve(&[]);
    let code = "' + (importstr 'mesh.jsonnet') + ' %s |||";
    let values =
        [Kind::NumberValue(f64::NAN), Kind::NumberValue(2.0), Kind::StringValue(code.to_owned())];
    let list =
        Kind::ListValue(ListValue { values: values.map(|it| Value { kind: Some(it) }).into() });
    let metadata = Some(Struct { fields: [(code.to_owned(), Value { kind: Some(list) })].into() });
    let locality = Some(Locality { sub_zone: "z".to_owned(), ..Locality::default() });
    let node = Node { metadata, locality, ..node(code) };
    let mut stream = Stream::aggregated(server.connect().await, Form::Whole, node).await;
    stream.subscribe_to_all(CLUSTERS);
    let name = Cluster::decode(&*stream.next().await.resources[0].1.body).unwrap().name;
    let expected = serde_json::json!({
        "id": code,
        "cluster": "",
        "locality": { "region": "", "zone": "", "sub_zone": "z" },
        "metadata": { code: [null, 2, code] },
    });
    assert_eq!(serde_json::from_str::<serde_json::Value>(&name).unwrap(), expected);
}

#[tokio::test]
async fn no_secret_reaches_the_log_or_the_admin_pages() {
    let program = |value: &str| {
        format!(
            "function(node) {{ secrets: [{{ name: node.id, generic_secret: {{ secret: {{ inline_string: {value} }} }} }}] }}"
        )
    };
    let project = Project::new(&program(r"'hunter2\nswordfish \u00e9 x'"));
    let server = project.serve(&[]);
    let mut stream = Stream::aggregated(server.connect().await, Form::Delta, node("one")).await;
    stream.subscribe(SECRETS, ["one"]);
    let update = stream.next().await;
    let reason = r#"no good: swordfish, aHVudGVyMgpzd29yZGZpc2ggw6kgeA==, inline_string: "hunter2\nswordfish \303\251 \" x" end"#;
    stream.refuse(update, reason);
    let expected = r#"no good: [redacted], [redacted], inline_string: "[redacted]" end"#;
    server.wait_until(|server| server.log().contains(expected)).await;
    for (number, value) in
        ["std.parseInt('hunter2')", "['hunter2']", "'hunter2' oops"].into_iter().enumerate()
    {
        project.write("mesh.jsonnet", &program(value));
        server.wait_until(|server| server.log().matches("not served").count() > number).await;
        let shown = server.log() + &server.page("/proxies") + &server.page("/metrics");
        assert!(!shown.contains("hunter2") && !shown.contains("swordfish"), "{shown}");
    }
}

#[tokio::test]
async fn streams_requests_nodes_and_names_have_limits() {
    let project = mesh();
    let server = project.serve(&["--max-streams", "1"]);
    let open = async |node| {
        server.wait_until(|server| server.metric("streams") == 0.0).await;
        Stream::aggregated(server.connect().await, Form::Delta, node).await
    };
    let mut stream = open(node("one")).await;
    assert_eq!(ask(&server, None, "two").await.unwrap_err().code(), Code::ResourceExhausted);
    stream.subscribe(ENDPOINTS, ["x".repeat(4 << 20)]);
    assert_eq!(stream.try_next().await.unwrap_err().code(), Code::OutOfRange);

    let mut stream = open(node(&"x".repeat(256 << 10))).await;
    stream.subscribe_to_all(CLUSTERS);
    assert_eq!(stream.try_next().await.unwrap_err().message(), "the node is larger than 256 KiB");

    let mut stream = open(node("one")).await;
    stream.subscribe(ENDPOINTS, ["a"]);
    stream.next().await;
    for count in 1..=3 {
        stream.subscribe(ENDPOINTS, (0..count).map(|digit| digit.to_string().repeat(3 << 20)));
    }
    assert_eq!(stream.try_next().await.unwrap_err().message(), "the names take more than 8 MiB");
    server.wait_until(|server| server.metric("proxies") == 0.0).await;
    assert_eq!(server.metric("refused_streams_total"), 4.0);
}

#[tokio::test(flavor = "multi_thread")]
async fn it_is_healthy_until_sigterm_and_then_tells_its_proxies_to_go_elsewhere() {
    let project = mesh();
    let mut server = project.serve(&[]);
    let health =
        HealthClient::new(server.connect().await).check(HealthCheckRequest::default()).await;
    assert_eq!(health.unwrap().get_ref().status(), ServingStatus::Serving);
    assert_eq!(server.page("/healthz"), "ok\n");
    let mut stream = Stream::aggregated(server.connect().await, Form::Whole, node("one")).await;
    stream.subscribe_to_all(CLUSTERS);
    accept(&mut stream, CLUSTERS).await;

    let taken = project.command(&["--listen", &server.address]).output().unwrap();
    assert_eq!(taken.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&taken.stderr).contains("cannot listen on 127.0.0.1"));

    assert_eq!(server.terminate().code(), Some(0));
    let ending = stream.try_next().await.unwrap_err();
    assert_eq!((ending.code(), ending.message()), (Code::Unavailable, "the server is stopping"));
}
