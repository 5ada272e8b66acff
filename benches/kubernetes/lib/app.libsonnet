// One application: a workload with its configuration, service and account.
local k = import 'k.libsonnet';
local util = import 'util.libsonnet';

function(config, name) {
  local app = self,

  name:: name,
  port:: 8080,
  cpu:: '100m',
  memory:: '128Mi',
  image:: '%s/%s:%s' % [config.registry, name, config.version],
  replicas:: config.replicas,
  availability:: 99.5,
  // The applications that this one calls.
  upstreams:: [],
  controller:: k.deployment,
  address:: '%s.%s.svc.cluster.local:%d' % [name, config.namespace, app.port],
  labels:: { 'app.kubernetes.io/name': name, 'app.kubernetes.io/part-of': 'shop' },
  metadata:: k.metadata.withNamespace(config.namespace)
             + k.metadata.withLabels(app.labels { 'app.kubernetes.io/version': config.version }),
  flags:: { config: '/etc/app/config.yaml', port: app.port },
  settings:: {
    logging: config.logging,
    server: { port: app.port, timeouts: { read: '5s', write: '10s', idle: '2m' } },
    upstreams: { [upstream.name]: { address: upstream.address, retries: 2 } for upstream in app.upstreams },
  },

  container::
    k.container.new(name, app.image)
    + k.container.withArgs(util.flags(app.flags))
    + k.container.withEnv({ serviceName: name, clusterName: config.cluster.name, cloudRegion: config.cluster.region })
    + k.container.withPort('main', app.port)
    + k.container.withMount('config', '/etc/app')
    + k.container.withRequests(app.cpu, app.memory)
    + k.container.withHeadroom(1.5)
    + k.container.withProbes({ tcpSocket: { port: 'main' } }),

  configMap:
    k.configMap.new(name, { 'config.yaml': std.manifestYamlDoc(app.settings, quote_keys=false) })
    + app.metadata,

  workload:
    app.controller.new(name, [app.container], app.labels)
    + app.controller.withReplicas(app.replicas)
    + app.controller.withServiceAccount(app.serviceAccount.metadata.name)
    + app.controller.withVolumes({ name: 'config', configMap: { name: app.configMap.metadata.name } })
    // The hash restarts the pods when their configuration changes.
    + app.controller.withPodAnnotations({ 'config-hash': std.md5(std.toString(app.configMap.data)) })
    + app.metadata,

  service: k.service.forWorkload(app.workload) + app.metadata,
  serviceAccount: k.serviceAccount.new(name) + app.metadata,
} + config.appMixin
