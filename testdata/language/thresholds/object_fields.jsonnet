{
  ['%02d' % n]:
    local o = { ['k' + i]: if i == 1 || i == n then i else error 'unread' for i in std.range(1, n) };
    local extended = o { k1+: 100, extra:: super['k' + n] };
    std.toString([
      std.length(o),
      o['k' + n],
      'k' + (n + 1) in o,
      extended.k1,
      extended.extra,
      std.objectFields(extended)[n - 1],
      std.length(std.objectRemoveKey(extended, 'k2')),
    ])
  for n in [2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65]
}
