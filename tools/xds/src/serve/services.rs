//! The twelve methods of the discovery services, which differ only in their form and their kind.

use std::sync::Arc;

use axum::Router;
use axum::routing::{MethodRouter, post};
use envoy_types::pb::envoy::service::discovery::v3::{DeltaDiscoveryRequest, DiscoveryRequest};
use tonic::server::Grpc;

use super::wire::{Codec, Form};
use super::{Server, stream};
use crate::resource::Kind;

const MOST_REQUEST_BYTES: usize = 4 << 20;

const SERVICES: [(&str, &str, Option<Kind>); 6] = [
    ("discovery.v3.Aggregated", "AggregatedResources", None),
    ("cluster.v3.Cluster", "Clusters", Some(Kind::Clusters)),
    ("endpoint.v3.Endpoint", "Endpoints", Some(Kind::Endpoints)),
    ("secret.v3.Secret", "Secrets", Some(Kind::Secrets)),
    ("listener.v3.Listener", "Listeners", Some(Kind::Listeners)),
    ("route.v3.Route", "Routes", Some(Kind::Routes)),
];

pub fn add(mut router: Router, server: &Arc<Server>) -> Router {
    for (service, subject, kind) in SERVICES {
        let path = |form| format!("/envoy.service.{service}DiscoveryService/{form}{subject}");
        router = router
            .route(&path("Stream"), method::<DiscoveryRequest>(server.clone(), kind))
            .route(&path("Delta"), method::<DeltaDiscoveryRequest>(server.clone(), kind));
    }
    router
}

fn method<F: Form>(server: Arc<Server>, kind: Option<Kind>) -> MethodRouter {
    post(async move |request: axum::extract::Request| {
        let open = |request| std::future::ready(stream::open::<F>(&server, kind, request));
        let mut grpc = Grpc::new(Codec::default()).max_decoding_message_size(MOST_REQUEST_BYTES);
        grpc.streaming(tower::service_fn(open), request).await
    })
}
