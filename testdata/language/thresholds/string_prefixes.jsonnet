// Strings that grow from one base must not see each other's text, nor assume that it stays ASCII.
{
  ['%03d' % n]:
    local digits = std.range(1, n);
    local appended = std.foldl(function(s, i) s + i % 10, digits, '');
    local prepended = std.foldr(function(i, s) i % 10 + s, digits, '');
    local a = appended + 'a', b = appended + 'é', c = '😀' + prepended, d = 'd' + prepended;
    std.join(' ', [
      a[n - 1:],
      b[n - 1:],
      (a + b)[n:n + 2],
      c[:2],
      d[:2],
      appended[:n - 1][-1:] + '!',
      '' + std.length(c + b),
      '' + { [appended]: true }[prepended],
    ])
  for n in [3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129]
}
