// Arrays that grow from one base must not see each other's elements.
local element(i) = if i % 2 == 0 then error 'unread' else i;
{
  ['%02d' % n]:
    local appended = std.foldl(function(a, i) a + [element(i)], std.range(1, n), []);
    local prepended = std.foldl(function(a, i) [element(i)] + a, std.range(1, n), []);
    local a = appended + ['a'], b = appended + ['b'], cut = appended[:n - 1] + ['cut'];
    local c = ['c'] + prepended, d = ['d'] + prepended;
    std.toString([a[n], b[n], (a + ['aa'])[n:], cut[n - 1], c[0], d[0], c[n], a[0], std.length(appended)])
  for n in [3, 4, 5, 7, 8, 9, 15, 16, 17, 63, 64, 65]
}
