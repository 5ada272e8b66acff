local envoy = import 'envoy.libsonnet';
{
  clusters: [envoy.cluster('shop'), envoy.cluster('cart')],
  endpoints: [envoy.endpoints('shop')],
  listeners: [
    envoy.listener('web', envoy.http('wev')),
    envoy.listener('tcp', { '@type': envoy.type('filters.network.tcp_proxy.v3.TcpProxy'), cluster: 'database' }),
  ],
  routes: [
    envoy.routes('web', { cluster: 'shoop' }),
    envoy.routes('split', { weighted_clusters: { clusters: [{ name: 'shop' }, { name: 'canary' }] } }),
    envoy.routes('mirror', { cluster: 'shop', request_mirror_policies: [{ cluster: 'shadow' }] }),
  ],
}
