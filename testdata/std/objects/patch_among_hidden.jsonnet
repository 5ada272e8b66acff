// The fields that a patch leaves alone are copied in runs, which must pass over the hidden ones.
local patch = { b: null, d: { y: 2 }, e: 5, f: 6, z: 26 };
[
  std.mergePatch({ a: 1, b: 2, c: 3, d: { x: 1 }, g: 7 }, patch),
  std.mergePatch({ a:: 1, aa: 1, b:: 2, c: 3, cc:: 3, d: { x: 1 }, e:: 0, g: 7, h:: 8 }, patch),
  std.mergePatch({ a: 1, c:: 3, f: 0 } + { c: 4, d: { x: 1 }, zz: 27 }, patch),
]
