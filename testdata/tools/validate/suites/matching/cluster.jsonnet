local policy = import '../../lib/policy.libsonnet';
local object(kind, metadata) = { apiVersion: 'v1', kind: kind, metadata: metadata };
local limits(name, namespace, most) =
  object('ConfigMap', { name: name, namespace: namespace, labels: { role: 'limits' } }) { data: { most: most } };
local fails(name, spec={}, binding={}, resources=['*'], shown=null) = policy(name, [{
  expression: 'false',
  message: 'it applies',
  [if shown != null then 'messageExpression']: shown,
}], resources, spec, binding, 'Warn');
local constrained(more) = { matchConstraints+: more };
local rule(more) = constrained({ resourceRules: [super.resourceRules[0] + more] });
local conditions(expressions) =
  { matchConditions: std.mapWithIndex(function(index, one) { name: 'c%d' % index, expression: one }, expressions) };
local withParameters(name, reference, matching={}) = fails(
  name,
  { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' } },
  { paramRef: { parameterNotFoundAction: 'Allow' } + reference, matchResources: matching },
  ['configmaps'],
  '"at most " + string(params.data.most)'
);

[
  object('Namespace', { name: 'prod', labels: { stage: 'prod' } }),
  object('Namespace', { name: 'dev' }),
  limits('a', 'prod', '1'),
  limits('b', 'prod', '2'),
  limits('a', 'default', '3'),
] + std.flattenArrays([
  fails('in-prod', constrained({ namespaceSelector: { matchLabels: { stage: 'prod' } } })),
  fails('labelled', binding={ matchResources: { objectSelector: { matchExpressions: [{ key: 'team', operator: 'Exists' }] } } }),
  fails('cluster-scoped', rule({ scope: 'Cluster' })),
  fails('by-name', rule({ resourceNames: ['first'] })),
  fails('on-update', rule({ operations: ['UPDATE'] })),
  fails('on-status', resources=['*/status']),
  fails('excluding', constrained({ excludeResourceRules: [super.resourceRules[0] { resources: ['configmaps'] }] })),
  fails('condition-fails', conditions(['object.data.size == "big"'])),
  fails('failure-ignored', conditions(['object.data.size == "big"']) { failurePolicy: 'Ignore' }),
  fails('false-beats-failure', conditions(['object.absent == 1', 'false'])),
  fails('request', resources=['namespaces', 'clusterroles'], shown='request.?namespace.orValue("no namespace")'),
  fails('by-kind', shown=|||
    (['ConfigMap', 'Secret'].all(kind, object.kind != kind) ? 'other, ' : 'data, ')
    + ['first', 'Namespace'].filter(word, word == object.kind || word == object.metadata.name).join()
    + '.'
  |||),
  fails('blank-message', resources=['namespaces'], shown='" "'),
  fails('variables', { variables: [
    { name: 'unread', expression: 'object.absent' },
    { name: 'name', expression: 'string(object.metadata.name)' },
    { name: 'twice', expression: 'variables.name + variables.name' },
  ] }, resources=['namespaces'], shown='variables.twice'),
  withParameters('own-namespace', { name: 'a' }),
  withParameters('selected', { namespace: 'prod', selector: { matchLabels: { role: 'limits' } } }),
  withParameters('required', { name: 'b', parameterNotFoundAction: 'Deny' }, { objectSelector: { matchLabels: { needs: 'b' } } }),
])
