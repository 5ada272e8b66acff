// Each kind that runs pods, around one pod spec.
function(pod)
  local labels = { app: 'shop', tier: 'web' };
  local object(apiVersion, kind) = { apiVersion: apiVersion, kind: kind, metadata: { name: 'shop' } };
  local template = { metadata: { labels: labels }, spec: pod };
  local kept(kind) = object('apps/v1', kind) { spec: { selector: { matchLabels: labels }, template: template } };
  local job = { template: template { spec+: { restartPolicy: 'Never' } } };
  {
    pod: object('v1', 'Pod') { metadata+: { labels: labels }, spec: pod },
    podTemplate: object('v1', 'PodTemplate') { template: template },
    controller: object('v1', 'ReplicationController') { spec: { template: template } },
    replicaSet: kept('ReplicaSet'),
    deployment: kept('Deployment'),
    daemonSet: kept('DaemonSet'),
    statefulSet: kept('StatefulSet') { spec+: { serviceName: 'shop', volumeClaimTemplates: [{
      metadata: { name: 'data' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Gi' } } },
    }] } },
    job: object('batch/v1', 'Job') { spec: job },
    indexedJob: object('batch/v1', 'Job') { spec: job {
      completionMode: 'Indexed',
      completions: 5,
      backoffLimitPerIndex: 1,
      successPolicy: { rules: [{ succeededIndexes: '0,2-3' }] },
      podFailurePolicy: { rules: [
        { action: 'FailIndex', onExitCodes: { containerName: 'app', operator: 'In', values: [1, 42] } },
        { action: 'Ignore', onPodConditions: [{ type: 'DisruptionTarget' }] },
      ] },
    } },
    cronJob: object('batch/v1', 'CronJob') {
      spec: { schedule: '*/5 1-3 * * mon', timeZone: 'Europe/Paris', jobTemplate: { spec: job } },
    },
  }
