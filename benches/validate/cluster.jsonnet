// Policies of the sort that a platform team writes, with their bindings and parameters.
local group = 'admissionregistration.k8s.io/v1';
local controllers = ['deployments', 'statefulsets', 'daemonsets'];
local limits = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'limits', namespace: 'default' } };

local policy(name, resources, expression, hasParams=false) = [
  { apiVersion: group, kind: 'ValidatingAdmissionPolicy', metadata: { name: name }, spec: {
    [if hasParams then 'paramKind']: { apiVersion: 'v1', kind: 'ConfigMap' },
    matchConstraints: { resourceRules: [{ apiGroups: ['*'], apiVersions: ['*'], operations: ['CREATE'], resources: resources }] },
    validations: [{ expression: expression, message: 'it breaks the rule ' + name }],
  } },
  { apiVersion: group, kind: 'ValidatingAdmissionPolicyBinding', metadata: { name: name }, spec: {
    policyName: name,
    validationActions: ['Deny'],
    [if hasParams then 'paramRef']: limits.metadata { parameterNotFoundAction: 'Deny' },
  } },
];
local ofPods(name, expression, hasParams=false) =
  policy(name, controllers, std.strReplace(expression, 'POD', 'object.spec.template.spec'), hasParams);
local ofContainers(name, expression, hasParams=false) = ofPods(name, 'POD.containers.all(c, %s)' % expression, hasParams);

{ apiVersion: 'v1', kind: 'List', items: std.flattenArrays([
  [limits { data: { replicas: '20', memory: '16Gi', registries: 'registry.example.com/,quay.io/,docker.io/' } }],
  policy('short-name', ['*'], 'size(object.metadata.name) <= 63'),
  policy('labelled', ['*'], 'has(object.metadata.labels) && object.metadata.labels.exists(k, k.endsWith("/name"))'),
  policy('replicas', ['deployments'], '!has(object.spec.replicas) || object.spec.replicas <= int(params.data.replicas)', true),
  policy('no-node-ports', ['services'], '!has(object.spec.type) || object.spec.type != "NodePort"'),
  policy('tls', ['ingresses'], 'has(object.spec.tls) && object.spec.rules.all(r, object.spec.tls.exists(t, r.host in t.hosts))'),
  policy('no-wildcards', ['roles', 'clusterroles'], 'object.rules.all(r, !("*" in r.verbs))'),
  policy('no-passwords', ['configmaps'], '!has(object.data) || object.data.all(k, !k.lowerAscii().contains("password"))'),
  ofPods('own-network', '!has(POD.hostNetwork) || !POD.hostNetwork'),
  ofPods('no-host-paths', '!has(POD.volumes) || POD.volumes.all(v, !has(v.hostPath))'),
  ofContainers('pinned', 'c.image.matches(":v?[0-9]+[.][0-9]+")'),
  ofContainers('registry', 'params.data.registries.split(",").exists(r, c.image.startsWith(r))', true),
  ofContainers('unprivileged', '!has(c.securityContext) || !has(c.securityContext.privileged) || !c.securityContext.privileged'),
  ofContainers('probed', '!has(c.ports) || has(c.readinessProbe)'),
  ofContainers('memory', 'has(c.resources.limits) && quantity(c.resources.limits.memory).compareTo(quantity(params.data.memory)) <= 0', true),
  ofContainers('secrets-by-reference', '!has(c.env) || c.env.all(e, !e.name.endsWith("_PASSWORD") || !has(e.value))'),
]) }
