function(name, replicas=1) {
  local labels = { app: name },
  local metadata = { name: name, namespace: std.extVar('environment') },

  deployment: {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: metadata,
    spec: {
      replicas: replicas,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels: labels },
        spec: { containers: [{ name: name, image: '%s:1.0' % name }] },
      },
    },
  },

  service: {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: metadata,
    spec: { selector: labels, ports: [{ port: 80 }] },
  },
}
