// Every manifest of an imaginary shop, by cluster and then by file name.
local cluster = import 'cluster.libsonnet';
local util = import 'util.libsonnet';

local environments = {
  development: import 'environments/development.libsonnet',
  staging: import 'environments/staging.libsonnet',
  production: import 'environments/production.libsonnet',
};

{
  [entry.name]: util.byFileName(cluster + environments[entry.environment] + { _config+:: { cluster: entry } })
  for entry in import 'files/clusters.json'
}
