// Reversing and joining arrays that are long enough to share their elements with earlier results.
local all = std.range(0, 199);
local digest(value) = std.md5(std.toString(value));
local backwards(array) = [array[std.length(array) - 1 - i] for i in std.range(0, std.length(array) - 1)];
local grown(step) = std.foldl(function(array, i) assert std.reverse(array) == backwards(array); step(array, i), std.range(1, 6), all);
local folded(step) = digest(std.foldl(step, std.range(1, 50), []));
{
  windows: [std.reverse(part) == backwards(part) for part in [all[20:180], all[10:170], all, all, all[1:], all[:150], all[150:]]],
  reversed: std.map(digest, [
    grown(function(array, i) array + [i]),
    grown(function(array, i) [i] + array),
    grown(function(array, i) array[2:] + [i]),
    grown(function(array, i) std.reverse(array + [i])),
  ]),
  ranges: [digest(std.range(ends[0], ends[1])) for ends in [[0, 199], [10, 150], [10, 205], [10, 206], [100, 400], [-1, 300]]],
  lazy: std.reverse(std.reverse([error 'unread'] + all))[1],
  joined: [
    folded(function(array, i) std.join([0], [array, null, [i]])),
    folded(function(array, i) std.join([], [[i], array, [-i]])),
    folded(function(array, i) std.flattenArrays([[i, i], array])),
  ],
  branches: local base = std.flattenArrays([all, [1]]); [std.flattenArrays([base, [i]])[199:] for i in [2, 3]],
  removed: [digest(std.removeAt(all, at)) for at in [0, 100, 199]],
  stepped: [all[3:20:4], all[::150], all[5:5:2], all[190::1e18], all[0:9:2.5]],
}
