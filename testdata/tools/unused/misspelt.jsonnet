(import 'stack.libsonnet') + {
  values+:: {
    prometheus+: { replicas: 7 },
    alertmanager+: { replcias: 5 },
    grafana+: { Image: 'mine', count: 3 },
    promethues+: { replicas: 1, image: 'other', deeper: { a: 1, b: 2 } },
  },
}
