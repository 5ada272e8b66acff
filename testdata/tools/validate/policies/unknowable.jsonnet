(import '../lib/policy.libsonnet')('who', [
  'authorizer.group("apps").resource("deployments").check("delete").allowed()',
  'request.userInfo.username.startsWith("system:")',
  'object.spec.replicas > 0 || authorizer.path("/").check("get").allowed()',
  'namespaceObject.metadata.labels.stage == "production"',
])
