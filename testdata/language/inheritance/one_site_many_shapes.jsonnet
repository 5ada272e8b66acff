// One field read sees many layouts, so whatever it remembers of the last must be checked.
local read(o) = o.v;
local mixin = { v: super.v + self.w, w: 10 };
local objects = [
  { v: 1 },
  { a: 0, v: 2 },
  { v:: 3, z: 0 },
  { v: 0 } + { v: 4 },
  { v: 5 } + { w: 0 },
  { [k]: 6 for k in ['u', 'v'] },
  std.parseJson('{"w": 0, "v": 7}'),
  std.objectRemoveKey({ a: 0, v: 8 }, 'a'),
  std.mergePatch({ v: 0 }, { v: 9 }),
];
{
  direct: std.toString(std.map(read, objects + objects)),
  through_super: std.toString([read(o + mixin) for o in objects]),
}
