// Each step of a fold has fields of its own, so an inherited trace prints for each step that reads it.
local fold(base, step, read) =
  local advance(o, i) = local next = step(o, i); if i < 38 || read(next) != null then next;
  local warm(o, i) = local next = o + {}; if std.all([!(k in next) for k in ['a', 'b', 'c', 'd']]) then next;
  std.length(std.foldl(advance, std.range(36, 40), std.foldl(warm, std.range(1, 40), base)));
[
  fold({ n: std.trace('number', 1) }, function(o, i) o { n+: 1 }, function(o) o.n),
  fold({ n: std.trace('through super', 1) }, function(o, i) o { n: super.n + 1 }, function(o) o.n),
  fold({ n: [std.trace('element', 1)] }, function(o, i) o { n+: [i] }, function(o) o.n[0]),
  fold({ n: { x: std.trace('field', 1) } }, function(o, i) o { n+: {} }, function(o) o.n.x),
  fold({ n: { x: std.trace('object through super', 1) } }, function(o, i) o { n: super.n }, function(o) o.n.x),
  fold({ n: local x = std.trace('capture', 1); { x: x } }, function(o, i) o { n+: {} }, function(o) o.n.x),
]
