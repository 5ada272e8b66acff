// Each mistake in a pod's spec, in every kind that has one, or only in `kind`.
local workloads = import '../../lib/workloads.libsonnet';
local plain = (import '../../lib/pods.libsonnet').plain;
local container(more) = { containers: [plain.containers[0] + more] };
local mistakes = [
  { containers: [] },
  { containers+: plain.containers },
  { restartPolicy: 'always', dnsPolicy: 'Cluster' },
  { dnsPolicy: 'None' },
  { hostNetwork: 'true' },
  { nodeSelector: { 'disk type': 'ssd' } },
  { serviceAccountName: 'App' },
  { securityContext: { runAsUser: -1 } },
  { tolerations: [{ operator: 'Exists', value: 'x' }] },
  { topologySpreadConstraints: [{ maxSkew: 0, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule' }] },
  { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [{ labelSelector: {} }] } } },
  { volumes: [{ name: 'a', emptyDir: {}, secret: { secretName: 'a' } }] },
  { volumes: [{ name: 'a', configMap: { name: 'a', defaultMode: 644 } }] },
  { volumes: [{ name: 'a' }, { name: 'a' }] },
  { initContainers: [{ name: 'first', image: 'a', readinessProbe: { tcpSocket: { port: 1 } } }] },
  container({ name: 'my_app' }),
  container({ image:: null }),
  container({ imagePullPolicy: 'IfMissing' }),
  container({ command: 'run' }),
  container({ enviroment: [] }),
  container({ env: [{ name: 'PORT', value: 80 }] }),
  container({ env: [{ name: 'A', value: 'a', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }] }),
  container({ env: [{ name: 'A', valueFrom: { fieldRef: { fieldPath: 'spec.name' } } }] }),
  container({ ports: [{ containerPort: 70000 }] }),
  container({ ports: [{ containerPort: 80, name: 'metrics-and-health' }] }),
  container({ ports: [{ name: 'http' }] }),
  container({ resources: { limits: { memory: '1GB' } } }),
  container({ resources: { limits: { cpu: '500m' }, requests: { cpu: 1 } } }),
  container({ resources: { requests: { gpu: 1 } } }),
  container({ volumeMounts: [{ name: 'absent', mountPath: '/data' }] }),
  container({ livenessProbe: { periodSeconds: 5 } }),
  container({ livenessProbe: { httpGet: { port: '80' } } }),
  container({ securityContext: { privileged: true, allowPrivilegeEscalation: false } }),
];
function(kind=null) [
  workload.value
  for mistake in mistakes
  for workload in std.objectKeysValues(workloads(plain + mistake))
  if kind == null || workload.key == kind
]
