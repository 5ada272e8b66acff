local pod = (import '../../lib/workloads.libsonnet')((import '../../lib/pods.libsonnet').plain).pod;
local names = ['holding'] + std.mapWithIndex(function(index, _) 'failing-%d' % index, (import 'cases.libsonnet').failing);
[pod { metadata+: { labels+: { case: name } } } for name in names]
