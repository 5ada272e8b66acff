local x = 1;
local read_x() = x;
local x = 2;
{
  shadowed: [x, read_x()],
  later_sibling: local a = b + 1, b = 1; a,
  mutual: local even(n) = n == 0 || odd(n - 1), odd(n) = n != 0 && even(n - 1); [even(6), odd(6)],
  own_elements: local a = [1, a[0] + 1, a[1] * 5]; a,
  own_fields: local o = { a: 1, b: o.a + 1 }; o,
  infinite_list: local from(n) = { head: n, tail: from(n + 1) }; from(0).tail.tail.head,
}
