// A hundred services, with clusters, endpoints and routes that differ for each proxy.
local edit = import 'edit.json';
local type(name) = 'type.googleapis.com/envoy.extensions.' + name;
local socket(address, port) = { socket_address: { address: address, port_value: port } };
local ads = { ads: {}, resource_api_version: 'V3' };

function(node)
  local number = std.parseInt(node.id);
  local services = [
    {
      name: 'service-%d' % index,
      cluster: '%s-v%d-for-%s' % [self.name, if index == 0 then edit.first else edit.rest, node.id],
      address: '10.%d.%d.%d' % [number / 250, number % 250, index],
    }
    for index in std.range(0, 99)
  ];
  {
    clusters: [
      {
        name: service.cluster,
        type: 'EDS',
        connect_timeout: edit.timeout + 's',
        lb_policy: 'LEAST_REQUEST',
        eds_cluster_config: { eds_config: ads },
      }
      for service in services
    ],
    endpoints: [
      {
        cluster_name: service.cluster,
        endpoints: [{ lb_endpoints: [{ endpoint: { address: socket(service.address, 8080) } }] }],
      }
      for service in services
    ],
    listeners: [{
      name: 'web',
      address: socket('127.0.0.1', 15001),
      filter_chains: [{ filters: [{
        name: 'http',
        typed_config: {
          '@type': type('filters.network.http_connection_manager.v3.HttpConnectionManager'),
          stat_prefix: node.id,
          rds: { route_config_name: 'web', config_source: ads },
          http_filters: [{ name: 'router', typed_config: { '@type': type('filters.http.router.v3.Router') } }],
        },
      }] }],
    }],
    routes: [{
      name: 'web',
      virtual_hosts: [
        {
          name: service.name,
          domains: [service.name],
          routes: [{ match: { prefix: '/' }, route: { cluster: service.cluster } }],
        }
        for service in services
      ],
    }],
  }
