// Long arrays that are asked about many times, against a walk from the front written in Jsonnet.
local walk(a, b, keyF, onlyA, both, onlyB) =
  local go(i, j, kept) =
    if i == std.length(a) then kept + (if onlyB then b[j:] else [])
    else if j == std.length(b) then kept + (if onlyA then a[i:] else [])
    else if keyF(a[i]) == keyF(b[j]) then go(i + 1, j + 1, kept + (if both then [a[i]] else [])) tailstrict
    else if keyF(a[i]) < keyF(b[j]) then go(i + 1, j, kept + (if onlyA then [a[i]] else [])) tailstrict
    else go(i, j + 1, kept + (if onlyB then [b[j]] else [])) tailstrict;
  go(0, 0, []);
local agrees(a, b, keyF) =
  std.setUnion(a, b, keyF) == walk(a, b, keyF, true, true, true)
  && std.setInter(a, b, keyF) == walk(a, b, keyF, false, true, false)
  && std.setDiff(a, b, keyF) == walk(a, b, keyF, true, false, false);
local evens = [2 * i for i in std.range(0, 29)];
local longs = {
  sorted: evens,
  repeats: [x - x % 6 for x in evens],
  dips: [if x % 14 == 0 then x - 21 else x for x in evens],
  descending: std.reverse(evens),
};
local probes = [31, 4, 58, 59, -1, 28, 7, 0];
local marks(flags) = std.join('', [if flag then 'x' else '.' for flag in flags]);
local names = ['k' + i for i in std.range(0, 39)];
local scattered = [i * 17 % 40 for i in std.range(0, 59)];
{
  walks: {
    [name]: std.all([
      agrees(longs[name], short, id) && agrees(short, longs[name], id)
      for id in [function(x) x]
      for x in probes
      for short in [[x], [x, 40 - x]]
    ])
    for name in std.objectFields(longs)
  },
  members: { [name]: marks([std.setMember(x, longs[name]) for x in probes + evens]) for name in std.objectFields(longs) },
  namesInNumericOrder: marks([std.setMember(name, names) for name in names + names]),
  // Enough searches for the keys to be ranked. Neighbours agree in more bytes than a rank holds.
  ranked:
    local path(x) = 'team/%d/a/long/way/down/%02d' % [x / 20, x], paths = std.set(std.map(path, std.reverse(evens)));
    [marks([std.setMember(path(x), paths) for x in std.range(0, 69)] + [std.setMember(x, paths) for x in ['', 'team', 'z']]), paths[9:12]],
  sortedByLaterBytes: std.sort(['abcdefg\u0000', 'abcdefgh', 'abcdefg', 'b', 'abcdefghijklmnoq', 'abcdefghijklmnop', 'abcdefgh', '']),
  uniqAtEachStep: [std.toString(std.foldl(function(set, x) std.uniq(set + [x, x]), order, evens)) for order in [[58, 60, 61], [60, 3, 4]]],
  prefixOfKnown: marks([std.setMember(x, set) for set in [evens, evens[:25], evens[2:]] for x in [58, 48, 50, 0]]),
  sameCodeOtherCapture: marks([std.setMember(x, evens, function(e) e * sign) for sign in [1, -1, 1] for x in [58, 20, 0]]),
  arraysAsKeys:
    local pairs = std.set([[x % 5, 'n' + x] for x in evens]);
    marks([std.setMember([x % 5, 'n' + x], pairs) for x in probes + probes]),
  arraysFromKeyFunction:
    local key(x) = [x - x % 8, if x == 2 then error 'never compared' else x];
    marks([std.setMember(x, evens, key) for x in [58, 59, 20, 21, 0, 16, 64]]),
  unreachedError:
    local set = evens + [error 'never reached'];
    [[std.setMember(x, set), std.length(std.setUnion(set, [x]))] for x in [58, 3, 57, 58]],
  grown: [
    std.toString(std.foldl(step, order, []))
    for order in [std.range(0, 49), std.reverse(std.range(0, 49)), scattered]
    for step in [function(set, x) std.setUnion(set, [x]), function(set, x) std.setUnion([x], set), function(set, x) std.set(set + [x])]
  ],
  shrunk: std.foldl(function(set, x) std.setDiff(set, [x]), scattered, evens),
  leftWins:
    local records = [{ id: x, from: 'long' } for x in evens];
    [std.setUnion([{ id: x, from: 'short' }], records, function(r) r.id)[x / 2].from for x in [58, 20]]
    + [std.toString(std.setUnion([-0], evens)[0]) for _ in [1, 2]],
}
