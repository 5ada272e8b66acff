local policy = import '../../lib/policy.libsonnet';
local cases = import 'cases.libsonnet';
local only(name) = { matchResources: { objectSelector: { matchLabels: { case: name } } } };

policy('holding', cases.holding + ['false'], ['pods'], binding=only('holding'), action='Warn')
+ std.flattenArrays(std.mapWithIndex(
  function(index, expression)
    local name = 'failing-%d' % index;
    policy(name, [expression], ['pods'], binding=only(name), action='Warn'),
  cases.failing
))
