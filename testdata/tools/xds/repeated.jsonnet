local envoy = import 'envoy.libsonnet';
{
  clusters: [
    envoy.cluster('shop'),
    envoy.cluster('cart'),
    envoy.cluster('shop'),
  ],
  endpoints: [envoy.endpoints('shop'), { clusterName: 'shop' }],
}
