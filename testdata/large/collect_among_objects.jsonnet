// Layers, cached fields and computed names must outlive the garbage that is made between them.
local churn(n) = std.length(std.range(1, 20000)) - 20000 + n;
local mixin(i) = {
  local name = 'service-' + churn(i),
  [if i % 3 != 0 then 'port-' + i]: churn(8000 + i),
  names+: [name],
  total+: churn(i),
};
local merged = std.foldl(function(sum, i) sum + mixin(i), std.range(1, 300), {});
{ fields: std.length(merged), total: merged.total, digest: std.md5(std.toString(merged)) }
