local x = [1, 2];
{
  filtered: [n * n for n in [1, 2, 3, 4] if n % 2 == 0],
  product: [a + b for a in ['a', 'b'] for b in ['x', 'y']],
  dependent: ['%d<%d' % [i, j] for j in [1, 2, 3] for i in std.range(1, j - 1)],
  filter_guards_the_next_loop: [y for xs in [null, [1], [2]] if xs != null for y in xs if y > 1 if true],
  shadowing: [x for x in x for x in [x * 10]],
  empty: [error 'unread' for a in [] for b in error 'unread'],
  nested: [[i * j for j in x] for i in x],
}
