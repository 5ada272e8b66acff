//! One gRPC stream, from its first request to its end.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use prost::Message;
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Code, Status, Streaming};

use super::membership::{Membership, Origin};
use super::session::Outbox;
use super::wire::Form;
use super::{Server, tls};
use crate::log;
use crate::node::Node;
use crate::resource::Kind;
use crate::rollout::Response;

const FIRST_REQUEST_TIME: Duration = Duration::from_secs(30);
/// For what the program gets of a node.
const MOST_NODE_BYTES: usize = 256 << 10;
/// Each kind has one unanswered response at most, so only a client that answers without reading can
/// fill half of this.
const OUTBOX_SIZE: usize = 16;

struct Conversation<F> {
    server: Arc<Server>,
    /// `None` on an aggregated stream.
    only: Option<Kind>,
    address: SocketAddr,
    /// The ids that its certificate allows, if they are tied.
    ids: Option<Vec<String>>,
    incoming: Streaming<F>,
    outbox: Outbox,
    has_warned: bool,
}

pub fn open<F: Form>(
    server: &Arc<Server>,
    only: Option<Kind>,
    request: tonic::Request<Streaming<F>>,
) -> Result<tonic::Response<ReceiverStream<Result<Response, Status>>>, Status> {
    let address = request.remote_addr().expect("every connection is over TCP");
    let Ok(permit) = server.streams.clone().try_acquire_owned() else {
        let most = server.settings.max_streams;
        let status =
            Status::resource_exhausted(format!("the --max-streams limit of {most} is reached"));
        return Err(server.refuse(address, status));
    };
    let ids =
        server.settings.ties_ids.then(|| tls::names(&request.peer_certs().unwrap_or_default()));
    let (outbox, outgoing) = mpsc::channel(OUTBOX_SIZE);
    let (server, incoming) = (server.clone(), request.into_inner());
    let mut conversation =
        Conversation { server, only, address, ids, incoming, outbox, has_warned: false };
    tokio::spawn(async move {
        let (outbox, mut stopping) =
            (conversation.outbox.clone(), conversation.server.stopping.subscribe());
        let ending = tokio::select! {
            ending = conversation.run() => ending,
            () = outbox.closed() => Ok(()),
            _ = stopping.wait_for(|&is_stopping| is_stopping) => {
                Err(Status::unavailable("the server is stopping"))
            }
        };
        drop(permit);
        if let Err(status) = ending {
            _ = outbox.try_send(Err(status));
        }
    });
    Ok(ReceiverStream::new(outgoing).into())
}

impl<F: Form> Conversation<F> {
    async fn run(&mut self) -> Result<(), Status> {
        let late = |_| Status::deadline_exceeded("no request came in time");
        let first = tokio::time::timeout(FIRST_REQUEST_TIME, self.next()).await;
        let first = first.map_err(late).map_err(|status| self.refuse(status))??;
        let Some(mut first) = first else { return Ok(()) };
        let member = self.join(&mut first).map_err(|status| self.refuse(status))?;
        let mut next = Some(first);
        while let Some(request) = next {
            self.receive(&member, request).map_err(|status| self.refuse(status))?;
            next = self.next().await?;
        }
        // A tool such as grpcurl sends one request, ends its half, and waits for the answer.
        member.session.first_outcome().await;
        Ok(())
    }

    async fn next(&mut self) -> Result<Option<F>, Status> {
        // Any other error only means that the connection was lost.
        let is_clients_fault = |status: &Status| status.code() == Code::OutOfRange;
        match self.incoming.message().await {
            Err(status) if is_clients_fault(&status) => Err(self.refuse(status)),
            outcome => outcome,
        }
    }

    fn refuse(&self, status: Status) -> Status {
        self.server.refuse(self.address, status)
    }

    /// Only the first request is sure to have a node, so no later one is read.
    fn join(&self, first: &mut F) -> Result<Membership, Status> {
        let missing = || Status::invalid_argument("the first request of a stream must have a node");
        let mut node = first.take_node().ok_or_else(missing)?;
        node.extensions.clear();
        if node.encoded_len() > MOST_NODE_BYTES {
            let most = MOST_NODE_BYTES >> 10;
            return Err(Status::invalid_argument(format!("the node is larger than {most} KiB")));
        }
        if self.ids.as_ref().is_some_and(|ids| !ids.contains(&node.id)) {
            let id = &node.id[..node.id.floor_char_boundary(256)];
            let message = format!("the node id {id:?} is not a DNS or URI name of the certificate");
            return Err(Status::permission_denied(message));
        }
        let is_envoy = node.user_agent_name == "envoy";
        let (node, outbox) = (Node::from(node), self.outbox.clone());
        let origin = Origin { address: self.address, only: self.only };
        Ok(Membership::new(&self.server, node, is_envoy, origin, outbox))
    }

    fn receive(&mut self, member: &Membership, request: F) -> Result<(), Status> {
        let named = Kind::ALL.into_iter().find(|kind| kind.type_url() == request.type_url());
        let kind = match (self.only, request.type_url()) {
            (Some(only), url) if url.is_empty() || named == Some(only) => only,
            (Some(only), _) => {
                return Err(Status::invalid_argument(format!(
                    "this stream is only for {}",
                    only.name()
                )));
            }
            (None, "") => return Err(Status::invalid_argument("a request must have a type_url")),
            (None, _) if let Some(kind) = named => kind,
            // Ending the stream would also cost the proxy the kinds that we have.
            (None, url) => {
                if !std::mem::replace(&mut self.has_warned, true) {
                    log::entry(format!(
                        "node {:?} asks for {url:?}, which is not served",
                        member.session.node.id
                    ));
                }
                return Ok(());
            }
        };
        if self.outbox.capacity() < OUTBOX_SIZE / 2 {
            return Err(Status::resource_exhausted("the client does not read its responses"));
        }
        member.session.receive(member.stream, self.only.is_none(), request.read(kind))
    }
}
