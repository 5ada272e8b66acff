local opaque(x) = std.reverse([x])[0];
{
  basic: [12 & 10, 12 | 10, 12 ^ 10, ~12],
  negative: [-12 & 255, -1 ^ 5, -16 >> 2, -1 << 3],
  fractions_are_cut: [5.9 | 0, -5.9 | 0, 1 << 2.9],
  wider_than_32_bits: [1 << 31, 1 << 32, 4294967296 | 1, 9007199254740991 >> 1],
  shifts_wrap_at_64: [1 << 64, opaque(1) << opaque(64), 8 >> 65, opaque(8) >> opaque(65)],
}
