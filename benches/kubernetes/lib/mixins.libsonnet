// Mixins over an application.
local k = import 'k.libsonnet';

{
  stateful(size):: {
    controller:: k.statefulSet,
    container+:: k.container.withMount('data', '/data'),
    workload+: k.statefulSet.withClaim('data', size),
    service+: k.service.headless,
  },

  withDatabase(database):: {
    upstreams+:: [database],
    settings+:: { database: { maxOpenConnections: 20, migrateOnStart: false } },
    container+:: k.container.withSecretEnv('DATABASE_PASSWORD', database.name, 'password'),
  },

  withSidecar(container):: { workload+: k.deployment.withContainers(container) },

  restricted:: { workload+: k.deployment.mapContainers(function(container) container + k.container.restricted) },

  highlyAvailable:: {
    local app = self,
    workload+: k.deployment.withSpread('topology.kubernetes.io/zone') + k.deployment.withSpread('kubernetes.io/hostname'),
    disruptionBudget: k.resource('policy/v1', 'PodDisruptionBudget', app.name) + app.metadata + {
      spec: { minAvailable: std.max(1, app.replicas - 1), selector: app.workload.spec.selector },
    },
  },

  autoscaled(maximum):: {
    local app = self,
    autoscaler: k.resource('autoscaling/v2', 'HorizontalPodAutoscaler', app.name) + app.metadata + {
      spec: {
        scaleTargetRef: { apiVersion: app.workload.apiVersion, kind: app.workload.kind, name: app.name },
        minReplicas: app.replicas,
        maxReplicas: std.max(app.replicas, maximum),
        metrics: [{ type: 'Resource', resource: { name: 'cpu', target: { type: 'Utilization', averageUtilization: 70 } } }],
      },
    },
  },

  isolated:: {
    local app = self,
    networkPolicy: k.resource('networking.k8s.io/v1', 'NetworkPolicy', app.name) + app.metadata + {
      spec: {
        podSelector: { matchLabels: app.labels },
        policyTypes: ['Egress'],
        egress: [{ ports: [{ port: 53, protocol: 'UDP' }] }] + [
          { to: [{ podSelector: { matchLabels: upstream.labels } }], ports: [{ port: upstream.port }] }
          for upstream in std.sort(app.upstreams, function(upstream) upstream.name)
        ],
      },
    },
  },
}
