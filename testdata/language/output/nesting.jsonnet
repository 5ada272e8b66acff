// Indentation state must survive more levels than a machine word has bits.
local wrap(depth) =
  if depth == 0 then 0 else if depth % 2 == 0 then [wrap(depth - 1), depth] else { k: wrap(depth - 1), z: depth };
{
  empty: [[], {}, [[]], { a: {} }, { hidden:: 1 }],
  digests: {
    ['depth %d' % depth]: std.md5(std.manifestJsonEx(wrap(depth), ' ') + wrap(depth))
    for depth in [63, 64, 65]
  },
}
