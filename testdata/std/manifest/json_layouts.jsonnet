// The first three layouts are of the usual kind, and each of the others differs from it in one way.
local value = { a: [1, [], {}, { b: 'x\ty' }], c: std.foldl(function(inner, _) [inner], std.range(1, 12), null) };
[
  std.manifestJsonEx(value, layout[0], layout[1], layout[2])
  for layout in [['', '\n', ': '], [' ', '\n', ': '], ['     ', '\n', ': '], [' \t', '\n', ': '], [' ', '\r\n', ': '], [' ', '\n', ':']]
]
