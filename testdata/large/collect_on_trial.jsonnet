// While little is alive, trial collections succeed. Then what is kept outgrows them, and they give up.
local churn(i) = std.length([[i, j] for j in std.range(1, 40)]) - 40 + i;
local light = std.foldl(function(sum, i) sum + churn(i), std.range(1, 3000), 0);
local kept = std.foldl(function(rows, i) if churn(i) > 0 then rows + [{ name: 'row-' + i, cell: [i] }], std.range(1, 12000), []);
[light, std.length(kept), std.md5(std.toString(kept))]
