local web = (import 'app.libsonnet')('web');

{ [kind + '.json']: web[kind] for kind in std.objectFields(web) }
