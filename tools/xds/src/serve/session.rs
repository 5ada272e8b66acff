//! One proxy for as long as it is connected: its streams, its rollout, and the tasks that feed that.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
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
use crate::rollout::{Client, Earlier, MOST_NAME_BYTES, Proxy, Request, Response, STALL, StreamId};

pub type Outbox = mpsc::Sender<Result<Response, Status>>;

pub struct Session {
    server: Arc<Server>,
    pub node: Node,
    address: SocketAddr,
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
    is_stalled: bool,
    saved: Vec<Arc<Saved>>,
    task: Option<AbortHandle>,
}

impl Session {
    pub fn start(
        server: &Arc<Server>,
        node: Node,
        address: SocketAddr,
        client: Client,
    ) -> Arc<Session> {
        let (proxy, outboxes) = (Proxy::new(client), HashMap::new());
        let session = Arc::new(Session {
            server: server.clone(),
            node,
            address,
            state: Mutex::new(State {
                proxy,
                outboxes,
                failure: None,
                is_stalled: false,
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

    pub fn open(&self, stream: StreamId, outbox: Outbox) {
        lock(&self.state).outboxes.insert(stream, outbox);
    }

    pub fn close(&self, stream: StreamId) {
        self.update(|state, now| {
            state.outboxes.remove(&stream);
            if state.outboxes.is_empty() {
                state.task.take().inspect(|task| task.abort());
            }
            // The proxy may come back, and say that it holds one of these.
            if state.proxy.subscription(stream, Kind::Clusters).is_some() {
                state.saved.iter().for_each(|saved| saved.leave());
            }
            state.proxy.close(stream, now);
        })
    }

    pub fn receive(
        &self,
        stream: StreamId,
        is_aggregated: bool,
        mut request: Request,
    ) -> Result<(), Status> {
        let (Session { server, node, .. }, kind) = (self, request.kind);
        self.update(|state, now| {
            let is_first = state.proxy.subscription(stream, kind).is_none();
            if let (Earlier::Version(version), Kind::Clusters, true) =
                (&request.earlier, kind, is_first)
                && let Some(clusters) = server.store.load(&node.id, *version)
            {
                request.earlier = Earlier::Known(clusters);
            }
            let has_refused = state.proxy.receive(stream, is_aggregated, request, now);
            let subscription = state.proxy.subscription(stream, kind).expect("it has asked");
            if let Some(refusal) = subscription.refusal.as_ref().filter(|_| has_refused) {
                server.metrics.note_nack(kind);
                let (id, kind, version) = (&node.id, kind.name(), refusal.set.version());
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
        _ = self.edition.subscribe().wait_for(|&edition| edition > 0).await;
    }

    /// Logs it once when a change has long been waiting for the proxy.
    pub fn tell_of_stall(&self) {
        let mut state = lock(&self.state);
        let kind = state.proxy.stalled_on(Instant::now());
        if let Some(kind) = kind.filter(|_| !state.is_stalled) {
            let (id, kind) = (&self.node.id, kind.name());
            log::entry(format!("node {id:?} has not answered for its {kind} in {STALL:?}"));
        }
        state.is_stalled = kind.is_some();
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
        let deadline = state.proxy.deadline(now);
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
            let change = history.wait_for(|all| all.newest() > tried);
            let Ok(shared) = change.await.map(|all| all.shared()) else { return };
            if let Some(outcome) = shared {
                self.take(outcome);
                continue;
            }
            // The job takes the edition that is newest when its turn comes.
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
                .map(|refusal| json!({ "version": refusal.set.version().to_string(), "reason": refusal.reason }));
            json!({
                "type": one.kind.name(),
                "aggregated": one.is_aggregated,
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
            "up_to_date": is_up_to_date,
            "error": state.failure.as_ref().or(state.proxy.setback.as_ref()),
            "subscriptions": subscriptions.collect::<Json>(),
        })
    }
}
