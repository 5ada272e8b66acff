local layer(i) = { count+: 1, last: i, ['k' + i]:: i, unread:: error 'unread', seen: self.top };
{
  ['%02d' % n]:
    local appended = std.foldl(function(o, i) o + layer(i), std.range(1, n), { top: 'base' });
    local prepended = std.foldl(function(o, i) layer(i) + o, std.range(1, n), { top: 'base' });
    std.toString([
      appended { top: 'a' },
      appended { top: 'b', count: -super.count }.count,
      appended.seen,
      prepended.last,
      prepended['k' + n],
      std.length(std.objectFieldsAll(prepended + appended)),
    ])
  for n in [1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 63, 64, 65]
}
