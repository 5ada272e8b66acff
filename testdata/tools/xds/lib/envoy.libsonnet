local type(name) = 'type.googleapis.com/envoy.extensions.' + name;
{
  type:: type,
  cluster(name):: { name: name, type: 'EDS', eds_cluster_config: { eds_config: { ads: {} } } },
  endpoints(name):: { cluster_name: name },
  routes(name, action):: {
    name: name,
    virtual_hosts: [{ name: 'all', domains: ['*'], routes: [{ match: { prefix: '/' }, route: action }] }],
  },
  listener(name, filter):: { name: name, filter_chains: [{ filters: [{ name: 'f', typed_config: filter }] }] },
  http(routes):: {
    '@type': type('filters.network.http_connection_manager.v3.HttpConnectionManager'),
    rds: { route_config_name: routes, config_source: { ads: {} } },
  },
}
