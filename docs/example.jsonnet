local app(name, port) = {
  local labels = { 'app.kubernetes.io/name': name },
  replicas:: 1,
  [name + '-deployment']: {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: name, labels: labels },
    spec: {
      replicas: $.replicas,
      selector: { matchLabels: labels },
      template: {
        metadata: { labels: labels },
        spec: { containers: [{ name: name, image: 'shop/%s:1.4' % name, ports: [{ containerPort: port }] }] },
      },
    },
  },
  [name + '-service']: {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: name },
    spec: { selector: labels, ports: [{ port: 80, targetPort: port }] },
  },
};

function(env='dev')
  app('cart', 8080) + app('checkout', 9090) + { replicas:: if env == 'prod' then 3 else 1 }
