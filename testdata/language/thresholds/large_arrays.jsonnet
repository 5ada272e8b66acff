// Large enough for mapping and concatenation to be worth deferring.
{
  ['%04d' % n]:
    local range = std.range(1, n);
    local mapped = std.map(function(i) if i == n then 'last' else error 'unread', range);
    std.toString([std.length(mapped), mapped[n - 1], (range + mapped)[n - 1], range[n - 2:]])
  for n in [1000, 1001]
}
