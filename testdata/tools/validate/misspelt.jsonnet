local app = import 'lib/app.libsonnet';
[
  app.deployment('cart', 'cart:1') { spec+: { replica: 3 } },
  app.deployment('search', 'search:1') + app.withReplicas('3'),
  app.deployment('pay', 'pay:1') { spec+: { nodeSelector: { disk: 'ssd' } } },
  app.deployment('mail', null),
]
