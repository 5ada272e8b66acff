{
  length: [std.length('é😀'), std.length([[], []]), std.length({ a: 1, b:: 2 }), std.length(function(a, b) a)],
  equals: [std.equals([1, { a: 2 }], [1, { a: 2 }]), std.equals(1, '1')],
  primitiveEquals: [std.primitiveEquals('a', 'a'), std.primitiveEquals(0, -0), std.primitiveEquals(1, [])],
  assertEqual: std.assertEqual({ a: 1, b:: 2 }, { a: 1 }),
  xor: [std.xor(true, false), std.xor(true, true), std.xnor(true, false), std.xnor(false, false)],
  compare: [std.__compare(1, 2), std.__compare('b', 'a'), std.__compare_array([1, 2], [1, 2])],
  array_order: [
    std.__array_less([1], [1]),
    std.__array_less_or_equal([1], [1]),
    std.__array_greater([1, 0], [1]),
    std.__array_greater_or_equal([], [1]),
  ],
}
