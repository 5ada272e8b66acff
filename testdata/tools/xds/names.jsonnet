local envoy = import 'envoy.libsonnet';
{
  clusters: [
    envoy.cluster('shop'),
    { type: 'STATIC' },
    { name: '*' },
    'cart',
  ],
  listener: [],
}
