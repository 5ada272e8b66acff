// Objects that kube-apiserver 1.34.3 accepts.
local workloads = import 'workloads.libsonnet';
{
  workloads: std.mapWithKey(function(_, pod) workloads(pod), import 'pod.libsonnet'),
  others: import 'others.libsonnet',
}
