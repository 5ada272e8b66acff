local workloads = import '../../lib/workloads.libsonnet';
local pods = import '../../lib/pods.libsonnet';
std.flatMap(function(pod) std.objectValues(workloads(pod)), std.objectValues(pods))
+ std.objectValues(import '../../lib/others.libsonnet')
+ [workloads(pods.plain { hostname: 'The server replaces this' }).statefulSet]
