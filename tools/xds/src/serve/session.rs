//! One proxy for as long as it is connected: its streams, its rollout, and the tasks that feed that.

use std::collections::{BTreeMap, HashMap};
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, Weak};
use std::time::Instant;

use jitsonnet_launcher::process::lock;
use serde_json::{Value as Json, json};
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::AbortHandle;
use tonic::Status;

use super::Server;
use super::store::Saved;
use crate::log;
use crate::node::Node;
use crate::program::Outcome;
use crate::resource::Kind;
use crate::rollout::{Client, Earlier, MOST_NAME_BYTES, Proxy, Request, Response, StreamId};

pub type Outbox = mpsc::Sender<Result<Response, Status>>;

#[derive(Default)]
pub struct Sessions {
    last_stream: StreamId,
    /// By their first streams.
    all: BTreeMap<StreamId, Arc<Session>>,
    /// Streams for one kind each belong to one proxy if they have the same node and host.
    unaggregated: HashMap<(Node, IpAddr), Weak<Session>>,
}

pub struct Session {
    server: Arc<Server>,
    first_stream: StreamId,
    node: Node,
    address: SocketAddr,
    is_aggregated: bool,
    state: Mutex<State>,
    deadline: watch::Sender<Option<Instant>>,
    /// The newest edition that was tried for it.
    edition: watch::Sender<u64>,
}

struct State {
    proxy: Proxy,
    outboxes: HashMap<StreamId, Outbox>,
    /// Why its edition failed.
    failure: Option<String>,
    saved: Vec<Arc<Saved>>,
    task: Option<AbortHandle>,
}

/// One stream's share in a session, which ends with the last of them.
pub struct Membership {
    session: Arc<Session>,
    stream: StreamId,
}

impl Membership {
    pub fn new(
        server: &Arc<Server>,
        node: Node,
        is_envoy: bool,
        is_aggregated: bool,
        address: SocketAddr,
        outbox: Outbox,
    ) -> Membership {
        let mut sessions = lock(&server.sessions);
        sessions.last_stream += 1;
        let (stream, key) = (sessions.last_stream, (node, address.ip()));
        let known =
            sessions.unaggregated.get(&key).filter(|_| !is_aggregated).and_then(Weak::upgrade);
        let session = known.unwrap_or_else(|| {
            let client = Client { is_envoy, is_aggregated, drain_time: server.settings.drain_time };
            let session = Session::start(server, stream, key.0.clone(), address, client);
            sessions.all.insert(stream, session.clone());
            if !is_aggregated {
                sessions.unaggregated.insert(key, Arc::downgrade(&session));
            }
            session
        });
        drop(lock(&session.state).outboxes.insert(stream, outbox));
        Membership { session, stream }
    }

    pub fn id(&self) -> &str {
        &self.session.node.id
    }

    pub fn receive(&self, mut request: Request) -> Result<(), Status> {
        let (Session { server, node, .. }, kind) = (&*self.session, request.kind);
        self.session.update(|state, now| {
            let is_first = state.proxy.subscription(self.stream, kind).is_none();
            if let (Earlier::Version(version), Kind::Clusters, true) =
                (&request.earlier, kind, is_first)
                && let Some(clusters) = server.store.load(&node.id, *version)
            {
                request.earlier = Earlier::Known(clusters);
            }
            let has_refused = state.proxy.receive(self.stream, request, now);
            let subscription = state.proxy.subscription(self.stream, kind).expect("it has asked");
            if let Some(refusal) = subscription.refusal.as_ref().filter(|_| has_refused) {
                server.metrics.note_nack(kind);
                let (id, kind, version) = (&node.id, kind.name(), refusal.version);
                log::entry(format!(
                    "NACK: node {id:?} refused {kind} {version}: {}",
                    refusal.reason
                ));
            }
            if subscription.interest.is_too_large() {
                let most = MOST_NAME_BYTES >> 20;
                return Err(Status::resource_exhausted(format!(
                    "the names take more than {most} MiB"
                )));
            }
            Ok(())
        })
    }

    /// Waits until the program has been evaluated for the node.
    pub async fn first_outcome(&self) {
        _ = self.session.edition.subscribe().wait_for(|&edition| edition > 0).await;
    }
}

impl Drop for Membership {
    fn drop(&mut self) {
        let session = &*self.session;
        let mut sessions = lock(&session.server.sessions);
        let mut state = lock(&session.state);
        state.outboxes.remove(&self.stream);
        if state.outboxes.is_empty() {
            state.task.take().inspect(|task| task.abort());
            sessions.all.remove(&session.first_stream);
            if !session.is_aggregated {
                sessions.unaggregated.remove(&(session.node.clone(), session.address.ip()));
            }
        }
        drop(sessions);
        // The proxy may come back, and say that it holds one of these.
        if state.proxy.subscription(self.stream, Kind::Clusters).is_some() {
            state.saved.iter().for_each(|saved| saved.leave());
        }
        state.proxy.close(self.stream, Instant::now());
        drop(state);
        session.update(|_, _| {});
    }
}

impl Session {
    fn start(
        server: &Arc<Server>,
        first_stream: StreamId,
        node: Node,
        address: SocketAddr,
        client: Client,
    ) -> Arc<Session> {
        let (proxy, outboxes) = (Proxy::new(client), HashMap::new());
        let session = Arc::new(Session {
            server: server.clone(),
            first_stream,
            node,
            address,
            is_aggregated: client.is_aggregated,
            state: Mutex::new(State {
                proxy,
                outboxes,
                failure: None,
                saved: Vec::new(),
                task: None,
            }),
            deadline: watch::Sender::default(),
            edition: watch::Sender::default(),
        });
        let own = session.clone();
        let task = tokio::spawn(async move { tokio::join!(own.follow_edits(), own.keep_time()) });
        lock(&session.state).task = Some(task.abort_handle());
        session
    }

    /// Makes a change to the state, and sends whatever is then due.
    fn update<T>(&self, change: impl FnOnce(&mut State, Instant) -> T) -> T {
        let (mut state, now) = (lock(&self.state), Instant::now());
        let outcome = change(&mut state, now);
        let responses = state.proxy.advance(now);
        self.save_clusters(&mut state);
        for response in responses {
            self.server.metrics.note_response(response.kind);
            state
                .outboxes
                .get(&response.stream)
                .inspect(|outbox| _ = outbox.try_send(Ok(response)));
        }
        let deadline = state.proxy.deadline();
        self.deadline.send_if_modified(|old| std::mem::replace(old, deadline) != deadline);
        outcome
    }

    /// Comes before they are sent, so that the server can be killed at any moment.
    fn save_clusters(&self, state: &mut State) {
        let whole = (state.proxy.subscriptions().iter()).filter(|one| {
            one.kind == Kind::Clusters && !one.is_incremental && one.interest.is_wildcard()
        });
        let sets = whole.flat_map(|one| [Some(&one.held), one.pending.as_ref().map(|it| &it.set)]);
        let saved = sets.flatten().filter(|set| !set.is_empty()).filter_map(|set| {
            let known = state.saved.iter().find(|saved| saved.version == set.version());
            known.cloned().or_else(|| self.server.store.save(&self.node.id, set))
        });
        state.saved = saved.collect();
    }

    async fn keep_time(&self) {
        let mut deadlines = self.deadline.subscribe();
        loop {
            let deadline = *deadlines.borrow_and_update();
            match deadline {
                None => _ = deadlines.changed().await,
                Some(time) => {
                    if tokio::time::timeout_at(time.into(), deadlines.changed()).await.is_err() {
                        self.update(|_, _| {});
                    }
                }
            }
        }
    }

    async fn follow_edits(self: &Arc<Self>) {
        let mut history = self.server.history.clone();
        loop {
            let tried = *self.edition.borrow();
            let Ok(newest) =
                history.wait_for(|all| all.newest() > tried).await.map(|all| all.clone())
            else {
                return;
            };
            if let Some(outcome) = newest.shared() {
                self.take(outcome);
                continue;
            }
            // The job takes the edition that is newest when its turn comes.
            drop(newest);
            let (session, (done, is_done)) = (self.clone(), oneshot::channel::<()>());
            self.server.workers.add(move |spares| {
                if !done.is_closed() {
                    let history = session.server.history.borrow().clone();
                    session.take(history.evaluate(
                        &session.node,
                        tried,
                        spares,
                        &session.server.metrics,
                    ));
                }
                drop(done);
            });
            _ = is_done.await;
        }
    }

    fn take(&self, Outcome { edition, configuration, failure }: Outcome) {
        self.update(|state, _| {
            state.failure = failure;
            configuration.into_iter().for_each(|configuration| state.proxy.offer(configuration));
        });
        self.edition.send_replace(edition);
    }

    /// It holds the result of the newest edition.
    pub fn is_up_to_date(&self) -> bool {
        let is_newest = *self.edition.borrow() == self.server.history.borrow().newest();
        let state = lock(&self.state);
        is_newest && state.failure.is_none() && state.proxy.is_settled()
    }

    pub fn describe(&self) -> Json {
        let is_up_to_date = self.is_up_to_date();
        let state = lock(&self.state);
        let subscriptions = state.proxy.subscriptions().iter().map(|one| {
            let refused = (one.refusal.as_ref())
                .map(|refusal| json!({ "version": refusal.version.to_string(), "reason": refusal.reason }));
            json!({
                "type": one.kind.name(),
                "incremental": one.is_incremental,
                "resources": one.held.items().len(),
                "acknowledged": one.acknowledged.map(|version| version.to_string()),
                "pending": one.pending.as_ref().map(|pending| pending.set.version().to_string()),
                "refused": refused,
            })
        });
        json!({
            "id": self.node.id,
            "cluster": self.node.cluster,
            "address": self.address.to_string(),
            "aggregated": self.is_aggregated,
            "up_to_date": is_up_to_date,
            "error": state.failure,
            "subscriptions": subscriptions.collect::<Json>(),
        })
    }
}

impl Sessions {
    pub fn all(&self) -> Vec<Arc<Session>> {
        self.all.values().cloned().collect()
    }
}
