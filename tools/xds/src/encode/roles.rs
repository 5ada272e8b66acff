//! The types that JSON writes in a way of their own, and the fields by which one resource names another.

use crate::resource::{Kind, Source};

#[derive(Clone, Copy, PartialEq)]
pub enum Special {
    Any,
    Duration,
    Timestamp,
    FieldMask,
    Struct,
    Value,
    ListValue,
    /// It is written as its one field.
    Wrapper,
    /// An ordinary message, which holds the name of a resource of this kind and its source.
    Reference(Kind),
}

#[derive(Clone, Copy)]
pub enum Role {
    /// Traffic goes to this cluster, so it must exist.
    Destination,
    /// A cluster that is kept while it is named. It is often in the bootstrap, so it need not exist.
    Service,
    ReferenceName,
    ReferenceSource(Source),
}

pub fn of_message(name: &str) -> Option<Special> {
    Some(match name.strip_prefix("google.protobuf.").unwrap_or(name) {
        "envoy.config.cluster.v3.Cluster.EdsClusterConfig" => Special::Reference(Kind::Endpoints),
        "envoy.extensions.filters.network.http_connection_manager.v3.Rds" => {
            Special::Reference(Kind::Routes)
        }
        "envoy.extensions.transport_sockets.tls.v3.SdsSecretConfig" => {
            Special::Reference(Kind::Secrets)
        }
        other if other == name => return None,
        "Any" => Special::Any,
        "Duration" => Special::Duration,
        "Timestamp" => Special::Timestamp,
        "FieldMask" => Special::FieldMask,
        "Struct" => Special::Struct,
        "Value" => Special::Value,
        "ListValue" => Special::ListValue,
        "BoolValue" | "BytesValue" | "DoubleValue" | "FloatValue" | "Int32Value" | "Int64Value"
        | "StringValue" | "UInt32Value" | "UInt64Value" => Special::Wrapper,
        _ => return None,
    })
}

pub fn of_field(name: &str) -> Option<Role> {
    let name = name.strip_prefix("envoy.")?;
    let name = name.strip_prefix("extensions.").unwrap_or(name);
    Some(match name.strip_prefix("filters.").unwrap_or(name) {
        "config.route.v3.RouteAction.cluster"
        | "config.route.v3.RouteAction.RequestMirrorPolicy.cluster"
        | "config.route.v3.WeightedCluster.ClusterWeight.name"
        | "clusters.aggregate.v3.ClusterConfig.clusters"
        | "clusters.composite.v3.ClusterConfig.ClusterEntry.name"
        | "clusters.mcp_multicluster.v3.ClusterConfig.McpCluster.cluster"
        | "http.cache_v2.v3.CacheV2Config.override_upstream_cluster"
        | "http.mcp_router.v3.McpRouter.McpCluster.cluster"
        | "network.dubbo_proxy.v3.RouteAction.cluster"
        | "network.generic_proxy.action.v3.RouteAction.cluster"
        | "network.redis_proxy.v3.RedisProxy.PrefixRoutes.Route.cluster"
        | "network.redis_proxy.v3.RedisProxy.PrefixRoutes.Route.ReadCommandPolicy.cluster"
        | "network.redis_proxy.v3.RedisProxy.PrefixRoutes.Route.RequestMirrorPolicy.cluster"
        | "network.tcp_proxy.v3.TcpProxy.cluster"
        | "network.tcp_proxy.v3.TcpProxy.WeightedCluster.ClusterWeight.name"
        | "network.thrift_proxy.v3.RouteAction.cluster"
        | "network.thrift_proxy.v3.RouteAction.RequestMirrorPolicy.cluster"
        | "network.thrift_proxy.v3.WeightedCluster.ClusterWeight.name"
        | "udp.udp_proxy.v3.Route.cluster"
        | "udp.udp_proxy.v3.UdpProxyConfig.cluster"
        | "router.cluster_specifiers.lua.v3.LuaConfig.default_cluster"
        | "router.cluster_specifiers.matcher.v3.ClusterAction.cluster" => Role::Destination,

        "config.core.v3.GrpcService.EnvoyGrpc.cluster_name"
        | "config.core.v3.ApiConfigSource.cluster_names"
        | "config.core.v3.HttpUri.cluster"
        | "config.trace.v3.DatadogConfig.collector_cluster"
        | "config.trace.v3.ZipkinConfig.collector_cluster"
        | "access_loggers.fluentd.v3.FluentdAccessLogConfig.cluster"
        | "http.gcp_authn.v3.GcpAuthnFilterConfig.cluster"
        | "tracers.fluentd.v3.FluentdConfig.cluster" => Role::Service,

        "config.cluster.v3.Cluster.EdsClusterConfig.service_name"
        | "network.http_connection_manager.v3.Rds.route_config_name"
        | "transport_sockets.tls.v3.SdsSecretConfig.name" => Role::ReferenceName,

        "config.core.v3.ConfigSource.ads" => Role::ReferenceSource(Source::Aggregated),
        "config.core.v3.ConfigSource.api_config_source" => Role::ReferenceSource(Source::OwnStream),
        "config.core.v3.ConfigSource.self" => Role::ReferenceSource(Source::Same),
        _ => return None,
    })
}
