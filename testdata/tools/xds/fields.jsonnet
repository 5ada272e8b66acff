local options(config) = { typed_extension_protocol_options: { x: config } };
{
  clusters: [
    { name: 'a', conect_timeout: '1s' },
    { name: 'b', connect_timeout: '100ms' },
    { name: 'c', connect_timeout: '1s', connectTimeout: '2s' },
    { name: 'd', lb_policy: 'ROUND_ROBBIN' },
    { name: 'e', type: 'STATIC', cluster_type: { name: 'x' } },
    { name: 'f', per_connection_buffer_limit_bytes: -1 },
    { name: 'g', per_connection_buffer_limit_bytes: 1.5 },
    { name: 'h', ring_hash_lb_config: { minimum_ring_size: 1e18 } },
    { name: 'i', alt_stat_name: 5 },
    { name: 'j', health_checks: [[]] },
    { name: 'k' } + options({ '@type': 'type.googleapis.com/envoy.extensions.upstreams.http.v3.HttpProtocolOption' }),
    { name: 'l' } + options({ '@type': 'type.googleapis.com/acme.Options' }),
    { name: 'm' } + options({ auto_config: {} }),
    { name: 'n', '@type': 'type.googleapis.com/envoy.config.listener.v3.Listener' },
    { name: 'o', metadata: { filter_metadata: { x: { f: function() 1 } } } },
    { name: 'p', metadata: { filter_metadata: { x: { again: self } } } },
  ],
}
