//! The server: listening, and stopping.

mod admin;
mod membership;
mod services;
mod session;
mod store;
mod stream;
pub mod tls;
mod wire;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jitsonnet_launcher::process::lock;
use jitsonnet_runtime::Error;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Semaphore, watch};
use tonic::Status;
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;

use crate::log;
use crate::metrics::Metrics;
use crate::program::{self, History, Program, Workers};
use membership::Sessions;
use store::Store;

/// A connection that has been quiet for this long is pinged, and one that then stays quiet is closed.
const PING_INTERVAL: Duration = Duration::from_secs(30);
const STOPPING_TIME: Duration = Duration::from_secs(2);
const FIRST_SWEEP: Duration = Duration::from_secs(60);
const SWEEP_INTERVAL: Duration = Duration::from_secs(3600);
const REFUSAL_LOG_INTERVAL: Duration = Duration::from_millis(100);

pub struct Settings {
    pub listen: SocketAddr,
    pub admin: Option<SocketAddr>,
    pub tls: Option<tls::Files>,
    /// A node's id must be a name in its certificate.
    pub ties_ids: bool,
    pub max_streams: usize,
    pub drain_time: Duration,
    pub state_folder: Option<PathBuf>,
}

struct Server {
    settings: Settings,
    history: watch::Receiver<History>,
    metrics: Arc<Metrics>,
    workers: Workers,
    store: Store,
    streams: Arc<Semaphore>,
    sessions: Mutex<Sessions>,
    stopping: watch::Sender<bool>,
    last_refusal: Mutex<Option<(Instant, String)>>,
}

impl Server {
    /// A client that tries again at once must not flood the log.
    fn refuse(&self, address: SocketAddr, status: Status) -> Status {
        self.metrics.refused_streams.inc();
        let (mut last, message) = (lock(&self.last_refusal), status.message());
        if last
            .as_ref()
            .is_none_or(|(time, same)| same != message || time.elapsed() > REFUSAL_LOG_INTERVAL)
        {
            *last = Some((Instant::now(), message.to_owned()));
            log::entry(format!("ended a stream from {address}: {message}"));
        }
        status
    }

    async fn stopped(self: Arc<Self>) {
        _ = self.stopping.subscribe().wait_for(|&is_stopping| is_stopping).await;
    }
}

/// Returns when a signal has stopped the server.
pub fn run(program: Arc<Program>, workers: Workers, settings: Settings) -> Result<(), Vec<Error>> {
    let mut builder = tonic::transport::Server::builder()
        .http2_keepalive_interval(Some(PING_INTERVAL))
        .max_concurrent_streams(u32::MAX >> 1);
    if let Some(files) = &settings.tls {
        let configured = builder.tls_config(files.read().map_err(|error| vec![error])?);
        builder = configured.map_err(|cause| vec![failure("use the TLS files", &cause)])?;
    }
    // Each proxy takes a descriptor, and the usual soft limit is 1,024.
    _ = rlimit::increase_nofile_limit(u64::MAX);
    let metrics = Arc::<Metrics>::default();
    let server = Arc::new(Server {
        history: program::watch(program, metrics.clone())?,
        metrics,
        workers,
        store: Store::new(settings.state_folder.clone(), settings.ties_ids),
        streams: Arc::new(Semaphore::new(settings.max_streams)),
        sessions: Mutex::default(),
        stopping: watch::Sender::default(),
        last_refusal: Mutex::default(),
        settings,
    });
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .build()
        .map_err(|cause| vec![failure("start threads", &cause)])?;
    let outcome = runtime.block_on(serve(server, builder));
    runtime.shutdown_background();
    outcome.map_err(|error| vec![error])
}

async fn serve(server: Arc<Server>, mut builder: tonic::transport::Server) -> Result<(), Error> {
    let catch = |kind| signal(kind).map_err(|cause| failure("catch signals", &cause));
    let (mut terminate, mut interrupt) =
        (catch(SignalKind::terminate())?, catch(SignalKind::interrupt())?);
    let (listener, address) = bind(server.settings.listen).await?;
    if let Some(address) = server.settings.admin {
        let (listener, address) = bind(address).await?;
        let pages = axum::serve(listener, admin::pages(server.clone()));
        tokio::spawn(pages.with_graceful_shutdown(server.clone().stopped()).into_future());
        log::entry(format!("admin pages on http://{address}"));
    }
    tokio::spawn(sweep(server.clone()));
    tokio::spawn(tell_of_stalls(server.clone()));

    let (health, health_service) = tonic_health::server::health_reporter();
    let routes = services::add(Routes::new(health_service).into_axum_router(), &server);
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
    let serving = builder.add_routes(routes.into());
    let mut serving =
        tokio::spawn(serving.serve_with_incoming_shutdown(incoming, server.clone().stopped()));
    log::entry(format!("listening on {address}"));

    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
        ended = &mut serving => {
            return ended.expect("a panic ends the process").map_err(|cause| failure("serve", &cause));
        }
    }
    health.set_service_status("", tonic_health::ServingStatus::NotServing).await;
    server.stopping.send_replace(true);
    _ = tokio::time::timeout(STOPPING_TIME, serving).await;
    log::entry("stopped");
    Ok(())
}

/// Also gives the address, which has the port if the system chose it.
async fn bind(address: SocketAddr) -> Result<(TcpListener, SocketAddr), Error> {
    let bound = TcpListener::bind(address).await.and_then(|it| Ok((it.local_addr()?, it)));
    let (address, listener) =
        bound.map_err(|cause| failure(&format!("listen on {address}"), &cause))?;
    Ok((listener, address))
}

/// The first sweep waits for the proxies of an earlier server to come back.
async fn sweep(server: Arc<Server>) {
    let mut times = tokio::time::interval_at((Instant::now() + FIRST_SWEEP).into(), SWEEP_INTERVAL);
    loop {
        times.tick().await;
        let server = server.clone();
        tokio::task::spawn_blocking(move || server.store.sweep());
    }
}

async fn tell_of_stalls(server: Arc<Server>) {
    loop {
        tokio::time::sleep(crate::rollout::STALL / 4).await;
        let sessions = lock(&server.sessions).all();
        sessions.iter().for_each(|session| session.tell_of_stall());
    }
}

/// tonic's own message is only "transport error".
fn failure(action: &str, cause: &dyn std::error::Error) -> Error {
    let deepest = std::iter::successors(Some(cause), |cause| cause.source()).last();
    Error::io(format!("cannot {action}: {}", deepest.unwrap_or(cause)))
}
