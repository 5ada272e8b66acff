{
  products_first: 2 + 3 * 4 - 6 / 2 % 2,
  left_to_right: [10 - 3 - 2, 64 / 4 / 2, 1 + 2 + 'a', 'a' + 1 + 2],
  shifts: 1 << 2 + 1,
  bits: 1 | 6 ^ 3 & 2,
  comparisons: 1 < 2 == 2 < 3,
  logic: true || false && false,
  unary: [-[2][0] * 3, !true == false, ~1 + 1, - -1],
  membership: 'a' + 'b' in { ab: 1 } == true,
  if_takes_the_rest: 1 + if false then 2 else 3 + 4,
  local_takes_the_rest: 2 * local x = 3; x + 1,
  nearest_if_takes_else: if true then if false then 1 else 2,
  no_else: if false then 1,
}
