local one = 1, s = 's', unread = error 'unread';
local grade(n) =
  if n == 0 then 'a' else if n == 1 then 'b' else if n == 2 then 'c' else if n == 3 then 'd'
  else if n == 4 then 'e' else if n == 5 then 'f' else if n == 6 then 'g' else if n == 7 then 'h'
  else if n == 8 then 'i' else unread;
{
  // A chain changes meaning at its first string, so it cannot be regrouped.
  numbers_then_string: one + one + one + one + one + one + one + one + s + one + one + [one] + null,
  arrays_then_string: [one] + [2] + [3] + [4] + [5] + s + [6],
  objects_then_string: { a: one } + { a+: one } + { b: 3 } + s + { c: 4 },
  rounding_order: 1e16 + one + one + one + one - 1e16,
  arrays: ([unread] + [] + [one] + [unread] + [2] + [] + [unread] + [3] + [unread])[1::2],
  objects: { a: unread } + { a: 1 } + { a+: 1 } + {} + { b: self.a } + { a+: 1 } + { c: super.a } + { a+: 1 } + {},
  branches: std.join('', std.makeArray(9, grade)),
}
