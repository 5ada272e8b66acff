local app = import 'app.libsonnet';
local base = {
  values:: { web: { name: 'web' } },
  web: app($.values.web).deployment,
};

base {
  values+:: { web+: { replicas: 7, tag: (import 'versions.json').web, labels+: { tier: 'front' } } },
}
