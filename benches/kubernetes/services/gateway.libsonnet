local app = import 'app.libsonnet';
local k = import 'k.libsonnet';

local location(upstream) = '    location %(route)s { proxy_pass http://%(address)s; }' % upstream;

{
  apps+: {
    gateway: app($._config, 'gateway') {
      local gateway = self,
      upstreams+:: [other for other in std.objectValues($.apps) if std.objectHasAll(other, 'route')],
      configMap+: { data+: {
        'nginx.conf': (importstr '../files/nginx.conf') % {
          port: gateway.port,
          domain: $._config.domain,
          rate: $._config.cluster.requestsPerSecond * 2,
          locations: std.join('\n', std.map(location, gateway.upstreams)),
        },
      } },
      ingress: k.ingress.new('gateway')
               + k.ingress.withHost($._config.domain, gateway.service)
               + k.ingress.withHost('api.' + $._config.domain, gateway.service)
               + k.metadata.withAnnotations({ 'cert-manager.io/cluster-issuer': 'public' })
               + gateway.metadata,
    },
  },
}
