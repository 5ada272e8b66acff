local defaults = { limits: { cpu: 1, memory: '1Gi' }, ports: [80] };
local patch = { limits: { cpu: 4 } };
{
  patched: std.mergePatch(defaults, patch),
  pruned: std.prune({ list: [null, {}, 'first', 'second'] }),
  got: std.get(patch, 'limits'),
  absent: std.get(patch, 'ports', [443]),
  mapped: std.map(function(port) port, defaults.ports),
  flattened: std.flattenArrays([['a'], std.filter(function(port) port > 0, defaults.ports)]),
  folded: std.foldl(function(all, next) all + next, [defaults, patch], {}),
  parsed: std.parseYaml(importstr 'settings.yaml') + { log+: { format: 'json' } },
}
