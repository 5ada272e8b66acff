local k = import 'k.libsonnet';

// Production's shape at a smaller size.
(import 'production.libsonnet') + {
  _config+:: {
    version: '2.15.0-rc.2',
    replicas: 2,
    diskGigabytes: 50,
    paging: false,
    appMixin+: { workload+: k.deployment.withNodeSelector({ 'example.com/capacity': 'spot' }) },
  },
  apps+: { payments+: { settings+:: { sandbox: true } } },
}
