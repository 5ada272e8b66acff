local app = import 'app.libsonnet';
local k = import 'k.libsonnet';
local mixins = import 'mixins.libsonnet';

{
  _config+:: { diskGigabytes: 10 },

  local store(name, port, share) =
    app($._config, name)
    + mixins.stateful('%dGi' % std.ceil($._config.diskGigabytes * share))
    + mixins.withSidecar(
      k.container.new('exporter', '%s/%s-exporter:1.8.0' % [$._config.registry, name])
      + k.container.withEnv({ targetAddress: 'localhost:%d' % port })
      + k.container.withPort('metrics', 9100)
      + k.container.withRequests('10m', '32Mi')
    )
    + { port:: port, memory:: '1Gi' },

  apps+: {
    postgres: store('postgres', 5432, 1) { cpu:: '1000m', settings+:: { maxConnections: 200 } },
    redis: store('redis', 6379, 0.125) { flags+:: { 'maxmemory-policy': 'allkeys-lru' } },
    queue: store('queue', 4222, 0.25) { settings+:: { streams: [{ name: 'orders', retention: '72h' }] } },
  },
}
