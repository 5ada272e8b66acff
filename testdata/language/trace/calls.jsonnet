local count(n) = if n == 0 then 0 else std.trace('at %d' % n, 1) + count(n - 1);
local ignore(x) = 0;
[
  count(3),
  ignore(std.trace('never', 1)),
  ignore(std.trace('strict', 1)) tailstrict,
  std.map(function(x) std.trace('mapped ' + x, x), [1, 2, 3])[1],
]
