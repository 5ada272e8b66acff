local object(kind, metadata) = { apiVersion: 'v1', kind: kind, metadata: metadata };
[
  object('ConfigMap', { name: 'first' }),
  object('ConfigMap', { name: 'second', namespace: 'prod', labels: { team: 'a' } }) { data: { size: 'big' } },
  object('ConfigMap', { name: 'third', namespace: 'dev', labels: { needs: 'b' } }) { data: { size: 'small' } },
  object('Namespace', { name: 'new', labels: { stage: 'prod' } }),
  object('ClusterRole', { name: 'reader', namespace: 'dev' }) { apiVersion: 'rbac.authorization.k8s.io/v1' },
]
