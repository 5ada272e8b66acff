local envoy = import 'envoy.libsonnet';
{
  clusters: [
    envoy.cluster('shop'),
    envoy.cluster('cart'),
    envoy.cluster('shop'),
    { type: 'STATIC' },
    { name: '*' },
    null,
  ],
  listener: [],
}
