local text = { type: 'string', maxLength: 20 }, integer = { type: 'integer' };
local object(properties) = { type: 'object', properties: properties };
local spec = object({
  mode: text { enum: ['fast', 'safe'], default: 'safe', nullable: true },
  name: text { pattern: '^[a-z]+$' },
  address: text { format: 'ipv4' },
  label: text { format: 'k8s-short-name' },
  min: integer { default: 1, minimum: 0 },
  max: integer { default: 10, multipleOf: 2 },
  share: { type: 'number', multipleOf: 0.5 },
  port: { 'x-kubernetes-int-or-string': true },
  'time-out': text { format: 'duration' },
  tags: { type: 'array', items: text, 'x-kubernetes-list-type': 'set', maxItems: 2 },
  routes: {
    type: 'array',
    items: object({ host: text, port: integer { default: 80 } }) { required: ['host'] },
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['host', 'port'],
  },
  store: object({ disk: text, bucket: text }) { oneOf: [{ required: ['disk'] }, { required: ['bucket'] }] },
  extra: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
}) { 'x-kubernetes-validations': [
  { rule: 'self.min <= self.max', fieldPath: '.min', messageExpression: '"must be at most %d".format([self.max])' },
  { rule: '!has(self.time__dash__out) || self.time__dash__out < duration("1h")' },
  { rule: 'self.min == oldSelf.min', message: 'a create does not run this' },
] };
local version(name) = {
  name: name,
  served: true,
  storage: name == 'v1',
  subresources: { status: {} },
  schema: { openAPIV3Schema: object({ spec: spec, status: object({ depth: integer }) }) { required: ['spec'] } },
};

[{
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'queues.example.com' },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: 'Queue', plural: 'queues' },
    versions: [version('v1'), version('v1beta1')],
  },
}] + (import '../../lib/policy.libsonnet')('seen', [{
  expression: 'false',
  messageExpression: '"%s %s %s".format([object.apiVersion, object.spec, dyn(has(object.status))])',
}], spec={ matchConstraints: { resourceRules: [
  { apiGroups: ['example.com'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['queues'] },
] } }, action='Warn')
