// Each case is computed from constants and from values hidden in an array, which must agree.
local opaque(x) = std.reverse([x])[0];
{
  add: [0.1 + 0.7, opaque(0.1) + opaque(0.7)],
  subtract: [3 - 10, opaque(3) - opaque(10)],
  multiply: [-4 * 0, opaque(-4) * opaque(0)],
  divide: [7 / 2, opaque(7) / opaque(2)],
  remainder_has_the_left_sign: [-7 % 3, opaque(-7) % opaque(3), 7 % -3, opaque(7) % opaque(-3)],
  remainder_of_zero: [-6 % 3, opaque(-6) % opaque(3)],
  remainder_of_fractions: [5.5 % 2, opaque(5.5) % opaque(2)],
  remainder_of_large: [1e20 % 7, opaque(1e20) % opaque(7)],
  underflow: [5e-324 / 2, opaque(5e-324) / opaque(2)],
  unary: [-opaque(0), +opaque(2), -(-opaque(2))],
}
