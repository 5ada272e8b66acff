local k = import 'kube.libsonnet';
local tk = import 'tk';

{
  hidden:: error 'never read',
  nothing: null,
  nested: {
    deployment: k.object('Deployment', 'cart', 'apps/v1') {
      metadata+: { labels: { app: 'cart' } },
      spec: { replicas: 3, large: 1e6, larger: 1234567890, half: 0.5, none: null, empty: [{}, []] },
    },
    inArray: [k.object('Service', 'cart') + k.in_('other'), [k.object('Namespace', 'shop')]],
  },
  list: {
    apiVersion: 'v1',
    kind: 'List',
    items: [k.object('Role', 'system:reader/all', 'rbac.authorization.k8s.io/v1'), k.object('Secret', 'a<b>&c')],
  },
  job: { apiVersion: 'batch/v1', kind: 'Job', metadata: { generateName: 'migrate-' } },
  global: k.object('Issuer', 'global', 'example.com/v1') + k.annotated({ 'tanka.dev/namespaced': 'false' }),
  config: k.object('ConfigMap', 'settings') {
    data: {
      env: std.manifestJsonMinified(tk.env),
      found: std.join(', ', [importstr 'first.txt', importstr 'second.txt', importstr 'third.txt', importstr 'fourth.txt']),
      native: std.native('regexSubst')('a+', 'banana', 'o'),
      lines: 'one\ntwo\n',
      long: std.repeat('many words ', 12),
      yes: 'no',
    },
  },
}
