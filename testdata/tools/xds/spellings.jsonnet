// Both spellings, and what else Envoy's own reader lets pass.
{
  helper:: 'hidden fields are left alone',
  clusters: [if false then {}, {
    '@type': 'type.googleapis.com/envoy.config.cluster.v3.Cluster',
    name: 'shop',
    connectTimeout: '0.25s',
    cleanup_interval: { seconds: 3 },
    type: 'strict_dns',
    lb_policy: 1,
    dns_lookup_family: '1',
    filters: [null, { name: 'kept' }],
    respect_dns_ttl: 'true',
    alt_stat_name: null,
    per_connection_buffer_limit_bytes: '32768',
    ringHashLbConfig: { minimumRingSize: '18446744073709551615' },
    metadata: { filter_metadata: { ours: { list: [1, 'two', null, { three: true }] } } },
    load_assignment: { clusterName: 'shop', endpoints: { priority: 1 } },
    typed_extension_protocol_options: {
      custom: {
        '@type': 'type.googleapis.com/xds.type.v3.TypedStruct',
        type_url: 'type.googleapis.com/acme.Options',
        value: { anything: 'goes' },
      },
      text: { '@type': 'type.googleapis.com/google.protobuf.StringValue', value: 'wrapped' },
    },
  }],
  routes: null,
}
