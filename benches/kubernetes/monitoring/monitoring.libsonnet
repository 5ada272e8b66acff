local alerts = import 'alerts.libsonnet';
local dashboard = import 'dashboard.libsonnet';
local k = import 'k.libsonnet';

{
  _config+:: { paging: true },

  monitoring: {
    [key]: {
      local app = $.apps[key],
      rules: k.resource('monitoring.coreos.com/v1', 'PrometheusRule', app.name)
             + app.metadata
             + { spec: { groups: alerts($._config, app) } },
      dashboard: k.configMap.new(app.name + '-dashboard', {
        [app.name + '.json']: std.manifestJsonEx(dashboard($._config, app), '  '),
      }) + app.metadata + k.metadata.withLabels({ grafana_dashboard: '1' }),
    }
    for key in std.objectFields($.apps)
  },
}
