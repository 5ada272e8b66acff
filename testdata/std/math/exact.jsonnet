{
  extremes: [std.max(1, 2), std.min(1, 2), std.max(0, -0), std.min(0, -0)],
  clamp: [std.clamp(x, 0, 10) for x in [-1, 5, 11]],
  remainders: [std.mod(-7, 3), std.modulo(7.5, -2)],
  powers: [std.pow(2, 10), std.pow(2, -2), std.pow(-3, 3), std.pow(0, 0), std.sqrt(2), std.hypot(3, 4)],
  parts: ['%s * 2^%d' % [std.mantissa(x), std.exponent(x)] for x in [0, 1, -10, 5e-324]],
  kinds: [std.toString([x, std.isEven(x), std.isOdd(x), std.isInteger(x), std.isDecimal(x)]) for x in [0, -3, 4, 2.5]],
  totals: [std.sum([]), std.sum([0.5, 2, -1]), std.avg([1, 2, 6])],
  pi: std.pi,
}
