//! A simulated Envoy. It acknowledges each response and asks for what that names, and reads no more of
//! it than it must, since it shares the machine with the server.

use std::collections::BTreeSet;

use envoy_types::pb::envoy::config::cluster::v3::Cluster;
use envoy_types::pb::envoy::config::core::v3::Node;
use envoy_types::pb::envoy::config::route::v3::VirtualHost;
use envoy_types::pb::envoy::config::route::v3::{route::Action, route_action::ClusterSpecifier};
use prost::Message;
use prost::bytes::Bytes;
use tokio::sync::{mpsc, watch};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Channel;
use tonic_prost::ProstCodec;

use crate::support::client::{CLUSTERS, ENDPOINTS, Form, LISTENERS, Named, ROUTES, Type};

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
pub struct Progress {
    pub edit: Edit,
    pub has_leftovers: bool,
}

/// A response of either form.
#[derive(Message)]
struct Response {
    #[prost(bytes = "bytes", tag = "1")]
    version: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    resources: Vec<Bytes>,
    #[prost(string, tag = "4")]
    type_url: String,
    #[prost(bytes = "bytes", tag = "5")]
    nonce: Bytes,
    #[prost(bytes = "bytes", repeated, tag = "6")]
    removed: Vec<Bytes>,
}

/// A request of either form. Each field that they use is written as bytes, under one of these numbers.
#[derive(Message)]
struct Request {
    #[prost(bytes = "bytes", repeated, tag = "1")]
    version_or_node: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "2")]
    node_or_type: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "3")]
    names: Vec<Bytes>,
    #[prost(bytes = "bytes", repeated, tag = "4")]
    type_or_dropped: Vec<Bytes>,
    #[prost(bytes = "bytes", tag = "5")]
    whole_nonce: Bytes,
    #[prost(bytes = "bytes", tag = "6")]
    delta_nonce: Bytes,
}

/// An `Any`, or the `Resource` around one.
#[derive(Message)]
struct Wrapper {
    #[prost(bytes = "bytes", tag = "2")]
    inner: Bytes,
}

#[derive(Message)]
struct Routes {
    #[prost(bytes = "bytes", repeated, tag = "2")]
    hosts: Vec<Bytes>,
}

struct Proxy {
    form: Form,
    requests: mpsc::UnboundedSender<Request>,
    node: Option<Bytes>,
    clusters: BTreeSet<Bytes>,
    /// The version and the nonce of the latest endpoints.
    endpoints: (Bytes, Bytes),
    /// It takes effect when endpoints have followed, since a changed cluster is warming until then.
    warming_timeout: i64,
    progress: Progress,
}

pub async fn run(channel: Channel, form: Form, id: usize, progress: watch::Sender<Progress>) {
    let node = Node { id: id.to_string(), user_agent_name: "envoy".to_owned(), ..Node::default() };
    let (requests, outgoing) = mpsc::unbounded_channel();
    let (clusters, endpoints, warming_timeout) = Default::default();
    let node = Some(node.encode_to_vec().into());
    let mut proxy = Proxy {
        form,
        requests,
        node,
        clusters,
        endpoints,
        warming_timeout,
        progress: Progress::default(),
    };
    proxy.send(CLUSTERS, Default::default(), Vec::new(), Vec::new());
    proxy.send(LISTENERS, Default::default(), Vec::new(), Vec::new());

    let verb = if form == Form::Whole { "Stream" } else { "Delta" };
    let path =
        format!("/envoy.service.discovery.v3.AggregatedDiscoveryService/{verb}AggregatedResources");
    let (mut grpc, outgoing) =
        (tonic::client::Grpc::new(channel), UnboundedReceiverStream::new(outgoing));
    grpc.ready().await.unwrap();
    let call =
        grpc.streaming(tonic::Request::new(outgoing), path.parse().unwrap(), ProstCodec::default());
    let mut responses = call.await.unwrap().into_inner();
    while let Ok(Some(response)) = responses.message().await {
        proxy.take(response);
        progress.send_if_modified(|old| std::mem::replace(old, proxy.progress) != proxy.progress);
    }
}

impl Proxy {
    fn send(
        &mut self,
        kind: Type,
        (version, nonce): (Bytes, Bytes),
        names: Vec<Bytes>,
        dropped: Vec<Bytes>,
    ) {
        let (node, kind) = (Vec::from_iter(self.node.take()), vec![Bytes::from(kind)]);
        let request = Request { names, ..Request::default() };
        _ = self.requests.send(match self.form {
            Form::Whole => Request {
                version_or_node: vec![version],
                node_or_type: node,
                type_or_dropped: kind,
                whole_nonce: nonce,
                ..request
            },
            Form::Delta => Request {
                version_or_node: node,
                node_or_type: kind,
                type_or_dropped: dropped,
                delta_nonce: nonce,
                ..request
            },
        });
    }

    fn take(&mut self, response: Response) {
        let (is_whole, answer) = (self.form == Form::Whole, (response.version, response.nonce));
        let unwrap = |wrapped: Bytes| Wrapper::decode(wrapped).unwrap().inner;
        let mut bodies = response
            .resources
            .into_iter()
            .map(|it| if is_whole { unwrap(it) } else { unwrap(unwrap(it)) });
        match &*response.type_url {
            CLUSTERS => {
                self.take_clusters(bodies.collect(), response.removed);
                self.send(CLUSTERS, answer, Vec::new(), Vec::new());
            }
            ENDPOINTS => {
                (self.endpoints, self.progress.edit.timeout) =
                    (answer.clone(), self.warming_timeout);
                let names = self.clusters.iter().take_while(|_| is_whole).cloned().collect();
                self.send(ENDPOINTS, answer, names, Vec::new());
            }
            LISTENERS => {
                self.send(LISTENERS, answer, Vec::new(), Vec::new());
                self.send(ROUTES, Default::default(), vec!["web".into()], Vec::new());
            }
            _ => {
                let hosts = Routes::decode(bodies.next().unwrap()).unwrap().hosts;
                self.progress.edit.first = self.version_behind(&hosts[0]);
                self.progress.edit.rest = self.version_behind(&hosts[CLUSTER_COUNT - 1]);
                self.send(
                    ROUTES,
                    answer,
                    Vec::from_iter(is_whole.then(|| "web".into())),
                    Vec::new(),
                );
            }
        }
    }

    fn take_clusters(&mut self, bodies: Vec<Bytes>, mut dropped: Vec<Bytes>) {
        // A cluster that is on its way out keeps its old timeout.
        let timeouts =
            bodies.last().map(|body| Cluster::decode(&**body).unwrap().connect_timeout.unwrap());
        self.warming_timeout = timeouts.map_or(0, |it| it.seconds).max(self.warming_timeout);
        let names: BTreeSet<_> =
            bodies.into_iter().map(|body| Named::decode(body).unwrap().name).collect();
        if self.form == Form::Whole {
            dropped = self.clusters.difference(&names).cloned().collect();
        }
        let added: Vec<_> =
            names.difference(&self.clusters).map(|name| Bytes::copy_from_slice(name)).collect();
        self.clusters.extend(added.iter().cloned());
        dropped.iter().for_each(|name| _ = self.clusters.remove(name));
        self.progress.has_leftovers = self.clusters.len() > CLUSTER_COUNT;
        match self.form {
            _ if added.is_empty() && dropped.is_empty() => {}
            Form::Whole => self.send(
                ENDPOINTS,
                self.endpoints.clone(),
                self.clusters.iter().cloned().collect(),
                dropped,
            ),
            Form::Delta => self.send(ENDPOINTS, Default::default(), added, dropped),
        }
    }

    /// The number after `-v` in the name of a host's cluster, which the proxy must hold.
    fn version_behind(&self, host: &[u8]) -> u32 {
        let Some(Action::Route(action)) =
            VirtualHost::decode(host).unwrap().routes.remove(0).action
        else {
            panic!("the route leads nowhere")
        };
        let Some(ClusterSpecifier::Cluster(name)) = action.cluster_specifier else {
            panic!("the route names no cluster")
        };
        assert!(self.clusters.contains(name.as_bytes()));
        name.split('-').find_map(|part| part.strip_prefix('v')?.parse().ok()).unwrap()
    }
}
