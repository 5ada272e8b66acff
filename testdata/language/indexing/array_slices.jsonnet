local a = [0, 1, 2, 3, 4, 5];
std.mapWithKey(function(_, slice) std.toString(slice), {
  both_ends: a[1:4],
  open_ends: [a[:2], a[4:], a[:], a[::]],
  steps: [a[::2], a[1::2], a[1:5:3], a[::10]],
  nulls: a[null:null:null],
  from_the_end: [a[-2:], a[:-4], a[-99:1]],
  empty: [a[3:3], a[4:2], a[6:], a[99:]],
  past_the_end: a[4:99],
  of_a_slice: a[1:][::2][1:],
  of_a_range: [std.range(0, 5)[1::2], std.range(0, 5)[5:], std.range(0, 6)[::3]],
  indexed: [a[1::2][2], a[5]],
})
