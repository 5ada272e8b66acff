// Pod specs that between them use most of what one may have.
{
  plain: { containers: [{ name: 'app', image: 'example.com/app:1.0' }] },

  busy: {
    serviceAccountName: 'app',
    hostname: 'app',
    nodeSelector: { 'kubernetes.io/os': 'linux' },
    imagePullSecrets: [{ name: 'registry' }],
    hostAliases: [{ ip: '10.1.2.3', hostnames: ['db.internal'] }],
    dnsConfig: { nameservers: ['10.0.0.10'], searches: ['svc.local'], options: [{ name: 'ndots', value: '2' }] },
    readinessGates: [{ conditionType: 'example.com/ready' }],
    resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: 'gpu' }],
    securityContext: {
      runAsUser: 1000,
      fsGroup: 2000,
      supplementalGroups: [3000],
      seccompProfile: { type: 'RuntimeDefault' },
      sysctls: [{ name: 'net.core.somaxconn', value: '1024' }],
    },
    initContainers: [
      { name: 'migrate', image: 'example.com/migrate', command: ['migrate'] },
      { name: 'proxy', image: 'example.com/proxy:2', restartPolicy: 'Always', startupProbe: { grpc: { port: 9000 } } },
    ],
    containers: [{
      name: 'app',
      image: 'example.com/app:latest',
      ports: [{ name: 'http', containerPort: 8080 }, { containerPort: 53, protocol: 'UDP', hostPort: 5353 }],
      env: [
        { name: 'MODE', value: 'fast' },
        { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
        { name: 'CORES', valueFrom: { resourceFieldRef: { resource: 'limits.cpu', divisor: '1m' } } },
        { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'app', key: 'token' } } },
      ],
      envFrom: [{ prefix: 'APP_', configMapRef: { name: 'app' } }],
      resources: {
        requests: { cpu: 0.25 },
        limits: { cpu: 1, memory: '1024Mi', 'example.com/gpu': 1 },
        claims: [{ name: 'gpu' }],
      },
      resizePolicy: [{ resourceName: 'cpu', restartPolicy: 'NotRequired' }],
      livenessProbe: { httpGet: { port: 'http', httpHeaders: [{ name: 'Host', value: 'app' }] } },
      readinessProbe: { tcpSocket: { port: 8080 } },
      lifecycle: { postStart: { exec: { command: ['warm'] } }, preStop: { sleep: { seconds: 5 } } },
      securityContext: {
        allowPrivilegeEscalation: false,
        capabilities: { drop: ['ALL'] },
        appArmorProfile: { type: 'Localhost', localhostProfile: 'app' },
      },
    }],
  },

  scheduled: self.plain {
    local peers = { labelSelector: { matchLabels: { app: 'shop' } }, topologyKey: 'kubernetes.io/hostname' },
    local zones = { matchExpressions: [{ key: 'zone', operator: 'In', values: ['a', 'b'] }] },
    affinity: {
      nodeAffinity: {
        requiredDuringSchedulingIgnoredDuringExecution: {
          nodeSelectorTerms: [zones, { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['one'] }] }],
        },
        preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, preference: zones }],
      },
      podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [peers { matchLabelKeys: ['tier'] }] },
      podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 50, podAffinityTerm: peers }] },
    },
    tolerations: [{ key: 'spot', operator: 'Exists', effect: 'NoExecute', tolerationSeconds: 30 }, { key: 'a', value: 'b' }],
    topologySpreadConstraints: [peers { maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', minDomains: 2 }],
    schedulingGates: [{ name: 'example.com/quota' }],
    resources: { limits: { cpu: 2, memory: '1Gi' } },
  },

  mounted: {
    local spec = self,
    local items = [{ key: 'a.conf', path: 'etc/a.conf', mode: 256 }],
    local fields = [{ path: 'labels', fieldRef: { fieldPath: 'metadata.labels' } }],
    serviceAccountName: 'app',
    volumes: [
      { name: 'implied' },
      { name: 'scratch', emptyDir: { medium: 'Memory', sizeLimit: '64Mi' } },
      { name: 'config', configMap: { name: 'app', items: items } },
      { name: 'secret', secret: { secretName: 'app' } },
      { name: 'host', hostPath: { path: '/var/log' } },
      { name: 'claim', persistentVolumeClaim: { claimName: 'data' } },
      { name: 'about', downwardAPI: { items: fields } },
      { name: 'nfs', nfs: { server: 'files', path: '/export' } },
      { name: 'csi', csi: { driver: 'secrets.example.com' } },
      { name: 'all', projected: { sources: [
        { serviceAccountToken: { path: 'token' } },
        { secret: { name: 'app', items: items } },
        { downwardAPI: { items: fields } },
      ] } },
      { name: 'own', ephemeral: { volumeClaimTemplate: {
        spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
      } } },
    ],
    containers: [$.plain.containers[0] {
      volumeMounts: [{ name: one.name, mountPath: '/mnt/' + one.name } for one in spec.volumes if one.name != 'claim'],
      volumeDevices: [{ name: 'claim', devicePath: '/dev/data' }],
    }],
  },
}
