(import 'server.libsonnet') + {
  _config+:: {
    namespace: 'shop',
    tls: true,
    size: 'large',
    labels+: { b: 'mine' },
  },
}
