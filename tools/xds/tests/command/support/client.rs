//! An xDS stream in either form, which sends only what it is told to.

use std::collections::{BTreeMap, BTreeSet};
use std::pin::Pin;

use envoy_types::pb::envoy::config::core::v3::Node;
use envoy_types::pb::envoy::service::discovery::v3 as discovery;
use envoy_types::pb::google::rpc;
use prost::Message;
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Status;
use tonic::transport::Channel;
use tonic_prost::ProstCodec;

use super::process::PATIENCE;

pub type Type = &'static str;
pub const CLUSTERS: Type = "type.googleapis.com/envoy.config.cluster.v3.Cluster";
pub const ENDPOINTS: Type = "type.googleapis.com/envoy.config.endpoint.v3.ClusterLoadAssignment";
pub const LISTENERS: Type = "type.googleapis.com/envoy.config.listener.v3.Listener";
pub const ROUTES: Type = "type.googleapis.com/envoy.config.route.v3.RouteConfiguration";
pub const SECRETS: Type = "type.googleapis.com/envoy.extensions.transport_sockets.tls.v3.Secret";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Whole,
    Delta,
}

pub const FORMS: [Form; 2] = [Form::Whole, Form::Delta];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Resource {
    pub version: String,
    pub body: Vec<u8>,
}

#[derive(Debug)]
pub struct Update {
    pub kind: Type,
    pub nonce: String,
    pub version: String,
    pub resources: Vec<(String, Resource)>,
    pub removed: Vec<String>,
}

/// What the client remembers of one type. It outlives a stream.
#[derive(Clone, Default)]
pub struct Memory {
    pub version: String,
    pub names: BTreeSet<String>,
    pub held: BTreeMap<String, Resource>,
}

enum Sender {
    Whole(mpsc::UnboundedSender<discovery::DiscoveryRequest>),
    Delta(mpsc::UnboundedSender<discovery::DeltaDiscoveryRequest>),
}

type Updates = Pin<Box<dyn tokio_stream::Stream<Item = Result<Update, Status>> + Send>>;

pub struct Stream {
    sender: Sender,
    updates: Updates,
    node: Option<Node>,
    nonces: BTreeMap<Type, String>,
    pub memory: BTreeMap<Type, Memory>,
}

/// Every kind of resource has its name in its first field.
#[derive(Message)]
pub struct Named {
    #[prost(bytes = "bytes", tag = "1")]
    pub name: prost::bytes::Bytes,
}

pub fn node(id: &str) -> Node {
    Node { id: id.to_owned(), ..Node::default() }
}

fn known(url: &str) -> Type {
    [CLUSTERS, ENDPOINTS, LISTENERS, ROUTES, SECRETS].into_iter().find(|&it| it == url).unwrap()
}

fn read_whole(response: discovery::DiscoveryResponse) -> Update {
    let resources = response.resources.into_iter().map(|any| {
        assert_eq!(any.type_url, response.type_url);
        (
            String::from_utf8(Named::decode(&*any.value).unwrap().name.into()).unwrap(),
            Resource { version: String::new(), body: any.value },
        )
    });
    let (kind, resources) = (known(&response.type_url), resources.collect());
    Update {
        kind,
        resources,
        nonce: response.nonce,
        version: response.version_info,
        removed: Vec::new(),
    }
}

fn read_delta(response: discovery::DeltaDiscoveryResponse) -> Update {
    let resources = (response.resources.into_iter())
        .map(|it| (it.name, Resource { version: it.version, body: it.resource.unwrap().value }));
    Update {
        kind: known(&response.type_url),
        resources: resources.collect(),
        nonce: response.nonce,
        version: response.system_version_info,
        removed: response.removed_resources,
    }
}

async fn call<Request: Message + 'static, Response: Message + Default + 'static>(
    channel: Channel,
    path: String,
    read: fn(Response) -> Update,
) -> Result<(mpsc::UnboundedSender<Request>, Updates), Status> {
    let (sender, requests) = mpsc::unbounded_channel();
    let mut grpc = tonic::client::Grpc::new(channel);
    grpc.ready().await.map_err(|error| Status::from_error(error.into()))?;
    let requests = tonic::Request::new(UnboundedReceiverStream::new(requests));
    let responses = grpc.streaming(requests, path.parse().unwrap(), ProstCodec::default()).await?;
    Ok((sender, Box::pin(responses.into_inner().map(move |response| response.map(read)))))
}

impl Stream {
    pub async fn aggregated(channel: Channel, form: Form, node: Node) -> Stream {
        Stream::open(channel, form, None, Some(node)).await.unwrap()
    }

    pub async fn open(
        channel: Channel,
        form: Form,
        only: Option<Type>,
        node: Option<Node>,
    ) -> Result<Stream, Status> {
        let (service, subject) = match only {
            None => ("discovery.v3.AggregatedDiscoveryService", "AggregatedResources"),
            Some(CLUSTERS) => ("cluster.v3.ClusterDiscoveryService", "Clusters"),
            Some(ENDPOINTS) => ("endpoint.v3.EndpointDiscoveryService", "Endpoints"),
            Some(LISTENERS) => ("listener.v3.ListenerDiscoveryService", "Listeners"),
            Some(ROUTES) => ("route.v3.RouteDiscoveryService", "Routes"),
            Some(_) => ("secret.v3.SecretDiscoveryService", "Secrets"),
        };
        let path = |verb| format!("/envoy.service.{service}/{verb}{subject}");
        let (sender, updates) = match form {
            Form::Whole => call(channel, path("Stream"), read_whole)
                .await
                .map(|it| (Sender::Whole(it.0), it.1))?,
            Form::Delta => call(channel, path("Delta"), read_delta)
                .await
                .map(|it| (Sender::Delta(it.0), it.1))?,
        };
        Ok(Stream { sender, updates, node, nonces: BTreeMap::new(), memory: BTreeMap::new() })
    }

    /// Asks for exactly these names from now on.
    pub fn subscribe(&mut self, kind: Type, names: impl IntoIterator<Item = impl Into<String>>) {
        let memory = self.memory.entry(kind).or_default();
        let old = std::mem::replace(&mut memory.names, names.into_iter().map(Into::into).collect());
        let Memory { names, held, .. } = memory;
        if !names.contains("*") && (!names.is_empty() || !old.is_empty()) {
            held.retain(|name, _| names.contains(name));
        }
        let old = if self.nonces.contains_key(kind) { old } else { BTreeSet::new() };
        self.send(kind, Some(&old), None);
    }

    pub fn subscribe_to_all(&mut self, kind: Type) {
        self.subscribe(kind, [""; 0]);
    }

    /// `old` is given for a change of subscription.
    fn send(&mut self, kind: Type, old: Option<&BTreeSet<String>>, refusal: Option<&str>) {
        let (memory, is_first) = (&self.memory[kind], !self.nonces.contains_key(kind));
        let (node, type_url) = (self.node.take(), kind.to_owned());
        let response_nonce = self.nonces.entry(kind).or_default().clone();
        let error_detail =
            refusal.map(|it| rpc::Status { message: it.to_owned(), ..Default::default() });
        match &self.sender {
            Sender::Whole(sender) => {
                _ = sender.send(discovery::DiscoveryRequest {
                    version_info: memory.version.clone(),
                    resource_names: memory.names.iter().cloned().collect(),
                    node,
                    type_url,
                    response_nonce,
                    error_detail,
                    ..Default::default()
                })
            }
            Sender::Delta(sender) => {
                let held = memory.held.iter().take_while(|_| is_first);
                _ = sender.send(discovery::DeltaDiscoveryRequest {
                    resource_names_subscribe: old
                        .iter()
                        .flat_map(|old| memory.names.difference(old))
                        .cloned()
                        .collect(),
                    resource_names_unsubscribe: old
                        .iter()
                        .flat_map(|old| old.difference(&memory.names))
                        .cloned()
                        .collect(),
                    initial_resource_versions: held
                        .map(|(name, it)| (name.clone(), it.version.clone()))
                        .collect(),
                    response_nonce: if old.is_some() { String::new() } else { response_nonce },
                    node,
                    type_url,
                    error_detail,
                    ..Default::default()
                })
            }
        }
    }

    pub async fn try_next(&mut self) -> Result<Update, Status> {
        self.updates.next().await.unwrap_or_else(|| Err(Status::ok("the stream has ended")))
    }

    pub async fn next(&mut self) -> Update {
        tokio::time::timeout(PATIENCE, self.try_next()).await.expect("no response came").unwrap()
    }

    /// Takes the resources in, and says nothing yet.
    pub fn apply(&mut self, update: Update) {
        let memory = self.memory.get_mut(update.kind).unwrap();
        if matches!((&self.sender, update.kind), (Sender::Whole(_), CLUSTERS | LISTENERS)) {
            memory.held.clear();
        }
        update.removed.iter().for_each(|name| _ = memory.held.remove(name));
        memory.held.extend(update.resources);
        memory.version = update.version;
        self.nonces.insert(update.kind, update.nonce);
    }

    pub fn acknowledge(&mut self, kind: Type) {
        self.send(kind, None, None);
    }

    pub fn refuse(&mut self, update: Update, reason: &str) {
        self.nonces.insert(update.kind, update.nonce);
        self.send(update.kind, None, Some(reason));
    }

    pub fn held(&self, kind: Type) -> impl Iterator<Item = (&String, &Resource)> {
        self.memory.get(kind).into_iter().flat_map(|memory| &memory.held)
    }
}
