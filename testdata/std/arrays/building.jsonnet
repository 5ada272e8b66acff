std.mapWithKey(function(_, array) std.toString(array), {
  range_includes_both_ends: [std.range(1, 3), std.range(-1, 0), std.range(2, 2), std.range(2, 1)],
  range_length: [std.length(std.range(0, n)) for n in [0, 1, 255, 256]],
  range_reversed: [std.reverse(std.range(1, 3)), std.reverse(std.range(1, 1)), std.reverse([])],
  makeArray: [std.makeArray(3, function(i) i * i), std.makeArray(0, function(i) error 'unread')],
  repeat: [std.repeat([1, 2], 2), std.repeat([], 3), std.length(std.repeat([error 'unread'], 3))],
  slice: [std.slice([0, 1, 2, 3], 1, null, 2), std.slice('héllo', null, -1, null)],
  join: std.join([0], [[1], null, [], [2, 3]]),
  flattenArrays: std.flattenArrays([[1], [], [[2], 3]]),
  flattenDeepArray: std.flattenDeepArray([1, [[2, []], [[null]]], { a: [3] }]),
  remove: [std.remove([1, [2], 3, [2]], [2]), std.remove([1], 2)],
  removeAt: [std.removeAt([error 'unread', 1], 0), std.removeAt([1, 2, 3], 2)],
})
