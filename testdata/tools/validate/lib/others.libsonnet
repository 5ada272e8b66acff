// The built-in kinds that run no pods.
local object(apiVersion, kind, name='shop') = { apiVersion: apiVersion, kind: kind, metadata: { name: name } };
local rbac(kind) = object('rbac.authorization.k8s.io/v1', kind);
local network(kind, name='shop') = object('networking.k8s.io/v1', kind, name);
local storage(kind) = object('storage.k8s.io/v1', kind);
local admission(kind) = object('admissionregistration.k8s.io/v1', kind);
local flow(kind) = object('flowcontrol.apiserver.k8s.io/v1', kind);
local selector = { matchLabels: { app: 'shop' } };
local target = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'shop' };
local backend = { service: { name: 'shop', port: { name: 'http' } } };
local podRule = { apiGroups: [''], apiVersions: ['v1'], operations: ['CREATE'], resources: ['pods'] };
local webhooks = [{
  name: 'pods.example.com',
  admissionReviewVersions: ['v1'],
  sideEffects: 'None',
  clientConfig: { service: { namespace: 'shop', name: 'hook', path: '/check' } },
  rules: [podRule],
}];
local subjects = [{ kind: 'ServiceAccount', name: 'app', namespace: 'shop' }, { kind: 'Group', name: 'admins' }];
local devices = { devices: { requests: [{ name: 'gpu', exactly: { deviceClassName: 'gpu' } }] } };
{
  namespace: object('v1', 'Namespace'),
  configMap: object('v1', 'ConfigMap') { data: { 'a.conf': 'x' }, binaryData: { blob: 'AAEC' } },
  secret: object('v1', 'Secret') { data: { user: 'YWRtaW4=' }, stringData: { password: 'open sesame' } },
  tls: object('v1', 'Secret') { type: 'kubernetes.io/tls', stringData: { 'tls.crt': 'certificate', 'tls.key': 'private' } },
  account: object('v1', 'ServiceAccount') { imagePullSecrets: [{ name: 'registry' }] },
  service: object('v1', 'Service') { spec: { selector: { app: 'shop' }, ports: [{ port: 80 }] } },
  headless: object('v1', 'Service') { spec: { clusterIP: 'None', selector: { app: 'shop' } } },
  alias: object('v1', 'Service') { spec: { type: 'ExternalName', externalName: 'shop.example.com' } },
  balancer: object('v1', 'Service') { spec: {
    type: 'LoadBalancer',
    externalTrafficPolicy: 'Local',
    sessionAffinity: 'ClientIP',
    loadBalancerSourceRanges: ['192.0.2.0/24'],
    ports: [{ name: 'http', port: 80, targetPort: 'http' }, { name: 'dns', port: 53, protocol: 'UDP', nodePort: 30053 }],
  } },
  endpoints: object('v1', 'Endpoints') { subsets: [{ addresses: [{ ip: '10.1.2.3' }], ports: [{ port: 80 }] }] },
  slice: object('discovery.k8s.io/v1', 'EndpointSlice') {
    addressType: 'IPv4',
    endpoints: [{ addresses: ['10.1.2.3'] }],
    ports: [{ port: 80 }],
  },
  ingress: network('Ingress') { spec: {
    tls: [{ hosts: ['shop.example.com'], secretName: 'tls' }],
    rules: [{ host: '*.example.com', http: { paths: [{ path: '/', pathType: 'Prefix', backend: backend }] } }],
  } },
  ingressClass: network('IngressClass') { spec: { controller: 'example.com/ingress', parameters: { kind: 'Ways', name: 'a' } } },
  networkPolicy: network('NetworkPolicy') { spec: {
    podSelector: selector,
    ingress: [{ from: [{ podSelector: {}, namespaceSelector: selector }], ports: [{ port: 'http' }] }],
    egress: [{ to: [{ ipBlock: { cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] } }], ports: [{ port: 80, endPort: 90 }] }],
  } },
  serviceRange: network('ServiceCIDR') { spec: { cidrs: ['10.200.0.0/24'] } },
  address: network('IPAddress', '10.200.0.9') { spec: { parentRef: { resource: 'services', name: 'shop' } } },
  limits: object('v1', 'LimitRange') { spec: { limits: [{ type: 'Container', min: { cpu: '10m' }, max: { cpu: 2 } }] } },
  quota: object('v1', 'ResourceQuota') { spec: { hard: { pods: 10, 'requests.cpu': '4000m' }, scopes: ['NotTerminating'] } },
  claim: object('v1', 'PersistentVolumeClaim') { spec: {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Gi' } },
    dataSource: { kind: 'PersistentVolumeClaim', name: 'old' },
  } },
  volume: object('v1', 'PersistentVolume') { spec: {
    accessModes: ['ReadWriteMany'],
    capacity: { storage: '1Ti' },
    csi: { driver: 'disks.example.com', volumeHandle: 'one' },
  } },
  storageClass: storage('StorageClass') { provisioner: 'disks.example.com', parameters: { type: 'fast' } },
  attributesClass: storage('VolumeAttributesClass') { driverName: 'disks.example.com', parameters: { iops: '100' } },
  driver: storage('CSIDriver') { spec: { tokenRequests: [{ audience: 'vault' }] } },
  node: object('v1', 'Node') { spec: { taints: [{ key: 'spot', effect: 'NoSchedule' }] } },
  budget: object('policy/v1', 'PodDisruptionBudget') { spec: { selector: selector, maxUnavailable: '10%' } },
  oldScaler: object('autoscaling/v1', 'HorizontalPodAutoscaler') { spec: { scaleTargetRef: target, maxReplicas: 3 } },
  scaler: object('autoscaling/v2', 'HorizontalPodAutoscaler') { spec: {
    scaleTargetRef: target,
    maxReplicas: 9,
    behavior: { scaleDown: { policies: [{ type: 'Pods', value: 1, periodSeconds: 60 }] } },
    metrics: [
      { type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 70 } } },
      { type: 'Pods', pods: { metric: { name: 'rate' }, target: { type: 'AverageValue', averageValue: '1000' } } },
      { type: 'External', external: { metric: { name: 'queue' }, target: { type: 'Value', value: 30 } } },
    ],
  } },
  role: rbac('Role') { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }] },
  clusterRole: rbac('ClusterRole') {
    rules: [{ nonResourceURLs: ['/metrics'], verbs: ['get'] }],
    aggregationRule: { clusterRoleSelectors: [selector] },
  },
  roleBinding: rbac('RoleBinding') { roleRef: { kind: 'Role', name: 'shop' }, subjects: subjects },
  clusterRoleBinding: rbac('ClusterRoleBinding') { roleRef: { kind: 'ClusterRole', name: 'shop' }, subjects: subjects },
  priority: object('scheduling.k8s.io/v1', 'PriorityClass') { value: 1000 },
  runtime: object('node.k8s.io/v1', 'RuntimeClass') { handler: 'sandbox', overhead: { podFixed: { cpu: '100m' } } },
  lease: object('coordination.k8s.io/v1', 'Lease') { spec: { holderIdentity: 'one', leaseDurationSeconds: 15 } },
  revision: object('apps/v1', 'ControllerRevision') { revision: 1, data: { spec: {} } },
  validatingHooks: admission('ValidatingWebhookConfiguration') { webhooks: webhooks },
  mutatingHooks: admission('MutatingWebhookConfiguration') { webhooks: webhooks },
  policy: admission('ValidatingAdmissionPolicy') { spec: {
    matchConstraints: { resourceRules: [podRule] },
    paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
    matchConditions: [{ name: 'labelled', expression: 'has(object.metadata.labels)' }],
    variables: [{ name: 'all', expression: 'object.spec.containers' }],
    validations: [{ expression: 'size(variables.all) < 5', message: 'too many' }],
    auditAnnotations: [{ key: 'count', valueExpression: 'string(size(variables.all))' }],
  } },
  binding: admission('ValidatingAdmissionPolicyBinding') { spec: {
    policyName: 'shop',
    validationActions: ['Deny'],
    paramRef: { name: 'limits', parameterNotFoundAction: 'Allow' },
  } },
  apiService: object('apiregistration.k8s.io/v1', 'APIService', 'v1.metrics.example.com') { spec: {
    group: 'metrics.example.com',
    version: 'v1',
    groupPriorityMinimum: 100,
    versionPriority: 100,
    service: { namespace: 'shop', name: 'metrics' },
  } },
  flowSchema: flow('FlowSchema') { spec: {
    priorityLevelConfiguration: { name: 'shop' },
    rules: [{
      subjects: [{ kind: 'Group', group: { name: 'shop' } }],
      resourceRules: [{ verbs: ['*'], apiGroups: ['*'], resources: ['*'], clusterScope: true }],
    }],
  } },
  flowLevel: flow('PriorityLevelConfiguration') {
    spec: { type: 'Limited', limited: { limitResponse: { type: 'Queue', queuing: {} } } },
  },
  deviceClass: object('resource.k8s.io/v1', 'DeviceClass') { spec: {} },
  deviceClaim: object('resource.k8s.io/v1', 'ResourceClaim') { spec: devices },
  deviceClaimTemplate: object('resource.k8s.io/v1', 'ResourceClaimTemplate') { spec: { spec: devices } },
}
