local app = import 'lib/app.libsonnet';
function(replicas=2, tag='1.4') {
  cart: app.deployment('cart', 'registry.example.com/cart:' + tag) + app.withReplicas(replicas),
  search: app.deployment('search', 'registry.example.com/search:2.0'),
}
