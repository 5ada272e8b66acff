std.mapWithKey(function(_, parts) std.toString(parts), {
  split: std.split(',a,,b,', ','),
  nothing_to_split: [std.split('', ','), std.split('abc', ',')],
  long_separator: std.split('a→→b→→→c', '→→'),
  splitLimit: [std.splitLimit('a.b.c', '.', n) for n in [0, 1, 5, -1]],
  splitLimitR: [std.splitLimitR('a.b.c', '.', n) for n in [0, 1, 5, -1]],
  overlap_from_each_side: [std.splitLimit('aaa', 'aa', 1), std.splitLimitR('aaa', 'aa', 1)],
})
