// Builders for Kubernetes objects: `new` makes one, and each `with...` is a mixin to add to it.
local util = import 'util.libsonnet';

local resource(apiVersion, kind, name) = {
  assert std.length(self.metadata.name) <= 63 : 'the name %s is too long' % self.metadata.name,
  apiVersion: apiVersion,
  kind: kind,
  metadata: { name: name },
};
local pod(mixin) = { spec+: { template+: { spec+: mixin } } };
local workload(kind) = {
  new(name, containers, labels):: resource('apps/v1', kind, name) {
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels: labels }, spec: { containers: containers } },
    },
  },
  withReplicas(replicas):: { spec+: { replicas: replicas } },
  withPodAnnotations(annotations):: { spec+: { template+: { metadata+: { annotations+: annotations } } } },
  withServiceAccount(name):: pod({ serviceAccountName: name }),
  withNodeSelector(labels):: pod({ nodeSelector+: labels }),
  withVolumes(volumes):: pod({ volumes+: util.array(volumes) }),
  withContainers(containers):: pod({ containers+: util.array(containers) }),
  mapContainers(f):: pod({ containers: std.map(f, super.containers) }),
  withSpread(key):: {
    local selector = super.spec.selector,
    spec+: { template+: { spec+: {
      topologySpreadConstraints+: [
        { maxSkew: 1, topologyKey: key, whenUnsatisfiable: 'ScheduleAnyway', labelSelector: selector },
      ],
    } } },
  },
};

{
  resource:: resource,

  metadata:: {
    withNamespace(namespace):: { metadata+: { namespace: namespace } },
    withLabels(labels):: { metadata+: { labels+: labels } },
    withAnnotations(annotations):: { metadata+: { annotations+: annotations } },
  },

  container:: {
    new(name, image):: { name: name, image: image, imagePullPolicy: 'IfNotPresent' },
    withArgs(args):: { args+: util.array(args) },
    withEnv(variables):: {
      env+: [{ name: util.constantCase(key), value: std.toString(variables[key]) } for key in std.objectFields(variables)],
    },
    withSecretEnv(name, secret, key):: { env+: [{ name: name, valueFrom: { secretKeyRef: { name: secret, key: key } } }] },
    withPort(name, port):: { ports+: [{ name: name, containerPort: port }] },
    withMount(name, path):: { volumeMounts+: [{ name: name, mountPath: path }] },
    withRequests(cpu, memory):: { resources+: { requests: { cpu: cpu, memory: memory } } },
    withHeadroom(factor):: {
      resources+: {
        local requests = self.requests,
        limits: { memory: util.scaleQuantity(requests.memory, factor) },
      },
    },
    withProbes(probe):: {
      readinessProbe: probe { periodSeconds: 5 },
      livenessProbe: self.readinessProbe { initialDelaySeconds: 30, periodSeconds: super.periodSeconds * 4 },
    },
    restricted:: {
      securityContext+: { runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    },
  },

  deployment:: workload('Deployment'),

  statefulSet:: workload('StatefulSet') {
    new(name, containers, labels):: super.new(name, containers, labels) + { spec+: { serviceName: name } },
    withClaim(name, size):: { spec+: { volumeClaimTemplates+: [{
      metadata: { name: name },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: size } } },
    }] } },
  },

  service:: {
    forWorkload(workload):: resource('v1', 'Service', workload.metadata.name) {
      spec: {
        selector: workload.spec.selector.matchLabels,
        ports: [
          { name: port.name, port: port.containerPort, targetPort: port.name }
          for container in workload.spec.template.spec.containers
          for port in std.get(container, 'ports', [])
        ],
      },
    },
    headless:: { spec+: { clusterIP: 'None' } },
  },

  ingress:: {
    new(name):: resource('networking.k8s.io/v1', 'Ingress', name),
    withHost(host, service):: { spec+: {
      tls+: [{ hosts: [host], secretName: std.strReplace(host, '.', '-') }],
      rules+: [{ host: host, http: { paths: [{
        path: '/',
        pathType: 'Prefix',
        backend: { service: { name: service.metadata.name, port: { name: service.spec.ports[0].name } } },
      }] } }],
    } },
  },

  configMap:: { new(name, data):: resource('v1', 'ConfigMap', name) { data: data } },
  namespace:: { new(name):: resource('v1', 'Namespace', name) },
  serviceAccount:: { new(name):: resource('v1', 'ServiceAccount', name) },
}
