local edit = { cluster: 'a', timeout: 1, port: 80, prefix: 'web', destination: self.cluster } + import 'edit.libsonnet';
local ads = { ads: {} };
{
  clusters: [{
    name: edit.cluster,
    type: 'EDS',
    connect_timeout: edit.timeout + 's',
    eds_cluster_config: { eds_config: std.get(edit, 'source', ads) },
  }],
  endpoints: [{
    cluster_name: edit.cluster,
    endpoints: [{ lb_endpoints: [{ endpoint: { address: { socket_address: { port_value: edit.port } } } }] }],
  }],
  listeners: [{
    name: 'web',
    filter_chains: [{ filters: [{ name: 'http', typed_config: {
      '@type': 'type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager',
      stat_prefix: edit.prefix,
      rds: { route_config_name: 'web', config_source: std.get(edit, 'source', ads) },
    } }] }],
  }],
  routes: [{ name: 'web', virtual_hosts: [{ routes: [{ route: { cluster: edit.destination } }] }] }],
}
