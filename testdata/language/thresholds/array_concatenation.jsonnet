local unread(n) = std.makeArray(n, function(i) error 'unread');
{
  ['%04d' % n]:
    local joined = ['first'] + unread(n - 2) + ['seam'] + (['next'] + unread(n - 2) + ['last']);
    std.toString([std.length(joined), joined[0], joined[n - 1:n + 1], std.reverse(joined)[0]])
  for n in [2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 63, 64, 65, 255, 256, 257]
}
