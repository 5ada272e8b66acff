std.mapWithKey(function(_, array) std.toString(array), {
  numbers: std.sort([3, -1, 10, 2.5, 3]),
  arrays: std.sort([[2], [1, 5], [], [1]]),
  // However a string was made, it is a string.
  strings: std.sort(['z', 'é', 'a' + 'b', '%d' % 1, std.char(66), 'xay'[1:2], std.repeat('c', 2), '😀', '\uff5e', '']),
  stable: std.sort(['bb', 'c', 'aa', 'a', 'ab'], std.length),
  stable_when_long: std.sort(std.range(1, 33), keyF=function(n) n % 3),
  uniq_merges_neighbours_only: std.uniq([1, 1, 2, 1, [3], [3]]),
  uniq_keeps_the_first: std.uniq(['a', 'A', 'b'], std.asciiLower),
  empty: [std.sort([]), std.uniq([])],
})
