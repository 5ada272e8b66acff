// What every cluster runs. Environments are mixins over this object.
local k = import 'k.libsonnet';

(import 'services/shop.libsonnet')
+ (import 'services/storage.libsonnet')
+ (import 'services/gateway.libsonnet')
+ (import 'monitoring/monitoring.libsonnet')
+ {
  _config+:: {
    cluster: error 'a cluster entry is required',
    namespace: 'shop-' + self.cluster.environment,
    domain: '%(name)s.%(region)s.example.com' % self.cluster,
    registry: 'registry.example.com/shop',
    version: '2.14.3',
    replicas: 1,
    logging: { level: 'info', format: 'json', sampling: { initial: 100, thereafter: 10 } },
    // Applied to every application, so that an environment can change them all at once.
    appMixin: {},
  },

  namespace: k.namespace.new($._config.namespace)
             + k.metadata.withLabels({ 'pod-security.kubernetes.io/enforce': 'restricted' }),
}
