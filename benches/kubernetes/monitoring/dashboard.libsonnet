local util = import 'util.libsonnet';

local panel = {
  new(title):: {
    type: 'timeseries',
    title: title,
    datasource: { type: 'prometheus', uid: '${datasource}' },
    options: { legend: { displayMode: 'table', calcs: ['mean', 'max'] } },
  },
  withUnit(unit):: { fieldConfig+: { defaults+: { unit: unit } } },
  stacked:: { fieldConfig+: { defaults+: { custom+: { fillOpacity: 40, stacking: { mode: 'normal' } } } } },
  withQuery(legend, expr):: {
    local earlier = if 'targets' in super then super.targets else [],
    targets: earlier + [{ refId: std.char(std.codepoint('A') + std.length(earlier)), legendFormat: legend, expr: expr }],
  },
};

local grid(panels, columns) = std.mapWithIndex(
  function(i, each) each {
    id: i + 1,
    gridPos: { w: 24 / columns, h: 8, x: i % columns * self.w, y: std.floor(i / columns) * self.h },
  },
  panels,
);

function(config, app)
  local selector = util.selector({ namespace: config.namespace, job: app.name });
  local rate(metric, by) = 'sum by (%s) (rate(%s{%s}[$__rate_interval]))' % [by, metric, selector];
  local latency(title, metric) = std.foldl(
    function(result, percent)
      result + panel.withQuery('p%d' % percent, 'histogram_quantile(%.2f, %s)' % [percent / 100, rate(metric, 'le')]),
    [50, 90, 99],
    panel.new(title) + panel.withUnit('s'),
  );
  {
    uid: std.substr(std.md5(config.cluster.name + '/' + app.name), 0, 12),
    title: '%s / %s' % [util.title(config.cluster.name), util.title(app.name)],
    tags: ['shop', config.cluster.environment],
    time: { from: 'now-6h', to: 'now' },
    templating: { list: [{ name: 'datasource', type: 'datasource', query: 'prometheus' }] },
    panels: grid([
      panel.new('Requests') + panel.withUnit('reqps') + panel.stacked + panel.withQuery('{{code}}', rate('requests_total', 'code')),
      latency('Latency', 'request_seconds_bucket'),
      panel.new('CPU') + panel.stacked + panel.withQuery('{{pod}}', rate('process_cpu_seconds_total', 'pod')),
    ] + [
      latency('Calls to ' + upstream.name, upstream.name + '_client_seconds_bucket')
      for upstream in app.upstreams
    ], 3),
  }
