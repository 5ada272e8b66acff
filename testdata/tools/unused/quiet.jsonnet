local zones = { east: true, west: true };
local features = { tracing: 'only its presence counts' };
local shape = { name:: error 'must be given', size: 1 };
{
  zones: std.objectFields(zones),
  tracing: 'tracing' in features && std.objectHas({ metrics: 1 }, 'metrics'),
  shape: shape { name:: 'given', label: self.name },
  checked: { limit:: 3, assert self.limit > 0 },
  branch: if false then { never: 'made' } else null,
  each: [{ n:: n, big: n > 1 && self.n > 0 } for n in [1, 2]],
  dropped: (import 'vendor/stack.libsonnet') + { grafana:: null },
  compared: { certificate: 'mine' } != {},
  inherited: { name:: 1 } + { has: 'name' in super },
  kept:: 'for a script',  // jitsonnet-ignore: unused-field
}
