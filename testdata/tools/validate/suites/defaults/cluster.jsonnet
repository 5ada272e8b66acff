// Each message shows a part of an object as a policy sees it. What the server makes up is left out.
local policy = import '../../lib/policy.libsonnet';
local show(name, resources, parts) = policy(name, [
  { expression: 'false', messageExpression: '"%%s".format([dyn(%s)])' % part }
  for part in parts
], resources, action='Warn');
local without(part, names) = '%s.transformMap(k, v, !(k in %s), v)' % [part, names];

show('pods', ['pods'], ['object.spec', 'object.status.qosClass'])
+ show('controllers', ['deployments', 'daemonsets', 'statefulsets', 'replicasets', 'replicationcontrollers', 'jobs'], [
  without('object.spec', ['template', 'selector']),
])
+ show('templates', ['deployments'], ['object.spec.template'])
+ show('services', ['services'], [without('object.spec', ['clusterIP', 'clusterIPs', 'healthCheckNodePort', 'ports'])])
+ show('specs', [
  'cronjobs',
  'csidrivers',
  'horizontalpodautoscalers',
  'limitranges',
  'namespaces',
  'networkpolicies',
  'persistentvolumeclaims',
  'persistentvolumes',
  'resourcequotas',
], ['object.spec'])
+ show('others', ['rolebindings', 'storageclasses', 'endpointslices'], [without('object', ['metadata'])])
+ show('secrets', ['secrets'], ['[object.type, has(object.stringData), size(object.data)]'])
