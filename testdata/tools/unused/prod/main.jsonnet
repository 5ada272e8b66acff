(import '../shared.libsonnet') + (import 'defaults.libsonnet')
+ { values+:: { grafana+: { replicas: (import 'helpers.libsonnet').helper(4) } } }
