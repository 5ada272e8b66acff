local a = std.set([3, 1, 2, 3]), b = [2, 3, 4];
local lower = ['a', 'b'], upper = ['B', 'C'];
std.mapWithKey(function(_, result) std.toString(result), {
  set: [a, std.set(['b', 'A', 'a'], std.asciiLower)],
  member: [std.setMember(n, a) for n in [0, 1, 3, 4]],
  union: [std.setUnion(a, b), std.setUnion([], b)],
  inter: [std.setInter(a, b), std.setInter(a, [])],
  diff: [std.setDiff(a, b), std.setDiff(b, a), std.setDiff(a, [])],
  left_side_wins: [f(lower, upper, keyF=std.asciiLower) for f in [std.setUnion, std.setInter, std.setDiff]],
  member_by_key: std.setMember('B', lower, std.asciiLower),
})
