local pods = import '../../lib/pods.libsonnet';
local workloads = import '../../lib/workloads.libsonnet';
local zeros = { hostPID: false, nodeName: '', volumes: [], automountServiceAccountToken: false };
std.objectValues(workloads(pods.plain + zeros))
+ [workloads(pod).pod for pod in [pods.busy, pods.scheduled, pods.mounted]]
+ std.objectValues(import '../../lib/others.libsonnet')
