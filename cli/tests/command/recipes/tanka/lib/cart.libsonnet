function(replicas) {
  deployment: { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: 'cart' }, spec: { replicas: replicas } },
  service: { apiVersion: 'v1', kind: 'Service', metadata: { name: 'cart' } },
}
