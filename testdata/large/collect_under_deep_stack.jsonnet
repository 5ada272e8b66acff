// Each frame holds a string that nothing else does, while the deeper ones make garbage.
local churn() = std.foldl(function(_, i) std.length(std.range(i, 100)), std.range(1, 20), 0) > 0;
local walk(n) =
  local label = 'frame ' + n;
  if n == 0 then [] else if label != '' && churn() then walk(n - 1) + [label];
std.md5(std.join(',', walk(5000)))
