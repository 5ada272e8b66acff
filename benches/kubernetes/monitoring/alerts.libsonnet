local util = import 'util.libsonnet';

// An alert fires when both windows spend the error budget `factor` times too fast.
local burnRates = [
  { long: '1h', short: '5m', factor: 14, severity: 'critical' },
  { long: '6h', short: '30m', factor: 6, severity: 'critical' },
  { long: '3d', short: '6h', factor: 1, severity: 'warning' },
];

function(config, app)
  local names = { job: app.name, selector: util.selector({ namespace: config.namespace, job: app.name }) };

  local alert(name, severity, summary, expr) = {
    alert: std.strReplace(util.title(app.name), ' ', '') + name,
    expr: expr,
    'for': if severity == 'critical' then '2m' else '15m',
    labels: { severity: if config.paging then severity else 'info', cluster: config.cluster.name },
    annotations: {
      summary: '%s %s.' % [util.title(app.name), summary],
      runbook_url: 'https://runbooks.example.com/%s#%s' % [app.name, std.asciiLower(name)],
    },
  };

  local errorRatio(window) = {
    record: 'job:request_errors:ratio_rate' + window,
    expr: |||
      sum by (namespace, job) (rate(requests_total{%(selector)s, code=~"5.."}[%(window)s]))
      /
      sum by (namespace, job) (rate(requests_total{%(selector)s}[%(window)s]))
    ||| % names { window: window },
  };

  local budgetBurn(rate) = alert('ErrorBudgetBurn', rate.severity, 'is spending its error budget too fast', |||
    job:request_errors:ratio_rate%(long)s{%(selector)s} > %(threshold).4f
    and
    job:request_errors:ratio_rate%(short)s{%(selector)s} > %(threshold).4f
  ||| % (names + rate + { threshold: rate.factor * (100 - app.availability) / 100 })) + { labels+: { window: rate.long } };

  [
    {
      name: app.name + '.rules',
      rules: std.map(errorRatio, std.set(std.flattenArrays([[rate.long, rate.short] for rate in burnRates]))),
    },
    {
      name: app.name + '.alerts',
      rules: std.map(budgetBurn, burnRates) + [
        alert('Down', 'critical', 'has no healthy pod', 'absent(up{%(selector)s} == 1)' % names),
        alert('Degraded', 'warning', 'is short of pods', 'sum(up{%s}) < %d' % [names.selector, app.replicas]),
      ],
    },
  ]
