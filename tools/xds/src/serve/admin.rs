//! The pages for operators, over plain HTTP.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use jitsonnet_launcher::process::lock;
use serde_json::Value as Json;

use super::Server;

pub fn pages(server: Arc<Server>) -> Router {
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/metrics", get(metrics))
        .route("/proxies", get(proxies))
        .with_state(server)
}

async fn metrics(State(server): State<Arc<Server>>) -> impl IntoResponse {
    let sessions = lock(&server.sessions).all();
    let behind = sessions.iter().filter(|session| !session.is_up_to_date()).count();
    let streams = server.settings.max_streams - server.streams.available_permits();
    let text = server.metrics.render(&[
        ("streams", "Streams that are open", streams),
        ("proxies", "Proxies that are connected", sessions.len()),
        ("proxies_behind", "Proxies that do not hold the newest edition's result", behind),
    ]);
    ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
}

async fn proxies(State(server): State<Arc<Server>>) -> impl IntoResponse {
    let mut sessions = lock(&server.sessions).all();
    sessions.sort_by(|a, b| a.node.id.cmp(&b.node.id));
    let described: Json = sessions.iter().map(|session| session.describe()).collect();
    ([(CONTENT_TYPE, "application/json")], format!("{described:#}\n"))
}
