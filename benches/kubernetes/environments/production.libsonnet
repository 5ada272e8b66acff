local mixins = import 'mixins.libsonnet';

{
  _config+:: {
    replicas: self.cluster.zones,
    diskGigabytes: 500,
    logging+: { level: 'warn' },
    appMixin+: mixins.restricted + mixins.highlyAvailable + mixins.isolated,
  },

  apps+: {
    [name]+: mixins.autoscaled(std.ceil($._config.cluster.requestsPerSecond / 150))
    for name in ['gateway', 'storefront', 'catalog', 'search', 'cart']
  } + {
    payments+: { settings+:: { sandbox: false } },
  },
}
