// What try_peers.py serves. It edits edit.json, and each number there is a step.
local edit = import 'edit.json';
local type(name) = 'type.googleapis.com/envoy.extensions.' + name;
local socket(port) = { socket_address: { address: '127.0.0.1', port_value: port } };

function(node)
  local source = node.metadata.source;
  local step = edit.step;
  local cluster = if edit.change == 'timeout' then 'shop' else 'shop-%d' % step;
  local service = if edit.change == 'same-service' then 'shop' else cluster;
  local assignment = {
    cluster_name: service,
    endpoints: [{
      locality: { zone: 'a' },
      load_balancing_weight: 1,
      lb_endpoints: [{ endpoint: { address: socket(edit.backends[step % std.length(edit.backends)]) } }],
    }],
  };
  local routes = {
    name: if edit.change == 'route-name' then 'web-%d' % step else 'web',
    virtual_hosts: [{
      name: 'all',
      domains: ['*'],
      routes: [{ match: { prefix: '' }, route: { cluster: cluster } }],
      response_headers_to_add: [{ header: { key: 'step', value: std.toString(step) } }],
    }],
  };
  local manager = {
    '@type': type('filters.network.http_connection_manager.v3.HttpConnectionManager'),
    stat_prefix: 'web',
    http_filters: [{ name: 'router', typed_config: { '@type': type('filters.http.router.v3.Router') } }],
  } + if edit.change == 'inline' then { route_config: routes }
  else { rds: { route_config_name: routes.name, config_source: std.get(node.metadata, 'route_source', source) } };

  {
    clusters: [
      { name: cluster, connect_timeout: '%ds' % edit.timeout } + if edit.change == 'dns'
      then { type: 'STRICT_DNS', load_assignment: assignment }
      else { type: 'EDS', eds_cluster_config: { eds_config: source, service_name: service } },
    ],
    endpoints: [assignment],
    routes: [routes],
    listeners: [
      if node.cluster == 'grpc' then { name: 'shop', api_listener: { api_listener: manager } }
      else {
        name: 'web',
        address: socket(node.metadata.port),
        filter_chains: [{
          filters: [{ name: 'http', typed_config: manager }],
          [if 'key' in edit then 'transport_socket']: {
            name: 'tls',
            typed_config: {
              '@type': type('transport_sockets.tls.v3.DownstreamTlsContext'),
              common_tls_context: { tls_certificate_sds_secret_configs: [{ name: 'site', sds_config: source }] },
            },
          },
        }],
      },
    ],
    [if 'key' in edit then 'secrets']: [{
      name: 'site',
      tls_certificate: {
        certificate_chain: { inline_string: edit.certificate },
        private_key: { inline_string: edit.key },
      },
    }],
  }
