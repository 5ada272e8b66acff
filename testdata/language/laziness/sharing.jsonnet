// Each level reads the one below twice, so without caching this would take 2^40 steps.
local levels(step, seed) = std.foldl(function(below, _) step(below), std.range(1, 40), seed);
{
  argument: local twice(x) = x + x, go(n) = if n == 0 then 1 else twice(go(n - 1)); go(40),
  variable: local go(n) = if n == 0 then 1 else local x = go(n - 1); x + x; go(40),
  field: levels(function(o) { v: o.v + o.v }, { v: 1 }).v,
  element: levels(function(a) [a[0] + a[0]], [1])[0],
  element_through_views: levels(function(a) [(a + [0])[0] + std.reverse(a)[0]], [1])[0],
}
